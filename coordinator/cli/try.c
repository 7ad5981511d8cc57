// optmill try: follows the advice in a private copy, and measures what each piece gains.
#include "coordinator/build/machine_code.h"
#include "coordinator/build/race.h"
#include "coordinator/build/trial_plan.h"
#include "coordinator/cli/collection.h"
#include "coordinator/console/messages.h"
#include "coordinator/console/output_folder.h"
#include "coordinator/report/report.h"
#include "coordinator/report/trial_report.h"
#include "coordinator/site/page.h"
#include "coordinator/site/trial_page.h"
#include "proto/base/clock.h"
#include "proto/base/number.h"

enum { USUAL_BUDGET_SECONDS = 240 };
// A build counts as hung after so many times the original's, and so long more.
enum { SLOWEST_BUILD = 20, SPARE_BUILD_US = 120 * 1000 * 1000 };

struct try_settings {
    const char *output;
    struct optional_number top, budget;
    bool risky;
    struct race_settings race;
    struct collection_settings collection;
    struct analyze_settings analysis;
};

#define FIELD(name) offsetof(struct try_settings, name)

static const struct option options[] = {
    {"output", 'o', OPTION_TEXT, FIELD(output), "DIR", "where to write (default: optmill-try)"},
    {"top", 0, OPTION_NUMBER, FIELD(top), "N",
     "try the first N findings (default: 10, and every flag that a later one calls for)"},
    {"budget", 0, OPTION_NUMBER, FIELD(budget), "SECONDS",
     "the time for all timed runs, builds apart (default: 240)"},
    {"check", 0, OPTION_TEXT, FIELD(race.check), "COMMAND",
     "judge each build by this command's status, not by the workload's output"},
    {"metric", 0, OPTION_TEXT, FIELD(race.metric), "REGEX",
     "take the time from the line of output that matches: the number in its first group"},
    {"higher-is-better", 0, OPTION_FLAG, FIELD(race.higher_is_better), NULL,
     "that number is a rate, not a time"},
    {"risky", 0, OPTION_FLAG, FIELD(risky), NULL,
     "let remedies with a caution, such as __restrict, into best.patch and the flags"},
};

static const struct option_group group = {"Trials", options, COUNT_OF(options)};

struct trying {
    struct try_settings *settings;
    const struct invocation *call;
    const char *output;
    struct collection collection;
    struct variants variants;
    struct race race;
    struct trials trials;
    struct machine_code original;
    uint64_t budget_us;
};

struct analysed {
    struct pipeline pipeline;
    struct report report;
};

// Call analysed_free either way.
static bool analyse(struct analysed *analysed, const struct trying *work, const struct steps *steps,
                    struct text_list paths)
{
    struct analyze_settings *settings = &work->settings->analysis;
    const struct collected collected = {.describe = steps_describe, .context = steps};
    struct findings_settings findings = {settings->findings.ownership, {UINT64_MAX, true}};
    *analysed = (struct analysed){0};
    if (!pipeline_run(
            &analysed->pipeline,
            &(struct pipeline_request){&settings->pipeline, paths, .collected = &collected},
            work->call))
        return false;
    pipeline_record_checkout(&analysed->pipeline, &settings->site.sources);
    return report_build(&analysed->report,
                        &(struct report_request){pipeline_enrich(&analysed->pipeline),
                                                 .findings = &findings,
                                                 .threads = analysed->pipeline.threads});
}

static void analysed_free(struct analysed *analysed)
{
    report_free(&analysed->report);
    pipeline_close(&analysed->pipeline);
}

