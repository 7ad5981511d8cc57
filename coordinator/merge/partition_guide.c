#include "coordinator/merge/partition_guide.h"

#include "proto/base/id_map.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

enum { SKETCH_BITS_LOG = 15, SKETCH_SIZE = (1 << SKETCH_BITS_LOG) / 8 };

// `run` is the last four characters, the latest in its lowest byte.
static uint32_t bit_of(uint32_t run)
{
    return run * UINT32_C(0x9E3779B1) >> (32 - SKETCH_BITS_LOG);
}

// Names come in order, so much of each is the one before.
static void sketch_name(uint8_t *sketch, struct bytes name, struct bytes previous)
{
    size_t shared = 0;
    while (shared < name.size && shared < previous.size &&
           name.data[shared] == previous.data[shared])
        shared++;
    size_t start = shared - number_min(shared, GUIDE_SHORTEST_WORD - 1);
    uint32_t run = 0;
    for (size_t i = start; i < name.size; i++) {
        run = run << 8 | (uint8_t)name.data[i];
        if (i + 1 >= start + GUIDE_SHORTEST_WORD)
            sketch[bit_of(run) / 8] |= (uint8_t)(1 << bit_of(run) % 8);
    }
}

bool guide_entry_may_name(const struct guide_entry *entry, struct bytes word)
{
    uint32_t run = 0;
    for (size_t i = 0; i < word.size; i++) {
        run = run << 8 | (uint8_t)word.data[i];
        if (i + 1 >= GUIDE_SHORTEST_WORD &&
            !((uint8_t)entry->sketch.data[bit_of(run) / 8] >> bit_of(run) % 8 & 1))
            return false;
    }
    return true;
}

static struct bytes file_text(const struct remark_table *table, uint32_t file)
{
    return file == REMARK_NO_FILE ? BYTES("") : remark_string(table, file);
}

void guide_entry_encode(const struct partition_rows *rows, struct buffer *out)
{
    const struct remark_table *table = rows->table;
    uint8_t sketch[SKETCH_SIZE] = {0};
    struct id_map files = {0};
    struct bytes previous = BYTES("");
    uint64_t hottest = 0, last_file = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct remark *row = &table->rows.items[rows->ids[i]];
        struct bytes name = remark_string(table, row->function);
        if (name.data != previous.data)
            sketch_name(sketch, name, previous);
        previous = name;
        uint64_t file = sort_pair(row->place.file, remark_as_read(table, row)->place.file);
        if (!i || file != last_file)
            id_map_add(&files, last_file = file);
        hottest = number_max(hottest, remark_hotness(table, row));
    }
    buffer_add_uleb(out, hottest);
    buffer_add(out, (struct bytes){(const char *)sketch, sizeof sketch});
    buffer_add_uleb(out, files.keys.count);
    for (size_t i = 0; i < files.keys.count; i++) {
        buffer_add_sized(out, file_text(table, files.keys.items[i] >> 32));
        buffer_add_sized(out, file_text(table, (uint32_t)files.keys.items[i]));
    }
    id_map_free(&files);
}

bool guide_entry_decode(struct cursor *c, struct guide_entry *entry)
{
    entry->hottest = cursor_uleb(c);
    entry->sketch = cursor_bytes(c, SKETCH_SIZE);
    entry->files.count = 0;
    for (size_t left = cursor_count(c, 2); left && cursor_ok(c); left--) {
        struct guide_file file = {.path = cursor_sized(c)};
        file.spelled = cursor_sized(c);
        array_push(&entry->files, file);
    }
    return cursor_ok(c);
}
