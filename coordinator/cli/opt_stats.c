// Stands in for opt-stats.py, and prints the same table.
#include "coordinator/cli/pipeline_memory.h"
#include "coordinator/cli/reducers.h"
#include "coordinator/merge/topic_tally.h"
#include "proto/base/sort.h"
#include "proto/base/utf8.h"
#include "proto/model/remarks/remark_merge.h"

#include <inttypes.h>

enum { TOP = 10, LABEL_WIDTH = 30 };

static const struct option options[] = {
    {"jobs", 'j', OPTION_NUMBER, offsetof(struct pipeline_settings, jobs), "N", NULL},
    {"no-progress-indicator", 'n', OPTION_FLAG, offsetof(struct pipeline_settings, no_progress),
     NULL, "show no progress bar"},
};

static const struct option_group group = {"Options", options, COUNT_OF(options)};

// Ties stay in the order of first sighting, as in the script.
static void print_top(const struct remark_tally *tallies, size_t count, uint64_t total,
                      bool with_names, struct buffer *out)
{
    struct interner labels = {0};
    struct buffer label = {0};
    uint64_t *sums = memory_zeroed(count, sizeof *sums);
    for (size_t i = 0; i < count; i++) {
        label.size = 0;
        utf8_add_printable(&label, tallies[i].pass);
        if (with_names) {
            buffer_add_byte(&label, '/');
            utf8_add_printable(&label, tallies[i].name);
        }
        sums[interner_add(&labels, buffer_bytes(&label))] += tallies[i].located;
    }
    struct sort_entry *order = sort_entries_new(interner_count(&labels));
    SORT_BY(order, interner_count(&labels), id, ~sums[id]);
    for (size_t i = 0; i < interner_count(&labels) && i < TOP; i++) {
        struct bytes text = interner_get(&labels, order[i].id);
        buffer_printf(out, "  %-*s %2.0f%%\n", (int)(LABEL_WIDTH + text.size - utf8_length(text)),
                      text.data, (double)sums[order[i].id] * 100.0 / (double)total);
    }
    free(order);
    free(sums);
    buffer_free(&label);
    interner_free(&labels);
}

static bool print_table(const struct remark_tally *tallies, size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += tallies[i].located;
    struct buffer text = {0};
    buffer_printf(&text, "%-24s %10" PRIu64 "\n\n\n", "Total number of remarks", total);
    buffer_add_text(&text, "Top 10 remarks by pass:\n");
    print_top(tallies, count, total, false, &text);
    buffer_add_text(&text, "\nTop 10 remarks:\n");
    print_top(tallies, count, total, true, &text);
    bool printed = print_result(buffer_bytes(&text));
    buffer_free(&text);
    return printed;
}

static uint64_t label_key(struct bytes pass, struct bytes name)
{
    return hash_mix(hash_mix(0, hash_bytes(pass)), hash_bytes(name));
}

// Leaves one tally for each pass and name, with the count of the whole build.
static bool count_large(struct pipeline *pipeline, struct remark_tally *tallies, size_t *count,
                        struct arena *arena)
{
    struct id_map labels = {0};
    for (size_t i = 0; i < *count; i++) { // the table is about to be spilled too
        struct bytes pass = arena_copy(arena, tallies[i].pass);
        struct bytes name = arena_copy(arena, tallies[i].name);
        tallies[id_map_add(&labels, label_key(pass, name))] = (struct remark_tally){pass, name, 0};
    }
    *count = labels.keys.count;
    const struct dataset *dataset = &pipeline->merged.dataset;
    uint64_t *located = NULL;
    bool ok = pipeline_order(pipeline, false);
    if (ok) {
        partitions_brief(dataset->board, &(struct filter_settings){0},
                         &(struct findings_settings){0}, GOAL_TALLY);
        located = topics_count_located(dataset);
        ok = pipeline_end_reducing(pipeline) && located;
    }
    const struct remark_table *table = dataset->tables[TABLE_REMARKS];
    for (uint32_t i = 0, id; ok && i < table->topics.count; i++)
        if (id_map_find(&labels,
                        label_key(remark_string(table, table->topics.items[i].pass),
                                  remark_string(table, table->topics.items[i].name)),
                        &id))
            tallies[id].located += located[i];
    free(located);
    id_map_free(&labels);
    return ok;
}

static bool count_and_print(struct pipeline *pipeline, struct arena *arena)
{
    bool large = pipeline->merged.spills[TABLE_REMARKS].segments.count;
    if (large)
        topics_sight(&pipeline->merged, &pipeline->reducing);
    size_t count;
    struct remark_tally *tallies =
        remark_merge_tally(pipeline->merged.tables[TABLE_REMARKS], &count);
    bool printed =
        (!large || count_large(pipeline, tallies, &count, arena)) && print_table(tallies, count);
    free(tallies);
    return printed;
}

static int run(const struct invocation *call)
{
    struct pipeline_request request = {
        .settings = call->settings,
        .paths = call->operands,
        .kinds = REMARK_KINDS,
        .fallback = INPUT_REMARKS_YAML,
        .directory_order = true,
        .leave_unfinished = true,
        .may_split = true,
    };
    struct pipeline pipeline;
    int status = EXIT_NOTHING_PRODUCED;
    if (pipeline_run(&pipeline, &request, call) && count_and_print(&pipeline, call->arena))
        status = pipeline_complain(&pipeline, true);
    pipeline_close(&pipeline);
    return status;
}

const struct command opt_stats_command = {
    .name = "opt-stats",
    .operands = "PATH...",
    .summary = "Count remarks by pass and by name, as opt-stats.py does.",
    .stands_in_for = "opt-stats.py",
    .style = FLAGS_PYTHON,
    .settings_size = sizeof(struct pipeline_settings),
    .groups = {{&group, 0}, {&pipeline_options, 0}},
    .run = run,
};
