#include "coordinator/analysis/enrich/symbol_index.h"

#include "proto/base/hash.h"

size_t symbol_stems(struct bytes name, uint64_t guids[SYMBOL_MOST_STEMS])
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

bool symbol_index_find(const struct symbol_index *index, uint64_t guid, struct bytes name,
                       uint32_t *row)
{
    uint32_t id;
    uint64_t guids[SYMBOL_MOST_STEMS];
    bool found = id_map_find(&index->guids, guid, &id);
    for (size_t i = 0, count = found ? 0 : symbol_stems(name, guids); i < count && !found; i++)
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
