#include "coordinator/build/race.h"

#include "coordinator/console/messages.h"
#include "coordinator/farm/progress.h"
#include "proto/base/clock.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"

#include <math.h>
#include <stdio.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// A run counts as hung after so many times the original's, and so long more.
enum { SLOWEST_RUN = 10, SPARE_US = 3 * 1000 * 1000 };
enum { FIRST_STATUS_OF_SHELL = 126, WARM_UP_RUNS = 3 };

struct run {
    struct race_result result;
    struct errand_end end;
    double cost; // time, or what the metric says; 0 if that is missing
};

bool race_open(struct race *race, const struct race_settings *settings, struct variants *variants,
               struct error *err)
{
    *race = (struct race){settings, variants, .coin = clock_steady_us()};
    if (!settings->metric)
        return true;
    int code;
    PCRE2_SIZE offset;
    race->metric =
        pcre2_compile((PCRE2_SPTR)settings->metric, PCRE2_ZERO_TERMINATED, 0, &code, &offset, NULL);
    PCRE2_UCHAR cause[128] = "";
    if (!race->metric)
        pcre2_get_error_message(code, cause, sizeof cause);
    return race->metric || fail_with(err, "--metric: at character %zu: %s", (size_t)offset + 1,
                                     (const char *)cause);
}

void race_close(struct race *race)
{
    pcre2_code_free(race->metric);
}

// The first number in the pattern's first group, or in the whole match. False if it does not match.
static bool read_figure(const struct race *race, const char *line, size_t size, double *figure)
{
    pcre2_match_data *match =
        memory_checked(pcre2_match_data_create_from_pattern(race->metric, NULL));
    int groups = pcre2_match(race->metric, (PCRE2_SPTR)line, size, 0, 0, match, NULL);
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(match) + (groups > 1 ? 2 : 0);
    if (groups > 0 && span[0] < span[1]) {
        char *text = memory_printf("%.*s", (int)(span[1] - span[0]), line + span[0]);
        *figure = strtod(text + strcspn(text, "0123456789."), NULL);
        free(text);
    }
    pcre2_match_data_free(match);
    return groups > 0;
}

// Returns a hash of the lines that the metric does not match.
static uint64_t read_output(const struct race *race, const char *path, double *figure)
{
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t room = 0;
    uint64_t hash = 0;
    for (ssize_t size; file && (size = getline(&line, &room, file)) > 0;)
        if (!race->metric || !read_figure(race, line, (size_t)size, figure))
            hash = hash_mix(hash, hash_bytes((struct bytes){line, (size_t)size}));
    free(line);
    if (file)
        fclose(file);
    return hash;
}

static struct run run_once(const struct race *race, const char *command, bool original,
                           uint64_t limit_us)
{
    const struct workshop *shop = race->variants->shop;
    variants_select(race->variants, original);
    struct errand errand = {workshop_shell(shop, command), .output = workshop_path(shop, "output"),
                            .errors = workshop_path(shop, "log"), .time_limit_us = limit_us};
    struct run run = {.end = workshop_run(shop, &errand)};
    run.cost = race->metric ? 0 : (double)run.end.wall_us;
    if (race->metric)
        read_output(race, errand.errors, &run.cost);
    run.result = (struct race_result){run.end.status, read_output(race, errand.output, &run.cost)};
    if (!isnormal(run.cost))
        run.cost = 0;
    else if (race->metric && race->settings->higher_is_better)
        run.cost = 1 / run.cost;
    return run;
}

static void note_variation(struct race *race, struct race_result original)
{
    if (race->output_varies || original.output == race->expected.output)
        return;
    race->output_varies = true;
    if (!race->settings->check)
        complain("warning: the original's output differs from run to run, so trials are held only "
                 "to its exit "
                 "status; --check COMMAND runs your own tests on each");
}

