#include "proto/model/pile.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

#define PARCEL_SIZE (64 * KIB)

enum { FINEST_GRAIN = 32, MOST_RUNS = 128, FEW_RECORDS = 8 };

// What a record takes beside its bytes, while it is held and sorted.
enum { RECORD_WEIGHT = 64 };

int record_compare(const char *order, struct bytes a, struct bytes b)
{
    struct error err;
    err.what[0] = '\0';
    struct cursor left = cursor_over(a, &err), right = cursor_over(b, &err);
    int result = 0;
    for (; *order && !result; order++)
        result = *order == 'n'   ? number_compare(cursor_uleb(&left), cursor_uleb(&right))
                 : *order == 'N' ? number_compare(cursor_uleb(&right), cursor_uleb(&left))
                 : *order == 't' ? bytes_compare(cursor_sized(&left), cursor_sized(&right))
                                 : bytes_compare(a, b);
    return result;
}

static void skip_field(char type, struct cursor *record)
{
    if (type == 't')
        cursor_sized(record);
    else
        cursor_uleb(record);
}

struct bytes record_rest(const char *order, struct cursor *record)
{
    for (; *order; order++)
        skip_field(*order, record);
    return cursor_bytes(record, cursor_left(record));
}

static void store_parcel(struct run_writer *writer)
{
    if (writer->parcel.size)
        array_push(&writer->stored.all, writer->depot->store(writer->depot, PORT_RUN, writer->key,
                                                             buffer_bytes(&writer->parcel)));
    writer->parcel.size = 0;
}

void run_writer_add(struct run_writer *writer, struct bytes record)
{
    buffer_add_sized(&writer->parcel, record);
    if (writer->parcel.size * number_min(number_max(writer->grain, 1), FINEST_GRAIN) >= PARCEL_SIZE)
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

// So that a reader of MOST_RUNS stays within the room.
static struct run_writer writer_for(const struct pile *pile)
{
    return (struct run_writer){pile->depot, .grain = (unsigned)number_divide_up(
                                                MOST_RUNS * PARCEL_SIZE, pile->depot->room | 1)};
}

static int compare_entries(const void *left, const void *right, void *context)
{
    const struct pile *pile = context;
    const struct sort_entry *a = left, *b = right;
    int result = record_compare(pile->order, pile->held.items[a->id], pile->held.items[b->id]);
    return result ? result : number_compare(a->id, b->id);
}

// A cursor at one of the record's fields.
static struct cursor field_of(const struct pile *pile, uint32_t id, size_t field, struct error *err)
{
    struct cursor c = cursor_over(pile->held.items[id], err);
    for (size_t i = 0; i < field; i++)
        skip_field(pile->order[i], &c);
    return c;
}

// Gives each entry the rank of its text as a key.
static void rank_texts(const struct pile *pile, struct sort_entry *entries, size_t count,
                       size_t field, struct error *err)
{
    struct bytes *texts = memory_alloc(count, sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        struct cursor c = field_of(pile, entries[i].id, field, err);
        texts[i] = cursor_sized(&c);
    }
    struct sort_entry *order = sort_strings(texts, count);
    for (size_t i = 0, rank = 0; i < count; i++) {
        rank += i && !bytes_equal(texts[order[i].id], texts[order[i - 1].id]);
        entries[order[i].id].key = rank;
    }
    free(order);
    free(texts);
}

// The entries agree in the fields before this one, and are in order of arrival.
static void sort_from(const struct pile *pile, struct sort_entry *entries, size_t count,
                      size_t field, struct error *err)
{
    char type = count > 1 ? pile->order[field] : 0;
    if (!type)
        return;
    if (count <= FEW_RECORDS || type == '*') {
        sort_items(entries, count, sizeof *entries, compare_entries, pile);
        return;
    }
    if (type == 't')
        rank_texts(pile, entries, count, field, err);
    for (size_t i = 0; type != 't' && i < count; i++) {
        struct cursor c = field_of(pile, entries[i].id, field, err);
        entries[i].key = type == 'N' ? ~cursor_uleb(&c) : cursor_uleb(&c);
    }
    sort_by_key(entries, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].key == entries[first].key)
            end++;
        sort_from(pile, entries + first, end - first, field + 1, err);
    }
}

static void sort_held(struct pile *pile)
{
    size_t count = pile->held.count;
    struct sort_entry *order = sort_entries_new(count);
    sort_from(pile, order, count, 0, &(struct error){0});
    struct bytes *unsorted = pile->held.items;
    pile->held.items = memory_alloc(pile->held.capacity = count, sizeof *unsorted);
    for (size_t i = 0; i < count; i++)
        pile->held.items[i] = unsorted[order[i].id];
    free(unsorted);
    free(order);
}

