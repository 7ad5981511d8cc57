// The remarks that a share gives to a blend (blend.h), at PORT_SEGMENT.
#include "coordinator/analysis/diff/share.h"

#include "coordinator/analysis/diff/pairing.h"
#include "coordinator/names/compiled_file.h"
#include "proto/base/hash.h"

// The brief is the functions' keys.
void share_pick(const struct share *share, struct cursor *brief)
{
    const struct identities *own = &share->sides[OLD];
    struct id_map keys = {0};
    id_map_decode(&keys, brief);
    uint32_t count = interner_count(&own->table->strings);
    bool *wanted = memory_alloc(count, sizeof *wanted);
    for (uint32_t id = 0; id < count; id++)
        wanted[id] = own->functions[id] != NO_PARTNER &&
                     id_map_find(&keys, own->keys.keys.items[own->functions[id]], &(uint32_t){0});
    share_store_rows(share, OLD, wanted, PORT_SEGMENT);
    free(wanted);
    id_map_free(&keys);
}

// By string: the compiled file that a function belongs to, or REMARK_NO_FILE for a header's.
static uint32_t *find_units(const struct identities *own)
{
    const struct remark_table *table = own->table;
    size_t count = interner_count(&table->strings);
    uint32_t *units = memset(memory_alloc(count + 1, sizeof *units), 0xFF, count * sizeof *units);
    bool *is_unit = memory_zeroed(count, sizeof *is_unit);
    for (size_t i = 0; i < table->files.count; i++)
        is_unit[table->files.items[i]] =
            file_is_compiled_alone(remark_string(table, table->files.items[i]));
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        struct remark_place home = own->all.items[own->functions[row->function]].home;
        // Under LTO a function has lines of other files too, so its own start decides.
        if (remark_is_located(row) && is_unit[row->place.file] &&
            (units[row->function] == REMARK_NO_FILE || (home.line && home.file == row->place.file)))
            units[row->function] = row->place.file;
    }
    free(is_unit);
    return units;
}

// As add_remarks in last_seen.c gives it.
struct patch_brief {
    struct pairing pairing;
    bool takes_nothing;              // since the old side's remarks serve as they are
    struct id_map files[SIDE_COUNT]; // the old side's are taken, and the new side's left out
};

static bool is_still_compiled(const struct share *share, const struct pairing *pairing,
                              uint64_t key)
{
    const struct alias *alias = pairing_alias(pairing, key);
    return alias ? alias->is_compiled
                 : identities_find_compiled(&share->sides[NEW], key) != NO_PARTNER;
}

// Any of the missing files may have been the one to use a header's function.
static void patch_side(const struct share *share, const struct patch_brief *brief, enum side side,
                       struct id_map *replaced)
{
    const struct identities *own = &share->sides[side];
    uint32_t count = interner_count(&own->table->strings), *units = find_units(own);
    bool *wanted = memory_zeroed(count, sizeof *wanted);
    for (uint32_t id = 0; id < count; id++) {
        if (own->functions[id] == NO_PARTNER)
            continue;
        uint64_t key = own->keys.keys.items[own->functions[id]];
        if (units[id] != REMARK_NO_FILE)
            wanted[id] =
                id_map_find(&brief->files[side], hash_bytes(remark_string(own->table, units[id])),
                            &(uint32_t){0}) == (side == OLD);
        else
            wanted[id] = side == NEW || (brief->files[OLD].keys.count &&
                                         !is_still_compiled(share, &brief->pairing, key));
        if (side == NEW && (!wanted[id] || brief->takes_nothing))
            id_map_add(replaced, key);
    }
    if (!brief->takes_nothing)
        share_store_rows(share, side, wanted, PORT_SEGMENT);
    free(wanted);
    free(units);
}

// PORT_KEYS has the new side's functions that are left out.
void share_patch(const struct share *share, struct cursor *brief)
{
    struct patch_brief own = {.takes_nothing = cursor_below(brief, 2)};
    pairing_decode(&own.pairing, brief);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        id_map_decode(&own.files[side], brief);
    struct id_map replaced = {0};
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        patch_side(share, &own, side, &replaced);
    struct buffer keys = {0};
    id_map_encode(&replaced, &keys);
    share->depot->store(share->depot, PORT_KEYS, 0, buffer_bytes(&keys));
    buffer_free(&keys);
    id_map_free(&replaced);
    id_map_free(&own.files[OLD]);
    id_map_free(&own.files[NEW]);
    pairing_free(&own.pairing);
}
