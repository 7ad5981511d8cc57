// Strings that all slices share, and source text.
#include "coordinator/site/glossary.h"

uint64_t data_write_shared_strings(struct site_data *data, size_t index)
{
    struct id_list strings = {0};
    const uint32_t *starts = data->string_starts.items;
    for (uint32_t id = starts[index]; id < starts[index + 1]; id++)
        array_push(&strings.ids, id);
    struct part part = {0};
    glossary_add(&part, data->catalog, strings.ids.items, strings.ids.count);
    array_free(&strings.ids);
    return part_write(&part, data->sink, "strings", index);
}

// As compilers count them: LF, CRLF and a lone CR each end a line.
static uint32_t count_lines(struct bytes text)
{
    uint32_t count = 0;
    for (struct bytes line; bytes_next_line(&text, &line); count++)
        for (const char *cr; (cr = memchr(line.data, '\r', line.size)); count++)
            line = bytes_between(cr + 1, line.data + line.size);
    return count;
}

uint64_t data_write_sources(struct site_data *data, size_t index)
{
    struct part part = {0};
    struct buffer content = {0};
    bool any = false;
    size_t first = index * FILES_PER_SOURCE_PART, count = interner_count(&data->catalog->paths);
    for (size_t id = first; id < first + FILES_PER_SOURCE_PART && id < count; id++) {
        struct site_file *file = &data->catalog->files.items[id];
        file->status = source_finder_read(
            data->finder, interner_get(&data->catalog->paths, (uint32_t)id), &content);
        struct bytes text = bytes_skip_bom(buffer_bytes(&content));
        file->line_count = count_lines(text);
        part_add_text(&part, text);
        any |= file->status == SOURCE_FOUND;
    }
    buffer_free(&content);
    if (any)
        return part_write(&part, data->sink, "sources", index);
    part_free(&part);
    return 0;
}
