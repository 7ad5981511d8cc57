#include "coordinator/merge/partition_guide.h"

#include "coordinator/merge/snapshot_format.h"
#include "proto/base/number.h"

static bool is_guide_to(const struct snapshot *snapshot, size_t part, const char *label)
{
    return snapshot_part_is(snapshot, part, PART_GUIDE) &&
           bytes_equal(snapshot->parts.items[part].label, bytes_of(label));
}

void guide_reader_open(struct guide_reader *reader, struct snapshot *snapshot)
{
    *reader = (struct guide_reader){.snapshot = snapshot};
    for (size_t part = 0; part < snapshot->parts.count; part++) {
        reader->partitions += snapshot_part_is(snapshot, part, table_type_of(TABLE_REMARKS)->name);
        if (is_guide_to(snapshot, part, GUIDE_HOTNESS))
            array_push(&reader->hotness, part);
        else if (is_guide_to(snapshot, part, GUIDE_FILES))
            array_push(&reader->files, part);
        else if (is_guide_to(snapshot, part, GUIDE_NAMES))
            array_push(&reader->names, part);
    }
    reader->sketches = memory_zeroed(reader->names.count, sizeof *reader->sketches);
}

void guide_reader_close(struct guide_reader *reader)
{
    for (size_t i = 0; i < reader->names.count; i++)
        buffer_free(&reader->sketches[i]);
    free(reader->sketches);
    array_free(&reader->hotness);
    array_free(&reader->files);
    array_free(&reader->names);
}

// It fails at once if the part cannot be unpacked.
static struct cursor open_part(const struct guide_reader *reader, size_t part, struct buffer *plain,
                               struct error *err)
{
    if (!snapshot_unpack(reader->snapshot, part, PART_GUIDE, GUIDE_VERSION, plain))
        *err = *reader->snapshot->parts.items[part].damage;
    return cursor_over(error_is_set(err) ? BYTES("") : buffer_bytes(plain), err);
}

static bool close_part(const struct guide_reader *reader, size_t part, struct cursor *c)
{
    if (!cursor_finish(c) && !reader->snapshot->parts.items[part].damage)
        snapshot_note_damage(reader->snapshot, part, c->err);
    return cursor_ok(c);
}

uint64_t guide_keep_hot(const struct guide_reader *reader, uint64_t least, bool *marks)
{
    if (!reader->hotness.count)
        return 0;
    struct buffer plain = {0};
    struct error err = {0};
    struct cursor c = open_part(reader, reader->hotness.items[0], &plain, &err);
    uint64_t hottest = 0;
    for (size_t i = 0; i < reader->partitions && cursor_ok(&c); i++) {
        uint64_t hotness = cursor_uleb(&c);
        hottest = number_max(hottest, hotness);
        if (marks && cursor_ok(&c) && hotness < least)
            marks[i] = false;
    }
    close_part(reader, reader->hotness.items[0], &c);
    buffer_free(&plain);
    return hottest;
}

static void keep_with_bit(struct guide_reader *reader, uint32_t bit, bool *marks)
{
    size_t width = number_divide_up(SKETCH_SIZE, reader->names.count), index = bit / 8 / width;
    size_t part = reader->names.items[index];
    struct buffer *sketches = &reader->sketches[index];
    if (!sketches->size && !reader->snapshot->parts.items[part].damage) {
        struct error err = {0};
        struct cursor c = open_part(reader, part, sketches, &err);
        cursor_bytes(&c, width * reader->partitions);
        close_part(reader, part, &c);
    }
    for (size_t i = 0; i < reader->partitions && !reader->snapshot->parts.items[part].damage; i++)
        marks[i] &= (uint8_t)sketches->data[i * width + bit / 8 % width] >> bit % 8 & 1;
}

void guide_keep_named(struct guide_reader *reader, struct bytes word, bool *marks)
{
    uint32_t run = 0;
    for (size_t i = 0; i < word.size && reader->names.count; i++) {
        run = run << 8 | (uint8_t)word.data[i];
        if (i + 1 >= GUIDE_SHORTEST_WORD)
            keep_with_bit(reader, sketch_bit(run), marks);
    }
}

bool guide_mark_files(const struct guide_reader *reader, size_t part,
                      bool (*wants)(void *context, struct guide_file file), void *context,
                      _Atomic bool *marks)
{
    struct buffer plain = {0};
    struct error err = {0};
    struct cursor c = open_part(reader, reader->files.items[part], &plain, &err);
    while (cursor_left(&c)) {
        struct guide_file file = {.path = cursor_sized(&c)};
        file.spelled = cursor_sized(&c);
        struct cursor steps = cursor_slice(&c, cursor_uleb(&c));
        if (!cursor_ok(&c) || !wants(context, file))
            continue;
        for (size_t next = 0; cursor_left(&steps); next++) {
            next += cursor_below(&steps, reader->partitions - next);
            if (cursor_ok(&steps))
                marks[next] = true;
        }
    }
    bool whole = close_part(reader, reader->files.items[part], &c);
    buffer_free(&plain);
    return whole;
}
