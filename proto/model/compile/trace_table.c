#include "proto/model/compile/trace_table.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

// A template's name may take kilobytes.
#define SEGMENT_SIZE (2 * MIB)
enum { SIZE_OF_COST = 64 };

const char *phase_title(enum phase phase)
{
    static const char *const titles[PHASE_COUNT] = {"Front end", "Optimizer", "Code generation"};
    return titles[phase];
}

static uint32_t add_key(struct trace_table *table, enum cost_kind kind, uint32_t name,
                        uint32_t context)
{
    array_reserve(&table->costs, table->costs.count + 1);
    table->costs.items[table->costs.count] = (struct cost){.kind = kind,
                                                           .name = name,
                                                           .context = context,
                                                           .family = name,
                                                           .longest_path = STRING_INPUT_PATH};
    return (uint32_t)table->costs.count++;
}

static bool has_key(const struct cost *cost, enum cost_kind kind, uint32_t name, uint32_t context)
{
    return cost->name == name && cost->context == context && cost->kind == kind;
}

static uint32_t cost_by_hash(struct trace_table *table, enum cost_kind kind, uint32_t name,
                             uint32_t context)
{
    struct hash_probe probe =
        hash_index_probe(&table->index, hash_mix(kind, (uint64_t)name << 32 | context));
    for (uint32_t id; hash_index_next(&table->index, &probe, &id);)
        if (has_key(&table->costs.items[id], kind, name, context))
            return id;
    hash_index_insert(&table->index, probe, (uint32_t)table->costs.count);
    return add_key(table, kind, name, context);
}

uint32_t trace_table_cost(struct trace_table *table, enum cost_kind kind, uint32_t name,
                          uint32_t context)
{
    while (table->firsts.count <= name)
        array_push(&table->firsts, (struct first_costs){0});
    uint32_t *ids_plus_one = table->firsts.items[name].ids_plus_one;
    for (size_t i = 0; i < COSTS_BY_NAME; i++) {
        if (!ids_plus_one[i])
            return (ids_plus_one[i] = add_key(table, kind, name, context) + 1) - 1;
        if (has_key(&table->costs.items[ids_plus_one[i] - 1], kind, name, context))
            return ids_plus_one[i] - 1;
    }
    return cost_by_hash(table, kind, name, context);
}

struct bytes chain_next_header(struct bytes *chain)
{
    const char *end = chain->data + chain->size, *at = chain->data;
    while ((at = memchr(at, '>', (size_t)(end - at))) &&
           !(at > chain->data && at[-1] == ' ' && at + 1 < end && at[1] == ' '))
        at++;
    struct bytes header = bytes_between(chain->data, at ? at - 1 : end);
    *chain = bytes_after(*chain, header.size + strlen(CHAIN_JOINT));
    return header;
}

static void encode_trace(const struct trace *trace, struct string_writer *out)
{
    string_write(out, trace->path);
    string_write(out, trace->source);
    buffer_add_uleb(out->segment, trace->events);
    buffer_add_uleb(out->segment, trace->total_us);
    for (size_t i = 0; i < PHASE_COUNT; i++)
        buffer_add_uleb(out->segment, trace->phase_us[i]);
}

static struct trace decode_trace(struct string_reader *in)
{
    struct trace trace = {.path = string_read(in)};
    trace.source = string_read(in);
    trace.events = cursor_uleb(in->segment);
    trace.total_us = cursor_uleb(in->segment);
    for (size_t i = 0; i < PHASE_COUNT; i++)
        trace.phase_us[i] = cursor_uleb(in->segment);
    return trace;
}

static void encode_cost(const struct cost *cost, struct string_writer *out)
{
    buffer_add_uleb(out->segment, cost->kind);
    string_write(out, cost->name);
    string_write(out, cost->context);
    string_write(out, cost->family);
    string_write(out, cost->longest_path);
    buffer_add_uleb(out->segment, cost->count);
    buffer_add_uleb(out->segment, cost->total_us);
    buffer_add_uleb(out->segment, cost->self_us);
    buffer_add_uleb(out->segment, cost->longest_us);
}

