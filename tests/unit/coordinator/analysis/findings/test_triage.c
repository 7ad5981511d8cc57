#include "coordinator/analysis/findings/triage.h"
#include "tests/unit/remarks.h"
#include "tests/unit/unit.h"

#define REMARKS(...) ((const struct test_remark[]){__VA_ARGS__, {0}})
#define CODE(name, at) {REMARK_ANALYSIS, "prologepilog/StackSize", name, .line = (at)}
#define CALL(kind, what, host, at, name) {kind, "inline/" what, host, at, 5, .callee = (name)}
#define LOOP(kind, what, at) {kind, "loop-vectorize/" what, "f", at, .column = 5}

struct outcome_of_triage {
    size_t fates[FATE_COUNT], misses;
    enum cause_id cause; // of the first miss
    uint32_t line, reason_line;
    uint64_t hotness;
};

static struct outcome_of_triage triaged(const struct test_remark *remarks)
{
    struct test_build build;
    struct ownership ownership;
    struct triage triage;
    test_build_init(&build, remarks);
    ownership_build(&ownership, build.remarks, NULL, NULL);
    assert_true(triage_run(&triage, &build.enriched.dataset, &ownership));
    struct outcome_of_triage result = {.misses = triage.misses.count};
    for (size_t row = 0; row < build.remarks->rows.count; row++)
        result.fates[triage.fates[row]]++;
    if (result.misses) {
        const struct miss *miss = triage.misses.items;
        result.cause = miss->cause;
        result.line = build.remarks->rows.items[miss->row].place.line;
        result.reason_line = build.remarks->rows.items[miss->reason].place.line;
        result.hotness = miss->hotness;
    }
    triage_free(&triage);
    ownership_free(&ownership);
    test_build_free(&build);
    return result;
}

TEST(a_call_into_another_of_the_projects_files_is_reported)
{
    struct outcome_of_triage got = triaged(
        REMARKS(CODE("f", 1), CODE("g", 20), CALL(REMARK_MISSED, "NoDefinition", "f", 3, "g")));
    assert_int_equal(got.misses, 1);
    assert_int_equal(got.cause, CAUSE_CALL_ACROSS_FILES);
}

TEST(a_call_into_a_library_leaves_nothing_to_do)
{
    struct outcome_of_triage got =
        triaged(REMARKS(CODE("f", 1), CALL(REMARK_MISSED, "NoDefinition", "f", 3, "puts")));
    assert_int_equal(got.misses, 0);
    assert_int_equal(got.fates[FATE_NOTHING_TO_DO], 1);
}

TEST(the_inliners_last_word_counts)
{
    struct outcome_of_triage inlined = triaged(
        REMARKS(CODE("f", 1), CODE("g", 20), CALL(REMARK_MISSED, "NoDefinition", "f", 3, "g"),
                CALL(REMARK_PASSED, "Inlined", "f", 3, "g")));
    assert_int_equal(inlined.misses, 0);
    assert_int_equal(inlined.fates[FATE_MADE_GOOD], 1);

    struct outcome_of_triage refused = triaged(
        REMARKS(CODE("f", 1), CODE("g", 20), CALL(REMARK_MISSED, "NoDefinition", "f", 3, "g"),
                CALL(REMARK_MISSED, "TooCostly", "f", 3, "g")));
    assert_int_equal(refused.misses, 1);
    assert_int_equal(refused.cause, CAUSE_INLINE_TOO_COSTLY);
    assert_int_equal(refused.fates[FATE_SUPERSEDED], 1);
}

TEST(a_function_that_was_inlined_everywhere_is_judged_in_its_callers)
{
    struct outcome_of_triage got =
        triaged(REMARKS(CODE("main", 20), CALL(REMARK_PASSED, "Inlined", "main", 22, "f"),
                        LOOP(REMARK_MISSED, "MissedDetails", 3)));
    assert_int_equal(got.misses, 0);
    assert_int_equal(got.fates[FATE_SUPERSEDED], 1);
}

TEST(a_librarys_own_function_is_not_the_projects_to_fix)
{
    struct outcome_of_triage got = triaged(REMARKS({REMARK_MISSED, "loop-vectorize/MissedDetails",
                                                    "sort", 9, 5, .file = "/usr/include/sort.h"}));
    assert_int_equal(got.fates[FATE_NOT_OWNED], 1);
}

TEST(a_reason_belongs_to_the_nearest_scalar_loop_above_it)
{
    struct outcome_of_triage got = triaged(
        REMARKS(CODE("f", 1), LOOP(REMARK_MISSED, "MissedDetails", 3),
                LOOP(REMARK_ANALYSIS, "CantReorderFPOps", 4),
                LOOP(REMARK_MISSED, "MissedDetails", 8), LOOP(REMARK_ANALYSIS, "UnsafeDep", 9)));
    assert_int_equal(got.misses, 2);
    assert_int_equal(got.cause, CAUSE_LOOP_FLOAT_ORDER);
    assert_int_equal(got.line, 3);
    assert_int_equal(got.reason_line, 4);
}

TEST(a_loop_with_two_obstacles_is_no_quick_win)
{
    struct outcome_of_triage got = triaged(REMARKS(
        CODE("f", 1), LOOP(REMARK_MISSED, "MissedDetails", 3),
        LOOP(REMARK_ANALYSIS, "CantReorderFPOps", 4), LOOP(REMARK_ANALYSIS, "UnsafeDep", 5)));
    assert_int_equal(got.misses, 0);
    assert_int_equal(got.fates[FATE_NOTHING_TO_DO], 1);
}

TEST(a_load_that_a_later_pass_removed_is_made_good)
{
    const struct test_remark stuck = {
        REMARK_MISSED, "licm/LoadWithLoopInvariantAddressInvalidated", "f", 4, 9, .hotness = 70};
    struct outcome_of_triage alone = triaged(REMARKS(stuck));
    assert_int_equal(alone.cause, CAUSE_LOAD_IN_LOOP);
    assert_int_equal(alone.hotness, 70);
    assert_int_equal(triaged(REMARKS(stuck, {REMARK_PASSED, "gvn/LoadElim", "f", 4, .column = 9}))
                         .fates[FATE_MADE_GOOD],
                     1);
}

TEST(a_candidate_that_a_pass_weighed_is_bookkeeping)
{
    assert_int_equal(
        triaged(REMARKS({REMARK_MISSED, "slp-vectorizer/NotBeneficial", "f", .line = 4}))
            .fates[FATE_BOOKKEEPING],
        1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_into_another_of_the_projects_files_is_reported),
        cmocka_unit_test(a_call_into_a_library_leaves_nothing_to_do),
        cmocka_unit_test(the_inliners_last_word_counts),
        cmocka_unit_test(a_function_that_was_inlined_everywhere_is_judged_in_its_callers),
        cmocka_unit_test(a_librarys_own_function_is_not_the_projects_to_fix),
        cmocka_unit_test(a_reason_belongs_to_the_nearest_scalar_loop_above_it),
        cmocka_unit_test(a_loop_with_two_obstacles_is_no_quick_win),
        cmocka_unit_test(a_load_that_a_later_pass_removed_is_made_good),
        cmocka_unit_test(a_candidate_that_a_pass_weighed_is_bookkeeping),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
