#include "coordinator/report/trial_report.h"

#include "coordinator/print/json_writer.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/findings/wording.h"
#include "proto/base/utf8.h"

enum { TRY_SCHEMA = 1 };

const char *trial_verdict_name(enum trial_verdict verdict)
{
    static const char *const names[] = {[TRIAL_PENDING] = "pending",
                                        [TRIAL_FASTER] = "faster",
                                        [TRIAL_SLOWER] = "slower",
                                        [TRIAL_NO_CHANGE] = "no-change",
                                        [TRIAL_WRONG_OUTPUT] = "wrong-output",
                                        [TRIAL_BUILD_FAILED] = "build-failed",
                                        [TRIAL_NO_EFFECT] = "no-effect",
                                        [TRIAL_NOT_AUTOMATIC] = "not-automatic"};
    return names[verdict];
}

void trial_add_change(struct buffer *out, const struct trial *trial)
{
    struct estimate estimate = trial->estimate;
    if (estimate.pairs)
        buffer_printf(out, "time %+.1f%% (%+.1f%% to %+.1f%%)", 100 * (estimate.ratio - 1),
                      100 * (estimate.low - 1), 100 * (estimate.high - 1));
}

void trial_add_cost(struct buffer *out, const struct trials *trials, const struct trial *trial)
{
    if (!trial->code_size)
        return;
    bool grew = trial->code_size >= trials->code_size;
    buffer_add_text(out, grew ? "code +" : "code -");
    format_number(out, COLUMN_BYTES,
                  grew ? trial->code_size - trials->code_size
                       : trials->code_size - trial->code_size);
}

static void add_flag(struct buffer *out, struct added_flag flag)
{
    buffer_add_text(out, flag.text);
    if (flag.file) {
        buffer_add_text(out, " (for ");
        utf8_add_printable(out, bytes_of(flag.file));
        buffer_add_byte(out, ')');
    }
}

void trial_add_flags(struct buffer *out, const struct trial *trial)
{
    for (size_t i = 0; i < trial->flags.count; i++) {
        buffer_add_text(out, i ? " " : "");
        add_flag(out, trial->flags.items[i]);
    }
}

void trial_add_outcome(struct buffer *out, const struct trials *trials, const struct trial *trial)
{
    buffer_add_text(out, trial_verdict_name(trial->verdict));
    if (trial->estimate.pairs) {
        buffer_add_text(out, ", ");
        trial_add_change(out, trial);
        buffer_add_text(out, ", ");
        trial_add_cost(out, trials, trial);
    }
    if (trial->detail) {
        buffer_add_text(out, ": ");
        utf8_add_printable(out, bytes_of(trial->detail));
    }
}

void trials_add_conclusion(struct buffer *out, const struct trials *trials)
{
    const struct trial *best = &trials->best;
    size_t held_back = 0;
    for (size_t i = 0; i < trials->all.count; i++)
        held_back += trials->all.items[i].verdict == TRIAL_FASTER && trials->all.items[i].caution &&
                     !trials->all.items[i].in_best;
    if (!trials->finished) {
        buffer_add_text(out, "The run has not finished: these are the trials so far.\n");
    } else if (best->verdict) {
        buffer_add_text(out, "The winners together, measured again: ");
        trial_add_outcome(out, trials, best);
        buffer_add_text(out, best->edits.count ? ".\nApply best.patch with `git apply` or `patch "
                                                 "-p1`, at the top of the checkout.\n"
                                               : ".\n");
    } else if (!held_back) {
        buffer_add_text(out, trials->all.count ? "No trial was shown to be faster.\n"
                                               : "The build has no finding about speed to try.\n");
    }
    if (best->flags.count) {
        buffer_add_text(out, "Compile and link with: ");
        trial_add_flags(out, best);
        buffer_add_text(out, best->needs_profile
                                 ? "\n-fprofile-use takes a profile: build with -fprofile-generate "
                                   "and run the workload first.\n"
                                 : "\n");
    }
    if (trials->finished && held_back)
        buffer_printf(
            out,
            "%zu faster trial%s a caution, and %s left out of the best: --risky takes them in.\n",
            held_back, held_back == 1 ? " has" : "s have", held_back == 1 ? "is" : "are");
    if (strcmp(trials->comparison, "status") == 0)
        buffer_add_text(out, "The original's output differs from run to run, so only exit statuses "
                             "were compared: use --check.\n");
}

