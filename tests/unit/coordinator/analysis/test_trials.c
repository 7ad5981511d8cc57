#include "coordinator/analysis/trials/edits.h"
#include "coordinator/analysis/trials/timing.h"
#include "proto/base/hash.h"
#include "tests/unit/unit.h"

#include <math.h>

// An `expected` of NULL says that the edit cannot be placed.
static void check_edit(enum remedy_action action, uint32_t line, const char *source,
                       const char *expected)
{
    struct arena arena = {0};
    struct edited_file file = {"a.c", bytes_of(source)};
    struct edits edits = {0};
    struct buffer out = {0};
    const char *text = action == REMEDY_ON_CALLEE ? "always_inline" : "X";
    const char *obstacle = edits_place(&edits, (struct remedy_step){action, text},
                                       (struct edit_target){&file, line, 12, BYTES("f")}, &arena);
    assert_int_equal(obstacle == NULL, expected != NULL);
    edits_settle(&edits);
    if (expected) {
        edits_apply(&edits, &(size_t){0}, &out);
        assert_string_equal(buffer_text(&out), expected);
    }
    buffer_free(&out);
    array_free(&edits);
    arena_free(&arena);
}

static void a_pragma_goes_before_the_loop_at_the_column(void **state)
{
    (void)state;
    check_edit(REMEDY_BEFORE_LOOP, 1, "for (;;) for (;;) for (;;);",
               "for (;;) X for (;;) for (;;);");
    check_edit(REMEDY_BEFORE_LOOP, 2, "\xEF\xBB\xBF\r\nif (format) while (1);",
               "\xEF\xBB\xBF\r\nif (format) X while (1);");
    check_edit(REMEDY_BEFORE_LOOP, 1, "} while (n--);", NULL);
    check_edit(REMEDY_BEFORE_LOOP, 1, "EACH(x) { // for all", NULL);
    check_edit(REMEDY_BEFORE_LOOP, 9, "for (;;);", NULL);
}

static void an_attribute_goes_where_both_compilers_take_it(void **state)
{
    (void)state;
    check_edit(REMEDY_ON_CALLEE, 1, "static int f() {}", "always_inline inline static int f() {}");
    check_edit(REMEDY_ON_CALLEE, 2, "static char *\nf() {}", "static char *\nalways_inline f() {}");
    check_edit(REMEDY_ON_CALLEE, 1, "int g; int f() {}", "int g; always_inline int f() {}");
    check_edit(REMEDY_ON_CALLEE, 1, "template <class T = A<int>> T B::f() {}",
               "template <class T = A<int>> always_inline T B::f() {}");
    check_edit(REMEDY_ON_CALLEE, 1, "extern \"C\" int f() {}",
               "extern \"C\" always_inline int f() {}");
    check_edit(REMEDY_ON_CALLEE, 1, "DEFINE(fast)", NULL);
}

static void noinline_is_dropped_in_every_spelling_and_only_from_the_function(void **state)
{
    (void)state;
    check_edit(REMEDY_DROP_NOINLINE, 2, "[[gnu::noinline]]\nint f() {}", "\nint f() {}");
    check_edit(REMEDY_DROP_NOINLINE, 1, "__attribute__((cold, noinline)) int f() {}",
               "__attribute__((cold, )) int f() {}");
    check_edit(REMEDY_DROP_NOINLINE, 2,
               "int f() __attribute__((noinline));\nMY_NOINLINE int f() {}",
               "int f() ;\nint f() {}");
    check_edit(REMEDY_DROP_NOINLINE, 3, "#define NOINLINE x\n// not noinline\nint f() {}", NULL);
    check_edit(REMEDY_DROP_NOINLINE, 2, "NOINLINE int g() { f(); }\nint f() {}", NULL);
}

static void only_plain_pointers_are_restricted(void **state)
{
    (void)state;
    check_edit(REMEDY_RESTRICT, 1, "int *f(int *a, void (*g)(int *b),\nchar **c) { a = *d; }",
               "int *f(int *X a, void (*g)(int *b),\nchar **X c) { a = *d; }");
    check_edit(REMEDY_RESTRICT, 1, "f(a) int *a; /* *b; */ {}", "f(a) int *X a; /* *b; */ {}");
    check_edit(REMEDY_RESTRICT, 1, "f(int *a /* one */) {}", "f(int *X a /* one */) {}");
    check_edit(REMEDY_RESTRICT, 1, "void f(int *restrict a, int n) {}", NULL);
}

static void quantiles_are_those_of_the_tables(void **state)
{
    (void)state;
    assert_true(fabs(student_quantile(0.05, 1) - 12.706) < 0.001);
    assert_true(fabs(student_quantile(0.01, 4) - 4.604) < 0.001);
    assert_true(fabs(student_quantile(0.001, 9) - 4.781) < 0.001);
    assert_true(fabs(student_quantile(0.05, 120) - 1.980) < 0.001);
}

// A run takes up to a fifth longer than it must, and one in ten twice as long.
static double noise(uint64_t *seed)
{
    *seed = hash_mix(*seed, 1);
    return (1 + (double)(*seed % 1000) / 5000) * ((*seed >> 32) % 10 ? 1 : 2);
}

static enum difference judge(double true_ratio, uint64_t *seed)
{
    struct timing timing = {0};
    enum difference difference = DIFFERENCE_OPEN;
    while (!difference && timing.pairs < TIMING_MOST_PAIRS) {
        double new_time = true_ratio * noise(seed);
        timing.ratios[timing.pairs++] = new_time / noise(seed);
        if (timing_is_due(&timing) || timing.pairs == TIMING_MOST_PAIRS)
            difference = estimate_difference(timing_estimate(&timing, 1));
    }
    return difference;
}

static void noise_is_seldom_a_difference_and_a_gain_is_found_in_it(void **state)
{
    (void)state;
    uint64_t seed = 7;
    unsigned false_verdicts = 0, gains = 0;
    for (int i = 0; i < 200; i++) {
        enum difference none = judge(1, &seed);
        false_verdicts += none == DIFFERENCE_FASTER || none == DIFFERENCE_SLOWER;
        gains += judge(0.9, &seed) == DIFFERENCE_FASTER;
    }
    assert_in_range(false_verdicts, 0, 10);
    assert_in_range(gains, 190, 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pragma_goes_before_the_loop_at_the_column),
        cmocka_unit_test(an_attribute_goes_where_both_compilers_take_it),
        cmocka_unit_test(noinline_is_dropped_in_every_spelling_and_only_from_the_function),
        cmocka_unit_test(only_plain_pointers_are_restricted),
        cmocka_unit_test(quantiles_are_those_of_the_tables),
        cmocka_unit_test(noise_is_seldom_a_difference_and_a_gain_is_found_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
