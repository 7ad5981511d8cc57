#include "coordinator/analysis/diff/pairing.h"

#include "proto/base/sort.h"

const struct alias *pairing_alias(const struct pairing *pairing, uint64_t old_key)
{
    uint32_t id;
    return id_map_find(&pairing->aliased, old_key, &id) ? &pairing->aliases.items[id] : NULL;
}

uint64_t pairing_key(const struct pairing *pairing, enum side side, uint64_t key)
{
    const struct alias *alias = side == OLD ? pairing_alias(pairing, key) : NULL;
    return alias ? alias->key : key;
}

// The start so many places after the last up to `line`, if it is in that file.
static uint32_t start_near(const struct pairing *pairing, enum side side, uint32_t path,
                           uint32_t line, size_t steps, uint32_t otherwise)
{
    const uint64_t *starts = pairing->starts[side].items;
    size_t count = pairing->starts[side].count;
    size_t at = COUNT_BEFORE(count, i, starts[i] <= sort_pair(path, line)) + steps - 1;
    return at < count && starts[at] >> 32 == path ? (uint32_t)starts[at] : otherwise;
}

uint32_t pairing_last_start(const struct pairing *pairing, enum side side, uint32_t path,
                            uint32_t line)
{
    return start_near(pairing, side, path, line, 0, 0);
}

uint32_t pairing_next_start(const struct pairing *pairing, enum side side, uint32_t path,
                            uint32_t line)
{
    return start_near(pairing, side, path, line, 1, UINT32_MAX);
}

void pairing_encode(const struct pairing *pairing, bool with_starts, struct buffer *out)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        size_t starts = with_starts ? pairing->starts[side].count : 0;
        buffer_add_ulebs(
            out, (uint64_t[]){pairing->damaged[side], pairing->any_emitted[side], starts}, 3);
        for (size_t i = 0; i < starts; i++)
            buffer_add_uleb(out, pairing->starts[side].items[i] -
                                     (i ? pairing->starts[side].items[i - 1] : 0));
        id_map_encode(&pairing->paths[side], out);
    }
    for (size_t i = 0; i < pairing->files.counts[OLD]; i++)
        buffer_add_uleb(out, (uint32_t)(pairing->files.partners[OLD][i] + 1));
    id_map_encode(&pairing->aliased, out);
    for (size_t i = 0; i < pairing->aliases.count; i++) {
        struct alias alias = pairing->aliases.items[i];
        buffer_add_ulebs(out, (uint64_t[]){alias.key, alias.is_compiled, alias.share}, 3);
    }
}

void pairing_decode(struct pairing *pairing, struct cursor *c)
{
    *pairing = (struct pairing){0};
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        pairing->damaged[side] = cursor_below(c, 2);
        pairing->any_emitted[side] = cursor_below(c, 2);
        for (uint64_t left = cursor_count(c, 1), start = 0; left; left--)
            array_push(&pairing->starts[side], start += cursor_uleb(c));
        id_map_decode(&pairing->paths[side], c);
    }
    struct matching *files = &pairing->files;
    matching_init(files, pairing->paths[OLD].keys.count, pairing->paths[NEW].keys.count);
    for (uint32_t i = 0, partner; i < files->counts[OLD]; i++)
        if ((partner = (uint32_t)cursor_below(c, files->counts[NEW] + 1)))
            matching_join(files, i, partner - 1);
    id_map_decode(&pairing->aliased, c);
    for (size_t i = 0; i < pairing->aliased.keys.count; i++) {
        struct alias alias = {.key = cursor_uleb(c)};
        alias.is_compiled = cursor_below(c, 2);
        alias.share = cursor_uleb32(c);
        array_push(&pairing->aliases, alias);
    }
}

void pairing_free(struct pairing *pairing)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        id_map_free(&pairing->paths[side]);
        array_free(&pairing->starts[side]);
    }
    matching_free(&pairing->files);
    id_map_free(&pairing->aliased);
    array_free(&pairing->aliases);
}
