// The costs of a trace table that outgrows memory, and the reader that hides where they are.
#include "proto/model/compile/trace_table.h"

#include "proto/base/number.h"
#include "proto/model/sharding.h"

// With their share of the arrays' spare room, and of the hash tables.
enum { WEIGHT_OF_COST = 128, WEIGHT_OF_STRING = 64 };

// As in C++ with the default granularity.
enum { TRACE_BYTES_PER_WEIGHT = 2 };

#define COST_ORDER "ntt"

static uint64_t weight(const void *opaque)
{
    const struct trace_table *table = opaque;
    return table->costs.count * WEIGHT_OF_COST + table->text_size +
           (uint64_t)interner_count(&table->strings) * WEIGHT_OF_STRING;
}

static uint64_t guess(const struct input *input)
{
    return input->kind == INPUT_TIME_TRACE ? input_part_size(input) / TRACE_BYTES_PER_WEIGHT : 0;
}

struct cost_row trace_table_row(const struct trace_table *table, const struct cost *cost)
{
    return (struct cost_row){cost->kind,
                             trace_string(table, cost->name),
                             trace_string(table, cost->context),
                             trace_string(table, cost->family),
                             trace_string(table, cost->longest_path),
                             cost->count,
                             cost->total_us,
                             cost->self_us,
                             cost->longest_us};
}

static void encode_row(const struct cost_row *row, struct buffer *out)
{
    bool has_family = !bytes_equal(row->family, row->name);
    const uint64_t numbers[] = {row->count, row->total_us, row->self_us, row->longest_us,
                                has_family};
    buffer_add_uleb(out, row->kind);
    buffer_add_sized(out, row->name);
    buffer_add_sized(out, row->context);
    buffer_add_sized(out, row->longest_path);
    buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    buffer_add(out, has_family ? row->family : BYTES(""));
}

static struct cost_row decode_row(struct cursor c)
{
    struct cost_row row = {.kind = (enum cost_kind)cursor_uleb(&c)};
    row.name = cursor_sized(&c);
    row.context = cursor_sized(&c);
    row.longest_path = cursor_sized(&c);
    uint64_t *numbers[] = {&row.count, &row.total_us, &row.self_us, &row.longest_us};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = cursor_uleb(&c);
    row.family = cursor_uleb(&c) ? cursor_bytes(&c, cursor_left(&c)) : row.name;
    return row;
}

static void store(void *opaque, const struct depot *depot)
{
    struct trace_table *table = opaque;
    struct trace_table kept = {.stored_traces = table->stored_traces,
                               .stored_costs = table->stored_costs};
    kept.stored_traces.order = "";
    kept.stored_costs.order = COST_ORDER;
    kept.shelf.depot = kept.stored_traces.depot = kept.stored_costs.depot = depot;
    struct buffer record = {0};
    for (size_t i = 0; i < table->traces.count; i++) {
        const struct trace *trace = &table->traces.items[i];
        buffer_add_sized(&record, trace_string(table, trace->path));
        buffer_add_sized(&record, trace_string(table, trace->source));
        buffer_add_ulebs(&record, (uint64_t[]){trace->events, trace->total_us}, 2);
        buffer_add_ulebs(&record, trace->phase_us, PHASE_COUNT);
        pile_add(&kept.stored_traces, &record);
    }
    for (size_t i = 0; i < table->costs.count; i++) {
        struct cost_row row = trace_table_row(table, &table->costs.items[i]);
        encode_row(&row, &record);
        pile_add(&kept.stored_costs, &record);
    }
    buffer_free(&record);
    table->stored_traces = table->stored_costs = (struct pile){0};
    trace_table_free(table);
    *table = kept;
}

const struct sharding trace_sharding = {.weight = weight, .guess = guess, .store = store};

static void take_traces_back(struct trace_table *table)
{
    pile_finish(&table->stored_traces);
    struct pile_reader *reader = pile_open(&table->stored_traces);
    for (struct cursor *c; (c = pile_next(reader));) {
        struct trace trace = {.path = interner_add(&table->strings, cursor_sized(c))};
        trace.source = interner_add(&table->strings, cursor_sized(c));
        trace.events = cursor_uleb(c);
        trace.total_us = cursor_uleb(c);
        cursor_ulebs(c, trace.phase_us, PHASE_COUNT);
        array_push(&table->traces, trace);
    }
    pile_close(reader);
    pile_free(&table->stored_traces);
}

// As trace_table_add_cost does.
static void add_to_record(struct buffer *sum, struct cost_row more, struct buffer *scratch)
{
    struct cost_row row = decode_row(cursor_over(buffer_bytes(sum), &(struct error){0}));
    row.count = number_add(row.count, more.count);
    row.total_us = number_add(row.total_us, more.total_us);
    row.self_us = number_add(row.self_us, more.self_us);
    if (more.longest_us != row.longest_us
            ? more.longest_us > row.longest_us
            : bytes_compare(more.longest_path, row.longest_path) < 0) {
        row.longest_us = more.longest_us;
        row.longest_path = more.longest_path;
    }
    scratch->size = 0;
    encode_row(&row, scratch);
    sum->size = 0;
    buffer_add(sum, buffer_bytes(scratch));
}

void trace_table_shelve(struct trace_table *table)
{
    store(table, table->shelf.depot);
    take_traces_back(table);
    struct buffer sum = {0}, scratch = {0};
    uint64_t open_size = 0;
    pile_finish(&table->stored_costs);
    struct pile_reader *reader = pile_open(&table->stored_costs);
    for (struct cursor *c; (c = pile_next(reader));) {
        struct cost_row row = decode_row(*c);
        struct bytes record = cursor_bytes(c, cursor_left(c));
        if (sum.size && record_compare(COST_ORDER, buffer_bytes(&sum), record) == 0) {
            add_to_record(&sum, row, &scratch);
            continue;
        }
        if (sum.size)
            shelf_add(&table->shelf, &sum);
        buffer_add(&sum, record);
        trace_table_count_cost(table, &row, &open_size);
    }
    if (sum.size)
        shelf_add(&table->shelf, &sum);
    pile_close(reader);
    pile_free(&table->stored_costs);
    shelf_finish(&table->shelf);
    buffer_free(&sum);
    buffer_free(&scratch);
}

struct cost_reader cost_reader_open(const struct trace_table *table, enum cost_kind kind)
{
    if (table->base && kind != COST_HEADER && kind != COST_INCLUDE_CHAIN)
        table = table->base;
    return (struct cost_reader){
        .table = table, .next = table->starts[kind], .end = table->starts[kind + 1]};
}

bool cost_reader_next(struct cost_reader *reader)
{
    const struct trace_table *table = reader->table;
    if (reader->next == reader->end) {
        shelf_reader_free(&reader->shelved);
        return false;
    }
    reader->shelved.shelf = &table->shelf;
    reader->row = table->shelf.depot ? decode_row(shelf_get(&reader->shelved, reader->next))
                                     : trace_table_row(table, &table->costs.items[reader->next]);
    reader->next++;
    return true;
}
