// The one table of what LLVM's and GCC's remarks mean. A rule gives the findings a role and a
// cause, and a comparison an outcome.
#pragma once

#include "coordinator/analysis/remarks/causes.h"
#include "coordinator/analysis/remarks/passes.h"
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

// What a remark answers to its pass's question.
enum outcome {
    OUTCOME_BY_KIND, // in a rule: a passed remark is done, a missed one missed, any other nothing
    OUTCOME_DONE,
    OUTCOME_MISSED,
    OUTCOME_REASON,  // why a loop nearby was not vectorized
    OUTCOME_EMITTED, // no answer, but it shows that the function became machine code
    OUTCOME_NONE,
};

// What tells apart loops that have one cause.
enum loop_clue {
    CLUE_LEAVES_EARLY = 1,
    CLUE_NO_COUNT = 2,           // of any of its exits
    CLUE_ONE_UNCOUNTED_EXIT = 4, // and no other
    CLUE_BOUND_IN_MEMORY = 8,
    CLUE_LIBRARY_CALL = 16, // no rule gives this one: triage finds it
};

struct remark_rule {
    uint32_t kinds;   // a bit for each remark_kind
    uint32_t jobs;    // likewise
    const char *name; // NULL for any
    const char *text; // in one of the arguments; NULL for any
    enum role role;
    enum cause_id cause; // CAUSE_NONE if nothing can be done about it
    enum outcome outcome;
    unsigned clues;
};

extern const struct remark_rule remark_rules[];

// The index of each row's rule. The caller frees it.
uint8_t *remark_rules_match(const struct remark_table *table);

// For all remarks of a topic, or for one whose message starts with `words`: GCC's remarks differ in
// nothing else.
const struct remark_rule *remark_rule_of(const struct remark_table *table,
                                         const struct remark_topic *topic, struct bytes words);

// Never OUTCOME_BY_KIND.
enum outcome remark_outcome(const struct remark_rule *rule, const struct remark_topic *topic);

static inline const struct pass *remark_pass(const struct remark_table *table,
                                             const struct remark_topic *topic)
{
    return pass_named(remark_string(table, topic->pass));
}

bool remark_topic_is_gccs(const struct remark_table *table, const struct remark_topic *topic);

static inline bool remark_kind_is_miss(uint32_t kind)
{
    return kind == REMARK_MISSED || kind == REMARK_FAILURE;
}
