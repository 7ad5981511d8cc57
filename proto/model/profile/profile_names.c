#include "proto/model/profile/profile_names.h"

#include "proto/base/hash.h"
#include "proto/base/sort.h"

#include <inttypes.h>

enum { SMALLEST_NAME = 2, PREFETCH_STEP = 6, CACHE_LINE = 64 };

uint32_t profile_names_add_guid(struct profile_names *names, uint64_t guid)
{
    uint32_t id = id_map_add(&names->guids, guid);
    if (id == names->texts.count)
        array_push(&names->texts, BYTES(""));
    return id;
}

static void spell(struct profile_names *names, uint32_t id, struct bytes text)
{
    struct bytes *held = &names->texts.items[id];
    if (!held->size) {
        *held = text;
    } else if (bytes_compare(text, *held) < 0) {
        array_push(&names->rivals, *held);
        *held = text;
    } else {
        array_push(&names->rivals, text);
    }
}

static uint32_t add_hashed(struct profile_names *names, struct bytes text, uint64_t hash)
{
    uint32_t spelling = interner_add_hashed(&names->spellings, text, hash);
    if (spelling == names->spelling_ids.count) {
        uint32_t id = profile_names_add_guid(names, hash_md5_low(text));
        array_push(&names->spelling_ids, id);
        spell(names, id, interner_get(&names->spellings, spelling));
    }
    return names->spelling_ids.items[spelling];
}

uint32_t profile_names_add(struct profile_names *names, struct bytes text)
{
    return add_hashed(names, text, hash_bytes(text));
}

uint32_t profile_names_adopt(struct profile_names *names, const struct profile_names *from,
                             uint32_t id)
{
    struct bytes text = profile_name_text(from, id);
    return text.size ? profile_names_add(names, text)
                     : profile_names_add_guid(names, profile_name_guid(from, id));
}

// Bare GUIDs have empty texts, so they already lead the order.
static void sort_bare_guids(const struct profile_names *names, struct sort_entry *order)
{
    size_t bare = 0;
    for (; bare < names->texts.count && !names->texts.items[order[bare].id].size; bare++)
        order[bare].key = profile_name_guid(names, order[bare].id);
    sort_by_key(order, bare);
}

static int compare_texts(const void *a, const void *b, void *context)
{
    (void)context;
    return bytes_compare(*(const struct bytes *)a, *(const struct bytes *)b);
}

uint32_t *profile_names_sort(struct profile_names *names)
{
    size_t count = names->texts.count;
    struct sort_entry *order = sort_strings(names->texts.items, count);
    sort_bare_guids(names, order);
    uint32_t *new_ids = memory_alloc(count, sizeof *new_ids);
    struct bytes *texts = memory_alloc(count, sizeof *texts);
    for (uint32_t i = 0; i < count; i++) {
        new_ids[order[i].id] = i;
        texts[i] = names->texts.items[order[i].id];
    }
    id_map_renumber(&names->guids, new_ids);
    for (size_t i = 0; i < count; i++)
        names->texts.items[i] = texts[i];
    for (size_t i = 0; i < names->spelling_ids.count; i++)
        names->spelling_ids.items[i] = new_ids[names->spelling_ids.items[i]];
    sort_items(names->rivals.items, names->rivals.count, sizeof(struct bytes), compare_texts, NULL);
    free(texts);
    free(order);
    return new_ids;
}

void profile_names_free(struct profile_names *names)
{
    id_map_free(&names->guids);
    array_free(&names->texts);
    interner_free(&names->spellings);
    array_free(&names->spelling_ids);
    array_free(&names->rivals);
}

struct bytes profile_name_shown(const struct profile_names *names, uint32_t id, struct arena *arena)
{
    struct bytes text = profile_name_text(names, id);
    return text.size ? text
                     : bytes_of(arena_printf(arena, "%" PRIu64, profile_name_guid(names, id)));
}

void profile_name_encode(struct bytes text, uint64_t guid, struct buffer *out)
{
    buffer_add_sized(out, text);
    if (!text.size)
        buffer_add_little_endian(out, guid, sizeof guid);
}

void profile_name_list_decode(struct profile_name_list *list, struct cursor *c)
{
    list->count = cursor_count(c, SMALLEST_NAME);
    list->items = memory_alloc(list->count, sizeof *list->items);
    for (size_t i = 0; i < list->count; i++) {
        struct bytes text = cursor_sized(c);
        list->items[i] = (struct hashed_name){text, text.size ? hash_bytes(text)
                                                              : cursor_uint(c, sizeof(uint64_t))};
    }
    if (!cursor_ok(c))
        list->count = 0;
}

uint32_t profile_names_find(const struct profile_names *names, const struct hashed_name *name)
{
    uint32_t id;
    if (name->text.size)
        return interner_find(&names->spellings, name->text, &id) ? names->spelling_ids.items[id]
                                                                 : 0;
    return id_map_find(&names->guids, name->hash, &id) ? id : 0;
}

// A look-up misses the cache three times in a row, so each step is started some names ahead.
static void prefetch_ahead(const struct profile_names *names, const struct hashed_name *name)
{
    uint32_t spelling;
    if (!name->text.size) {
        id_map_prefetch(&names->guids, name[3 * PREFETCH_STEP].hash);
        return;
    }
    hash_index_prefetch(&names->spellings.index, name[3 * PREFETCH_STEP].hash);
    if (hash_index_peek(&names->spellings.index, name[2 * PREFETCH_STEP].hash, &spelling)) {
        __builtin_prefetch(&names->spellings.strings.items[spelling]);
        __builtin_prefetch(&names->spelling_ids.items[spelling]);
    }
    if (hash_index_peek(&names->spellings.index, name[PREFETCH_STEP].hash, &spelling)) {
        struct bytes text = interner_get(&names->spellings, spelling);
        for (size_t at = 0; at < text.size; at += CACHE_LINE)
            __builtin_prefetch(text.data + at);
        __builtin_prefetch(text.data + text.size);
    }
}

uint32_t *profile_names_take(struct profile_names *names, struct profile_name_list *list)
{
    uint32_t *ids = memory_alloc(list->count, sizeof *ids);
    for (size_t i = 0; i < list->count; i++) {
        const struct hashed_name *name = &list->items[i];
        if (i + 3 * PREFETCH_STEP < list->count)
            prefetch_ahead(names, name);
        ids[i] = name->text.size ? add_hashed(names, name->text, name->hash)
                                 : profile_names_add_guid(names, name->hash);
    }
    free(list->items);
    return ids;
}
