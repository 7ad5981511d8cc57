#include "proto/model/shelf.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

// Fetching one record loads all of its parcel.
#define PARCEL_SIZE (32 * KIB)

static void store_last(struct shelf *shelf)
{
    const struct depot *depot = shelf->depot;
    array_push(&shelf->parcels.all, depot->store(depot, PORT_RUN, 0, buffer_bytes(&shelf->last)));
    array_push(&shelf->ends, shelf->count);
    shelf->last.size = 0;
}

void shelf_add(struct shelf *shelf, struct buffer *record)
{
    buffer_add_sized(&shelf->last, buffer_bytes(record));
    record->size = 0;
    shelf->count++;
    if (shelf->last.size >= number_min(PARCEL_SIZE, shelf->depot->room))
        store_last(shelf);
}

void shelf_finish(struct shelf *shelf)
{
    if (shelf->last.size)
        store_last(shelf);
    buffer_free(&shelf->last);
}

void shelf_free(struct shelf *shelf)
{
    depot_discard(shelf->depot, &shelf->parcels);
    array_free(&shelf->parcels.all);
    array_free(&shelf->ends);
    buffer_free(&shelf->last);
    shelf->count = 0;
}

static void load_around(struct shelf_reader *reader, size_t number)
{
    const struct shelf *shelf = reader->shelf;
    size_t parcel = COUNT_BEFORE(shelf->ends.count, i, shelf->ends.items[i] <= number);
    reader->first = parcel ? shelf->ends.items[parcel - 1] : 0;
    reader->records.count = 0;
    struct cursor c = cursor_over(
        shelf->depot->load(shelf->depot, &shelf->parcels.all.items[parcel], &reader->content),
        &reader->err);
    while (reader->first + reader->records.count < shelf->ends.items[parcel])
        array_push(&reader->records, cursor_sized(&c));
}

struct cursor shelf_get(struct shelf_reader *reader, size_t number)
{
    if (number - reader->first >= reader->records.count)
        load_around(reader, number);
    return cursor_over(reader->records.items[number - reader->first], &reader->err);
}

void shelf_reader_free(struct shelf_reader *reader)
{
    buffer_free(&reader->content);
    array_free(&reader->records);
}
