// Why things go wrong, and what to do about each. In all texts, `backquotes` mark code.
#pragma once

#include <stdbool.h>

// Where two findings weigh the same, the earlier cause comes first. Those whose remedies paid on
// real programs lead: see docs/try.md.
enum cause_id {
    CAUSE_NONE,

    CAUSE_NO_REMARKS,
    CAUSE_OBJECTS_WITHOUT_REMARKS,
    CAUSE_STALE_REMARKS,
    CAUSE_NO_LINK_REMARKS,
    CAUSE_NO_LINK_HOTNESS,
    CAUSE_NOT_OPTIMIZED,
    CAUSE_NO_DEBUG_INFO,
    CAUSE_PROFILE_MISMATCH,
    CAUSE_STALE_PROFILE,

    CAUSE_CALL_ACROSS_FILES,
    CAUSE_CALL_NOT_IMPORTED,
    CAUSE_CALL_INTERPOSABLE,
    CAUSE_INLINE_TOO_COSTLY,
    CAUSE_SPILLS,
    CAUSE_LOOP_MATH_ERRNO,
    CAUSE_LOOP_FLOAT_ORDER,
    CAUSE_LOOP_ALIASING,
    CAUSE_LOOP_SIZE,
    CAUSE_LOOP_VOLATILE,
    CAUSE_LOOP_CALL,
    CAUSE_LOOP_DEPENDENCE,
    CAUSE_LOOP_NOT_PROFITABLE,
    CAUSE_LOOP_EXIT,
    CAUSE_LOOP_SENTINEL,
    CAUSE_LOOP_BRANCHES,
    CAUSE_LOOP_CARRIED_VALUE,
    CAUSE_INLINE_FORBIDDEN,
    CAUSE_INLINE_TARGET,
    CAUSE_INLINE_VARARGS,
    CAUSE_INLINE_RECURSIVE,
    CAUSE_INLINE_IMPOSSIBLE,
    CAUSE_LOAD_IN_LOOP,
    CAUSE_LOAD_CONDITIONAL,
    CAUSE_LOAD_AFTER_CALL,
    CAUSE_LOAD_AFTER_STORE,
    CAUSE_LOOP_OTHER,
    CAUSE_OTHER,

    CAUSE_SLOW_HEADER,
    CAUSE_SLOW_TEMPLATE,
    CAUSE_SLOW_FUNCTION,
    CAUSE_SLOW_FILE,

    CAUSE_LOST_VARIABLES,

    CAUSE_COUNT
};

enum area { AREA_SETUP, AREA_SPEED, AREA_COMPILE_TIME, AREA_DEBUGGING };

// Which misses of one cause make one finding.
enum grouping {
    GROUP_ALL,
    GROUP_BY_CALLEE,
    GROUP_BY_FUNCTION,
    GROUP_BY_CLOBBER, // the call or store that is in the way
    GROUP_BY_TOPIC,   // pass and name
};

struct cause {
    const char *name; // in reports, and the id of its SARIF rule
    enum area area;
    enum grouping grouping;
    const char *summary;
    // A finding fills in {n}, its count, and {s}, the ending of a plural; {function} and {callee};
    // {call}, which names the callee if that is known; and its own {subject} and {figure}.
    const char *title;
    const char *explanation;
    const char *advice; // tests/e2e/test_advice.py proves each piece
};

const struct cause *cause_of(enum cause_id id);

static inline bool cause_is_load(enum cause_id id)
{
    return id >= CAUSE_LOAD_IN_LOOP && id <= CAUSE_LOAD_AFTER_STORE;
}

const char *area_name(enum area area);
