// What each kind of remark tells a comparison. The knowledge of single passes is all here.
#pragma once

#include "proto/model/remarks/remark_table.h"

enum role {
    ROLE_DONE,    // the optimization happened
    ROLE_MISSED,  // it did not
    ROLE_REASON,  // why a loop nearby was not vectorized
    ROLE_CODEGEN, // bookkeeping, which shows that the function became machine code
    ROLE_IGNORED,
};

// What tells apart the decisions that a pass takes at one place.
enum subject { SUBJECT_NONE, SUBJECT_LOOP, SUBJECT_CALLEE, SUBJECT_INSTRUCTION };

struct topic_role {
    enum role role;
    enum subject subject;
    uint64_t family; // equal for the topics that answer one question, such as "was it inlined?"
    // The pass may give up without a remark, so its silence about code that is still there counts.
    bool fails_silently;
    // A miss that a later step, the link, may make good without another miss when it does not.
    bool awaits_link;
    bool unnamed; // GCC's remarks have no names, so their words are their reasons
};

struct topic_role topic_role_of(const struct remark_table *table, const struct remark_topic *topic);

// Whether an argument with this key belongs to a decision's reason. Costs, counts and types do
// not: they drift with every edit and compiler.
bool argument_is_reason(struct bytes key);

// The role of an unnamed remark whose message starts with `words`.
enum role role_by_words(struct topic_role role, struct bytes words);

// What a loss and a gain in this pass are called: "no longer inlined", "now inlined".
// NULL for a pass that has no such words.
const char *pass_participle(struct bytes pass);

bool pass_decides_loops(struct bytes pass);
