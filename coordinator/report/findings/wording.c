#include "coordinator/report/findings/wording.h"

#include "coordinator/names/short_name.h"
#include "coordinator/print/sheet_text.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/utf8.h"

enum { LEADING_FINDINGS = 10, LONGEST_DETAIL = 400 };

// A backquote in the user's text must not end the code.
static void add_code(struct buffer *out, struct bytes text)
{
    buffer_add_byte(out, '`');
    for (size_t i = 0; i < text.size; i++)
        buffer_add_byte(out, text.data[i] == '`' ? '\'' : (uint8_t)text.data[i]);
    buffer_add_text(out, text.size ? "`" : "?`");
}

static void add_function(struct buffer *out, struct bytes linkage_name)
{
    struct buffer name = {0};
    short_name_add(&name, linkage_name);
    add_code(out, buffer_bytes(&name));
    buffer_free(&name);
}

static void add_subject(struct buffer *out, const struct finding *finding)
{
    struct buffer text = {0};
    if (finding->cause == CAUSE_SLOW_HEADER || finding->cause == CAUSE_SLOW_FILE)
        finding_add_location(&text, finding->subject, 0);
    else
        short_name_add(&text, finding->subject);
    add_code(out, buffer_bytes(&text));
    buffer_free(&text);
}

static void add_blank(struct buffer *out, const struct finding *finding, struct bytes blank)
{
    if (bytes_equal(blank, BYTES("n"))) {
        format_number(out, COLUMN_COUNT, finding->count);
    } else if (bytes_equal(blank, BYTES("s"))) {
        buffer_add_text(out, finding->count == 1 ? "" : "s");
    } else if (bytes_equal(blank, BYTES("function"))) {
        add_function(out, finding_first_place(finding).function);
    } else if (bytes_equal(blank, BYTES("callee"))) {
        add_function(out, finding->callee);
    } else if (bytes_equal(blank, BYTES("call"))) {
        buffer_add_text(out, finding->callee.size ? "A call to " : "A call");
        if (finding->callee.size)
            add_function(out, finding->callee);
    } else if (bytes_equal(blank, BYTES("subject"))) {
        add_subject(out, finding);
    } else {
        buffer_add(out, finding->figure);
    }
}

void finding_add_title(struct buffer *out, const struct finding *finding)
{
    const char *title = cause_of(finding->cause)->title;
    for (const char *open; (open = strchr(title, '{'));) {
        struct bytes blank = {open + 1, strcspn(open + 1, "}")};
        buffer_add(out, bytes_between(title, open));
        add_blank(out, finding, blank);
        title = blank.data + blank.size + 1;
    }
    buffer_add_text(out, title);
}

struct cell finding_time_share(const struct findings *findings, const struct finding *finding)
{
    return finding->hotness ? cell_share(number_min(finding->hotness, findings->run_samples),
                                         findings->run_samples)
                            : cell_blank();
}

void finding_add_weight(struct buffer *out, const struct findings *findings,
                        const struct finding *finding)
{
    struct cell share = finding_time_share(findings, finding);
    buffer_add_text(out, share.text ? "hotness " : "");
    format_number(out, share.text ? COLUMN_COUNT : COLUMN_PERCENT,
                  share.text ? finding->hotness : share.number);
    buffer_add_text(out, share.text ? "" : " of the run's time");
}

void finding_add_location(struct buffer *out, struct bytes file, uint32_t line)
{
    utf8_add_printable(out, file);
    if (line)
        buffer_printf(out, ":%u", (unsigned)line);
}

static void add_message(struct buffer *out, const struct remark_names *names,
                        const struct quote *quote)
{
    struct buffer name = {0}, scratch = {0};
    for (size_t i = 0; i < quote->count; i++) {
        const struct quoted_argument *argument = &quote->arguments[i];
        // The register allocator's costs, and the words after each, mean nothing to a reader.
        if (bytes_starts_with(argument->key, BYTES("Total")) &&
            bytes_ends_with(argument->key, BYTES("Cost"))) {
            i++;
            continue;
        }
        if (remark_key_names_function(argument->key)) {
            name.size = 0;
            utf8_add_printable(&name, remark_names_of_text(names, argument->value, &scratch));
            name_shorten(buffer_bytes(&name), out);
            continue;
        }
        utf8_add_printable(out, argument->value);
        if (argument->line) {
            buffer_add_text(out, " (");
            finding_add_location(out, path_name(argument->file), argument->line);
            buffer_add_byte(out, ')');
        }
    }
    buffer_free(&name);
    buffer_free(&scratch);
}

void finding_add_detail(struct buffer *out, const struct report *report,
                        const struct finding_place *place)
{
    if (!place->reason) {
        buffer_add(out, place->note);
        return;
    }
    if (place->reason->line) {
        finding_add_location(out, path_name(place->reason->file), place->reason->line);
        buffer_add_text(out, ": ");
    }
    struct buffer message = {0};
    add_message(&message, &report->names, place->reason);
    struct bytes text = bytes_trim(buffer_bytes(&message));
    struct bytes start = utf8_prefix(text, LONGEST_DETAIL);
    buffer_add(out, start);
    buffer_add_text(out, start.size < text.size ? "..." : "");
    if (place->reason->compiles)
        buffer_printf(out, " (in %u of the %u compiles of this function)",
                      (unsigned)place->reason->compiles_missed, (unsigned)place->reason->compiles);
    buffer_free(&message);
}

void findings_add_ranking_note(struct buffer *out, const struct findings *findings)
{
    static const char *const notes[] = {
        [RANKED_BY_ESTIMATE] =
            "Ranked by an estimate, as there is no profile: a place counts 32 times as much in a "
            "loop, and more in a function with many callers. For measured hotness, use `optmill "
            "collect --run`, or give a `perf record` of a real workload beside the build.",
        [RANKED_BY_RECORDING] =
            "Ranked by the samples that perf took on each finding's lines. That is what the code "
            "costs now; `optmill try` measures what mending it gains.",
        [RANKED_BY_PROFILE] = "Ranked by hotness: how often each finding's places ran, as "
                              "estimated from the profile beside the remarks.",
        [RANKED_BY_REMARKS] = "Ranked by hotness: how often each finding's places ran in the "
                              "profile that the compiler was given.",
    };
    bool any_ranked = false;
    for (size_t i = 0; i < findings->rows.count; i++)
        any_ranked |= cause_of(findings->rows.items[i].cause)->area == AREA_SPEED;
    if (any_ranked)
        buffer_add_text(out, notes[findings->ranking]);
}

bool finding_leads(const struct findings *findings, size_t index)
{
    enum area area = cause_of(findings->rows.items[index].cause)->area;
    return index < LEADING_FINDINGS || area == AREA_SETUP ||
           area != cause_of(findings->rows.items[index - 1].cause)->area;
}
