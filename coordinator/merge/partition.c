#include "coordinator/merge/partition.h"

#include "coordinator/names/namesakes.h"
#include "proto/base/cursor.h"
#include "proto/base/id_map.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/remarks/remark_extract.h"
#include "proto/model/remarks/remark_image.h"

enum { FEWEST_ROWS = PARTITION_USUAL_ROWS / 2, MOST_ROWS = PARTITION_USUAL_ROWS * 4 };

enum { JOINS_ESTIMATES = 1, JOINS_PATHS = 2, JOINS_LIMIT = 4 };

static uint32_t name_of(const struct remark_table *table, uint32_t row)
{
    return namesake_name(table, table->rows.items[row].function);
}

// A function's own name and size decide, so that a change elsewhere in the build moves no cut.
static bool ends_partition(struct bytes name, size_t function_rows, size_t partition_rows)
{
    return partition_rows >= FEWEST_ROWS &&
           hash_bytes(name) % (PARTITION_USUAL_ROWS - FEWEST_ROWS) < function_rows;
}

static void order_by_stretch(const struct remark_table *table, uint32_t *ids, size_t count)
{
    struct sort_entry *order = memory_alloc(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (struct sort_entry){table->stretches[ids[i]], ids[i]};
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = order[i].id;
    free(order);
}

// By name, and a giant's by stretch.
static uint32_t *order_rows(const struct remark_table *table)
{
    uint32_t count = (uint32_t)table->rows.count, names = interner_count(&table->as_read->strings);
    uint32_t *ids = memory_alloc(count, sizeof *ids),
             *next = memory_zeroed(names + 1, sizeof *next);
    for (uint32_t row = 0; row < count; row++)
        next[name_of(table, row) + 1]++;
    for (uint32_t name = 0; name < names; name++)
        next[name + 1] += next[name];
    for (uint32_t row = 0; row < count; row++)
        ids[next[name_of(table, row)]++] = row;
    for (uint32_t name = 0, first = 0; name < names; first = next[name++])
        if (first < next[name] && remark_stretch(table, ids[first]))
            order_by_stretch(table, ids + first, next[name] - first);
    free(next);
    return ids;
}

void partition_plan_build(struct partition_plan *plan, const struct remark_table *table,
                          const struct blocks *blocks)
{
    *plan = (struct partition_plan){table, .ids = order_rows(table)};
    const uint32_t *ids = plan->ids;
    size_t count = table->rows.count, start = 0, block = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t id = name_of(table, ids[first]), stretch = remark_stretch(table, ids[first]);
        struct bytes name = remark_string(table, id);
        end += COUNT_BEFORE(count - first, i,
                            name_of(table, ids[first + i]) == id &&
                                remark_stretch(table, ids[first + i]) == stretch);
        size_t previous = block;
        block = stretch ? stretch - 1 : blocks_find(blocks, name);
        if (block != previous && first > start)
            array_push(&plan->ends, start = first);
        while (end - start > MOST_ROWS)
            array_push(&plan->ends, start += MOST_ROWS);
        if (end == count || ends_partition(name, end - first, end - start))
            array_push(&plan->ends, start = end);
    }
}

void partition_plan_free(struct partition_plan *plan)
{
    free(plan->ids);
    array_free(&plan->ends);
}

struct partition_rows partition_plan_rows(const struct partition_plan *plan, size_t partition)
{
    size_t start = partition ? plan->ends.items[partition - 1] : 0;
    return (struct partition_rows){plan->table, plan->ids + start,
                                   plan->ends.items[partition] - start};
}

// Which of the two there are, and then for each row its estimate and its path. A path is a number,
// and is spelled out when it is new.
static void encode_joins(const struct partition_rows *rows, struct buffer *out)
{
    const struct remark_table *table = rows->table;
    unsigned kinds = (table->estimates ? JOINS_ESTIMATES : 0) | (table->rooted ? JOINS_PATHS : 0);
    if (!kinds || !rows->count)
        return;
    struct id_map paths = {0};
    buffer_add_uleb(out, kinds);
    for (size_t i = 0; i < rows->count; i++) {
        const struct remark *row = &table->rows.items[rows->ids[i]];
        if (table->estimates)
            buffer_add_uleb(out, remark_hotness(table, row));
        if (!table->rooted || !remark_is_located(row))
            continue;
        size_t known = paths.keys.count;
        buffer_add_uleb(out, id_map_add(&paths, row->place.file));
        if (paths.keys.count > known)
            buffer_add_sized(out, remark_string(table, row->place.file));
    }
    id_map_free(&paths);
}

