#include "coordinator/report/views/location_summary.h"

#include <inttypes.h>

static void add_buckets(struct json_writer *json, const char *key, const uint64_t *buckets)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < LOCATION_BUCKETS; i++)
        json_uint(json, NULL, buckets[i]);
    json_end_array(json);
}

void location_summary_json(const struct location_totals *totals, struct json_writer *json)
{
    static const char *const keys[LOCATION_GROUP_COUNT] = {"variables", "params", "locals"};
    json_begin_object(json, "locations");
    for (size_t group = 0; group < LOCATION_GROUP_COUNT; group++) {
        const struct location_histogram *histogram = &totals->groups[group];
        json_begin_object(json, keys[group]);
        json_uint(json, "processed", histogram->processed);
        add_buckets(json, "buckets", histogram->buckets);
        add_buckets(json, "buckets_without_entry_values", histogram->buckets_without_entry_values);
        json_uint(json, "scope_bytes", histogram->scope_bytes);
        json_uint(json, "covered_bytes", histogram->covered_bytes);
        json_uint(json, "entry_value_bytes", histogram->entry_value_bytes);
        json_end_object(json);
    }
    json_end_object(json);
    json_begin_object(json, "availability");
    json_uint(json, "source_variables", totals->source_variables);
    json_uint(json, "with_location", totals->with_location);
    json_uint(json, "unique_variables", totals->unique_variables);
    json_end_object(json);
}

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

unsigned location_percent(uint64_t part, uint64_t whole)
{
    if (part > UINT64_MAX / 100)
        part /= 128, whole /= 128;
    return whole ? (unsigned)number_min(part * 100 / whole, UINT32_MAX) : 0;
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
