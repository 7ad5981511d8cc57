#include "coordinator/merge/memory_depot.h"
#include "proto/base/number.h"
#include "proto/model/shelf.h"
#include "tests/unit/unit.h"

enum { RECORDS = 3000 };

// Its number, and then as many bytes more as the number says. Every seventh is empty.
static void add_record(uint64_t number, struct buffer *out)
{
    if (number % 7 == 0)
        return;
    buffer_add_uleb(out, number);
    buffer_add_repeated(out, 'x', number % 300);
}

TEST(any_record_comes_back_in_any_order)
{
    struct memory_depot own;
    struct depot depot = memory_depot_open(&own);
    depot.room = KIB;
    struct shelf shelf = {.depot = &depot};
    struct buffer record = {0};
    for (uint64_t number = 0; number < RECORDS; number++) {
        add_record(number, &record);
        shelf_add(&shelf, &record);
    }
    shelf_finish(&shelf);
    assert_true(own.contents.count > 100);
    struct shelf_reader reader = {.shelf = &shelf};
    for (uint64_t turn = 0, seed = 1; turn < 2 * RECORDS; turn++, record.size = 0) {
        uint64_t number = turn < RECORDS ? turn : random_below(&seed, RECORDS);
        struct cursor c = shelf_get(&reader, number);
        add_record(number, &record);
        assert_true(bytes_equal(cursor_bytes(&c, cursor_left(&c)), buffer_bytes(&record)));
    }
    shelf_reader_free(&reader);
    shelf_free(&shelf);
    buffer_free(&record);
    memory_depot_close(&own);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_record_comes_back_in_any_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