static bool write_results(struct trying *work)
{
    static const struct {
        const char *name;
        void (*print)(const struct trials *trials, struct buffer *out);
    } files[] = {{"try.json", trials_print_json},
                 {"try.txt", trials_print_text},
                 {"index.html", trials_print_html}};
    struct output_folder *folder = output_folder_open(work->output, work->call->interrupt);
    if (!folder)
        return false;
    work->trials.comparison = work->settings->race.check ? "check"
                              : work->race.output_varies ? "status"
                                                         : "output";
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++, text.size = 0) {
        files[i].print(&work->trials, &text);
        output_folder_write(folder, files[i].name, buffer_bytes(&text));
    }
    edits_print_patch(&work->trials.best.edits, &text);
    output_folder_write(folder, "best.patch", buffer_bytes(&text));
    buffer_free(&text);
    page_write_stylesheet(folder);
    bool ok = output_folder_commit(folder);
    output_folder_close(folder);
    return ok;
}

// A profile changes every decision, so no one remark shows whether it took effect.
static bool remark_stays(const struct trying *work, const struct trial *trial,
                         const struct steps *steps)
{
    if (trial->needs_profile || !trial->cause)
        return false;
    struct analysed analysed;
    const char *path = work->variants.trial_steps;
    bool stays = analyse(&analysed, work, steps, (struct text_list){&path, 1}) &&
                 trial_count_places(trial, &analysed.report.findings) >= trial->places;
    analysed_free(&analysed);
    return stays;
}

// `rivals` is how many trials share the chance of a false verdict, and `shares` the budget.
static void run_trial(struct trying *work, struct trial *trial, size_t rivals, size_t shares)
{
    trial->verdict = TRIAL_BUILD_FAILED;
    trial->detail = variants_build(&work->variants, trial);
    if (trial->detail)
        return;
    struct steps steps = {.tree = work->collection.steps.tree};
    steps_load(&steps, work->variants.trial_steps);
    struct machine_code code = machine_code_of(&steps);
    trial->code_size = code.size;
    trial->verdict = TRIAL_NO_EFFECT;
    if (code.hash == work->original.hash)
        trial->detail = "the machine code is the same";
    else if (remark_stays(work, trial, &steps))
        trial->detail = "the compiler still reports the miss";
    else
        work->budget_us -= number_min(
            race_run(&work->race, trial, rivals, work->budget_us / shares), work->budget_us);
    steps_free(&steps);
}

static void tell_outcome(const struct trying *work, const struct trial *trial)
{
    struct buffer text = {0};
    trial_add_outcome(&text, &work->trials, trial);
    complain("  %s", buffer_text(&text));
    buffer_free(&text);
}

static bool run_trials(struct trying *work)
{
    size_t count = 0, done = 0;
    for (size_t i = 0; i < work->trials.all.count; i++)
        count += !work->trials.all.items[i].verdict;
    for (size_t i = 0; i < work->trials.all.count; i++) {
        struct trial *trial = &work->trials.all.items[i];
        if (trial->verdict)
            continue;
        complain("trial %zu of %zu: %s, for %s:%u", done + 1, count, trial->remedy,
                 trial->file.data, (unsigned)trial->line);
        run_trial(work, trial, count, count - done++ + 1);
        tell_outcome(work, trial);
        if (!write_results(work))
            return false;
    }
    return true;
}

// Takes all winners, or just the one given.
static void try_together(struct trying *work, const struct trial *only, size_t shares)
{
    struct trials *trials = &work->trials;
    trial_free(&trials->best);
    trials->best = (struct trial){0};
    for (size_t i = 0; i < trials->all.count; i++) {
        struct trial *trial = &trials->all.items[i];
        trial->in_best =
            only ? trial == only
                 : trial->verdict == TRIAL_FASTER && (!trial->caution || work->settings->risky);
        if (trial->in_best)
            trial_combine(&trials->best, trial);
    }
    run_trial(work, &trials->best, 1, shares);
    tell_outcome(work, &trials->best);
}

