// What each of LLVM's and GCC's remarks means to the findings.
#pragma once

#include "coordinator/analysis/remarks/causes.h"
#include "proto/model/remarks/remark_table.h"

enum role {
    ROLE_NONE,        // not a miss, and of no use in judging one
    ROLE_BOOKKEEPING, // called a miss, but only a record of what a pass tried or counted
    ROLE_FRAME,       // code was generated for the function
    ROLE_OTHER_MISS,

    ROLE_CALL_INLINED,
    ROLE_CALL_PROMOTED, // from indirect to direct
    ROLE_CALL_UNSEEN,   // the callee's body was not at hand
    ROLE_CALL_REFUSED,  // it was, and the inliner said no
    ROLE_CALL_INDIRECT, // the profile's usual target is in another file

    ROLE_LOAD_REMOVED,
    ROLE_LOAD_CLOBBERED,
    ROLE_LOAD_IN_LOOP,

    ROLE_FUNCTION_SPILLS,
    ROLE_LOOP_SPILLS,

    // Loops come last.
    ROLE_LOOP_DONE,        // vectorized, or no loop any more
    ROLE_LOOP_SCALAR,      // at the loop's start; it may give the reason too
    ROLE_LOOP_REQUESTED,   // likewise, although a pragma asked for vectors
    ROLE_LOOP_OBSTACLE,    // a reason, at the loop's start or anywhere in its body
    ROLE_LOOP_LEFT_SCALAR, // the loop is serial by nature, or by the user's wish
};

struct remark_rule {
    uint32_t kinds;          // a bit for each remark_kind
    const char *pass, *name; // NULL for any
    const char *text;        // in one of the arguments; NULL for any
    enum role role;
    enum cause_id cause; // CAUSE_NONE if nothing can be done about it
};

extern const struct remark_rule remark_rules[];

// The index of each row's rule. The caller frees it.
uint8_t *remark_rules_match(const struct remark_table *table);

bool remark_topic_is_gccs(const struct remark_table *table, const struct remark_topic *topic);

static inline bool remark_kind_is_miss(uint32_t kind)
{
    return kind == REMARK_MISSED || kind == REMARK_FAILURE;
}