bool race_warm_up(struct race *race)
{
    for (size_t i = 0; i < WARM_UP_RUNS; i++) {
        struct run run = run_once(race, race->variants->workload, true, 0);
        race->expected = i ? race->expected : run.result;
        if (run.result.status >= FIRST_STATUS_OF_SHELL ||
            run.result.status != race->expected.status) {
            complain("the workload ends with status %d on the original%s, so nothing can be "
                     "compared with it",
                     run.result.status, i ? ", and had another before" : "");
            return false;
        }
        if (run.cost <= 0) {
            complain("--metric finds no number above 0 in what the workload prints");
            return false;
        }
        note_variation(race, run.result);
        race->run_us = run.end.wall_us;
    }
    race->variants->run_limit_us = SLOWEST_RUN * race->run_us + SPARE_US;
    if (!race->settings->check)
        return true;
    struct errand_end end = run_once(race, race->settings->check, true, 0).end;
    race->check_limit_us = SLOWEST_RUN * end.wall_us + SPARE_US;
    if (end.status)
        complain("--check ends with status %d on the original, so it cannot judge a trial",
                 end.status);
    return !end.status;
}

// NULL if nothing is wrong.
static const char *fault_of(const struct race *race, struct run run)
{
    if (run.end.timed_out)
        return "the workload did not finish in time";
    if (run.result.status != race->expected.status)
        return arena_printf(race->variants->shop->arena,
                            "the workload ended with status %d, not %d", run.result.status,
                            race->expected.status);
    if (!race->settings->check && !race->output_varies &&
        run.result.output != race->expected.output)
        return "the workload printed something else";
    return run.cost > 0 ? NULL : "the workload printed no figure for --metric";
}

// Sets the trial's detail if its run went wrong.
static void time_pair(struct race *race, struct trial *trial, struct timing *timing)
{
    struct run runs[2]; // by whether it is the original
    race->coin = hash_mix(race->coin, 1);
    for (unsigned turn = 0; turn < 2; turn++) {
        bool original = (race->coin + turn) % 2;
        runs[original] =
            run_once(race, race->variants->workload, original, race->variants->run_limit_us);
    }
    bool sound = runs[true].result.status == race->expected.status && runs[true].cost > 0;
    if (sound)
        note_variation(race, runs[true].result);
    trial->detail = fault_of(race, runs[false]);
    // A run of the original that goes wrong says nothing either way.
    timing->ratios[timing->pairs++] =
        sound && !trial->detail ? runs[false].cost / runs[true].cost : 1;
}

uint64_t race_run(struct race *race, struct trial *trial, size_t trials, uint64_t budget_us)
{
    trial->verdict = TRIAL_WRONG_OUTPUT;
    // This first run also brings the new files into memory.
    trial->detail = fault_of(
        race, run_once(race, race->variants->workload, false, race->variants->run_limit_us));
    if (!trial->detail && race->settings->check &&
        run_once(race, race->settings->check, false, race->check_limit_us).end.status)
        trial->detail = "the check failed";

    uint64_t start = clock_steady_us();
    struct timing timing = {0};
    struct progress progress;
    progress_start(&progress, TIMING_MOST_PAIRS, race->show_progress);
    enum difference difference = DIFFERENCE_OPEN;
    for (bool last = false; !trial->detail && !last && !difference;) {
        time_pair(race, trial, &timing);
        progress_draw_count(&progress, timing.pairs, "pairs of runs at most");
        last = timing.pairs == TIMING_MOST_PAIRS ||
               (timing.pairs >= TIMING_FEWEST_PAIRS && clock_steady_us() - start >= budget_us);
        if (last || timing_is_due(&timing))
            difference = estimate_difference(timing_estimate(&timing, trials));
    }
    progress_erase(&progress);
    if (!trial->detail) {
        trial->estimate = timing_estimate(&timing, trials);
        trial->verdict = difference == DIFFERENCE_FASTER   ? TRIAL_FASTER
                         : difference == DIFFERENCE_SLOWER ? TRIAL_SLOWER
                                                           : TRIAL_NO_CHANGE;
        trial->detail = difference ? NULL : "the runs allowed could not decide it";
    }
    return clock_steady_us() - start;
}
