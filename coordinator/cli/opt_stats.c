// Stands in for opt-stats.py, and prints the same table.
#include "coordinator/cli/pipeline.h"
#include "proto/base/sort.h"
#include "proto/base/utf8.h"
#include "proto/model/remarks/digest_table.h"
#include "proto/model/remarks/remark_digest.h"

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

static bool count_and_print(struct pipeline *pipeline)
{
    size_t count;
    struct remark_tally *tallies =
        digest_table_tally(pipeline->merged.tables[TABLE_DIGESTS], &count);
    bool printed = pipeline_end_reducing(pipeline) && print_table(tallies, count);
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
        .options = {[INPUT_REMARKS_YAML] = REMARKS_AS_DIGESTS,
                    [INPUT_REMARKS_BITSTREAM] = REMARKS_AS_DIGESTS,
                    [INPUT_REMARKS_GCC] = REMARKS_AS_DIGESTS},
        .directory_order = true,
        .only_counts = true,
    };
    struct pipeline pipeline;
    int status = EXIT_NOTHING_PRODUCED;
    if (pipeline_run(&pipeline, &request, call) && count_and_print(&pipeline))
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
