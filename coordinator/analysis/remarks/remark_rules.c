#include "coordinator/analysis/remarks/remark_rules.h"

#include <assert.h>

enum {
    PASSED = 1 << REMARK_PASSED,
    MISSED = 1 << REMARK_MISSED | 1 << REMARK_FAILURE,
    ANALYSIS =
        1 << REMARK_ANALYSIS | 1 << REMARK_ANALYSIS_FP_COMMUTE | 1 << REMARK_ANALYSIS_ALIASING,
};

#define BY(job) (1U << JOB_##job)
#define VECTORIZER (BY(VECTORIZE) | BY(VECTORIZE_ON_REQUEST))
#define ANY_JOB UINT32_MAX

static_assert(JOB_COUNT <= 32, "a set of jobs is 32 bits");

// The first rule that fits a remark is its rule.
// clang-format off
const struct remark_rule remark_rules[] = {
    {0, ANY_JOB, NULL, NULL, .role = ROLE_NONE},

    // Calls. GCC's remarks have no names of their own, so they go by their text.
    {MISSED, ANY_JOB, "InliningAttempt", NULL, ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {PASSED, BY(INLINE) | BY(INLINE_EARLY), NULL, NULL, .role = ROLE_CALL_INLINED},
    {MISSED, BY(INLINE), "NoDefinition", NULL, ROLE_CALL_UNSEEN, .cause = CAUSE_CALL_ACROSS_FILES},
    {MISSED, BY(INLINE), "TooCostly", NULL, ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TOO_COSTLY},
    {MISSED, BY(INLINE), "IncreaseCostInOtherContexts", NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, BY(INLINE), NULL, "noinline function attr",
     ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_FORBIDDEN},
    {MISSED, BY(INLINE), NULL, "noinline call site", .role = ROLE_CALL_REFUSED},
    {MISSED, BY(INLINE), NULL, "optnone attribute", .role = ROLE_CALL_REFUSED},
    {MISSED, BY(INLINE), NULL, "interposable", ROLE_CALL_REFUSED, .cause = CAUSE_CALL_INTERPOSABLE},
    {MISSED, BY(INLINE), NULL, "conflicting", ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TARGET},
    {MISSED, BY(INLINE), NULL, "varargs", ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_VARARGS},
    {MISSED, BY(INLINE), NULL, "recursive", ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_RECURSIVE},
    {MISSED, BY(INLINE), NULL, "body not available",
     ROLE_CALL_UNSEEN, .cause = CAUSE_CALL_ACROSS_FILES},
    {MISSED, BY(INLINE), NULL, "--param max-inline",
     ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TOO_COSTLY},
    {MISSED, BY(INLINE), NULL, "growth limit", ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TOO_COSTLY},
    {MISSED, BY(INLINE), NULL, "can be overwritten",
     ROLE_CALL_REFUSED, .cause = CAUSE_CALL_INTERPOSABLE},
    {MISSED, BY(INLINE), NULL, "target specific option",
     ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_TARGET},
    {MISSED, BY(INLINE), NULL, "code size would grow", .role = ROLE_CALL_REFUSED},
    {MISSED, BY(INLINE), NULL, "function not inlinable",
     ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_IMPOSSIBLE},
    {MISSED, BY(INLINE), "NeverInline", NULL, ROLE_CALL_REFUSED, .cause = CAUSE_INLINE_IMPOSSIBLE},
    {MISSED, BY(INLINE), "failure", NULL, .role = ROLE_CALL_REFUSED},
    {MISSED, BY(INLINE), NULL, NULL, ROLE_CALL_REFUSED, .cause = CAUSE_OTHER},
    {PASSED, BY(PROMOTE_CALLS), NULL, NULL, .role = ROLE_CALL_PROMOTED},
    {MISSED, BY(PROMOTE_CALLS), "UnableToFindTarget", NULL,
     ROLE_CALL_INDIRECT, .cause = CAUSE_CALL_ACROSS_FILES},
    {PASSED, BY(TAIL_CALLS), "tailcall", NULL, ROLE_NONE, .outcome = OUTCOME_NONE},
    {PASSED, BY(TAIL_CALLS), "tailcall-readnone", NULL, ROLE_NONE, .outcome = OUTCOME_NONE},

    // Loads.
    {PASSED, BY(REMOVE_LOADS), NULL, NULL, .role = ROLE_LOAD_REMOVED},
    {PASSED, BY(HOIST), "PromoteLoopAccessesToScalar", NULL, .role = ROLE_LOAD_REMOVED},
    {PASSED, BY(HOIST), NULL, "load", .role = ROLE_LOAD_REMOVED},
    {MISSED, BY(REMOVE_LOADS), "LoadClobbered", NULL,
     ROLE_LOAD_CLOBBERED, .cause = CAUSE_LOAD_AFTER_STORE},
    {MISSED, BY(HOIST), "LoadWithLoopInvariantAddressInvalidated", NULL,
     ROLE_LOAD_IN_LOOP, .cause = CAUSE_LOAD_IN_LOOP},
    {MISSED, BY(HOIST), "LoadWithLoopInvariantAddressCondExecuted", NULL,
     ROLE_LOAD_IN_LOOP, .cause = CAUSE_LOAD_CONDITIONAL},

    // Code generation. Spills are compared by their number, not one by one.
    {ANALYSIS, BY(EMIT), "StackSize", NULL, ROLE_FRAME, .outcome = OUTCOME_EMITTED},
    {ANALYSIS, BY(EMIT), "InstructionCount", NULL, ROLE_FRAME, .outcome = OUTCOME_EMITTED},
    {ANALYSIS, BY(EMIT), NULL, NULL, ROLE_NONE, .outcome = OUTCOME_EMITTED},
    {MISSED, BY(ALLOCATE_REGISTERS), "SpillReloadCopies", NULL,
     ROLE_FUNCTION_SPILLS, .cause = CAUSE_SPILLS, .outcome = OUTCOME_NONE},
    {MISSED, BY(ALLOCATE_REGISTERS), NULL, NULL,
     ROLE_LOOP_SPILLS, .cause = CAUSE_SPILLS, .outcome = OUTCOME_NONE},

    // GCC's loops. Its notes are a trace of its work, and its misses hold the reasons.
    {PASSED, VECTORIZER, "success", "loop vectorized", .role = ROLE_LOOP_DONE},
    {MISSED, VECTORIZER, "failure", "couldn't vectorize loop", .role = ROLE_LOOP_SCALAR},
    {MISSED, VECTORIZER, "failure", "consecutive inner loops",
     ROLE_LOOP_LEFT_SCALAR, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "multiple nested loops",
     ROLE_LOOP_LEFT_SCALAR, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "clobbers memory",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "in-order ",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_FLOAT_ORDER, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "control flow in loop",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "number of iterations cannot",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "code motion to dependencies",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON,
     .clues = CLUE_BOUND_IN_MEMORY},
    {MISSED, VECTORIZER, "failure", "early exit",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "multiple exits",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "possible alias",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "compilation time alias",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_DEPENDENCE, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "runtime alias check",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "possible dependence",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_DEPENDENCE, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "volatile type",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_VOLATILE, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "unsupported use in stmt",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CARRIED_VALUE, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "profitable",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_NOT_PROFITABLE, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "not worthwhile",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_NOT_PROFITABLE, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "stmt not supported",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_NOT_PROFITABLE, .outcome = OUTCOME_REASON},
    // These sum up another reason, or are about GCC's own form of the loop.
    {MISSED, VECTORIZER, "failure", "contains function calls",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "complicated access pattern",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "no vectype for stmt",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "not suitable for",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "latch block not empty",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "Infinite loop detected",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "more than one data ref",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "in basic block",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "unsupported outerloop",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "inner-loop count",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "relevant PHI",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "relevant phi",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "iteration count too small",
     ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", "not vectorized",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_OTHER, .outcome = OUTCOME_REASON},
    {MISSED, VECTORIZER, "failure", NULL, ROLE_BOOKKEEPING, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "note", "analyzed as uncounted",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_NONE,
     .clues = CLUE_NO_COUNT | CLUE_LEAVES_EARLY},
    {ANALYSIS, VECTORIZER, "note", NULL, .role = ROLE_NONE},
    {ANALYSIS, VECTORIZER, "scope", NULL, .role = ROLE_NONE},

    // LLVM's loops. One that was only interleaved is still scalar.
    {PASSED, VECTORIZER, "Vectorized", NULL, .role = ROLE_LOOP_DONE},
    {PASSED, VECTORIZER, "Interleaved", NULL, ROLE_NONE, .outcome = OUTCOME_MISSED},
    {PASSED, BY(UNROLL), "FullyUnrolled", NULL, .role = ROLE_LOOP_DONE},
    {PASSED, BY(DELETE_LOOPS), NULL, NULL, .role = ROLE_LOOP_DONE},
    {MISSED, VECTORIZER, "MissedDetails", NULL, .role = ROLE_LOOP_SCALAR},
    {MISSED, VECTORIZER, "MissedExplicitlyDisabled", NULL, .role = ROLE_LOOP_LEFT_SCALAR},
    {MISSED, BY(CHECK_PRAGMAS), "FailedRequestedVectorization", NULL,
     ROLE_LOOP_REQUESTED, .outcome = OUTCOME_NONE},
    {MISSED, VECTORIZER, "VectorizationNotBeneficial", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_NOT_PROFITABLE},
    {ANALYSIS, VECTORIZER, "VectorizationNotBeneficial", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_NOT_PROFITABLE, .outcome = OUTCOME_REASON},
    {MISSED | ANALYSIS, VECTORIZER, "InterleavingNotBeneficial", NULL,
     ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED | ANALYSIS, VECTORIZER, "InterleavingAvoided", NULL,
     ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED | ANALYSIS, VECTORIZER, "InterleavingNotBeneficialAndDisabled", NULL,
     ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED | ANALYSIS, VECTORIZER, "InterleavingBeneficialButDisabled", NULL,
     ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED, BY(VECTORIZE), NULL, NULL, .role = ROLE_BOOKKEEPING},
    {ANALYSIS, VECTORIZER, "NoInductionVariable", NULL,
     ROLE_LOOP_LEFT_SCALAR, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "AllDisabled", NULL, ROLE_LOOP_LEFT_SCALAR, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantVectorizeLibcall", "math-errno",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_MATH_ERRNO, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantVectorizeLibcall", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantVectorizeCall", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantVectorizeInstruction", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "LoopContainsUnsupportedTerminator", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CALL, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantReorderFPOps", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_FLOAT_ORDER, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantReorderMemOps", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "TooManyMemoryRuntimeChecks", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantIdentifyArrayBounds", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantCheckMemDepsAtRunTime", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_ALIASING, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "UnsafeDep", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_DEPENDENCE, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "UnsafeMemDep", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_DEPENDENCE, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "NonSimpleLoad", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_VOLATILE, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "NonSimpleStore", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_VOLATILE, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantVersionLoopWithOptForSize", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_SIZE, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "NoTailLoopWithOptForSize", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_SIZE, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "NoCFGForSelect", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "LoopContainsSwitch", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "LoopContainsUnsupportedSwitch", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CFGNotUnderstood", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_BRANCHES, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "NonReductionValueUsedOutsideLoop", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CARRIED_VALUE, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "ValueUsedOutsideLoop", NULL,
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_CARRIED_VALUE, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, "CantComputeNumberOfIterations", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON,
     .clues = CLUE_NO_COUNT},
    {ANALYSIS, VECTORIZER, "UnknownLoopCountComplexCFG", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON,
     .clues = CLUE_NO_COUNT},
    {ANALYSIS, VECTORIZER, "UnsupportedUncountableLoop", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON,
     .clues = CLUE_ONE_UNCOUNTED_EXIT},
    {ANALYSIS, VECTORIZER, "PotentiallyFaultingLoadsNotSupported", NULL,
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON,
     .clues = CLUE_LEAVES_EARLY},
    {ANALYSIS, VECTORIZER, NULL, "arly exit",
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON,
     .clues = CLUE_LEAVES_EARLY},
    {ANALYSIS, VECTORIZER, NULL, "uncountable exit",
     ROLE_LOOP_SCALAR, .cause = CAUSE_LOOP_EXIT, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, NULL, "loop not vectorized",
     ROLE_LOOP_OBSTACLE, .cause = CAUSE_LOOP_OTHER, .outcome = OUTCOME_REASON},
    {ANALYSIS, VECTORIZER, NULL, NULL, ROLE_NONE, .outcome = OUTCOME_REASON},

    // Passes that report every candidate they weigh, or their own workings.
    {MISSED, BY(VECTORIZE_STRAIGHT_CODE), NULL, NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, BY(WEIGH_CANDIDATES), NULL, NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, BY(ANNOTATE), NULL, NULL, ROLE_BOOKKEEPING, .outcome = OUTCOME_NONE},
    {MISSED, BY(LOOP_IDIOMS), "SizeStrideUnequal", NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, ANY_JOB, "GISelFailure", NULL, .role = ROLE_BOOKKEEPING},
    {MISSED, ANY_JOB, "failure", NULL, .role = ROLE_BOOKKEEPING}, // the rest of GCC's
    {PASSED, BY(INFORM) | BY(LINK), NULL, NULL, ROLE_NONE, .outcome = OUTCOME_NONE},

    {MISSED, BY(CHECK_PRAGMAS), NULL, NULL,
     ROLE_OTHER_MISS, .cause = CAUSE_OTHER, .outcome = OUTCOME_NONE}, // it repeats a pass's own miss
    {MISSED, ANY_JOB, NULL, NULL, ROLE_OTHER_MISS, .cause = CAUSE_OTHER},
};
// clang-format on

static_assert(COUNT_OF(remark_rules) <= UINT8_MAX, "a rule's index is a byte");

static bool fits(const struct remark_rule *rule, const struct remark_table *table,
                 const struct remark_topic *topic, enum job job)
{
    return rule->kinds >> topic->kind & 1 && rule->jobs >> job & 1 &&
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
