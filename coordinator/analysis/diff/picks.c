// The remarks that a share gives to a blend (blend.h), at PORT_SEGMENT.
#include "coordinator/analysis/diff/share.h"

#include "coordinator/analysis/diff/pairing.h"
#include "coordinator/names/compiled_file.h"
#include "proto/base/hash.h"

static void store_chosen(struct row_choice choice)
{
    choice.port = PORT_SEGMENT;
    share_store_rows(&choice, &choice.share->sides[choice.side]);
    choice.of_giants = true;
    share_each_part(choice.share, choice.side, share_store_rows, &choice);
}

static bool is_among(void *keys, const struct identities *own, const struct remark *row)
{
    return id_map_find(keys, identities_key(own, row->function), &(uint32_t){0});
}

// The brief is the functions' keys.
void share_pick(const struct share *share, struct cursor *brief)
{
    struct id_map keys = {0};
    id_map_decode(&keys, brief);
    store_chosen((struct row_choice){share, OLD, .wanted = is_among, .context = &keys});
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

struct patching {
    const struct share *share;
    // The brief, as add_remarks in last_seen.c gives it.
    bool takes_nothing; // since the old side's remarks serve as they are
    struct pairing pairing;
    struct id_map files[SIDE_COUNT]; // the old side's are taken, and the new side's left out

    enum side side;
    uint32_t *units;
    struct id_map replaced;
};

static bool is_still_compiled(const struct patching *work, uint64_t key)
{
    const struct alias *alias = pairing_alias(&work->pairing, key);
    return alias ? alias->is_compiled
                 : share_is_giant(work->share, key) ||
                       identities_find_compiled(&work->share->sides[NEW], key) != NO_PARTNER;
}

// A giant goes row by row. Any of the missing files may have been the one to use a header's
// function.
static bool is_kept(void *context, const struct identities *own, const struct remark *row)
{
    struct patching *work = context;
    uint64_t key = identities_key(own, row->function);
    uint32_t unit =
        !share_is_giant(work->share, key) ? work->units[row->function] : row->place.file;
    bool kept =
        unit != REMARK_NO_FILE
            ? id_map_find(&work->files[work->side], hash_bytes(remark_string(own->table, unit)),
                          &(uint32_t){0}) == (work->side == OLD)
            : work->side == NEW || (work->files[OLD].keys.count && !is_still_compiled(work, key));
    if (work->side == NEW && (!kept || work->takes_nothing))
        id_map_add(&work->replaced, key);
    return kept && !work->takes_nothing;
}

// PORT_KEYS has the new side's functions that are left out.
void share_patch(const struct share *share, struct cursor *brief)
{
    struct patching work = {share, .takes_nothing = cursor_below(brief, 2)};
    pairing_decode(&work.pairing, brief);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        id_map_decode(&work.files[side], brief);
    for (work.side = OLD; work.side < SIDE_COUNT; work.side++) {
        work.units = find_units(&share->sides[work.side]);
        store_chosen((struct row_choice){share, work.side, .wanted = is_kept, .context = &work});
        free(work.units);
    }
    struct buffer keys = {0};
    id_map_encode(&work.replaced, &keys);
    share->depot->store(share->depot, PORT_KEYS, 0, buffer_bytes(&keys));
    buffer_free(&keys);
    id_map_free(&work.replaced);
    id_map_free(&work.files[OLD]);
    id_map_free(&work.files[NEW]);
    pairing_free(&work.pairing);
}
