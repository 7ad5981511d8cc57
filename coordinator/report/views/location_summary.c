#include "coordinator/report/views/location_summary.h"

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

unsigned location_percent(uint64_t part, uint64_t whole)
{
    if (part > UINT64_MAX / 100)
        part /= 128, whole /= 128;
    return whole ? (unsigned)number_min(part * 100 / whole, UINT32_MAX) : 0;
}
