// Which optimizations one build has and the other lacks. Texts are borrowed from the remark tables
// or kept in the arena.
#pragma once

#include "coordinator/analysis/diff/decisions.h"
#include "coordinator/merge/dataset.h"
#include "coordinator/sources/git.h"

enum change_kind {
    CHANGE_LOST,
    CHANGE_GAINED,
    CHANGE_OF_REASON, // the same outcome for another reason
    CHANGE_KIND_COUNT
};

// "lost", "gained" or "changed".
const char *change_kind_name(enum change_kind kind);

// A decision as one build took it.
struct change_side {
    bool done;
    struct bytes function; // its linkage name
    struct bytes file;     // empty without debug information
    uint32_t line, column;
    struct bytes name;    // the remark's; empty if the pass said nothing
    struct bytes message; // what the compiler said, with readable names
    struct bytes reason;  // the part of that which says why
    // Where the callee is defined; line 0 if that is not known.
    struct bytes callee_file;
    uint32_t callee_line;
    // Likewise the function; and where the one starts that holds the line, which may be inlined.
    struct bytes function_file;
    uint32_t function_line, holder_line;
};

// The same for a decision on any night, lost or gained.
struct decision_key {
    uint64_t function,
        subject; // hashes of stable names: the function's, and the callee's or the pass
};

static inline uint64_t decision_identity(struct decision_key key)
{
    return hash_mix(key.subject, key.function);
}

struct change {
    struct bytes function, callee; // linkage names in the new build; the callee may be empty
    struct bytes pass;
    struct change_side sides[SIDE_COUNT];
    struct bytes reason; // the new side's, or a phrase for its lack
    uint64_t hotness;    // the larger of the two builds'
    uint64_t cause;      // equal for changes with one cause, whatever the lines and paths
    struct decision_key key;
    bool fired;             // a rule did, on it
    bool reverts;           // see past_steps.h
    const char *suppressed; // the reason that a suppression gives, or NULL
};

// The changes that have one cause: a callee, a loop, or the loads of a function.
struct change_cause {
    struct bytes title;
    struct change *changes; // the hottest first, but those that the gate fired on before all
    size_t count;
    uint64_t hotness;           // their sum
    bool breaches;              // a rule fired on it
    struct commit_list commits; // that touched its functions or its callee
};

struct change_list {
    ARRAY(struct change) changes;      // cause by cause
    ARRAY(struct change_cause) causes; // the hottest first, then the most frequent
};

struct remark_diff {
    struct change_list lists[CHANGE_KIND_COUNT];
    bool compared; // both builds have remarks
    bool has_hotness;
    uint64_t hottest; // of all remarks in either build

    struct renames renames;
    struct identities identities;
    struct decisions decisions[SIDE_COUNT];
    struct arena arena;
};

void remark_diff_build(struct remark_diff *diff, const struct dataset *const datasets[SIDE_COUNT],
                       unsigned threads);
void remark_diff_free(struct remark_diff *diff);
