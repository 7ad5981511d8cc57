#include "proto/model/table.h"

#include "proto/base/array.h"

#include <assert.h>

extern const struct table_type problem_table_type, remark_table_type, digest_table_type;
extern const struct table_type function_table_type;
extern const struct table_type location_table_type;
extern const struct table_type probe_table_type;
extern const struct table_type sample_table_type;
extern const struct table_type instr_table_type;
extern const struct table_type trace_table_type;
extern const struct table_type counter_table_type;
extern const struct table_type timer_table_type;
extern const struct table_type provenance_table_type;
extern const struct table_type recording_table_type;

static const struct table_type *const types[] = {
    [TABLE_PROBLEMS] = &problem_table_type,      [TABLE_REMARKS] = &remark_table_type,
    [TABLE_FUNCTIONS] = &function_table_type,    [TABLE_LOCATIONS] = &location_table_type,
    [TABLE_PROBES] = &probe_table_type,          [TABLE_SAMPLES] = &sample_table_type,
    [TABLE_INSTRUMENTATION] = &instr_table_type, [TABLE_TRACES] = &trace_table_type,
    [TABLE_COUNTERS] = &counter_table_type,      [TABLE_TIMERS] = &timer_table_type,
    [TABLE_PROVENANCE] = &provenance_table_type, [TABLE_RECORDINGS] = &recording_table_type,
    [TABLE_DIGESTS] = &digest_table_type,
};
static_assert(COUNT_OF(types) == TABLE_COUNT, "a table has no type");

const struct table_type *table_type_of(enum table_id id)
{
    return types[id];
}