void trials_print_text(const struct trials *trials, struct buffer *out)
{
    for (size_t i = 0, shown = 0; i < trials->all.count; i++) {
        const struct trial *trial = &trials->all.items[i];
        if (!trial->verdict)
            continue;
        buffer_printf(out, "%3zu. %.*s\n     ", ++shown, BYTES_FORMAT(trial->title));
        finding_add_location(out, trial->file, trial->line);
        if (trial->remedy)
            buffer_printf(out, ": %s%s", trial->remedy, trial->flags.count ? ": " : "");
        trial_add_flags(out, trial);
        buffer_add_text(out, "\n     ");
        trial_add_outcome(out, trials, trial);
        if (trial->caution && trial->verdict == TRIAL_FASTER)
            buffer_printf(out, "\n     Caution: %s.", trial->caution);
        buffer_add_byte(out, '\n');
    }
    buffer_add_text(out, trials->all.count ? "\n" : "");
    trials_add_conclusion(out, trials);
}

static void add_json_measures(struct json_writer *json, const struct trial *trial,
                              struct estimate estimate)
{
    static const char *const keys[] = {"ratio", "low", "high"};
    const double values[] = {estimate.ratio, estimate.low, estimate.high};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (estimate.ratio > 0)
            json_number(json, keys[i], "%.6f", values[i]);
        else
            json_null(json, keys[i]);
    }
    json_uint(json, "pairs", estimate.pairs);
    json_uint(json, "code_size", trial->code_size);
    json_text(json, "detail", trial->detail ? trial->detail : "");
    struct buffer text = {0};
    json_begin_array(json, "flags");
    for (size_t i = 0; i < trial->flags.count; i++, text.size = 0) {
        add_flag(&text, trial->flags.items[i]);
        json_bytes(json, NULL, buffer_bytes(&text));
    }
    json_end_array(json);
    buffer_free(&text);

    struct arena arena = {0};
    struct edited_line line;
    json_begin_array(json, "edits");
    for (size_t at = 0; edits_next_line(&trial->edits, &at, &line, &arena);) {
        json_begin_object(json, NULL);
        json_text(json, "file", line.file->path);
        json_uint(json, "line", line.number);
        json_bytes(json, "old", line.old);
        json_bytes(json, "new", line.new);
        json_end_object(json);
    }
    json_end_array(json);
    arena_free(&arena);
}

static void add_json_trial(struct json_writer *json, const struct trial *trial)
{
    json_begin_object(json, NULL);
    json_text(json, "cause", cause_of(trial->cause)->name);
    json_bytes(json, "title", trial->title);
    json_bytes(json, "function", trial->function);
    json_bytes(json, "callee", trial->callee);
    json_bytes(json, "file", trial->file);
    json_uint(json, "line", trial->line);
    json_text(json, "remedy", trial->remedy ? trial->remedy : "");
    json_text(json, "caution", trial->caution ? trial->caution : "");
    json_text(json, "verdict", trial_verdict_name(trial->verdict));
    json_bool(json, "in_best", trial->in_best);
    add_json_measures(json, trial, trial->estimate);
    json_end_object(json);
}

void trials_print_json(const struct trials *trials, struct buffer *out)
{
    struct json_writer json;
    json_open(&json, out, JSON_INDENTED);
    json_begin_object(&json, NULL);
    json_uint(&json, "schema", TRY_SCHEMA);
    json_bool(&json, "finished", trials->finished);
    json_text(&json, "checkout", trials->checkout);
    json_text(&json, "workload", trials->workload);
    json_text(&json, "compared_by", trials->comparison);
    json_uint(&json, "run_us", trials->run_us);
    json_uint(&json, "code_size", trials->code_size);
    json_begin_array(&json, "trials");
    for (size_t i = 0; i < trials->all.count; i++)
        if (trials->all.items[i].verdict)
            add_json_trial(&json, &trials->all.items[i]);
    json_end_array(&json);
    // With nothing to change, the best is the original.
    const struct trial *best = &trials->best;
    json_begin_object(&json, "best");
    json_text(&json, "verdict",
              trial_verdict_name(best->verdict ? best->verdict : TRIAL_NO_CHANGE));
    add_json_measures(&json, best,
                      best->estimate.pairs ? best->estimate : (struct estimate){1, 1, 1, 0});
    json_end_object(&json);
    json_end_object(&json);
    json_close(&json);
}
