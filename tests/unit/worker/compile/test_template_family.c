#include "tests/unit/unit.h"

#include "proto/base/array.h"
#include "worker/compile/template_family.h"

TEST(arguments_are_left_out)
{
    static const char *const cases[][2] = {
        {"plain", "plain"},
        {"std::vector<std::pair<int, int>>::push_back", "std::vector<>::push_back"},
        {"A<int>::B<char>::f<1>", "A<>::B<>::f<>"},
        {"Box<int>::operator<", "Box<>::operator<"},
        {"Box<int>::operator->", "Box<>::operator->"},
        {"Box<int>::operator<=>", "Box<>::operator<=>"},
        {"std::operator<<<std::char_traits<char>>", "std::operator<<<>"},
        {"std::operator<<int, int>", "std::operator<<>"},
        {"std::operator>><char>", "std::operator>><>"},
        {"std::operator<=<int>", "std::operator<=<>"},
        {"my_operator<int>::f", "my_operator<>::f"},
        {"Call<&Box::operator>>>::f", "Call<>::f"},
        {"If<(1 > 2), '>'>::type", "If<>::type"},
        {"Run<(lambda at a.cpp:1:2), auto (int) -> int>::go", "Run<>::go"},
        {"Long<Abcdefghijklmnopqrstuvwxyz<int>, Abcdefghijklmnopqrstuvwxy, (1 > 2), '>'>::f<a->b>",
         "Long<>::f<>"},
        {"Cut<int, A<", "Cut<>"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer family = {0};
        template_family_add(&family, bytes_of(cases[i][0]));
        assert_bytes_equal(buffer_bytes(&family), bytes_of(cases[i][1]));
        buffer_free(&family);
    }
}

TEST(any_text_stays_in_bounds)
{
    static const char *const pieces[] = {"<", ">", "(", ")", "'", "-", "operator", "a", "="};
    for (uint64_t seed = 0; seed < 100000;) {
        struct buffer name = {0}, family = {0};
        for (uint64_t left = 1 + random_below(&seed, 60); left; left--)
            buffer_add_text(&name, pieces[random_below(&seed, COUNT_OF(pieces))]);
        name.data = memory_resize(name.data, name.size, 1);
        template_family_add(&family, buffer_bytes(&name));
        assert_in_range(family.size, 1, name.size + 1);
        buffer_free(&name);
        buffer_free(&family);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_are_left_out),
        cmocka_unit_test(any_text_stays_in_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
