// Strings and source text.
#include "coordinator/site/data.h"

#include "coordinator/site/packed_text.h"

// The browser finds a function by the name in the address, so this must be easy to repeat there.
// Only printable ASCII counts, since no repair changes that.
// tests/data/twins.json holds this and nameHash in web/store.js to the same cases.
static uint32_t name_hash(struct bytes name)
{
    enum { FACTOR = 31 };
    uint32_t hash = 0;
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] >= ' ' && name.data[i] <= '~')
            hash = hash * FACTOR + (uint8_t)name.data[i];
    return hash;
}

// A block is two packed runs: how each string is shown, and each string that differs from that.
uint64_t data_write_strings(struct site_data *data, size_t index)
{
    struct part part = {0};
    struct buffer scratch = {0}, key = {0}, shown = {0}, differing = {0};
    const uint32_t *starts = data->string_starts.items;
    size_t end = number_min((index + 1) * STRING_BLOCKS_PER_PART, data->string_starts.count - 1);
    for (size_t block = index * STRING_BLOCKS_PER_PART; block < end; block++) {
        shown.size = differing.size = 0;
        for (uint32_t id = starts[block]; id < starts[block + 1]; id++) {
            struct function_address address = catalog_address(data->catalog, id);
            struct bytes text = address.name;
            if (address.home.size) {
                key.size = 0;
                namesake_add_key(&key, address.name, address.home);
                text = buffer_bytes(&key);
            }
            struct bytes readable = catalog_readable(data->catalog, id, &scratch);
            if (data->catalog->roles.items[id] & ROLE_FUNCTION)
                data->name_hashes[id] = name_hash(text);
            packed_text_add(&shown, readable);
            packed_text_add(&differing, bytes_equal(readable, text) ? BYTES("") : text);
        }
        packed_text_write(buffer_bytes(&shown), &part);
        packed_text_write(buffer_bytes(&differing), &part);
    }
    buffer_free(&scratch);
    buffer_free(&key);
    buffer_free(&shown);
    buffer_free(&differing);
    return part_write(&part, data->folder, "strings", index);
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
        content.size = 0;
        if (file->sought)
            file->status = source_finder_read(
                data->finder, interner_get(&data->catalog->paths, (uint32_t)id), &content);
        struct bytes text = bytes_skip_bom(buffer_bytes(&content));
        file->line_count = count_lines(text);
        part_add_text(&part, text);
        any |= file->status == SOURCE_FOUND;
    }
    buffer_free(&content);
    if (any)
        return part_write(&part, data->folder, "sources", index);
    part_free(&part);
    return 0;
}
