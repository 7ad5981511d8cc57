#include "coordinator/analysis/diff/renames.h"

#include "coordinator/names/same_function.h"

void renames_add(struct renames *renames, const struct bytes names[SIDE_COUNT])
{
    if (id_map_add(&renames->old_keys, stable_name_hash(names[OLD])) == renames->rows.count)
        array_push(&renames->rows, (struct rename){{arena_copy(&renames->arena, names[OLD]),
                                                    arena_copy(&renames->arena, names[NEW])},
                                                   stable_name_hash(names[NEW])});
}

uint64_t renames_apply(const struct renames *renames, uint64_t key)
{
    uint32_t id;
    return id_map_find(&renames->old_keys, key, &id) ? renames->rows.items[id].new_key : key;
}

void renames_free(struct renames *renames)
{
    array_free(&renames->rows);
    id_map_free(&renames->old_keys);
    arena_free(&renames->arena);
}
