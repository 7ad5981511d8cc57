#include "tests/unit/unit.h"

#include "coordinator/names/demangle.h"

static void assert_shown_as(const char *name, const char *wanted)
{
    struct buffer shown = {0};
    buffer_add_text(&shown, "before ");
    assert_int_equal(demangle(bytes_of(name), &shown), strcmp(name, wanted) != 0);
    assert_string_equal(buffer_text(&shown) + strlen("before "), wanted);
    buffer_free(&shown);
}

TEST(cxx_and_rust_names_are_demangled)
{
    assert_shown_as("_ZN2ns3fooEi", "ns::foo(int)");
    assert_shown_as("__ZN2ns3fooEi", "ns::foo(int)");
    assert_shown_as("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write");
    assert_shown_as("_RNvCs1234_7mycrate3foo", "mycrate::foo");
}

TEST(other_names_stay)
{
    const char *const names[] = {"", "f", "i", "_Z", "_Zebra", "_R", "main", "?foo@@YAXXZ"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_shown_as(names[i], names[i]);
}

TEST(a_name_that_would_grow_without_bound_stays)
{
    // Each parameter is a template of the one before, twice.
    struct buffer name = {0};
    buffer_add_text(&name, "_Z1f1AIiiE");
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"; *digit; digit++)
        buffer_printf(&name, "S_IS%c_S%c_E", *digit, *digit);
    assert_shown_as(buffer_text(&name), buffer_text(&name));

    name.size = 0;
    buffer_add_text(&name, "_Z1f");
    buffer_add_repeated(&name, 'P', 1000000);
    buffer_add_text(&name, "i");
    assert_shown_as(buffer_text(&name), buffer_text(&name));
    buffer_free(&name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cxx_and_rust_names_are_demangled),
        cmocka_unit_test(other_names_stay),
        cmocka_unit_test(a_name_that_would_grow_without_bound_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
