#include "tests/unit/unit.h"

#include "proto/base/cursor.h"
#include "proto/base/interner.h"
#include "proto/base/sort.h"
#include "proto/base/utf8.h"

#define XXH_INLINE_ALL
#define XXH_VECTOR 0
#include <xxhash.h>

TEST(sorting_by_key_is_ascending_and_stable)
{
    uint64_t seed = 0;
    for (size_t count = 0; count < 70000; count = count * 3 + 1) {
        for (unsigned shift = 0; shift < 64; shift += 19) {
            struct sort_entry *entries = sort_entries_new(count);
            for (size_t i = 0; i < count; i++)
                entries[i].key = random_below(&seed, 5000) << shift | random_below(&seed, 2);
            sort_by_key(entries, count);
            for (size_t i = 1; i < count; i++)
                assert_true(
                    entries[i - 1].key < entries[i].key ||
                    (entries[i - 1].key == entries[i].key && entries[i - 1].id < entries[i].id));
            free(entries);
        }
    }
}

TEST(a_sorted_interner_is_in_bytewise_order_and_still_finds_its_strings)
{
    uint64_t seed = 0;
    struct interner strings = {0};
    for (size_t i = 0; i < 20000; i++) {
        char text[40];
        size_t size = random_below(&seed, sizeof text);
        for (size_t at = 0; at < size; at++)
            text[at] = "\0a\xFF"[at < 17 && i % 2 ? 1 : random_below(&seed, 3)];
        interner_add(&strings, (struct bytes){text, size});
    }
    struct bytes first = interner_get(&strings, 0);
    uint32_t *new_ids = interner_sort(&strings);
    assert_bytes_equal(interner_get(&strings, new_ids[0]), first);
    for (uint32_t id = 1; id < interner_count(&strings); id++) {
        assert_true(bytes_compare(interner_get(&strings, id - 1), interner_get(&strings, id)) < 0);
        assert_int_equal(interner_add(&strings, interner_get(&strings, id)), id);
    }
    free(new_ids);
    interner_free(&strings);
}

TEST(numbers_survive_their_encoding_and_a_cut_is_an_error)
{
    struct buffer encoded = {0};
    for (unsigned shift = 0; shift < 64; shift++) {
        encoded.size = 0;
        buffer_add_uleb(&encoded, UINT64_MAX >> shift);
        buffer_add_sleb(&encoded, -(INT64_MAX >> shift) - 1);
        struct cursor c = cursor_over(buffer_bytes(&encoded), &(struct error){0});
        assert_int_equal(cursor_uleb(&c), UINT64_MAX >> shift);
        assert_int_equal(cursor_sleb(&c), -(INT64_MAX >> shift) - 1);
        assert_true(cursor_finish(&c));

        c = cursor_over((struct bytes){buffer_text(&encoded), encoded.size - 1},
                        &(struct error){0});
        cursor_uleb(&c);
        cursor_sleb(&c);
        assert_false(cursor_ok(&c));
    }
    buffer_free(&encoded);
}

TEST(hashes_are_the_same_with_and_without_avx2)
{
    char text[3000];
    uint64_t seed = 0;
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)random_below(&seed, 256);
    for (size_t size = 0; size < sizeof text; size++) {
        struct bytes some = {text + 1, size};
        assert_int_equal(hash_bytes(some), XXH3_64bits(some.data, size));
        assert_int_equal(hash_fingerprint(some).high, XXH3_128bits(some.data, size).high64);
    }
}

TEST(bad_utf8_is_replaced)
{
    struct buffer scratch = {0};
    assert_bytes_equal(utf8_repaired(BYTES("größe 😀"), &scratch), BYTES("größe 😀"));
    assert_bytes_equal(utf8_repaired(BYTES("caf\xE9."), &scratch), BYTES("caf\uFFFD."));
    assert_bytes_equal(utf8_repaired(BYTES("\xC0\x80"), &scratch), BYTES("\uFFFD\uFFFD"));
    assert_bytes_equal(utf8_repaired(BYTES("\xED\xA0\x80"), &scratch), BYTES("\uFFFD\uFFFD\uFFFD"));
    buffer_free(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_by_key_is_ascending_and_stable),
        cmocka_unit_test(a_sorted_interner_is_in_bytewise_order_and_still_finds_its_strings),
        cmocka_unit_test(numbers_survive_their_encoding_and_a_cut_is_an_error),
        cmocka_unit_test(hashes_are_the_same_with_and_without_avx2),
        cmocka_unit_test(bad_utf8_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
