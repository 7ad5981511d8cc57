// How hot each function and source line is, by the best of a build's profiles: a perf recording
// before a line-based one before a probe-based one before an instrumentation profile. Texts are
// borrowed from the dataset.
#pragma once

#include "coordinator/analysis/enrich/symbol_index.h"
#include "coordinator/merge/dataset.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/arena.h"

struct instr_profile;

struct function_heat {
    struct bytes name; // or its GUID in decimal, if no input knows it
    uint64_t guid;
    // Which function of that name, by its file; or empty. Only instrumentation profiles tell.
    struct bytes home;
    uint64_t self;    // its own code's samples, wherever it was inlined; these add up to the whole
    uint64_t total;   // of its out-of-line copy, with all that was inlined there
    uint64_t entries; // how often it or an inlined copy was entered; 0 if that is not known
    uint64_t peak;    // how often its hottest line or block ran
    uint64_t period;  // of a recording: `self` before it was weighed
    uint32_t family;  // of a recording: the function whose `inlined` rows it shares with its clones
    bool has_lines;
};

// A recording gives these; a line-based sample profile too, where declarations.h places the
// function.
struct line_heat {
    struct bytes file;
    uint32_t line;     // 0 for code that the compiler made up
    uint32_t function; // in `functions`: the one whose source holds the line
    uint64_t count;    // how often the line's hottest block ran, over all inlined copies
};

// The part of a line's count that ran inlined in another function. A recording has one for each
// function that a line lay in, its own too, and counts the code that was inlined at the line.
struct inlined_heat {
    uint32_t host; // in `functions`
    uint32_t line; // in `lines`
    uint64_t count;
    uint64_t out_of_line; // of a recording: the part in which the host itself was not inlined
};

struct loop_extent {
    struct bytes file;
    uint32_t first, last;
};

// Zero-initialise it.
struct profile_heat {
    const char *kind;                      // as in report.json; NULL without a profile
    uint64_t total;                        // of all functions' `self`
    ARRAY(struct function_heat) functions; // by `self`, the largest first
    ARRAY(struct line_heat) lines;         // by file, line and function
    ARRAY(struct inlined_heat) inlined;    // by host and line

    bool recorded;   // counts are then shares of the run, and not how often code ran
    uint64_t period; // of a recording: the sum of its functions'
    ARRAY(struct loop_extent) loops; // of a recording; by file and first line
    struct symbol_index index;
    struct arena arena;
};

void profile_heat_build(struct profile_heat *heat, const struct dataset *dataset);
void profile_heat_free(struct profile_heat *heat);

// For partitions, which have no profiles. What is decoded borrows from `encoded`.
void profile_heat_encode(const struct profile_heat *heat, struct buffer *out);
void profile_heat_decode(struct profile_heat *heat, struct bytes encoded);

// The same as profile_heat_build, for one given profile.
void profile_heat_from_samples(struct profile_heat *heat, const struct dataset *dataset,
                               uint32_t kind);
void profile_heat_from_records(struct profile_heat *heat, const struct dataset *dataset,
                               const struct instr_profile *profile);

// For whoever fills one in: keeps the functions that are `wanted`, or all, and puts all in order.
void profile_heat_finish(struct profile_heat *heat, const bool *wanted);

// For a string of the remark table. NULL if the profile has no such function. Suffixes such as
// ".llvm.123" need not agree.
const struct function_heat *profile_heat_function(const struct profile_heat *heat,
                                                  const struct remark_table *remarks,
                                                  uint32_t function);

// The rows of `lines` for one line: from the result up to `*end`.
size_t profile_heat_find_line(const struct profile_heat *heat, struct bytes file, uint32_t line,
                              size_t *end);

// False if the profile has no record of the line.
bool profile_heat_line(const struct profile_heat *heat, struct bytes file, uint32_t line,
                       uint64_t *count);
// Adds to `sum` what some rows of `lines` counted within `host`. False if they never were in it.
bool profile_heat_count_inlined(const struct profile_heat *heat, uint32_t host, size_t first,
                                size_t end, struct inlined_heat *sum);