static struct cost decode_cost(struct string_reader *in)
{
    struct cost cost = {.kind = (enum cost_kind)cursor_below(in->segment, COST_KIND_COUNT)};
    cost.name = string_read(in);
    cost.context = string_read(in);
    cost.family = string_read(in);
    cost.longest_path = string_read(in);
    cost.count = cursor_uleb(in->segment);
    cost.total_us = cursor_uleb(in->segment);
    cost.self_us = cursor_uleb(in->segment);
    cost.longest_us = cursor_uleb(in->segment);
    return cost;
}

// The traces go with the first costs.
static void encode_range(const struct trace_table *table, size_t first, size_t end, bool whole,
                         struct buffer *segment)
{
    struct string_writer out = string_writer_start(segment, &table->strings, whole);
    size_t traces = first ? 0 : table->traces.count;
    buffer_add_uleb(segment, traces);
    for (size_t i = 0; i < traces; i++)
        encode_trace(&table->traces.items[i], &out);
    for (size_t i = first; i < end; i++)
        encode_cost(&table->costs.items[i], &out);
    string_writer_free(&out);
}

void trace_table_encode(const struct trace_table *table, struct buffer *segment)
{
    encode_range(table, 0, table->costs.count, true, segment);
}

static bool holds_longer(const struct trace_table *table, const struct cost *a,
                         const struct cost *b)
{
    if (a->longest_us != b->longest_us)
        return a->longest_us > b->longest_us;
    return bytes_compare(trace_string(table, a->longest_path),
                         trace_string(table, b->longest_path)) < 0;
}

void trace_table_add_cost(struct trace_table *table, const struct cost *cost)
{
    size_t known = table->costs.count;
    uint32_t id = trace_table_cost(table, cost->kind, cost->name, cost->context);
    struct cost *sum = &table->costs.items[id];
    if (id == known) {
        *sum = *cost;
        return;
    }
    sum->count = number_add(sum->count, cost->count);
    sum->total_us = number_add(sum->total_us, cost->total_us);
    sum->self_us = number_add(sum->self_us, cost->self_us);
    if (holds_longer(table, cost, sum)) {
        sum->longest_us = cost->longest_us;
        sum->longest_path = cost->longest_path;
    }
}

uint32_t trace_table_keep(struct trace_table *table, struct bytes text)
{
    uint32_t known = interner_count(&table->strings), id = interner_add(&table->strings, text);
    table->text_size += id == known ? text.size : 0;
    return id;
}

void trace_table_add_row(struct trace_table *table, const struct cost_row *row)
{
    struct cost cost = {row->kind, .count = row->count, .total_us = row->total_us,
                        .self_us = row->self_us, .longest_us = row->longest_us};
    cost.name = trace_table_keep(table, row->name);
    cost.context = trace_table_keep(table, row->context);
    cost.family = trace_table_keep(table, row->family);
    cost.longest_path = trace_table_keep(table, row->longest_path);
    trace_table_add_cost(table, &cost);
}

static bool merge(void *opaque, struct bytes segment, const struct origin *origin,
                  struct error *err)
{
    struct trace_table *table = opaque;
    struct cursor c = cursor_over(segment, err);
    uint32_t known = interner_count(&table->strings);
    struct string_reader in = string_reader_start(&c, &table->strings, origin->inputs->path);
    for (size_t left = cursor_count(&c, 1); left && cursor_ok(&c); left--) {
        struct trace trace = decode_trace(&in);
        if (cursor_ok(&c))
            array_push(&table->traces, trace);
    }
    while (cursor_left(&c)) {
        struct cost cost = decode_cost(&in);
        if (cursor_ok(&c))
            trace_table_add_cost(table, &cost);
    }
    string_reader_free(&in);
    for (uint32_t id = known; id < interner_count(&table->strings); id++)
        table->text_size += trace_string(table, id).size;
    return cursor_ok(&c);
}

// Two snapshots may hold the same path.
static int compare_traces(const void *left, const void *right, void *context)
{
    (void)context;
    const struct trace *a = left, *b = right;
    int order = number_compare(a->path, b->path);
    order = order ? order : number_compare(a->source, b->source);
    order = order ? order : number_compare(a->events, b->events);
    for (size_t i = 0; i < PHASE_COUNT; i++)
        order = order ? order : number_compare(a->phase_us[i], b->phase_us[i]);
    return order ? order : number_compare(a->total_us, b->total_us);
}

