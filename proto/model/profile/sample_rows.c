#include "proto/model/profile/sample_rows.h"

#include "proto/model/profile/profile_names.h"

void listed_names_decode(struct listed_names *names, struct cursor *c, size_t count)
{
    *names = (struct listed_names){memory_alloc(count, sizeof *names->texts),
                                   memory_alloc(count, sizeof *names->guids),
                                   memory_alloc(count, sizeof *names->ids), count};
    for (uint32_t i = 0; i < count; i++) {
        names->texts[i] = cursor_sized(c);
        names->guids[i] = names->texts[i].size ? 0 : cursor_uint(c, sizeof *names->guids);
        names->ids[i] = i;
    }
}

void listed_names_free(struct listed_names *names)
{
    free(names->texts);
    free(names->guids);
    free(names->ids);
}

uint32_t sample_rows_use_name(struct sample_rows *rows, uint32_t name)
{
    uint32_t index = id_map_add(&rows->used, name);
    if (index == rows->segment.name_count) {
        profile_name_encode(rows->texts[name], rows->guids[name], &rows->segment.names);
        rows->segment.name_count++;
    }
    return index;
}

void sample_rows_add(struct sample_rows *rows, const struct sample_frames *key,
                     const struct sample_tree *tree)
{
    rows->key.count = 0;
    for (size_t i = 0; i < key->count; i++) {
        struct sample_frame frame = key->items[i];
        frame.name = sample_rows_use_name(rows, frame.name);
        array_push(&rows->key, frame);
    }
    for (const struct sample_entry *entry = tree->items; entry <= array_last(tree); entry++) {
        if (!sample_depth(entry))
            sample_segment_begin_function(&rows->segment, &rows->key);
        enum sample_type type = sample_type_of(entry);
        uint32_t index = sample_segment_add_entry(
            &rows->segment, sample_depth(entry), type, sample_location_of(entry),
            sample_type_has_name(type) ? sample_rows_use_name(rows, entry->name) : 0, entry->count);
        if (entry->checksum || entry->stamp)
            sample_segment_add_metadata(&rows->segment, index, entry->checksum, entry->stamp);
    }
}

void sample_rows_mark_used(const struct sample_rows *rows, bool *used)
{
    for (size_t i = 0; i < rows->used.keys.count; i++)
        used[rows->used.keys.items[i]] = true;
}

void sample_rows_finish(struct sample_rows *rows, struct buffer *out)
{
    buffer_add(out, sample_segment_finish(&rows->segment));
    sample_segment_free(&rows->segment);
    id_map_free(&rows->used);
    array_free(&rows->key);
}
