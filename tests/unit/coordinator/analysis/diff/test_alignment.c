#include "coordinator/analysis/diff/alignment.h"
#include "tests/unit/unit.h"

#include <ctype.h>

// A function as text, a character for each line: a letter is a call of that function, in upper case
// if it is inlined; "+" is a vectorized loop and "-" a scalar one; a space has no remark.
struct sketch {
    struct track track;
    struct spot *spots;
    struct event *events;
};

static struct sketch sketch_of(const char *text)
{
    size_t size = strlen(text), count = 0;
    struct sketch sketch = {.spots = memory_alloc(size, sizeof(struct spot)),
                            .events = memory_alloc(size, sizeof(struct event))};
    for (uint32_t i = 0; i < size; i++) {
        unsigned char what = (unsigned char)text[i];
        if (what == ' ')
            continue;
        struct event *event = &sketch.events[count];
        *event =
            (struct event){.question = isalpha(what) ? (uint64_t)tolower(what) : 1,
                           .outcome = isupper(what) || what == '+' ? OUTCOME_DONE : OUTCOME_MISSED,
                           .subject = isalpha(what) ? SUBJECT_CALLEE : SUBJECT_LOOP};
        sketch.spots[count++] = (struct spot){i + 2, 5, event, 1, event->question, what};
    }
    sketch.track = (struct track){.start = 1, .spots = sketch.spots, .spot_count = count};
    return sketch;
}

// For each old line, the new one's character; "." where it has no partner. The caller frees it.
static char *aligned(const char *before, const char *now)
{
    struct sketch sketches[SIDE_COUNT] = {sketch_of(before), sketch_of(now)};
    struct matching pairs;
    tracks_align(&pairs, &sketches[OLD].track, &sketches[NEW].track);
    char *result = memory_printf("%s", before);
    for (size_t i = 0; i < pairs.counts[OLD]; i++) {
        uint32_t partner = pairs.partners[OLD][i];
        assert_true(partner == NO_PARTNER || pairs.partners[NEW][partner] == i);
        result[sketches[OLD].spots[i].line - 2] =
            partner == NO_PARTNER ? (char)'.' : now[sketches[NEW].spots[partner].line - 2];
    }
    matching_free(&pairs);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        free(sketches[side].spots);
        free(sketches[side].events);
    }
    return result;
}

static void assert_aligned(const char *before, const char *now, const char *expected)
{
    char *got = aligned(before, now);
    assert_string_equal(got, expected);
    free(got);
}

TEST(lines_added_above_move_nothing)
{
    assert_aligned("A+ b-", "     A+ b-", "A+ b-");
}

TEST(a_changed_decision_keeps_its_partner)
{
    assert_aligned("A + B", "  A - b", "A - b");
}

TEST(deleting_a_loop_does_not_turn_the_next_into_its_changed_self)
{
    assert_aligned("+ - A", "- A", ". - A");
}

TEST(two_loops_that_swap_their_outcomes_in_place_are_both_seen)
{
    assert_aligned("A + - B", "A - + B", "A - + B");
}

TEST(a_call_that_moved_is_known_by_its_callee)
{
    assert_aligned("A + + + +", "  + + + + a", "a + + + +");
}

TEST(different_callees_on_different_lines_are_not_one_call)
{
    assert_aligned("A", "   b", ".");
}

// Far past what is aligned exactly, and with no landmark: a pair may be missed at each cut.
TEST(a_long_function_is_aligned_in_pieces)
{
    enum { LINES = 3000, CUT = 1500, CHANGED = 2500 };
    char before[LINES + 1] = "", now[LINES + 1] = "", expected[LINES + 1] = "";
    uint64_t seed = 0;
    for (size_t i = 0; i < LINES; i++)
        before[i] = (char)('A' + random_below(&seed, 20));
    before[CUT] = 'X';
    before[CHANGED] = 'Y';
    memcpy(expected, before, LINES);
    expected[CUT] = '.';
    expected[CHANGED] = 'y';
    memcpy(now, expected, CUT);
    memcpy(now + CUT, expected + CUT + 1, LINES - CUT - 1);
    char *got = aligned(before, now);
    size_t missed = 0;
    for (size_t i = 0; i < LINES; i++)
        missed += got[i] != expected[i];
    assert_in_range(missed, 0, 8);
    assert_int_equal(got[CHANGED], 'y');
    free(got);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_added_above_move_nothing),
        cmocka_unit_test(a_changed_decision_keeps_its_partner),
        cmocka_unit_test(deleting_a_loop_does_not_turn_the_next_into_its_changed_self),
        cmocka_unit_test(two_loops_that_swap_their_outcomes_in_place_are_both_seen),
        cmocka_unit_test(a_call_that_moved_is_known_by_its_callee),
        cmocka_unit_test(different_callees_on_different_lines_are_not_one_call),
        cmocka_unit_test(a_long_function_is_aligned_in_pieces),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
