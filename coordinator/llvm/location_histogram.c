#include "coordinator/llvm/location_histogram.h"

#include <inttypes.h>

struct location_summary location_summary_select(const struct location_totals *totals,
                                                enum location_group group, bool ignore_entry_values)
{
    const struct location_histogram *histogram = &totals->groups[group];
    struct location_summary summary = {.processed = histogram->processed,
                                       .scope_bytes = histogram->scope_bytes,
                                       .covered_bytes = histogram->covered_bytes};
    memcpy(summary.buckets,
           ignore_entry_values ? histogram->buckets_without_entry_values : histogram->buckets,
           sizeof summary.buckets);
    if (ignore_entry_values)
        summary.covered_bytes -= number_min(histogram->entry_value_bytes, summary.covered_bytes);
    if (group == LOCATION_VARIABLES) {
        summary.source_variables = totals->source_variables;
        summary.with_location = totals->with_location;
    }
    return summary;
}

static void add_rule(struct buffer *out, char character)
{
    buffer_add_byte(out, ' ');
    buffer_add_repeated(out, character, 49);
    buffer_add_byte(out, '\n');
}

void location_summary_print(const struct location_summary *summary, struct buffer *out)
{
    add_rule(out, '=');
    buffer_add_text(out, "            Debug Location Statistics       \n");
    add_rule(out, '=');
    buffer_add_text(out, "     cov%           samples         percentage(~)  \n");
    add_rule(out, '-');
    for (size_t i = 0; i < LOCATION_BUCKETS; i++)
        buffer_printf(out, "   %-10s     %8" PRIu64 "              %3u%%\n",
                      location_bucket_label(i), summary->buckets[i],
                      location_percent(summary->buckets[i], summary->processed));
    add_rule(out, '=');
    buffer_printf(out, " -the number of debug variables processed: %" PRIu64 "\n",
                  summary->processed);
    buffer_printf(out, " -PC ranges covered: %u%%\n",
                  location_percent(summary->covered_bytes, summary->scope_bytes));
    if (summary->source_variables && summary->with_location) {
        add_rule(out, '-');
        buffer_printf(out, " -total availability: %u%%\n",
                      location_percent(summary->with_location, summary->source_variables));
    }
    add_rule(out, '=');
}