void partition_encode(const struct partition_rows *rows, struct buffer *segment,
                      struct buffer *joins)
{
    const struct remark_table *table = rows->table;
    uint32_t *ids = memory_alloc(rows->count, sizeof *ids);
    for (size_t i = 0; i < rows->count; i++)
        ids[i] = remark_row_as_read(table, rows->ids[i]);
    remark_extract_rows(table->as_read, ids, rows->count, rows->count ? 0 : EXTRACT_SOURCES,
                        segment);
    free(ids);
    encode_joins(rows, joins);
}

static uint32_t add_string(struct partition *partition, struct bytes text)
{
    array_push(&partition->segment.strings, text);
    return (uint32_t)partition->segment.strings.count - 1;
}

// Adds the estimates to the segment's rows, and gives `rows` their paths.
static bool apply_joins(struct partition *partition, struct remark *rows, struct bytes joins,
                        struct error *err)
{
    struct cursor c = cursor_over(joins, err);
    uint64_t kinds = joins.size ? cursor_below(&c, JOINS_LIMIT) : 0;
    partition->table.rooted = kinds & JOINS_PATHS;
    size_t first_path = partition->segment.strings.count;
    for (size_t i = 0; kinds && i < partition->segment.rows.count && cursor_ok(&c); i++) {
        struct remark *as_read = &partition->segment.rows.items[i];
        if (kinds & JOINS_ESTIMATES) {
            rows[i].hotness = as_read->hotness = cursor_uleb(&c);
            rows[i].hotness_source = as_read->hotness_source = HOTNESS_ESTIMATED;
        }
        if (!partition->table.rooted || !remark_is_located(as_read))
            continue;
        size_t known = partition->segment.strings.count - first_path;
        size_t path = cursor_below(&c, known + 1);
        rows[i].place.file =
            path < known ? (uint32_t)(first_path + path) : add_string(partition, cursor_sized(&c));
    }
    return cursor_finish(&c);
}

static void tidy_paths(struct partition *partition, struct remark *rows)
{
    struct buffer tidy = {0};
    uint32_t *id_plus_one =
        arena_alloc(&partition->arena, partition->segment.strings.count, sizeof *id_plus_one);
    for (size_t i = 0; i < partition->segment.rows.count; i++) {
        uint32_t file = rows[i].place.file;
        if (file == REMARK_NO_FILE)
            continue;
        if (!id_plus_one[file]) {
            tidy.size = 0;
            if (partition->segment.strings.items[file].size)
                path_tidy(partition->segment.strings.items[file], &tidy);
            id_plus_one[file] =
                1 + add_string(partition, arena_copy(&partition->arena, buffer_bytes(&tidy)));
        }
        rows[i].place.file = id_plus_one[file] - 1;
    }
    buffer_free(&tidy);
}

bool partition_decode(struct partition *partition, struct bytes segment, struct bytes joins,
                      struct error *err)
{
    if (!remark_segment_decode(segment, &partition->segment, err))
        return false;
    size_t count = partition->segment.rows.count;
    struct remark *rows = arena_alloc(&partition->arena, count, sizeof *rows);
    uint32_t *ids = arena_alloc(&partition->arena, count, sizeof *ids);
    for (uint32_t i = 0; i < count; i++)
        rows[ids[i] = i] = partition->segment.rows.items[i];
    if (!apply_joins(partition, rows, joins, err))
        return false;
    bool rooted = partition->table.rooted;
    if (!rooted)
        tidy_paths(partition, rows);
    partition->table = partition->as_read =
        remark_table_over(&partition->segment, &partition->arena);
    partition->table.rows.items = rows;
    partition->table.rows_as_read = ids;
    partition->table.as_read = &partition->as_read;
    partition->table.rooted = rooted;
    return true;
}

void partition_free(struct partition *partition)
{
    remark_segment_free(&partition->segment);
    arena_free(&partition->arena);
}

void partition_extract(const struct partition *partition, const uint32_t *ids, size_t count,
                       struct buffer *segment)
{
    // Other paths keep their spelling, since rows that differ in that alone stay apart.
    remark_extract_rows(partition->table.rooted ? &partition->table : &partition->as_read, ids,
                        count, 0, segment);
}
