#include "tests/unit/unit.h"

#include "coordinator/names/demangle.h"
#include "coordinator/names/demangler_words.h"
#include "proto/base/file.h"
#include "proto/base/number.h"

#include <ctype.h>
#include <glob.h>

// Returns whether it was mangled.
static bool check_words(struct bytes name)
{
    struct buffer readable = {0};
    bool mangled = demangle(name, &readable);
    for (const char *at = buffer_text(&readable), *end; *at; at = end + (*end != '\0')) {
        for (end = at; isalnum((unsigned char)*end) || *end == '_';)
            end++;
        struct bytes word = bytes_between(at, end);
        if (word.size && !bytes_find(name, word) && !demangler_may_write(word))
            fail_msg("%.*s has \"%.*s\"", BYTES_FORMAT(name), BYTES_FORMAT(word));
    }
    buffer_free(&readable);
    return mangled;
}

TEST(every_word_in_clangs_own_names_is_copied_or_listed)
{
    glob_t libraries;
    assert_int_equal(glob("/usr/lib/llvm-22/lib/libclang-cpp.so.*", 0, NULL, &libraries), 0);
    struct buffer content = {0};
    assert_true(file_load(libraries.gl_pathv[0], GIB, &content, &(struct error){0}));
    size_t count = 0;
    struct bytes rest = {buffer_text(&content), content.size};
    for (const char *at; (at = bytes_find(rest, BYTES("\0_Z")));) {
        count += check_words(bytes_of(at + 1));
        rest = bytes_between(at + 1, rest.data + rest.size);
    }
    assert_true(count > 10000);
    buffer_free(&content);
    globfree(&libraries);
}

TEST(so_are_those_of_rarer_codes)
{
    static const char *const names[] = {
        "_Z1fDnDsDiDuDhDF16_DB7_gnoCdDv4_f",
        "_Z1fILm1024ELx7ELb1ELf3fc00000EEvv",
        "_ZZ1fvENKUlT_E0_clIiEEDaS_",
        "_ZN12_GLOBAL__N_11fESsSiSoSd",
        "_ZTch0_h8_N1A1fEv",
        "_ZTW1x",
        "_ZTH1x",
        "_ZGR1x_",
        "_ZTC1B0_1A",
        "_ZN1AawEv",
        "_Z1fIiEDTrcPcfp_ET_",
        "_ZN1AUt0_1fEv",
        "_RNCNvCs1234_7mycrate3foo0B3_",
        "_RINvCs1234_7mycrate3fooQeFUKCjEiE",
        "_ZN4core3ptr28drop_in_place$LT$$RF$u32$GT$17h0123456789abcdefE",
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_true(check_words(bytes_of(names[i])));
}

TEST(names_from_the_source_are_not_its_own)
{
    assert_false(demangler_may_write(BYTES("parse")));
    assert_false(demangler_may_write(BYTES("Widget")));
    assert_false(demangler_may_write(BYTES("string_of_a_length_past_every_listed_word")));
    assert_true(demangler_may_write(BYTES("llocat")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_word_in_clangs_own_names_is_copied_or_listed),
        cmocka_unit_test(so_are_those_of_rarer_codes),
        cmocka_unit_test(names_from_the_source_are_not_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