// Once sorted, the records lie scattered in memory.
static struct bytes held_in_turn(const struct pile *pile, size_t number)
{
    if (number + PREFETCH_DISTANCE < pile->held.count)
        __builtin_prefetch(pile->held.items[number + PREFETCH_DISTANCE].data);
    return pile->held.items[number];
}

static void end_run(struct pile *pile, struct run_writer *writer)
{
    array_push(&pile->runs, (struct parcels){0});
    run_writer_finish(writer, array_last(&pile->runs));
}

static void spill(struct pile *pile)
{
    sort_held(pile);
    struct run_writer writer = writer_for(pile);
    for (size_t i = 0; i < pile->held.count; i++)
        run_writer_add(&writer, held_in_turn(pile, i));
    end_run(pile, &writer);
    array_free(&pile->held);
    arena_free(&pile->arena);
    pile->held_size = 0;
}

void pile_add(struct pile *pile, struct buffer *record)
{
    array_push(&pile->held, arena_copy(&pile->arena, buffer_bytes(record)));
    pile->count++;
    pile->held_size += record->size + RECORD_WEIGHT;
    record->size = 0;
    if (pile->depot && pile->held_size > pile->depot->room)
        spill(pile);
}

void pile_add_run(struct pile *pile, const struct parcels *parcels, uint32_t key)
{
    struct parcels run = {0};
    for (size_t i = 0; i < parcels->all.count; i++)
        if (parcels->all.items[i].port == PORT_RUN && parcels->all.items[i].key == key)
            array_push(&run.all, parcels->all.items[i]);
    array_push(&pile->runs, run);
}

// Makes one run of every MOST_RUNS.
static void join_runs(struct pile *pile)
{
    struct pile all = *pile;
    pile->runs.items = NULL;
    pile->runs.count = pile->runs.capacity = 0;
    for (size_t first = 0; first < all.runs.count; first += MOST_RUNS) {
        struct pile some = {pile->order, .depot = pile->depot};
        array_append(&some.runs, all.runs.items + first,
                     number_min(MOST_RUNS, all.runs.count - first));
        struct run_writer writer = writer_for(pile);
        struct pile_reader *reader = pile_open(&some);
        for (struct cursor *c; (c = pile_next(reader));)
            run_writer_add(&writer, cursor_bytes(c, cursor_left(c)));
        pile_close(reader);
        pile_free(&some);
        end_run(pile, &writer);
    }
    array_free(&all.runs);
}

void pile_finish(struct pile *pile)
{
    if (pile->runs.count)
        spill(pile);
    else
        sort_held(pile);
    while (pile->runs.count > 2 * MOST_RUNS)
        join_runs(pile);
}

void pile_free(struct pile *pile)
{
    for (size_t i = 0; i < pile->runs.count; i++) {
        depot_discard(pile->depot, &pile->runs.items[i]);
        array_free(&pile->runs.items[i].all);
    }
    array_free(&pile->runs);
    array_free(&pile->held);
    arena_free(&pile->arena);
}

struct run {
    size_t next; // of its parcels
    struct buffer content;
    struct cursor rest;
    struct bytes record;
    uint64_t lead; // its first field, if that is a number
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
    const struct depot *depot = reader->pile->depot;
    const struct parcels *parcels = &reader->pile->runs.items[number];
    struct run *run = &reader->runs[number];
    while (!cursor_left(&run->rest)) {
        if (run->next == parcels->all.count)
            return false;
        run->rest = cursor_over(depot->load(depot, &parcels->all.items[run->next++], &run->content),
                                depot->err);
    }
    run->record = cursor_sized(&run->rest);
    struct cursor c = cursor_over(run->record, depot->err);
    char type = *reader->pile->order;
    run->lead = type == 'n' ? cursor_uleb(&c) : type == 'N' ? ~cursor_uleb(&c) : 0;
    return true;
}

static bool goes_before(const struct pile_reader *reader, uint32_t first, uint32_t second)
{
    const struct run *a = &reader->runs[first], *b = &reader->runs[second];
    if (a->lead != b->lead)
        return a->lead < b->lead;
    int order = record_compare(reader->pile->order, a->record, b->record);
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
    if (!reader)
        return;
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
        reader->record = cursor_over(held_in_turn(pile, reader->taken++), &reader->err);
        return &reader->record;
    }
    uint32_t *heap = reader->heap.items;
    if (reader->taken++ && reader->heap.count) {
        if (!advance(reader, heap[0]))
            heap[0] = heap[--reader->heap.count];
        sift_down(reader, 0);
    }
    if (!reader->heap.count || !depot_ok(pile->depot))
        return NULL;
    reader->record = cursor_over(reader->runs[heap[0]].record, pile->depot->err);
    return &reader->record;
}
