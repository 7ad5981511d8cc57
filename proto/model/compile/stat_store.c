// The rows of a table of counters or timers that outgrows memory, and the reader that hides where
// they are. The strings stay, since every compile repeats the same few.
#include "proto/model/compile/stat_table.h"

#include "proto/base/hash.h"
#include "proto/model/sharding.h"

// As a finished table's blocks go: by path, ordinal, signature and content.
#define BLOCK_ORDER "tnnn"

// A block as it lies in memory goes into the pile, which only this process reads.
enum { BLOCK_SIZE = sizeof(struct stat_block) };

static uint64_t weight(const void *opaque)
{
    const struct stat_table *table = opaque;
    return 2 * table->rows.count * (sizeof(struct stat_row) + table->width * sizeof(uint64_t));
}

static uint64_t guess(const struct input *input)
{
    return input->kind == INPUT_STATS_JSON || input->kind == INPUT_STATS_TEXT
               ? input_part_size(input) / 2
               : 0;
}

uint64_t stat_rows_hash(struct stat_rows rows)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < rows.count * rows.width; i++)
        hash = hash_mix(hash, rows.values[i]);
    return hash;
}

static struct stat_rows rows_in_memory(const struct stat_table *table, size_t id)
{
    const struct stat_block *block = &table->blocks.items[id];
    if (!block->row_count)
        return (struct stat_rows){0};
    return (struct stat_rows){&table->rows.items[block->first_row],
                              stat_values(table, block->first_row), block->row_count, table->width};
}

static void encode_rows(struct stat_rows rows, struct buffer *out)
{
    for (size_t i = 0; i < rows.count; i++) {
        const struct stat_row *row = &rows.items[i];
        buffer_add_ulebs(out, (uint64_t[]){row->group, row->name, row->count}, 3);
        buffer_add_ulebs(out, stat_rows_values(rows, i), rows.width);
    }
}

static struct stat_rows decode_rows(struct stat_reader *reader, struct cursor *c, size_t count)
{
    size_t width = reader->table->width;
    struct stat_row *rows = array_reserve(&reader->rows, count);
    uint64_t *values = array_reserve(&reader->values, count * width);
    for (size_t i = 0; i < count; i++) {
        rows[i].group = (uint32_t)cursor_uleb(c);
        rows[i].name = (uint32_t)cursor_uleb(c);
        rows[i].count = (uint32_t)cursor_uleb(c);
        cursor_ulebs(c, &values[i * width], width);
    }
    return (struct stat_rows){rows, values, count, width};
}

static void store(void *opaque, const struct depot *depot)
{
    struct stat_table *table = opaque;
    table->stored.order = BLOCK_ORDER;
    table->shelf.depot = table->stored.depot = depot;
    struct buffer record = {0};
    for (size_t i = 0; i < table->blocks.count; i++) {
        const struct stat_block *block = &table->blocks.items[i];
        struct stat_rows rows = rows_in_memory(table, i);
        buffer_add_sized(&record, stat_string(table, block->path));
        buffer_add_ulebs(&record,
                         (uint64_t[]){block->ordinal, block->signature, stat_rows_hash(rows)}, 3);
        buffer_add(&record, (struct bytes){(const char *)block, BLOCK_SIZE});
        encode_rows(rows, &record);
        pile_add(&table->stored, &record);
    }
    buffer_free(&record);
    table->blocks.count = table->rows.count = table->values.count = 0;
}

const struct sharding stat_sharding = {.weight = weight, .guess = guess, .store = store};

void stat_table_shelve(struct stat_table *table)
{
    store(table, table->shelf.depot);
    array_free(&table->rows);
    array_free(&table->values);
    uint32_t *new_ids = interner_sort(&table->strings);
    struct stat_reader scratch = {.table = table};
    struct buffer record = {0};
    pile_finish(&table->stored);
    struct pile_reader *reader = pile_open(&table->stored);
    for (struct cursor *next; (next = pile_next(reader));) {
        struct cursor c = cursor_over(record_rest(BLOCK_ORDER, next), next->err);
        struct stat_block block;
        memcpy(&block, cursor_bytes(&c, BLOCK_SIZE).data, BLOCK_SIZE);
        block.path = new_ids[block.path];
        array_push(&table->blocks, block);
        struct stat_rows rows = decode_rows(&scratch, &c, block.row_count);
        for (struct stat_row *row = scratch.rows.items; row < rows.items + rows.count; row++)
            *row = (struct stat_row){new_ids[row->group], new_ids[row->name], row->count};
        encode_rows(rows, &record);
        shelf_add(&table->shelf, &record);
    }
    pile_close(reader);
    pile_free(&table->stored);
    shelf_finish(&table->shelf);
    stat_reader_free(&scratch);
    buffer_free(&record);
    free(new_ids);
}

struct stat_rows stat_reader_get(struct stat_reader *reader, size_t block)
{
    const struct stat_table *table = reader->table;
    if (!table->shelf.depot)
        return rows_in_memory(table, block);
    reader->shelved.shelf = &table->shelf;
    struct cursor c = shelf_get(&reader->shelved, block);
    return decode_rows(reader, &c, table->blocks.items[block].row_count);
}

void stat_reader_free(struct stat_reader *reader)
{
    shelf_reader_free(&reader->shelved);
    array_free(&reader->rows);
    array_free(&reader->values);
}
