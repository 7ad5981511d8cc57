#include "coordinator/analysis/diff/matching.h"
#include "coordinator/names/same_function.h"
#include "tests/unit/unit.h"

static bool same_function(const char *a, const char *b)
{
    struct buffer first = {0}, second = {0};
    stable_name_add(&first, bytes_of(a));
    stable_name_add(&second, bytes_of(b));
    bool same = bytes_equal(buffer_bytes(&first), buffer_bytes(&second));
    buffer_free(&first);
    buffer_free(&second);
    return same;
}

TEST(numbers_and_hashes_do_not_tell_functions_apart)
{
    static const char *const pairs[][2] = {
        {"step", "step.llvm.1234567"},
        {"_ZL4stepi.__uniq.11.llvm.2", "_ZL4stepi.__uniq.3456"},
        {"step.isra.0.cold", "step.constprop.3"},
        {"_ZZ4mainENK3$_0clEi", "_ZZ4mainENK4$_12clEi"},
        {"_ZZ1fvENKUliE_clEi", "_ZZ1fvENKUliE10_clEi"},
        {"_ZNKSt3__16vectorIiE4sizeB8ne190107Ev", "_ZNKSt3__16vectorIiE4sizeB9nqe220108Ev"},
        {"_ZN3sum5twice17h0123456789abcdefE", "_ZN3sum5twice17hfedcba9876543210E"},
        {"_RNvCsewJnx0FlbBK_3sum5twice", "_RNvCs1234_3sum5twice"},
        {"_RNCNvCs1234_3sum5twice0B3_", "_RNCNvCs1234_3sum5twices0_0B3_"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (!same_function(pairs[i][0], pairs[i][1]))
            fail_msg("%s is not %s", pairs[i][0], pairs[i][1]);
}

TEST(other_differences_do)
{
    static const char *const pairs[][2] = {
        {"step1", "step2"},
        {"llvm.memcpy", "llvm.memset"},
        {"_Z1fILi1EEvv", "_Z1fILi2EEvv"},
        {"_Z4nameB5cxx11v", "_Z4namev"},
        {"_ZZ1fvENKUliE_clEi", "_ZZ1gvENKUliE_clEi"},
        {".1", ""},
        {"_Z4$_", "_ZB8"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (same_function(pairs[i][0], pairs[i][1]))
            fail_msg("%s is %s", pairs[i][0], pairs[i][1]);
}

TEST(paths_pair_by_their_longest_ending_of_their_own)
{
    static const char *const rows[][SIDE_COUNT] = {
        {"/usr/include/x.h", "/usr/include/x.h"},     {"/monday/x.h", "/ci/tuesday/x.h"},
        {"/monday/lib/x.h", "/ci/tuesday/lib/x.h"},   {"/monday/a/main.c", "/ci/tuesday/a/main.c"},
        {"/monday/b/main.c", "/ci/tuesday/b/main.c"}, {"C:\\monday\\w.c", "D:\\w.c"},
        {"/monday/gone.c", "/ci/tuesday/fresh.c"},
    };
    const uint32_t last = COUNT_OF(rows) - 1;
    struct interner paths[SIDE_COUNT] = {0};
    for (uint32_t i = 0; i <= last; i++) {
        interner_add(&paths[OLD], bytes_of(rows[i][OLD]));
        interner_add(&paths[NEW], bytes_of(rows[last - i][NEW]));
    }
    struct matching matching;
    matching_of_paths(&matching, paths);
    for (uint32_t i = 0; i <= last; i++)
        assert_int_equal(matching.partners[OLD][i], i == last ? NO_PARTNER : last - i);
    matching_free(&matching);
    interner_free(&paths[OLD]);
    interner_free(&paths[NEW]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_and_hashes_do_not_tell_functions_apart),
        cmocka_unit_test(other_differences_do),
        cmocka_unit_test(paths_pair_by_their_longest_ending_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
