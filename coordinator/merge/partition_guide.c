#include "coordinator/merge/partition_guide.h"

#include "proto/base/id_map.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

// Larger parts pack better, but a question has to unpack one for each run of its words.
#define USUAL_PART_SIZE (32 * KIB)
enum { FILES_PER_PART = 4096 };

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
            sketch[sketch_bit(run) / 8] |= (uint8_t)(1 << sketch_bit(run) % 8);
    }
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

void guide_add(struct guide *guide, struct cursor *entry)
{
    buffer_add_uleb(&guide->hotness, cursor_uleb(entry));
    struct bytes sketch = cursor_bytes(entry, SKETCH_SIZE);
    size_t partition = guide->sketches.count;
    array_push(&guide->sketches, cursor_ok(entry) ? memory_copy(sketch.data, SKETCH_SIZE, 1)
                                                  : memory_zeroed(SKETCH_SIZE, 1));
    for (size_t left = cursor_count(entry, 2); left; left--) {
        struct cursor file = *entry;
        cursor_sized(entry);
        cursor_sized(entry);
        uint32_t id = interner_add(&guide->files, cursor_bytes(&file, entry->pos - file.pos));
        if (id == guide->listings.count)
            array_push(&guide->listings, (struct guide_listing){0});
        struct guide_listing *listing = &guide->listings.items[id];
        if (listing->next <= partition)
            buffer_add_uleb(&listing->steps, partition - listing->next);
        listing->next = partition + 1;
    }
}

void guide_free(struct guide *guide)
{
    for (size_t i = 0; i < guide->sketches.count; i++)
        free(guide->sketches.items[i]);
    for (size_t i = 0; i < guide->listings.count; i++)
        buffer_free(&guide->listings.items[i].steps);
    buffer_free(&guide->hotness);
    array_free(&guide->sketches);
    interner_free(&guide->files);
    array_free(&guide->listings);
}

// A power of two.
static size_t name_parts(const struct guide *guide)
{
    return number_round_down(
        number_min(SKETCH_SIZE, guide->sketches.count * SKETCH_SIZE / USUAL_PART_SIZE));
}

size_t guide_part_count(const struct guide *guide)
{
    return guide->sketches.count
               ? 1 + name_parts(guide) + number_divide_up(guide->listings.count, FILES_PER_PART)
               : 0;
}

const char *guide_encode_part(const struct guide *guide, size_t part, struct buffer *out)
{
    if (!part--) {
        buffer_add(out, buffer_bytes(&guide->hotness));
        return GUIDE_HOTNESS;
    }
    if (part < name_parts(guide)) {
        size_t width = SKETCH_SIZE / name_parts(guide);
        for (size_t i = 0; i < guide->sketches.count; i++)
            buffer_add(
                out, (struct bytes){(const char *)guide->sketches.items[i] + part * width, width});
        return GUIDE_NAMES;
    }
    size_t first = (part - name_parts(guide)) * FILES_PER_PART;
    for (size_t id = first; id < number_min(first + FILES_PER_PART, guide->listings.count); id++) {
        buffer_add(out, interner_get(&guide->files, (uint32_t)id));
        buffer_add_sized(out, buffer_bytes(&guide->listings.items[id].steps));
    }
    return GUIDE_FILES;
}
