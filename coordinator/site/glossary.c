#include "coordinator/site/glossary.h"

#include "coordinator/site/packed_text.h"

// Of the strings as shown.
#define BLOCK_BYTES (192 * KIB)
enum { BLOCK_STRINGS = 8192 }; // the browser numbers them in 16 bits

struct glossary {
    const struct catalog *catalog;
    struct part *part;
    struct signature *signature;
    // The block under way:
    ARRAY(uint32_t) ids;
    struct buffer shown, differing;
    struct buffer readable, key; // scratch
};

struct bytes glossary_key(const struct catalog *catalog, uint32_t id, struct buffer *scratch)
{
    struct function_address address = catalog_address(catalog, id);
    if (!address.home.size)
        return address.name;
    scratch->size = 0;
    namesake_add_key(scratch, address.name, address.home);
    return buffer_bytes(scratch);
}

static void end_block(struct glossary *glossary)
{
    if (!glossary->ids.count)
        return;
    if (glossary->catalog->indexed) {
        part_add_number(glossary->part, glossary->ids.count);
        for (size_t i = 0; i < glossary->ids.count; i++)
            part_add_number(glossary->part,
                            catalog_written_id(glossary->catalog, glossary->ids.items[i]));
    } else {
        part_add_ascending(glossary->part, glossary->ids.items, glossary->ids.count);
    }
    packed_text_write(buffer_bytes(&glossary->shown), glossary->part, glossary->signature);
    packed_text_write(buffer_bytes(&glossary->differing), glossary->part, glossary->signature);
    glossary->ids.count = glossary->shown.size = glossary->differing.size = 0;
}

// Returns it as shown, valid until the next call.
static struct bytes add_string(struct glossary *glossary, uint32_t id)
{
    struct bytes key = glossary_key(glossary->catalog, id, &glossary->key);
    struct bytes readable = catalog_readable(glossary->catalog, id, &glossary->readable);
    array_push(&glossary->ids, id);
    packed_text_add(&glossary->shown, readable);
    packed_text_add(&glossary->differing, bytes_equal(readable, key) ? BYTES("") : key);
    if (glossary->shown.size >= BLOCK_BYTES || glossary->ids.count == BLOCK_STRINGS)
        end_block(glossary);
    return readable;
}

static void finish(struct glossary *glossary)
{
    end_block(glossary);
    array_free(&glossary->ids);
    buffer_free(&glossary->shown);
    buffer_free(&glossary->differing);
    buffer_free(&glossary->readable);
    buffer_free(&glossary->key);
}

void glossary_add(struct part *part, const struct catalog *catalog, const uint32_t *ids,
                  size_t count)
{
    struct glossary glossary = {.catalog = catalog, .part = part};
    for (size_t i = 0; i < count; i++)
        add_string(&glossary, ids[i]);
    finish(&glossary);
}

struct sort_entry *glossary_order(const struct catalog *catalog, const uint64_t *ids, size_t count)
{
    struct bytes *texts = memory_alloc(count, sizeof *texts);
    for (size_t i = 0; i < count; i++)
        texts[i] = catalog_string(catalog, (uint32_t)ids[i]);
    struct sort_entry *order = sort_strings(texts, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && bytes_equal(texts[order[end].id], texts[order[first].id]))
            end++;
        if (end - first > 1)
            SORT_BY(order + first, end - first, at, catalog_key(catalog, (uint32_t)ids[at]));
    }
    free(texts);
    return order;
}

uint64_t glossary_write(struct site_data *data, size_t slice, const struct id_map *strings,
                        struct text_ends *ends)
{
    struct part part = {0};
    const struct catalog *catalog = data->slices.items[slice].catalog;
    struct glossary glossary = {
        .catalog = catalog, .part = &part, .signature = data->slices.items[slice].signature};
    struct sort_entry *order = glossary_order(catalog, strings->keys.items, strings->keys.count);
    for (size_t i = 0; i < strings->keys.count; i++) {
        struct bytes shown = add_string(&glossary, (uint32_t)strings->keys.items[order[i].id]);
        if (ends)
            ends[order[i].id] = text_ends_of(shown);
    }
    finish(&glossary);
    free(order);
    return part_write(&part, data->sink, "strings", slice);
}
