#include "coordinator/analysis/enrich/symbol_index.h"

#include "coordinator/names/same_function.h"
#include "proto/base/hash.h"

enum { MOST_STEMS = FUNCTION_MOST_SUFFIXES + 1 };

// The GUIDs of the name's shorter spellings, the closest first.
static size_t stems_of(struct bytes name, uint64_t guids[MOST_STEMS])
{
    struct bytes c_name = function_c_name(name);
    size_t count = 0;
    while (count < FUNCTION_MOST_SUFFIXES && function_cut_suffix(&name))
        guids[count++] = hash_md5_low(name);
    if (c_name.size)
        guids[count++] = hash_md5_low(c_name);
    return count;
}

void symbol_index_add(struct symbol_index *index, uint64_t guid, uint32_t row)
{
    if (id_map_add(&index->guids, guid) == index->rows.count)
        array_push(&index->rows, row);
}

void symbol_index_add_stems(struct symbol_index *index, struct bytes name, uint32_t row)
{
    uint64_t guids[MOST_STEMS];
    for (size_t i = 0, count = stems_of(name, guids); i < count; i++)
        symbol_index_add(index, guids[i], row);
}

bool symbol_index_find(const struct symbol_index *index, uint64_t guid, struct bytes name,
                       uint32_t *row)
{
    uint32_t id;
    uint64_t guids[MOST_STEMS];
    bool found = id_map_find(&index->guids, guid, &id);
    for (size_t i = 0, count = found ? 0 : stems_of(name, guids); i < count && !found; i++)
        found = id_map_find(&index->guids, guids[i], &id);
    if (found)
        *row = index->rows.items[id];
    return found;
}

void symbol_index_free(struct symbol_index *index)
{
    id_map_free(&index->guids);
    array_free(&index->rows);
}
