#include "coordinator/analysis/remarks/remark_rules.h"

#include <assert.h>

enum {
    PASSED = 1 << REMARK_PASSED,
    MISSED = 1 << REMARK_MISSED | 1 << REMARK_FAILURE,
    ANALYSIS =
        1 << REMARK_ANALYSIS | 1 << REMARK_ANALYSIS_FP_COMMUTE | 1 << REMARK_ANALYSIS_ALIASING,
};

// The first rule that fits a remark is its rule.
// clang-format off
const struct remark_rule remark_rules[] = {
    {0, JOB_ANY, NULL, NULL, .role = ROLE_NONE},

    // Calls. GCC's remarks have no names of their own, so they go by their text.
    {MISSED, JOB_ANY, "InliningAttempt", NULL, ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {PASSED, JOB_INLINE, NULL, NULL, .role = ROLE_CALL_INLINED},
    {PASSED, JOB_INLINE_EARLY, NULL, NULL, .role = ROLE_CALL_INLINED},
    {MISSED, JOB_INLINE, "NoDefinition", NULL, ROLE_CALL_UNSEEN, .cause = CAUSE_CALL_ACROSS_FILES},
    {MISSED, JOB_INLINE, "TooCostly", NULL, ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TOO_COSTLY},
    {MISSED, JOB_INLINE, "IncreaseCostInOtherContexts", NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, JOB_INLINE, NULL, "noinline function attr",
     ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_FORBIDDEN},
    {MISSED, JOB_INLINE, NULL, "noinline call site", .role = ROLE_CALL_REFUSED},
    {MISSED, JOB_INLINE, NULL, "optnone attribute", .role = ROLE_CALL_REFUSED},
    {MISSED, JOB_INLINE, NULL, "interposable", ROLE_CALL_REFUSED, .cause = CAUSE_CALL_INTERPOSABLE},
    {MISSED, JOB_INLINE, NULL, "conflicting", ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TARGET},
    {MISSED, JOB_INLINE, NULL, "varargs", ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_VARARGS},
    {MISSED, JOB_INLINE, NULL, "recursive", ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_RECURSIVE},
    {MISSED, JOB_INLINE, NULL, "body not available",
     ROLE_CALL_UNSEEN, .cause = CAUSE_CALL_ACROSS_FILES},
    {MISSED, JOB_INLINE, NULL, "--param max-inline",
     ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TOO_COSTLY},
    {MISSED, JOB_INLINE, NULL, "growth limit", ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TOO_COSTLY},
    {MISSED, JOB_INLINE, NULL, "can be overwritten",
     ROLE_CALL_REFUSED, .cause = CAUSE_CALL_INTERPOSABLE},
    {MISSED, JOB_INLINE, NULL, "target specific option",
     ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TARGET},
    {MISSED, JOB_INLINE, NULL, "code size would grow", .role = ROLE_CALL_REFUSED},
    {MISSED, JOB_INLINE, NULL, "function not inlinable",
     ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_IMPOSSIBLE},
    {MISSED, JOB_INLINE, "NeverInline", NULL, ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_IMPOSSIBLE},
    {MISSED, JOB_INLINE, "failure", NULL, .role = ROLE_CALL_REFUSED},
    {MISSED, JOB_INLINE, NULL, NULL, ROLE_CALL_REFUSED, .cause = CAUSE_OTHER},
    {PASSED, JOB_PROMOTE_CALLS, NULL, NULL, .role = ROLE_CALL_PROMOTED},
    {MISSED, JOB_PROMOTE_CALLS, "UnableToFindTarget", NULL,
     ROLE_CALL_INDIRECT, .cause = CAUSE_CALL_ACROSS_FILES},
    {PASSED, JOB_TAIL_CALLS, "tailcall", NULL, ROLE_NONE, .outcome = OUTCOME_NONE},
    {PASSED, JOB_TAIL_CALLS, "tailcall-readnone", NULL, ROLE_NONE, .outcome = OUTCOME_NONE},

    // Loads.
    {PASSED, JOB_REMOVE_LOADS, NULL, NULL, .role = ROLE_LOAD_REMOVED},
    {PASSED, JOB_HOIST, "PromoteLoopAccessesToScalar", NULL, .role = ROLE_LOAD_REMOVED},
    {PASSED, JOB_HOIST, NULL, "load", .role = ROLE_LOAD_REMOVED},
    {MISSED, JOB_REMOVE_LOADS, "LoadClobbered", NULL,
     ROLE_LOAD_CLOBBERED, .cause = CAUSE_LOAD_AFTER_STORE},
    {MISSED, JOB_HOIST, "LoadWithLoopInvariantAddressInvalidated", NULL,
     ROLE_LOAD_IN_LOOP, .cause = CAUSE_LOAD_IN_LOOP},
    {MISSED, JOB_HOIST, "LoadWithLoopInvariantAddressCondExecuted", NULL,
     ROLE_LOAD_IN_LOOP, .cause = CAUSE_LOAD_CONDITIONAL},

    // Code generation. Spills are compared by their number, not one by one.
    {ANALYSIS, JOB_EMIT, "StackSize", NULL, ROLE_FRAME, .outcome = OUTCOME_EMITTED},
    {ANALYSIS, JOB_EMIT, "InstructionCount", NULL, ROLE_FRAME, .outcome = OUTCOME_EMITTED},
    {ANALYSIS, JOB_EMIT, NULL, NULL, ROLE_NONE, .outcome = OUTCOME_EMITTED},
    {MISSED, JOB_ALLOCATE_REGISTERS, "SpillReloadCopies", NULL,
     ROLE_FUNCTION_SPILLS, .cause = CAUSE_SPILLS, .outcome = OUTCOME_NONE},
    {MISSED, JOB_ALLOCATE_REGISTERS, NULL, NULL,
     ROLE_LOOP_SPILLS, .cause = CAUSE_SPILLS, .outcome = OUTCOME_NONE},

    // GCC's loops. Its notes are a trace of its work, and its misses hold the reasons.
    {PASSED, JOB_VECTORIZE, "success", "loop vectorized", .role = ROLE_LOOP_DONE},
    {MISSED, JOB_VECTORIZE, "failure", "couldn't vectorize loop", .role = ROLE_LOOP_SCALAR},
    {MISSED, JOB_VECTORIZE, "failure", "consecutive inner loops",
     ROLE_LOOP_LEFT_SCALAR, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "multiple nested loops",
     ROLE_LOOP_LEFT_SCALAR, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "clobbers memory",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "control flow in loop",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "number of iterations cannot",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "possible alias",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "runtime alias check",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "possible dependence",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_DEPENDENCE, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "volatile type",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_VOLATILE, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "unsupported use in stmt",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CARRIED_VALUE, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "not profitable",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_NOT_PROFITABLE, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "not worthwhile",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_NOT_PROFITABLE, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "stmt not supported",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_NOT_PROFITABLE, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", "not vectorized",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_OTHER, .outcome = OUTCOME_REASON},
    {MISSED, JOB_VECTORIZE, "failure", NULL, ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "note", NULL, .role = ROLE_NONE},
    {ANALYSIS, JOB_VECTORIZE, "scope", NULL, .role = ROLE_NONE},

    // LLVM's loops. One that was only interleaved is still scalar.
    {PASSED, JOB_VECTORIZE, "Vectorized", NULL, .role = ROLE_LOOP_DONE},
    {PASSED, JOB_VECTORIZE, "Interleaved", NULL, ROLE_NONE, .outcome = OUTCOME_MISSED},
    {PASSED, JOB_UNROLL, "FullyUnrolled", NULL, .role = ROLE_LOOP_DONE},
    {PASSED, JOB_DELETE_LOOPS, NULL, NULL, .role = ROLE_LOOP_DONE},
    {MISSED, JOB_VECTORIZE, "MissedDetails", NULL, .role = ROLE_LOOP_SCALAR},
    {MISSED, JOB_VECTORIZE, "MissedExplicitlyDisabled", NULL, .role = ROLE_LOOP_LEFT_SCALAR},
    {MISSED, JOB_CHECK_PRAGMAS, "FailedRequestedVectorization", NULL,
     ROLE_LOOP_REQUESTED, .outcome = OUTCOME_NONE},
    {MISSED, JOB_VECTORIZE, "VectorizationNotBeneficial", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_NOT_PROFITABLE},
    {ANALYSIS, JOB_VECTORIZE, "VectorizationNotBeneficial", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_NOT_PROFITABLE, .outcome = OUTCOME_REASON},
    {MISSED | ANALYSIS, JOB_VECTORIZE, "InterleavingNotBeneficial", NULL,
     ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED | ANALYSIS, JOB_VECTORIZE, "InterleavingAvoided", NULL,
     ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED | ANALYSIS, JOB_VECTORIZE, "InterleavingNotBeneficialAndDisabled", NULL,
     ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED | ANALYSIS, JOB_VECTORIZE, "InterleavingBeneficialButDisabled", NULL,
     ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED, JOB_VECTORIZE, NULL, NULL, .role = ROLE_BOOKKEEPING},
    {ANALYSIS, JOB_VECTORIZE, "NoInductionVariable", NULL,
     ROLE_LOOP_LEFT_SCALAR, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "AllDisabled", NULL,
     ROLE_LOOP_LEFT_SCALAR, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantVectorizeLibcall", "math-errno",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_MATH_ERRNO, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantVectorizeLibcall", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantVectorizeCall", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantVectorizeInstruction", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "LoopContainsUnsupportedTerminator", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantReorderFPOps", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_FLOAT_ORDER, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantReorderMemOps", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "TooManyMemoryRuntimeChecks", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantIdentifyArrayBounds", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantCheckMemDepsAtRunTime", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "UnsafeDep", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_DEPENDENCE, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "UnsafeMemDep", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_DEPENDENCE, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "NonSimpleLoad", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_VOLATILE, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "NonSimpleStore", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_VOLATILE, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantVersionLoopWithOptForSize", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_SIZE, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "NoTailLoopWithOptForSize", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_SIZE, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "NoCFGForSelect", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "LoopContainsSwitch", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "LoopContainsUnsupportedSwitch", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CFGNotUnderstood", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "NonReductionValueUsedOutsideLoop", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CARRIED_VALUE, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "ValueUsedOutsideLoop", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CARRIED_VALUE, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "CantComputeNumberOfIterations", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "UnsupportedUncountableLoop", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, "PotentiallyFaultingLoadsNotSupported", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, NULL, "arly exit",
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, NULL, "loop not vectorized",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_OTHER, .outcome = OUTCOME_REASON},
    {ANALYSIS, JOB_VECTORIZE, NULL, NULL, ROLE_NONE, .outcome = OUTCOME_REASON},

    // Passes that report every candidate they weigh, or their own workings.
    {MISSED, JOB_VECTORIZE_STRAIGHT_CODE, NULL, NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, JOB_WEIGH_CANDIDATES, NULL, NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, JOB_ANNOTATE, NULL, NULL, ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED, JOB_LOOP_IDIOMS, "SizeStrideUnequal", NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, JOB_ANY, "GISelFailure", NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, JOB_ANY, "failure", NULL, .role = ROLE_BOOKKEEPING}, // the rest of GCC's
    {PASSED, JOB_INFORM, NULL, NULL, ROLE_NONE, .outcome = OUTCOME_NONE},
    {PASSED, JOB_LINK, NULL, NULL, ROLE_NONE, .outcome = OUTCOME_NONE},

    {MISSED, JOB_CHECK_PRAGMAS, NULL, NULL,
     ROLE_OTHER_MISS, .cause = CAUSE_OTHER, .outcome = OUTCOME_NONE}, // it repeats a pass's own miss
    {MISSED, JOB_ANY, NULL, NULL, ROLE_OTHER_MISS, .cause = CAUSE_OTHER},
};
// clang-format on

static_assert(COUNT_OF(remark_rules) <= UINT8_MAX, "a rule's index is a byte");

static bool fits(const struct remark_rule *rule, const struct remark_table *table,
                 const struct remark_topic *topic, enum job job)
{
    return rule->kinds >> topic->kind & 1 && (rule->job == JOB_ANY || rule->job == job) &&
           (!rule->name || bytes_equal(bytes_of(rule->name), remark_string(table, topic->name)));
}

const struct remark_rule *remark_rule_of(const struct remark_table *table,
                                         const struct remark_topic *topic, struct bytes words)
{
    enum job job = remark_pass(table, topic)->job;
    for (const struct remark_rule *rule = remark_rules;
         rule < remark_rules + COUNT_OF(remark_rules); rule++)
        if (fits(rule, table, topic, job) &&
            (!rule->text || bytes_starts_with(words, bytes_of(rule->text))))
            return rule;
    return remark_rules;
}

enum outcome remark_outcome(const struct remark_rule *rule, const struct remark_topic *topic)
{
    if (rule->outcome != OUTCOME_BY_KIND)
        return rule->outcome;
    return topic->kind == REMARK_PASSED       ? OUTCOME_DONE
           : remark_kind_is_miss(topic->kind) ? OUTCOME_MISSED
                                              : OUTCOME_NONE;
}

struct candidates {
    ARRAY(uint8_t) rules;
};

// Appends the rules that may fit the topic's remarks. The last fits them all.
static void add_candidates(struct candidates *out, const struct remark_table *table,
                           const struct remark_topic *topic)
{
    enum job job = remark_pass(table, topic)->job;
    for (size_t i = 0; i < COUNT_OF(remark_rules) && topic->side != REMARK_REMOVED; i++) {
        if (!fits(&remark_rules[i], table, topic, job))
            continue;
        array_push(&out->rules, (uint8_t)i);
        if (!remark_rules[i].text)
            return;
    }
    array_push(&out->rules, 0);
}

// Only the compiler's own words are searched: a function may be called "recursive".
static bool *find_wording_keys(const struct remark_table *table)
{
    static const char *const keys[] = {"String", "Reason", "Inst"};
    bool *is_wording = memory_zeroed(interner_count(&table->strings), sizeof *is_wording);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        uint32_t id;
        if (interner_find(&table->strings, bytes_of(keys[i]), &id))
            is_wording[id] = true;
    }
    return is_wording;
}

static bool message_holds(const struct remark_table *table, const bool *is_wording, uint32_t id,
                          const char *text)
{
    struct remark_message message = table->messages.items[id];
    for (size_t i = message.count; i-- > 0;) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        if (is_wording[argument->key] &&
            bytes_find(remark_string(table, argument->value), bytes_of(text)))
            return true;
    }
    return false;
}

uint8_t *remark_rules_match(const struct remark_table *table)
{
    struct candidates candidates = {0};
    size_t *starts = memory_alloc(table->topics.count, sizeof *starts);
    for (size_t i = 0; i < table->topics.count; i++) {
        starts[i] = candidates.rules.count;
        add_candidates(&candidates, table, &table->topics.items[i]);
    }
    bool *is_wording = find_wording_keys(table);
    uint8_t *matches = memory_alloc(table->rows.count, 1);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *remark = &table->rows.items[i];
        const uint8_t *index = &candidates.rules.items[starts[remark->topic]];
        while (remark_rules[*index].text &&
               !message_holds(table, is_wording, remark->message, remark_rules[*index].text))
            index++;
        matches[i] = *index;
    }
    free(is_wording);
    free(starts);
    array_free(&candidates.rules);
    return matches;
}

bool remark_topic_is_gccs(const struct remark_table *table, const struct remark_topic *topic)
{
    struct bytes name = remark_string(table, topic->name);
    return bytes_equal(name, BYTES("success")) || bytes_equal(name, BYTES("failure")) ||
           bytes_equal(name, BYTES("note")) || bytes_equal(name, BYTES("scope"));
}
