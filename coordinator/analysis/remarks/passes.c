#include "coordinator/analysis/remarks/passes.h"

#include "proto/base/array.h"

// clang-format off
static const struct pass passes[] = {
    {"inline", .job = JOB_INLINE, .left_to_linker = true},
    {"always-inline", .job = JOB_INLINE},
    {"module-inline", .job = JOB_INLINE},
    {"sample-profile-inline", .job = JOB_INLINE},
    {"sil-inliner", .job = JOB_INLINE},
    {"einline", .job = JOB_INLINE_EARLY},
    {"pgo-icall-prom", .job = JOB_PROMOTE_CALLS},
    {"loop-vectorize", .job = JOB_VECTORIZE},
    {"", .job = JOB_VECTORIZE_ON_REQUEST},
    {"vect", .job = JOB_VECTORIZE, .left_to_linker = true},
    {"slp-vectorizer", .job = JOB_VECTORIZE_STRAIGHT_CODE},
    {"slp", .job = JOB_VECTORIZE_STRAIGHT_CODE, .left_to_linker = true},
    {"transform-warning", .job = JOB_CHECK_PRAGMAS},
    {"loop-unroll", .job = JOB_UNROLL},
    {"cunroll", .job = JOB_UNROLL, .left_to_linker = true},
    {"cunrolli", .job = JOB_UNROLL},
    {"loop-idiom", .job = JOB_LOOP_IDIOMS},
    {"loop-delete", .job = JOB_DELETE_LOOPS},
    {"licm", .job = JOB_HOIST},
    {"gvn", .job = JOB_REMOVE_LOADS},
    {"tailcallelim", .job = JOB_TAIL_CALLS},
    {"ivopts", .job = JOB_UNKNOWN, .left_to_linker = true},
    {"regalloc", .job = JOB_ALLOCATE_REGISTERS},
    {"prologepilog", .job = JOB_EMIT, .runs_unoptimized = true},
    {"prolog-epilog", .job = JOB_EMIT, .runs_unoptimized = true},
    {"asm-printer", .job = JOB_EMIT, .runs_unoptimized = true},
    {"sdagisel", .job = JOB_WEIGH_CANDIDATES, .runs_unoptimized = true},
    {"shrink-wrap", .job = JOB_WEIGH_CANDIDATES},
    {"dfa-jump-threading", .job = JOB_WEIGH_CANDIDATES},
    {"machine-outliner", .job = JOB_WEIGH_CANDIDATES},
    {"annotation-remarks", .job = JOB_ANNOTATE, .runs_unoptimized = true},
    {"stack-frame-layout", .job = JOB_INFORM, .runs_unoptimized = true},
    {"size-info", .job = JOB_INFORM, .runs_unoptimized = true},
    {"TTI", .job = JOB_INFORM},
    {"deadargelim", .job = JOB_INFORM},
    {"lto", .job = JOB_LINK},
};

static const struct question questions[JOB_COUNT] = {
    [JOB_INLINE] = {"inline", "inlined", SUBJECT_CALLEE, false},
    [JOB_INLINE_EARLY] = {"inline", "inlined", SUBJECT_CALLEE, false},
    [JOB_PROMOTE_CALLS] = {"promote", "promoted to a direct call", SUBJECT_NONE, false},
    [JOB_VECTORIZE] = {"vectorize", "vectorized", SUBJECT_LOOP, true},
    [JOB_VECTORIZE_ON_REQUEST] = {"vectorize", "vectorized", SUBJECT_LOOP, true},
    [JOB_VECTORIZE_STRAIGHT_CODE] = {"slp", "vectorized", SUBJECT_NONE, true},
    [JOB_UNROLL] = {"unroll", "unrolled", SUBJECT_LOOP, true},
    [JOB_LOOP_IDIOMS] = {"idiom", "replaced by a library call", SUBJECT_LOOP, true},
    [JOB_DELETE_LOOPS] = {"delete", "optimized away", SUBJECT_LOOP, true},
    [JOB_HOIST] = {"licm", "moved out of the loop", SUBJECT_INSTRUCTION, true},
    [JOB_REMOVE_LOADS] = {"gvn", "eliminated", SUBJECT_NONE, false},
    [JOB_TAIL_CALLS] = {"tail", "turned into a loop", SUBJECT_NONE, true},
};
// clang-format on

const struct pass *pass_named(struct bytes name)
{
    static const struct pass unknown = {.job = JOB_UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (bytes_equal(name, bytes_of(passes[i].name)))
            return &passes[i];
    return &unknown;
}

const struct question *question_of(enum job job)
{
    return &questions[job];
}
