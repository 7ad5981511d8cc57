#include "coordinator/merge/pile.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

#define PARCEL_SIZE (64 * KIB)

// A command may fill several piles at once, and has its tables to hold as well.
enum { PILES_IN_MEMORY = 32, FINEST_GRAIN = 32 };

int record_compare(const char *order, struct bytes a, struct bytes b)
{
    struct error err;
    err.what[0] = '\0';
    struct cursor left = cursor_over(a, &err), right = cursor_over(b, &err);
    int result = 0;
    for (; *order && !result; order++)
        result = *order == 'n'   ? number_compare(cursor_uleb(&left), cursor_uleb(&right))
                 : *order == 't' ? bytes_compare(cursor_sized(&left), cursor_sized(&right))
                                 : bytes_compare(a, b);
    return result;
}

struct bytes record_rest(const char *order, struct cursor *record)
{
    for (; *order; order++)
        if (*order == 't')
            cursor_sized(record);
        else
            cursor_uleb(record);
    return cursor_bytes(record, cursor_left(record));
}

static void store_parcel(struct run_writer *writer)
{
    if (writer->parcel.size)
        array_push(&writer->stored.all,
                   writer->depot->store(writer->depot, PORT_RUN, 0, buffer_bytes(&writer->parcel)));
    writer->parcel.size = 0;
}

void run_writer_add(struct run_writer *writer, struct bytes record)
{
    buffer_add_sized(&writer->parcel, record);
    if (writer->parcel.size >= PARCEL_SIZE / number_min(writer->grain, FINEST_GRAIN))
        store_parcel(writer);
}

void run_writer_finish(struct run_writer *writer, struct parcels *stored)
{
    store_parcel(writer);
    buffer_free(&writer->parcel);
    if (stored)
        *stored = writer->stored;
    else
        array_free(&writer->stored.all);
}

struct held_record {
    struct bytes content;
    size_t number;
};

static int compare_held(const void *left, const void *right, void *order)
{
    const struct held_record *a = left, *b = right;
    int result = record_compare(order, a->content, b->content);
    return result ? result : number_compare(a->number, b->number);
}

static void sort_held(struct pile *pile)
{
    sort_items(pile->held.items, pile->held.count, sizeof *pile->held.items, compare_held,
               pile->order);
}

static void spill(struct pile *pile)
{
    sort_held(pile);
    struct run_writer writer = {pile->farm->depot, .grain = pile->farm->grain};
    for (size_t i = 0; i < pile->held.count; i++)
        run_writer_add(&writer, pile->held.items[i].content);
    array_push(&pile->runs, (struct parcels){0});
    run_writer_finish(&writer, array_last(&pile->runs));
    array_free(&pile->held);
    arena_free(&pile->arena);
    pile->held_size = 0;
}

void pile_add(struct pile *pile, struct buffer *record)
{
    array_push(&pile->held,
               (struct held_record){arena_copy(&pile->arena, buffer_bytes(record)), pile->count++});
    pile->held_size += record->size + 2 * sizeof *pile->held.items;
    record->size = 0;
    if (pile->farm && pile->held_size > pile->farm->memory / PILES_IN_MEMORY / pile->farm->grain)
        spill(pile);
}

void pile_add_run(struct pile *pile, const struct parcels *parcels)
{
    array_push(&pile->runs, parcels_at(parcels, PORT_RUN));
}

void pile_finish(struct pile *pile)
{
    if (pile->runs.count)
        spill(pile);
    else
        sort_held(pile);
}

void pile_free(struct pile *pile)
{
    for (size_t i = 0; i < pile->runs.count; i++)
        array_free(&pile->runs.items[i].all);
    array_free(&pile->runs);
    array_free(&pile->held);
    arena_free(&pile->arena);
}

struct run {
    size_t next; // of its parcels
    struct buffer content;
    struct cursor rest;
    struct bytes record;
};

struct pile_reader {
    const struct pile *pile;
    size_t taken;
    struct run *runs;
    ARRAY(uint32_t) heap; // the runs that have a record; the first has the least
    struct cursor record;
    struct error err;
};

static bool advance(struct pile_reader *reader, uint32_t number)
{
    const struct depot *depot = reader->pile->farm->depot;
    const struct parcels *parcels = &reader->pile->runs.items[number];
    struct run *run = &reader->runs[number];
    while (!cursor_left(&run->rest)) {
        if (run->next == parcels->all.count)
            return false;
        run->rest = cursor_over(depot->load(depot, &parcels->all.items[run->next++], &run->content),
                                depot->err);
    }
    run->record = cursor_sized(&run->rest);
    return true;
}

static bool goes_before(const struct pile_reader *reader, uint32_t first, uint32_t second)
{
    int order = record_compare(reader->pile->order, reader->runs[first].record,
                               reader->runs[second].record);
    return order ? order < 0 : first < second;
}

static void sift_down(struct pile_reader *reader, size_t at)
{
    uint32_t *heap = reader->heap.items;
    for (size_t child; (child = 2 * at + 1) < reader->heap.count; at = child) {
        child +=
            child + 1 < reader->heap.count && goes_before(reader, heap[child + 1], heap[child]);
        if (goes_before(reader, heap[at], heap[child]))
            break;
        uint32_t parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

struct pile_reader *pile_open(const struct pile *pile)
{
    struct pile_reader *reader = memory_zeroed(1, sizeof *reader);
    reader->pile = pile;
    reader->runs = memory_zeroed(pile->runs.count, sizeof *reader->runs);
    for (uint32_t i = 0; i < pile->runs.count; i++)
        if (advance(reader, i))
            array_push(&reader->heap, i);
    for (size_t at = reader->heap.count / 2; at--;)
        sift_down(reader, at);
    return reader;
}

void pile_close(struct pile_reader *reader)
{
    for (size_t i = 0; i < reader->pile->runs.count; i++)
        buffer_free(&reader->runs[i].content);
    free(reader->runs);
    array_free(&reader->heap);
    free(reader);
}

struct cursor *pile_next(struct pile_reader *reader)
{
    const struct pile *pile = reader->pile;
    if (reader->taken < pile->held.count) {
        reader->record = cursor_over(pile->held.items[reader->taken++].content, &reader->err);
        return &reader->record;
    }
    uint32_t *heap = reader->heap.items;
    if (reader->taken++ && reader->heap.count) {
        if (!advance(reader, heap[0]))
            heap[0] = heap[--reader->heap.count];
        sift_down(reader, 0);
    }
    if (!reader->heap.count || !depot_ok(pile->farm->depot))
        return NULL;
    reader->record = cursor_over(reader->runs[heap[0]].record, pile->farm->depot->err);
    return &reader->record;
}
