#include "proto/model/compile/stat_table.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

enum { BLOCKS_PER_SEGMENT = 512 };

uint64_t *stat_table_add_row(struct stat_table *table, struct stat_row row)
{
    array_push(&table->rows, row);
    table->values.count = table->rows.count * table->width;
    array_reserve(&table->values, table->values.count);
    uint64_t *values = stat_values(table, table->rows.count - 1);
    return memset(values, 0, table->width * sizeof *values);
}

void stat_values_add(uint64_t *sums, const uint64_t *values, size_t width)
{
    for (size_t i = 0; i < width; i++)
        sums[i] = i == MEASURE_MEMORY ? sums[i] + values[i] : number_add(sums[i], values[i]);
}

// The legacy manager has descriptions ("Module Verifier") and short names ("verify").
bool timer_is_ir_pass(struct bytes name)
{
    if (!name.size || *name.data < 'A' || *name.data > 'Z')
        return false;
    for (size_t i = 0; i < name.size && name.data[i] != '<'; i++)
        if (name.data[i] == ' ')
            return false;
    return true;
}

bool timer_is_wrapper(struct bytes name)
{
    return bytes_equal(name, BYTES("ModuleInlinerWrapperPass")) ||
           bytes_equal(name, BYTES("DevirtSCCRepeatedPass"));
}

bool timer_group_ends_compile(struct bytes group)
{
    return bytes_equal(group, BYTES("clang")) || bytes_equal(group, BYTES("frontend")) ||
           bytes_equal(group, BYTES("irparse"));
}

static void encode_block(const struct stat_block *block, struct stat_rows rows,
                         struct string_writer *out)
{
    struct buffer *segment = out->segment;
    string_write(out, block->path);
    buffer_add_uleb(segment, block->form);
    buffer_add_uleb(segment, block->ordinal);
    buffer_add_uleb(segment, block->compile);
    buffer_add_uleb(segment, block->signature);
    for (size_t i = 0; i < COUNT_OF(block->rounding); i++)
        buffer_add_sleb(segment, (int64_t)block->rounding[i]);
    buffer_add_uleb(segment, block->torn_rows);
    buffer_add_uleb(segment, block->stray_rows);
    buffer_add_uleb(segment, block->row_count);
    for (size_t i = 0; i < rows.count; i++) {
        string_write(out, rows.items[i].group);
        string_write(out, rows.items[i].name);
        buffer_add_uleb(segment, rows.items[i].count);
        buffer_add_ulebs(segment, stat_rows_values(rows, i), rows.width);
    }
}

static void decode_block(struct stat_table *table, struct string_reader *in)
{
    struct cursor *c = in->segment;
    struct stat_block block = {.path = string_read(in), .first_row = table->rows.count};
    block.form = (enum stat_form)cursor_below(c, STAT_FORM_COUNT);
    block.ordinal = cursor_uleb(c);
    block.compile = cursor_uleb(c);
    block.signature = cursor_uleb(c);
    for (size_t i = 0; i < COUNT_OF(block.rounding); i++)
        block.rounding[i] = (uint64_t)cursor_sleb(c);
    block.torn_rows = cursor_uleb(c);
    block.stray_rows = cursor_uleb(c);
    block.row_count = cursor_count(c, 3 + table->width);
    for (size_t i = 0; i < block.row_count && cursor_ok(c); i++) {
        struct stat_row row = {.group = string_read(in)};
        row.name = string_read(in);
        row.count = cursor_uleb32(c);
        uint64_t *values = stat_table_add_row(table, row);
        for (size_t measure = 0; measure < table->width; measure++)
            values[measure] = cursor_uleb(c);
    }
    if (cursor_ok(c))
        array_push(&table->blocks, block);
}

static void encode_range(const struct stat_table *table, size_t first, size_t end,
                         struct buffer *segment)
{
    struct string_writer out =
        string_writer_start(segment, &table->strings, end - first == table->blocks.count);
    struct stat_reader reader = {.table = table};
    for (size_t i = first; i < end; i++)
        encode_block(&table->blocks.items[i], stat_reader_get(&reader, i), &out);
    stat_reader_free(&reader);
    string_writer_free(&out);
}

void stat_table_encode(const struct stat_table *table, struct buffer *segment)
{
    encode_range(table, 0, table->blocks.count, segment);
}

static bool merge(void *opaque, struct bytes segment, const struct origin *origin,
                  struct error *err)
{
    struct stat_table *table = opaque;
    struct cursor c = cursor_over(segment, err);
    struct string_reader in = string_reader_start(&c, &table->strings, origin->inputs->path);
    while (cursor_left(&c))
        decode_block(table, &in);
    string_reader_free(&in);
    return cursor_ok(&c);
}

static uint64_t hash_of(const struct stat_table *table, const struct stat_block *block)
{
    return block->row_count
               ? stat_rows_hash((struct stat_rows){.values = stat_values(table, block->first_row),
                                                   .count = block->row_count,
                                                   .width = table->width})
               : 0;
}

// Two snapshots may hold the same path, and then the content decides.
static int compare_blocks(const void *left, const void *right, void *context)
{
    const struct stat_table *table = context;
    const struct stat_block *a = left, *b = right;
    int order = number_compare(a->path, b->path);
    order = order ? order : number_compare(a->ordinal, b->ordinal);
    order = order ? order : number_compare(a->signature, b->signature);
    return order ? order : number_compare(hash_of(table, a), hash_of(table, b));
}

static void finish(void *opaque, unsigned threads)
{
    (void)threads;
    struct stat_table *table = opaque;
    if (table->shelf.depot) {
        stat_table_shelve(table);
        return;
    }
    uint32_t *ids = interner_sort(&table->strings);
    for (size_t i = 0; i < table->rows.count; i++) {
        struct stat_row *row = &table->rows.items[i];
        row->group = ids[row->group];
        row->name = ids[row->name];
    }
    for (size_t i = 0; i < table->blocks.count; i++)
        table->blocks.items[i].path = ids[table->blocks.items[i].path];
    free(ids);
    sort_items(table->blocks.items, table->blocks.count, sizeof *table->blocks.items,
               compare_blocks, table);
}

static size_t segment_count(const void *opaque)
{
    const struct stat_table *table = opaque;
    return number_divide_up(table->blocks.count, BLOCKS_PER_SEGMENT);
}

static void encode(const void *opaque, size_t segment, struct buffer *out)
{
    const struct stat_table *table = opaque;
    size_t first = segment * BLOCKS_PER_SEGMENT;
    encode_range(table, first, number_min(first + BLOCKS_PER_SEGMENT, table->blocks.count), out);
}

void stat_table_free(struct stat_table *table)
{
    interner_free(&table->strings);
    array_free(&table->blocks);
    array_free(&table->rows);
    array_free(&table->values);
    pile_free(&table->stored);
    shelf_free(&table->shelf);
}

static void *create(size_t width)
{
    struct stat_table *table = memory_zeroed(1, sizeof *table);
    table->width = width;
    return table;
}

static void *create_counters(void)
{
    return create(COUNTER_WIDTH);
}

static void *create_timers(void)
{
    return create(TIMER_WIDTH);
}

static void destroy(void *table)
{
    stat_table_free(table);
    free(table);
}

const struct table_type counter_table_type = {
    .name = "counters",
    .version = 1,
    .create = create_counters,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
    .sharding = &stat_sharding,
};

const struct table_type timer_table_type = {
    .name = "timers",
    .version = 1,
    .create = create_timers,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
    .sharding = &stat_sharding,
};
