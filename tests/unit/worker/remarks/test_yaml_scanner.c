// The scanner against libyaml: whatever both accept, they read alike.
#include "tests/unit/unit.h"

#include "proto/model/remarks/remark_digest.h"
#include "worker/remarks/line_search.h"
#include "worker/remarks/yaml_general.h"
#include "worker/remarks/yaml_scanner.h"

#define PICK(seed, choices) (choices)[random_below(seed, COUNT_OF(choices))]

static void add_pieces(uint64_t *seed, const char *const *pieces, size_t count, struct buffer *out)
{
    for (uint64_t left = random_below(seed, 6); left; left--)
        buffer_add_text(out, pieces[random_below(seed, count)]);
}

static void add_scalar(uint64_t *seed, struct buffer *out)
{
    static const char *const plain[] = {"x", "_Z3foov", " a", "-1", ".c", "^", "no", "0b11"};
    static const char *const single[] = {"a/b", "''", " ", "\\n", ": ",
                                         " #",  "\"", "é", "{[",  "..."};
    static const char *const twice[] = {"a", "\\\\", "\\\"", "\\n", "\\t", "\\xF6", "\\u20AC",
                                        "'", "\\e",  "\\N",  "\\_", "\\L", "\\0",   "\\U0001F600"};
    uint64_t style = random_below(seed, 3);
    buffer_add_text(out, style == 0 ? "n" : style == 1 ? "'" : "\"");
    if (style == 0)
        add_pieces(seed, plain, COUNT_OF(plain), out);
    else if (style == 1)
        add_pieces(seed, single, COUNT_OF(single), out);
    else
        add_pieces(seed, twice, COUNT_OF(twice), out);
    buffer_add_text(out, style == 0 ? "" : style == 1 ? "'" : "\"");
}

static void add_place(uint64_t *seed, const char *indent, struct buffer *out)
{
    static const char *const gaps[] = {" ", " ", " \n                       "};
    if (random_below(seed, 3) == 0)
        return;
    buffer_printf(out, "%sDebugLoc:        { File: ", indent);
    add_scalar(seed, out);
    buffer_printf(out, ",%sLine: %d", PICK(seed, gaps), (int)random_below(seed, 3000));
    buffer_printf(out, ",%sColumn: %d }\n", PICK(seed, gaps), (int)random_below(seed, 90));
}

static void add_field(uint64_t *seed, const char *key, struct buffer *out)
{
    buffer_add_text(out, key);
    add_scalar(seed, out);
    buffer_add_byte(out, '\n');
}

static void add_remark(uint64_t *seed, struct buffer *out)
{
    static const char *const keys[] = {"  - String:          ", "  - Callee:  ", "  - Line: ",
                                       "  - target md5sum:   ", "  - INST_: ",   "  - Function: "};
    static const char *const lines[] = {"      text\n", "\n", "      --- !Missed\n",
                                        "        - a\n"};
    buffer_printf(out, "--- !%s\n",
                  remark_kind_name((enum remark_kind)random_below(seed, REMARK_KIND_COUNT)));
    add_field(seed, "Pass:            ", out);
    add_field(seed, "Name:            ", out);
    add_place(seed, "", out);
    add_field(seed, "Function:        ", out);
    if (random_below(seed, 2))
        buffer_printf(out, "Hotness:         %llu\n",
                      (unsigned long long)random_below(seed, UINT64_MAX));
    uint64_t arguments = random_below(seed, 5);
    buffer_add_text(out, arguments ? "Args:\n" : "");
    for (; arguments; arguments--) {
        if (random_below(seed, 6)) {
            add_field(seed, PICK(seed, keys), out);
        } else {
            buffer_printf(out, "%s|\n      first\n", PICK(seed, keys));
            add_pieces(seed, lines, COUNT_OF(lines), out);
        }
        add_place(seed, "    ", out);
    }
}

static void mutate(uint64_t *seed, struct buffer *text)
{
    static const char troublesome[] = " \n\t:,'\"#-{}[]|>!&*\\0aF";
    size_t at = random_below(seed, text->size - 1);
    if (random_below(seed, 3)) {
        text->data[at] = troublesome[random_below(seed, sizeof troublesome - 1)];
    } else {
        memmove(text->data + at, text->data + at + 1, text->size - at - 1);
        text->size--;
    }
}

static bool are_two_alike(struct remark_segment segment)
{
    if (segment.rows.count != 2)
        return false;
    struct remark *rows = segment.rows.items;
    if (!remark_is_located(&rows[0]) && !remark_is_located(&rows[1]))
        rows[0].place.file = rows[1].place.file = 0;
    struct buffer digests = {0};
    remark_digests_encode(&segment, &digests);
    size_t size = 1 + REMARK_DIGEST_SIZE;
    const char *end = digests.data + digests.size;
    bool alike = digests.size > 2 * size && memcmp(end - 2 * size, end - size, size) == 0 &&
                 rows[0].hotness == rows[1].hotness;
    buffer_free(&digests);
    return alike;
}

static bool both_read(struct bytes text)
{
    struct yaml_scanner scanner = {0};
    uint64_t added = 0;
    bool both = yaml_scanner_read(&scanner, text) &&
                yaml_general_read(text, &scanner.batch, &added, &(struct error){0});
    bool alike = added == 1 && are_two_alike(remark_batch_segment(&scanner.batch));
    yaml_scanner_free(&scanner);
    if (both && !alike)
        fail_msg("they differ on:\n%.*s", BYTES_FORMAT(text));
    return both;
}

TEST(both_read_all_that_a_compiler_writes)
{
    struct buffer text = {0};
    for (uint64_t seed = 0, round = 0; round < 5000; round++) {
        text.size = 0;
        add_remark(&seed, &text);
        if (!both_read(buffer_bytes(&text)))
            fail_msg("one refuses:\n%s", buffer_text(&text));
    }
    buffer_free(&text);
}

TEST(they_agree_on_damaged_remarks)
{
    struct buffer text = {0};
    size_t compared = 0;
    for (uint64_t seed = 0, round = 0; round < 20000; round++) {
        text.size = 0;
        add_remark(&seed, &text);
        mutate(&seed, &text);
        compared += both_read(buffer_bytes(&text));
    }
    assert_in_range(compared, 2000, 19000);
    buffer_free(&text);
}

TEST(vector_and_portable_searches_agree)
{
    char text[400];
    for (uint64_t seed = 0, round = 0; round < 5000; round++) {
        struct bytes searched = {text + random_below(&seed, 8), random_below(&seed, 390)};
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = "\n-abcdefghijk\x8A"[random_below(&seed, 14)];
        assert_ptr_equal(find_line_starting(searched, '-'),
                         find_line_starting_portable(searched, '-'));
        assert_int_equal(count_newlines(searched), count_newlines_portable(searched));

        for (size_t i = 0; i < sizeof text; i++)
            text[i] = "\n   -"[random_below(&seed, 5)];
        uint32_t found[sizeof text / 5], expected[sizeof text / 5];
        size_t count = find_items_portable(searched, expected);
        assert_int_equal(find_items(searched, found), count);
        assert_memory_equal(found, expected, count * sizeof *found);
    }
}

TEST(no_lane_overflows_on_blank_lines)
{
    struct buffer text = {0};
    buffer_add_repeated(&text, '\n', 100000);
    assert_int_equal(count_newlines(buffer_bytes(&text)), text.size);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_read_all_that_a_compiler_writes),
        cmocka_unit_test(they_agree_on_damaged_remarks),
        cmocka_unit_test(vector_and_portable_searches_agree),
        cmocka_unit_test(no_lane_overflows_on_blank_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