static void sort_costs(struct trace_table *table)
{
    size_t count = table->costs.count;
    struct cost *costs = table->costs.items;
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        order[i].key = (uint64_t)costs[i].kind << 32 | costs[i].name;
    sort_by_key(order, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && order[end].key == order[start].key)
            end++;
        if (end - start == 1)
            continue;
        for (size_t i = start; i < end; i++)
            order[i].key = costs[order[i].id].context;
        sort_by_key(order + start, end - start);
    }
    table->costs.items = memory_alloc(count, sizeof *costs);
    table->costs.capacity = count;
    for (size_t i = 0; i < count; i++)
        table->costs.items[i] = costs[order[i].id];
    free(order);
    free(costs);
}

void trace_table_count_cost(struct trace_table *table, const struct cost_row *row,
                            uint64_t *open_size)
{
    for (size_t kind = row->kind + 1; kind <= COST_KIND_COUNT; kind++)
        table->starts[kind]++;
    if (!*open_size)
        array_push(&table->segment_ends, 0);
    *array_last(&table->segment_ends) = table->starts[COST_KIND_COUNT];
    *open_size += SIZE_OF_COST + row->name.size + row->context.size;
    *open_size = *open_size < SEGMENT_SIZE ? *open_size : 0;
}

static void finish(void *opaque, unsigned threads)
{
    (void)threads;
    struct trace_table *table = opaque;
    if (table->shelf.depot)
        trace_table_shelve(table);
    array_free(&table->firsts);
    hash_index_free(&table->index);
    uint32_t *ids = interner_sort(&table->strings);
    for (size_t i = 0; i < table->traces.count; i++) {
        struct trace *trace = &table->traces.items[i];
        trace->path = ids[trace->path];
        trace->source = ids[trace->source];
    }
    for (size_t i = 0; i < table->costs.count; i++) {
        struct cost *cost = &table->costs.items[i];
        cost->name = ids[cost->name];
        cost->context = ids[cost->context];
        cost->family = ids[cost->family];
        cost->longest_path = ids[cost->longest_path];
    }
    free(ids);
    sort_items(table->traces.items, table->traces.count, sizeof *table->traces.items,
               compare_traces, NULL);
    sort_costs(table);
    uint64_t open_size = 0;
    for (size_t i = 0; i < table->costs.count; i++) {
        struct cost_row row = trace_table_row(table, &table->costs.items[i]);
        trace_table_count_cost(table, &row, &open_size);
    }
}

static size_t segment_count(const void *opaque)
{
    const struct trace_table *table = opaque;
    return number_max(table->traces.count > 0, table->segment_ends.count);
}

static void encode(const void *opaque, size_t segment, struct buffer *out)
{
    const struct trace_table *table = opaque;
    const size_t *ends = table->segment_ends.items;
    size_t first = segment ? ends[segment - 1] : 0, end = ends ? ends[segment] : 0;
    if (!table->shelf.depot) {
        encode_range(table, first, end, false, out);
        return;
    }
    struct trace_table part = {0};
    if (!first) {
        interner_extend(&part.strings, &table->strings);
        array_append(&part.traces, table->traces.items, table->traces.count);
    }
    for (struct cost_reader costs = {.table = table, .next = first, .end = end};
         cost_reader_next(&costs);)
        trace_table_add_row(&part, &costs.row);
    encode_range(&part, 0, part.costs.count, false, out);
    trace_table_free(&part);
}

void trace_table_free(struct trace_table *table)
{
    interner_free(&table->strings);
    array_free(&table->traces);
    array_free(&table->costs);
    array_free(&table->firsts);
    hash_index_free(&table->index);
    array_free(&table->segment_ends);
    table->text_size = 0;
    pile_free(&table->stored_traces);
    pile_free(&table->stored_costs);
    shelf_free(&table->shelf);
}

static void *create(void)
{
    return memory_zeroed(1, sizeof(struct trace_table));
}

static void destroy(void *table)
{
    trace_table_free(table);
    free(table);
}

const struct table_type trace_table_type = {
    .name = "traces",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
    .sharding = &trace_sharding,
};
