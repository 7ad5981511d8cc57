// Debug location coverage and code size of a build, by compile unit, function and variable.
// A *sample* is one variable in one copy, inlined or not, of its function.
// Texts are NUL-terminated and last as long as the table.
#pragma once

#include "proto/base/number.h"
#include "proto/model/object/object_source.h"

// 0%, (0%,10%), [10%,20%) ... [90%,100%), 100%
enum { LOCATION_BUCKETS = 12 };

enum location_group {
    LOCATION_VARIABLES, // all: the two below, and constant members
    LOCATION_PARAMS,
    LOCATION_LOCALS,
    LOCATION_GROUP_COUNT
};

// Coverage is covered_bytes / scope_bytes.
struct coverage {
    uint64_t samples;
    uint64_t lost; // samples with no location anywhere: the 0% bucket
    uint64_t scope_bytes, covered_bytes;
};

struct location_histogram {
    uint64_t processed; // the sum of `buckets`
    uint64_t buckets[LOCATION_BUCKETS];
    uint64_t buckets_without_entry_values[LOCATION_BUCKETS];
    uint64_t scope_bytes, covered_bytes, entry_value_bytes;
};

struct location_totals {
    struct location_histogram groups[LOCATION_GROUP_COUNT];
    // Availability is with_location / source_variables.
    uint64_t source_variables, unique_variables, with_location;
    uint64_t code_size; // bytes of out-of-line functions; every unit's copy of one counts
};

struct location_variable {
    // The file that declares it, or its function's if that is not known. As spelled in a unit, and
    // tidy once merged.
    struct bytes name, file;
    uint32_t line;
    enum location_group group; // LOCATION_VARIABLES for a constant member
    struct coverage coverage;
};

// A variable belongs to the function that declares it, wherever that was inlined.
struct location_function {
    struct bytes name, file; // the file is as spelled in a unit, and tidy once merged
    uint32_t line;
    uint64_t copies, code_size;            // out of line, and the bytes of all of those
    uint64_t inlined_copies, inlined_size; // likewise
    struct coverage coverage;
    struct location_variable *variables; // by line, name, group and file
    size_t variable_count;
};

// The copies of one function in a unit, and which variables any of them has. Availability does not
// add up over the units of a file, but these merge.
struct variable_set {
    uint64_t function; // a hash of its identity
    uint64_t copies;   // 0 for the set of globals
    uint64_t *variables;
    size_t variable_count;
};

struct location_unit {
    struct object_source source;
    struct bytes name; // its source file, as the compiler was given it
    uint64_t offset;   // in .debug_info
    uint64_t identity; // the same in an object and in whatever is linked from it
    bool llvm_compatible;
    struct location_totals totals;
    struct location_function *functions; // in no particular order; a name may recur
    size_t function_count;
    struct variable_set *sets; // only in a file of several units
    size_t set_count;
    // Not 0 in an *outline*, which has no functions and no sets. See location_unit_content.
    uint64_t content;

    // Once finished: another file that holds this unit, or empty. A repeat is not counted, unless
    // it was read as llvm-dwarfdump reads.
    struct bytes repeat_of;
    bool counted;
};

struct location_file {
    struct bytes path;
    size_t first_unit, unit_count;
    size_t repeated_units;
    struct location_totals totals; // of its counted units
};

// The functions and sets of a counted unit, or those of them that fall to one shard.
struct location_part {
    uint32_t unit, file;
    struct location_function *functions;
    uint32_t *places; // of each among the unit's; NULL if all are here
    size_t function_count;
    struct variable_set *sets;
    size_t set_count;
};

struct availability {
    uint64_t source_variables, unique_variables;
};

// What some of a file's sets count, unit by unit and merged.
struct set_sums {
    uint32_t file;
    struct availability apart, merged;
};

// All but `units` is filled in when the table is finished.
struct location_table {
    ARRAY(struct location_unit) units; // file by file. Pass over those that are not `counted`
    ARRAY(struct location_file) files; // by role and path
    // The counted units' functions, merged. By name, file and line.
    ARRAY(struct location_function) functions;
    struct location_totals totals; // of the build
    // As spelled: the files that declare a variable of those functions, but not its function.
    ARRAY(struct bytes) variable_files;

    // Set if workers merged it. The units are then outlines and `functions` is empty, but
    // location_rows.h gives the same rows.
    struct object_shards *shards;

    ARRAY(struct location_part) parts; // in the units' order
    ARRAY(struct set_sums) set_sums;
    ARRAY(struct location_piece) pieces; // in a shard: parts that do not know their units yet
    uint64_t merged_bytes;
    struct interner strings;
    struct arena arena;
};

// The first step of finishing: sorts the units, and fills in the files.
void location_table_order_units(struct location_table *table);

// One of its units, with all functions even if that is an outline. They may be kept in `scratch`.
struct location_unit location_table_whole_unit(const struct location_table *table,
                                               const struct location_unit *unit,
                                               struct location_table *scratch);

// A segment is one unit.
void location_unit_encode(const struct location_unit *unit, struct buffer *segment);

void location_histogram_add(struct location_histogram *sum, const struct location_histogram *more);
void location_totals_add(struct location_totals *sum, const struct location_totals *more);

// "0%", "(0%,10%)" and so on.
const char *location_bucket_label(size_t bucket);

static inline void coverage_add(struct coverage *sum, const struct coverage *more)
{
    sum->samples = number_add(sum->samples, more->samples);
    sum->lost = number_add(sum->lost, more->lost);
    sum->scope_bytes = number_add(sum->scope_bytes, more->scope_bytes);
    sum->covered_bytes = number_add(sum->covered_bytes, more->covered_bytes);
}

static inline uint64_t coverage_uncovered(const struct coverage *coverage)
{
    return coverage->scope_bytes - number_min(coverage->covered_bytes, coverage->scope_bytes);
}

// The coverage of all variables of a unit, a file or the build.
static inline struct coverage location_totals_coverage(const struct location_totals *totals)
{
    const struct location_histogram *all = &totals->groups[LOCATION_VARIABLES];
    return (struct coverage){all->processed, all->buckets[0], all->scope_bytes, all->covered_bytes};
}
