// How hot each function and source line is, by the best of a build's profiles: a perf recording
// before a line-based one before a probe-based one before an instrumentation profile.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/base/hash.h"
#include "proto/base/id_map.h"
#include "proto/model/pile.h"

// A recording gives these; a line-based sample profile too, where declarations.h places the
// function.
struct line_heat {
    struct bytes file; // lasts as long as the dataset
    uint64_t file_key; // its hash
    uint32_t line;     // 0 for code that the compiler made up
    // Otherwise it is a line of the function's own source, and counts all inlined copies. This is
    // the part of any line's count that ran inlined in the function. A recording has one for its
    // own lines too, and there counts the code that was inlined at the line, and its clones'.
    bool hosted;
    uint64_t count;       // how often the line's hottest block ran
    uint64_t out_of_line; // of a recording: the part in which the host itself was not inlined
};

struct function_heat {
    struct bytes name; // or its GUID in decimal, if no input knows it
    uint64_t guid;
    // Which function of that name, by its file; or empty. Sample profiles do not tell.
    struct bytes home;
    uint64_t self;    // its own code's samples, wherever it was inlined; these add up to the whole
    uint64_t total;   // of its out-of-line copy, with all that was inlined there
    uint64_t entries; // how often it or an inlined copy was entered; 0 if that is not known
    uint64_t peak;    // how often its hottest line or block ran
    uint64_t period;  // of a recording: `self` before it was weighed
    bool has_lines;
    const struct line_heat *lines; // in the order of line_heat_compare, and each once
    size_t line_count;
};

struct loop_extent {
    struct bytes file;
    uint32_t first, last;
};

// Zero-initialise it.
struct profile_heat {
    const char *kind; // as in report.json; NULL without a profile
    uint64_t total;   // of all functions' `self`
    bool has_lines;

    bool recorded;   // counts are then shares of the run, and not how often code ran
    uint64_t period; // of a recording: the sum of its functions'
    ARRAY(struct loop_extent) loops; // of a recording

    struct pile shares;
    struct buffer record;
    struct id_map file_keys;
    ARRAY(struct bytes) files; // by id in `file_keys`
    struct arena arena;
};

void profile_heat_build(struct profile_heat *heat, const struct dataset *dataset);
void profile_heat_free(struct profile_heat *heat);

// The same for one given profile: a sample kind, or an index into the instrumentation profiles.
void profile_heat_from_samples(struct profile_heat *heat, const struct dataset *dataset,
                               uint32_t kind);
void profile_heat_from_records(struct profile_heat *heat, const struct dataset *dataset,
                               size_t kind);

// In an order that depends on the content alone. The function lasts only for the call.
void profile_heat_each(const struct profile_heat *heat,
                       void (*take)(void *context, const struct function_heat *function),
                       void *context);

// For whoever fills one in. The shares of one function are added up, and one of them must have its
// name. One without has only lines. Those may repeat, and come in any order.
void profile_heat_begin(struct profile_heat *heat, const struct dataset *dataset);
void profile_heat_add(struct profile_heat *heat, const struct function_heat *share);
void profile_heat_finish(struct profile_heat *heat);

int line_heat_compare(const struct line_heat *a, const struct line_heat *b);

static inline uint64_t function_heat_key(uint64_t guid, struct bytes home)
{
    return home.size ? hash_mix(guid, hash_bytes(home)) : guid;
}