// Even a single winner is measured again: having been chosen, its first figure flatters it.
static void find_best(struct trying *work)
{
    const struct trial *fastest = NULL, *best = &work->trials.best;
    size_t winners = 0;
    for (size_t i = 0; i < work->trials.all.count; i++) {
        const struct trial *trial = &work->trials.all.items[i];
        if (trial->verdict != TRIAL_FASTER || (trial->caution && !work->settings->risky))
            continue;
        winners++;
        fastest = !fastest || trial->estimate.ratio < fastest->estimate.ratio ? trial : fastest;
    }
    if (!fastest)
        return;
    complain("the winners together");
    try_together(work, NULL, winners > 1 ? 2 : 1);
    if (winners > 1 &&
        (best->verdict != TRIAL_FASTER || best->estimate.ratio > fastest->estimate.high)) {
        complain("the best of them alone");
        try_together(work, fastest, 1);
    }
}

static bool prepare(struct trying *work)
{
    struct try_settings *settings = work->settings;
    struct collection *collection = &work->collection;
    uint64_t start = clock_steady_us();
    if (!collection_build(collection, &settings->collection, &settings->analysis, work->output,
                          true, work->call))
        return false;
    if (error_is_set(&collection->collected.build_fault)) {
        complain("the build fails as it is, so nothing can be tried; its own output is above");
        return false;
    }
    work->variants = (struct variants){
        &collection->shop, work->call->operands, settings->collection.run, collection->orders.steps,
        .build_limit_us = SLOWEST_BUILD * (clock_steady_us() - start) + SPARE_BUILD_US};
    if (!variants_keep_original(&work->variants) || !race_warm_up(&work->race))
        return false;
    variants_select(&work->variants, false);
    collection_profile(collection, &settings->collection, true, work->call);
    if (error_is_set(&collection->collected.workload_fault))
        complain("warning: the workload: %s", collection->collected.workload_fault.what);

    work->original = machine_code_of(&collection->steps);
    work->trials = (struct trials){collection->shop.checkout, settings->collection.run,
                                   .code_size = work->original.size, .run_us = work->race.run_us};
    struct analysed analysed;
    bool ok = analyse(&analysed, work, &collection->steps,
                      collection_inputs(collection, &settings->analysis));
    if (ok)
        trials_plan(&work->trials, &analysed.report, &collection->steps, settings->top);
    analysed_free(&analysed);
    return ok;
}

static int run(const struct invocation *call)
{
    struct try_settings *settings = call->settings;
    struct trying work = {settings, call,
                          .output = settings->output ? settings->output : "optmill-try"};
    work.budget_us = number_multiply(
        settings->budget.given ? settings->budget.value : USUAL_BUDGET_SECONDS, 1000000);
    struct error err = {0};
    if (!settings->collection.run)
        return usage_error(call->command, "--run must give a workload to measure");
    if (!race_open(&work.race, &settings->race, &work.variants, &err))
        return usage_error(call->command, "%s", err.what);
    work.race.show_progress = !settings->analysis.pipeline.no_progress;

    bool ok = prepare(&work) && write_results(&work) && run_trials(&work);
    if (ok) {
        find_best(&work);
        work.trials.finished = true;
        ok = write_results(&work);
    }
    if (ok) {
        struct buffer text = {0};
        trials_print_text(&work.trials, &text);
        print_outcome(&text, work.output, "index.html", call->arena);
    }
    trials_free(&work.trials);
    race_close(&work.race);
    collection_close(&work.collection);
    return ok ? EXIT_DONE : EXIT_NOTHING_PRODUCED;
}

const struct command try_command = {
    .name = "try",
    .operands = "--run COMMAND -- BUILD...",
    .summary = "Follow the advice in a private copy, and measure what each piece gains.",
    .operands_are_command = true,
    .settings_size = sizeof(struct try_settings),
    .groups = {{&group, 0},
               {&collection_options, FIELD(collection)},
               {&findings_options, FIELD(analysis.findings)},
               {&pipeline_options, FIELD(analysis.pipeline)}},
    .run = run,
};
