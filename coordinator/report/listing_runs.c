#include "coordinator/report/listing_runs.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

#define PARCEL_SIZE (64 * KIB)

enum { FINEST_GRAIN = 32 };

static void send_parcel(struct run_writer *writer)
{
    if (writer->parcel.size)
        board_send(writer->board, LETTER_LISTING, buffer_bytes(&writer->parcel));
    writer->parcel.size = 0;
}

void run_writer_add(struct run_writer *writer, const struct listed_row *row)
{
    struct buffer *out = &writer->parcel;
    buffer_add_sized(out, row->key);
    buffer_add_byte(out, row->nowhere);
    buffer_add_sized(out, row->file);
    buffer_add_uleb(out, row->line);
    buffer_add_uleb(out, row->column);
    buffer_add_sized(out, row->text);
    if (out->size >= PARCEL_SIZE / number_min(writer->grain, FINEST_GRAIN))
        send_parcel(writer);
}

void run_writer_finish(struct run_writer *writer)
{
    send_parcel(writer);
    buffer_free(&writer->parcel);
}

struct run {
    const struct parcels *parcels;
    size_t next; // of those
    struct buffer content;
    struct cursor c;
    struct listed_row row;
};

struct run_reader {
    const struct depot *depot;
    struct run *runs;
    size_t count;
    ARRAY(uint32_t) heap; // the runs that have a row; the first has the least
    bool begun;
};

static bool advance(struct run *run, const struct depot *depot)
{
    struct cursor *c = &run->c;
    while (!cursor_left(c)) {
        if (run->next == run->parcels->all.count)
            return false;
        const struct parcel *parcel = &run->parcels->all.items[run->next++];
        if (parcel->port == LETTER_LISTING)
            *c = cursor_over(depot->load(depot, parcel, &run->content), depot->err);
    }
    run->row.key = cursor_sized(c);
    run->row.nowhere = cursor_below(c, 2);
    run->row.file = cursor_sized(c);
    run->row.line = cursor_uleb32(c);
    run->row.column = cursor_uleb32(c);
    run->row.text = cursor_sized(c);
    return true;
}

static bool goes_before(const struct run_reader *reader, uint32_t first, uint32_t second)
{
    const struct listed_row *a = &reader->runs[first].row, *b = &reader->runs[second].row;
    int order = bytes_compare(a->key, b->key);
    order = order ? order : number_compare(a->nowhere, b->nowhere);
    order = order ? order : bytes_compare(a->file, b->file);
    order = order ? order
                  : number_compare(sort_pair(a->line, a->column), sort_pair(b->line, b->column));
    return order ? order < 0 : first < second;
}

static void sift_down(struct run_reader *reader, size_t at)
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

struct run_reader *run_reader_open(const struct board *board)
{
    struct run_reader *reader = memory_zeroed(1, sizeof *reader);
    const struct reduce_order *orders = board_last_orders(board, &reader->count);
    reader->depot = board_depot(board);
    reader->runs = memory_zeroed(reader->count, sizeof *reader->runs);
    for (uint32_t i = 0; i < reader->count; i++) {
        reader->runs[i].parcels = &orders[i].outputs;
        if (advance(&reader->runs[i], reader->depot))
            array_push(&reader->heap, i);
    }
    for (size_t at = reader->heap.count / 2; at--;)
        sift_down(reader, at);
    return reader;
}

void run_reader_close(struct run_reader *reader)
{
    for (size_t i = 0; i < reader->count; i++)
        buffer_free(&reader->runs[i].content);
    free(reader->runs);
    array_free(&reader->heap);
    free(reader);
}

bool run_reader_next(struct run_reader *reader, struct bytes *text)
{
    uint32_t *heap = reader->heap.items;
    if (reader->begun && reader->heap.count) {
        if (!advance(&reader->runs[heap[0]], reader->depot))
            heap[0] = heap[--reader->heap.count];
        sift_down(reader, 0);
    }
    reader->begun = true;
    if (!reader->heap.count || !depot_ok(reader->depot))
        return false;
    *text = reader->runs[heap[0]].row.text;
    return true;
}
