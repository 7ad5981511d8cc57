// What is known of each compiler pass. No other file names one: remark_rules.c, and through it the
// findings and comparisons, go by a pass's job. So a new name for an old job is one row.
#pragma once

#include "proto/base/bytes.h"

enum job {
    JOB_UNKNOWN,
    JOB_INLINE,
    JOB_INLINE_EARLY, // a later inliner looks at its misses again
    JOB_PROMOTE_CALLS,
    JOB_VECTORIZE,
    JOB_VECTORIZE_ON_REQUEST, // under a pragma, the vectorizer's reasons name no pass
    JOB_VECTORIZE_STRAIGHT_CODE,
    JOB_CHECK_PRAGMAS,
    JOB_UNROLL,
    JOB_LOOP_IDIOMS,
    JOB_DELETE_LOOPS,
    JOB_HOIST,
    JOB_REMOVE_LOADS,
    JOB_TAIL_CALLS,
    JOB_ALLOCATE_REGISTERS,
    JOB_EMIT,             // speaks of every function that becomes machine code
    JOB_WEIGH_CANDIDATES, // calls each one that it turns down a miss
    JOB_ANNOTATE,         // calls its counts misses
    JOB_LINK,
    JOB_INFORM, // its remarks are no decisions
    JOB_COUNT
};

struct pass {
    const char *name;
    enum job job;
    bool runs_unoptimized; // so its remarks do not show that the optimizer ran
    bool left_to_linker;   // by GCC, under LTO
};

// Never NULL.
const struct pass *pass_named(struct bytes name);

// What tells apart the decisions that a pass takes at one place.
enum subject { SUBJECT_NONE, SUBJECT_LOOP, SUBJECT_CALLEE, SUBJECT_INSTRUCTION };

// What a job decides, such as "was it inlined?".
struct question {
    const char *name;       // equal for jobs that answer for one another; NULL if it has no words
    const char *participle; // for "no longer inlined" and "now inlined"
    enum subject subject;
    // The pass may give up without a remark, so its silence about code that is still there counts.
    bool fails_silently;
};

const struct question *question_of(enum job job);
