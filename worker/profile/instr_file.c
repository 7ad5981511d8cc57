#include "worker/profile/instr_file.h"

#include "proto/base/compression.h"
#include "worker/profile/profile_limits.h"

#include <inttypes.h>

uint32_t instr_file_take_version(struct instr_file *file, struct cursor *c, uint64_t word)
{
    uint32_t flags = (uint32_t)(word >> INSTR_FLAG_SHIFT), version = (uint32_t)word;
    size_t at = c->pos - sizeof word;
    if (word != ((uint64_t)flags << INSTR_FLAG_SHIFT | version))
        fail_at(c->err, at, "the version word 0x%" PRIx64 " has unknown flags", word);
    if (file->has_flags && (flags ^ file->flags) & INSTR_KIND_FLAGS)
        fail_at(c->err, at, "the file holds profiles of two kinds");
    file->flags |= flags;
    file->has_flags = true;
    return version;
}

void instr_file_read_binary_ids(struct instr_file *file, struct cursor *c)
{
    while (cursor_left(c)) {
        struct bytes id = cursor_bytes(c, cursor_uint(c, INSTR_WORD));
        if (!id.size)
            cursor_fail(c, "a binary id is empty");
        cursor_bytes(c, instr_padding(id.size));
        array_push(&file->binary_ids, id);
    }
}

static void split_names(struct profile_names *names, struct bytes joined,
                        struct instr_name_list *list)
{
    while (joined.size) {
        const char *end = memchr(joined.data, INSTR_NAME_SEPARATOR, joined.size);
        struct bytes name = end ? bytes_between(joined.data, end) : joined;
        joined = bytes_after(joined, name.size + 1);
        if (!name.size)
            continue;
        uint32_t id = profile_names_add(names, name);
        if (id_map_add(&list->guids, profile_name_guid(names, id)) == list->names.count)
            array_push(&list->names, id);
    }
}

static void read_name_chunk(struct profile_names *names, struct cursor *c,
                            struct instr_name_list *list)
{
    size_t at = c->pos;
    uint64_t plain_size = cursor_uleb(c), packed_size = cursor_uleb(c);
    if (plain_size > PROFILE_MAX_SIZE || (packed_size ? packed_size : plain_size) > cursor_left(c))
        fail_at(c->err, at, "a chunk of names claims %" PRIu64 " bytes, which the file cannot hold",
                packed_size > cursor_left(c) ? packed_size : plain_size);
    struct bytes stored = cursor_bytes(c, packed_size ? packed_size : plain_size);
    struct buffer plain = {0};
    struct error inner = {0};
    if (cursor_ok(c) && packed_size &&
        !decompress(COMPRESSION_ZLIB, stored, plain_size, &plain, &inner))
        fail_at(c->err, at, "in a chunk of names: %s", inner.what);
    if (cursor_ok(c))
        split_names(names, packed_size ? buffer_bytes(&plain) : stored, list);
    buffer_free(&plain);
}

static void free_list(struct instr_name_list *list)
{
    id_map_free(&list->guids);
    array_free(&list->names);
}

const struct instr_name_list *instr_file_read_names(struct instr_file *file, struct cursor *c)
{
    struct instr_name_lists *known = file->name_lists;
    struct bytes packed = {(const char *)c->file + c->pos, cursor_left(c)};
    uint32_t id;
    if (cursor_ok(c) && interner_find(&known->packed, packed, &id))
        return &known->lists.items[id];
    struct instr_name_list list = {0};
    while (cursor_left(c) && cursor_ok(c)) {
        if (c->file[c->pos])
            read_name_chunk(file->names, c, &list);
        else
            c->pos++; // the linker's padding between chunks
    }
    if (!cursor_ok(c)) {
        free_list(&list);
        return NULL;
    }
    interner_add(&known->packed, packed);
    array_push(&known->lists, list);
    return array_last(&known->lists);
}

static void read_sites(struct instr_file *file, struct cursor *block,
                       uint32_t site_counts[VALUE_KIND_COUNT])
{
    uint64_t kind = cursor_uint(block, sizeof(uint32_t));
    uint64_t sites = cursor_uint(block, sizeof(uint32_t));
    if (kind >= VALUE_KIND_COUNT || site_counts[kind] || sites > INSTR_MAX_SITES) {
        cursor_fail(block, "a kind of value is unknown or repeated, or has too many sites");
        return;
    }
    site_counts[kind] = (uint32_t)sites;
    struct bytes sizes = cursor_bytes(block, sites);
    cursor_bytes(block, instr_padding(sites));
    for (uint32_t site = 0; site < sizes.size; site++) {
        for (uint8_t left = (uint8_t)sizes.data[site]; left && cursor_ok(block); left--) {
            struct instr_value value = {.site = instr_site((uint32_t)kind, site)};
            value.value = cursor_uint(block, INSTR_WORD);
            value.count = cursor_uint(block, INSTR_WORD);
            array_push(&file->values, value);
        }
    }
}

void instr_file_read_values(struct instr_file *file, struct cursor *c,
                            uint32_t site_counts[VALUE_KIND_COUNT])
{
    uint64_t size = cursor_uint(c, sizeof(uint32_t));
    if (size < INSTR_WORD || size % INSTR_WORD)
        cursor_fail(c, "the size of a block of values is malformed");
    struct cursor block = cursor_slice(c, size - sizeof(uint32_t));
    for (uint64_t kinds = cursor_uint(&block, sizeof(uint32_t)); kinds && cursor_ok(c); kinds--)
        read_sites(file, &block, site_counts);
}

void instr_file_keep_values(struct instr_file *file, struct instr_record *record)
{
    size_t count = file->values.count;
    if (!count)
        return;
    struct instr_value *copy = arena_alloc(file->arena, count, sizeof *copy);
    memcpy(copy, file->values.items, count * sizeof *copy);
    record->values = (struct instr_values){copy, count, count};
    file->values.count = 0;
}

void instr_file_free(struct instr_file *file)
{
    array_free(&file->records);
    array_free(&file->binary_ids);
    array_free(&file->traces);
    array_free(&file->first_calls);
    array_free(&file->values);
}

void instr_name_lists_free(struct instr_name_lists *lists)
{
    for (size_t i = 0; i < lists->lists.count; i++)
        free_list(&lists->lists.items[i]);
    array_free(&lists->lists);
    interner_free(&lists->packed);
}
