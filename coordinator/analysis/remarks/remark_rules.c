#include "coordinator/analysis/remarks/remark_rules.h"

#include <assert.h>

enum {
    PASSED = 1 << REMARK_PASSED,
    MISSED = 1 << REMARK_MISSED | 1 << REMARK_FAILURE,
    ANALYSIS =
        1 << REMARK_ANALYSIS | 1 << REMARK_ANALYSIS_FP_COMMUTE | 1 << REMARK_ANALYSIS_ALIASING,
};

#define VECTORIZER "loop-vectorize"

// The first rule that fits a remark is its rule.
// clang-format off
const struct remark_rule remark_rules[] = {
    {0, NULL, NULL, NULL, ROLE_NONE, CAUSE_NONE},

    // Calls. GCC's remarks have no names of their own, so they go by their text.
    {PASSED, "inline", NULL, NULL, ROLE_CALL_INLINED, CAUSE_NONE},
    {PASSED, "always-inline", NULL, NULL, ROLE_CALL_INLINED, CAUSE_NONE},
    {PASSED, "einline", NULL, NULL, ROLE_CALL_INLINED, CAUSE_NONE},
    {PASSED, "sample-profile-inline", NULL, NULL, ROLE_CALL_INLINED, CAUSE_NONE},
    {MISSED, "inline", "NoDefinition", NULL, ROLE_CALL_UNSEEN, CAUSE_CALL_ACROSS_FILES},
    {MISSED, "inline", "TooCostly", NULL, ROLE_CALL_REFUSED, CAUSE_INLINE_TOO_COSTLY},
    {MISSED, "inline", "IncreaseCostInOtherContexts", NULL, ROLE_BOOKKEEPING, CAUSE_NONE},
    {MISSED, "inline", NULL, "noinline function attr", ROLE_CALL_REFUSED, CAUSE_INLINE_FORBIDDEN},
    {MISSED, "inline", NULL, "noinline call site", ROLE_CALL_REFUSED, CAUSE_NONE},
    {MISSED, "inline", NULL, "optnone attribute", ROLE_CALL_REFUSED, CAUSE_NONE},
    {MISSED, "inline", NULL, "interposable", ROLE_CALL_REFUSED, CAUSE_CALL_INTERPOSABLE},
    {MISSED, "inline", NULL, "conflicting", ROLE_CALL_REFUSED, CAUSE_INLINE_TARGET},
    {MISSED, "inline", NULL, "varargs", ROLE_CALL_REFUSED, CAUSE_INLINE_VARARGS},
    {MISSED, "inline", NULL, "recursive", ROLE_CALL_REFUSED, CAUSE_INLINE_RECURSIVE},
    {MISSED, "inline", NULL, "body not available", ROLE_CALL_UNSEEN, CAUSE_CALL_ACROSS_FILES},
    {MISSED, "inline", NULL, "--param max-inline", ROLE_CALL_REFUSED, CAUSE_INLINE_TOO_COSTLY},
    {MISSED, "inline", NULL, "growth limit", ROLE_CALL_REFUSED, CAUSE_INLINE_TOO_COSTLY},
    {MISSED, "inline", NULL, "can be overwritten", ROLE_CALL_REFUSED, CAUSE_CALL_INTERPOSABLE},
    {MISSED, "inline", NULL, "target specific option", ROLE_CALL_REFUSED, CAUSE_INLINE_TARGET},
    {MISSED, "inline", NULL, "code size would grow", ROLE_CALL_REFUSED, CAUSE_NONE},
    {MISSED, "inline", NULL, "function not inlinable", ROLE_CALL_REFUSED, CAUSE_INLINE_IMPOSSIBLE},
    {MISSED, "inline", "NeverInline", NULL, ROLE_CALL_REFUSED, CAUSE_INLINE_IMPOSSIBLE},
    {MISSED, "inline", "failure", NULL, ROLE_CALL_REFUSED, CAUSE_NONE},
    {MISSED, "inline", NULL, NULL, ROLE_CALL_REFUSED, CAUSE_OTHER},
    {PASSED, "pgo-icall-prom", NULL, NULL, ROLE_CALL_PROMOTED, CAUSE_NONE},
    {MISSED, "pgo-icall-prom", "UnableToFindTarget", NULL, ROLE_CALL_INDIRECT,
     CAUSE_CALL_ACROSS_FILES},

    // Loads.
    {PASSED, "gvn", NULL, NULL, ROLE_LOAD_REMOVED, CAUSE_NONE},
    {PASSED, "licm", "PromoteLoopAccessesToScalar", NULL, ROLE_LOAD_REMOVED, CAUSE_NONE},
    {PASSED, "licm", NULL, "load", ROLE_LOAD_REMOVED, CAUSE_NONE},
    {MISSED, "gvn", "LoadClobbered", NULL, ROLE_LOAD_CLOBBERED, CAUSE_LOAD_AFTER_STORE},
    {MISSED, "licm", "LoadWithLoopInvariantAddressInvalidated", NULL, ROLE_LOAD_IN_LOOP,
     CAUSE_LOAD_IN_LOOP},
    {MISSED, "licm", "LoadWithLoopInvariantAddressCondExecuted", NULL, ROLE_LOAD_IN_LOOP,
     CAUSE_LOAD_CONDITIONAL},

    // Code generation.
    {ANALYSIS, "prologepilog", "StackSize", NULL, ROLE_FRAME, CAUSE_NONE},
    {ANALYSIS, "asm-printer", "InstructionCount", NULL, ROLE_FRAME, CAUSE_NONE},
    {MISSED, "regalloc", "SpillReloadCopies", NULL, ROLE_FUNCTION_SPILLS, CAUSE_SPILLS},
    {MISSED, "regalloc", NULL, NULL, ROLE_LOOP_SPILLS, CAUSE_SPILLS},

    // LLVM's loops. Under a pragma the vectorizer's reasons name no pass, so they go by name alone.
    {PASSED, VECTORIZER, "Vectorized", NULL, ROLE_LOOP_DONE, CAUSE_NONE},
    {PASSED, "loop-unroll", "FullyUnrolled", NULL, ROLE_LOOP_DONE, CAUSE_NONE},
    {PASSED, "loop-delete", NULL, NULL, ROLE_LOOP_DONE, CAUSE_NONE},
    {MISSED, VECTORIZER, "MissedDetails", NULL, ROLE_LOOP_SCALAR, CAUSE_NONE},
    {MISSED, VECTORIZER, "MissedExplicitlyDisabled", NULL, ROLE_LOOP_LEFT_SCALAR, CAUSE_NONE},
    {MISSED, "transform-warning", "FailedRequestedVectorization", NULL, ROLE_LOOP_REQUESTED,
     CAUSE_NONE},
    {MISSED | ANALYSIS, NULL, "VectorizationNotBeneficial", NULL, ROLE_LOOP_SCALAR,
     CAUSE_LOOP_NOT_PROFITABLE},
    {MISSED, VECTORIZER, NULL, NULL, ROLE_BOOKKEEPING, CAUSE_NONE},
    {ANALYSIS, NULL, "NoInductionVariable", NULL, ROLE_LOOP_LEFT_SCALAR, CAUSE_NONE},
    {ANALYSIS, NULL, "AllDisabled", NULL, ROLE_LOOP_LEFT_SCALAR, CAUSE_NONE},
    {ANALYSIS, NULL, "CantVectorizeLibcall", "math-errno", ROLE_LOOP_OBSTACLE,
     CAUSE_LOOP_MATH_ERRNO},
    {ANALYSIS, NULL, "CantVectorizeLibcall", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_CALL},
    {ANALYSIS, NULL, "CantVectorizeCall", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_CALL},
    {ANALYSIS, NULL, "CantVectorizeInstruction", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_CALL},
    {ANALYSIS, NULL, "LoopContainsUnsupportedTerminator", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_CALL},
    {ANALYSIS, NULL, "CantReorderFPOps", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_FLOAT_ORDER},
    {ANALYSIS, NULL, "CantReorderMemOps", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_ALIASING},
    {ANALYSIS, NULL, "TooManyMemoryRuntimeChecks", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_ALIASING},
    {ANALYSIS, NULL, "CantIdentifyArrayBounds", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_ALIASING},
    {ANALYSIS, NULL, "CantCheckMemDepsAtRunTime", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_ALIASING},
    {ANALYSIS, NULL, "UnsafeDep", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_DEPENDENCE},
    {ANALYSIS, NULL, "UnsafeMemDep", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_DEPENDENCE},
    {ANALYSIS, NULL, "NonSimpleLoad", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_VOLATILE},
    {ANALYSIS, NULL, "NonSimpleStore", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_VOLATILE},
    {ANALYSIS, NULL, "CantVersionLoopWithOptForSize", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_SIZE},
    {ANALYSIS, NULL, "NoTailLoopWithOptForSize", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_SIZE},
    {ANALYSIS, NULL, "NoCFGForSelect", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_BRANCHES},
    {ANALYSIS, NULL, "LoopContainsSwitch", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_BRANCHES},
    {ANALYSIS, NULL, "LoopContainsUnsupportedSwitch", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_BRANCHES},
    {ANALYSIS, NULL, "CFGNotUnderstood", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_BRANCHES},
    {ANALYSIS, NULL, "NonReductionValueUsedOutsideLoop", NULL, ROLE_LOOP_OBSTACLE,
     CAUSE_LOOP_CARRIED_VALUE},
    {ANALYSIS, NULL, "ValueUsedOutsideLoop", NULL, ROLE_LOOP_OBSTACLE, CAUSE_LOOP_CARRIED_VALUE},
    {ANALYSIS, NULL, "CantComputeNumberOfIterations", NULL, ROLE_LOOP_SCALAR, CAUSE_LOOP_EXIT},
    {ANALYSIS, NULL, "UnsupportedUncountableLoop", NULL, ROLE_LOOP_SCALAR, CAUSE_LOOP_EXIT},
    {ANALYSIS, NULL, "PotentiallyFaultingLoadsNotSupported", NULL, ROLE_LOOP_SCALAR,
     CAUSE_LOOP_EXIT},
    {ANALYSIS, VECTORIZER, NULL, "arly exit", ROLE_LOOP_SCALAR, CAUSE_LOOP_EXIT},
    {ANALYSIS, "", NULL, "arly exit", ROLE_LOOP_SCALAR, CAUSE_LOOP_EXIT},
    {ANALYSIS, VECTORIZER, NULL, "loop not vectorized", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_OTHER},
    {ANALYSIS, "", NULL, "loop not vectorized", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_OTHER},

    // GCC's loops.
    {PASSED, "vect", NULL, "loop vectorized", ROLE_LOOP_DONE, CAUSE_NONE},
    {MISSED, "vect", NULL, "couldn't vectorize loop", ROLE_LOOP_SCALAR, CAUSE_NONE},
    {MISSED, "vect", NULL, "consecutive inner loops", ROLE_LOOP_LEFT_SCALAR, CAUSE_NONE},
    {MISSED, "vect", NULL, "multiple nested loops", ROLE_LOOP_LEFT_SCALAR, CAUSE_NONE},
    {MISSED, "vect", NULL, "clobbers memory", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_CALL},
    {MISSED, "vect", NULL, "control flow in loop", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_BRANCHES},
    {MISSED, "vect", NULL, "number of iterations cannot", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_EXIT},
    {MISSED, "vect", NULL, "possible alias", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_ALIASING},
    {MISSED, "vect", NULL, "runtime alias check", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_ALIASING},
    {MISSED, "vect", NULL, "possible dependence", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_DEPENDENCE},
    {MISSED, "vect", NULL, "volatile type", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_VOLATILE},
    {MISSED, "vect", NULL, "unsupported use in stmt", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_CARRIED_VALUE},
    {MISSED, "vect", NULL, "not profitable", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_NOT_PROFITABLE},
    {MISSED, "vect", NULL, "not worthwhile", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_NOT_PROFITABLE},
    {MISSED, "vect", NULL, "stmt not supported", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_NOT_PROFITABLE},
    {MISSED, "vect", NULL, "not vectorized", ROLE_LOOP_OBSTACLE, CAUSE_LOOP_OTHER},

    // Passes that report every candidate they weigh, or their own workings.
    {MISSED, "slp-vectorizer", NULL, NULL, ROLE_BOOKKEEPING, CAUSE_NONE},
    {MISSED, "sdagisel", NULL, NULL, ROLE_BOOKKEEPING, CAUSE_NONE},
    {MISSED, "shrink-wrap", NULL, NULL, ROLE_BOOKKEEPING, CAUSE_NONE},
    {MISSED, "machine-outliner", NULL, NULL, ROLE_BOOKKEEPING, CAUSE_NONE},
    {MISSED, "annotation-remarks", NULL, NULL, ROLE_BOOKKEEPING, CAUSE_NONE},
    {MISSED, "loop-idiom", "SizeStrideUnequal", NULL, ROLE_BOOKKEEPING, CAUSE_NONE},
    {MISSED, NULL, "GISelFailure", NULL, ROLE_BOOKKEEPING, CAUSE_NONE},
    {MISSED, NULL, "failure", NULL, ROLE_BOOKKEEPING, CAUSE_NONE}, // the rest of GCC's

    {MISSED, NULL, NULL, NULL, ROLE_OTHER_MISS, CAUSE_OTHER},
};
// clang-format on

static_assert(COUNT_OF(remark_rules) <= UINT8_MAX, "a rule's index is a byte");

static bool fits(const char *wanted, struct bytes actual)
{
    return !wanted || bytes_equal(bytes_of(wanted), actual);
}

struct candidates {
    ARRAY(uint8_t) rules;
};

// Appends the rules that may fit the topic's remarks. The last fits them all.
static void add_candidates(struct candidates *out, const struct remark_table *table,
                           const struct remark_topic *topic)
{
    for (size_t i = 0; i < COUNT_OF(remark_rules) && topic->side != REMARK_REMOVED; i++) {
        if (!(remark_rules[i].kinds >> topic->kind & 1) ||
            !fits(remark_rules[i].pass, remark_string(table, topic->pass)) ||
            !fits(remark_rules[i].name, remark_string(table, topic->name)))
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
