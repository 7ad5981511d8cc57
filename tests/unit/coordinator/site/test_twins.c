// The C half of what the site's scripts also compute; tests/e2e/test_site_twins.py is the other.
// A row of tests/data/twins.json is [kind, what it shows, input, expected text].
#include "tests/unit/unit.h"

#include "coordinator/names/short_name.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/site/data.h"
#include "proto/base/file.h"
#include "proto/base/json_reader.h"

#include <unistd.h>

enum { KIND, WHY, INPUT, EXPECTED, FIELD_COUNT };

static enum column_type column_type_named(struct bytes name)
{
    static const char *const names[] = {
        [COLUMN_NUMBER] = "number", [COLUMN_HEX] = "hex",           [COLUMN_COUNT] = "count",
        [COLUMN_BYTES] = "bytes",   [COLUMN_MICROSECONDS] = "time", [COLUMN_PERCENT] = "percent",
    };
    for (size_t type = 0; type < COUNT_OF(names); type++)
        if (names[type] && bytes_equal(name, bytes_of(names[type])))
            return (enum column_type)type;
    fail_msg("no kind of case is called %.*s", BYTES_FORMAT(name));
    return COLUMN_TEXT;
}

static void compute(struct bytes kind, struct bytes input, struct buffer *out)
{
    if (bytes_equal(kind, BYTES("short_name"))) {
        bool shortened = name_shorten(input, out);
        // The scripts tell by comparing.
        assert_int_equal(shortened, !bytes_equal(buffer_bytes(out), input));
    } else if (bytes_equal(kind, BYTES("name_hash"))) {
        buffer_add_decimal(out, data_name_hash(input));
    } else {
        uint64_t number;
        assert_true(bytes_to_uint(input, &number));
        format_number(out, column_type_named(kind), number);
    }
}

static void check_row(struct json_reader *json)
{
    struct arena arena = {0};
    struct bytes row[FIELD_COUNT];
    assert_true(json_read_enter(json, JSON_ARRAY));
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        struct bytes text = {0};
        assert_true(json_read_item(json) && json_read_text(json, JSON_STRING, &text));
        row[i] = arena_copy(&arena, text);
    }
    assert_false(json_read_item(json));
    struct buffer got = {0};
    compute(row[KIND], row[INPUT], &got);
    assert_bytes_equal(buffer_bytes(&got), row[EXPECTED]);
    buffer_free(&got);
    arena_free(&arena);
}

TEST(every_case_gives_its_text)
{
    struct error err = {0};
    struct stream stream;
    struct json_reader json;
    uint64_t size = 0, rows = 0;
    int fd = file_open("tests/data/twins.json", &size, &err);
    assert_true(fd >= 0 && stream_open(&stream, fd, size, &err));
    json_reader_open(&json, &stream, &err);
    assert_true(json_read_enter(&json, JSON_ARRAY));
    for (; json_read_item(&json); rows++)
        check_row(&json);
    assert_true(json_read_finish(&json) && rows);
    json_reader_close(&json);
    stream_close(&stream);
    close(fd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_gives_its_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
