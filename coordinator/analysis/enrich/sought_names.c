#include "coordinator/analysis/enrich/sought_names.h"

#include "coordinator/analysis/enrich/symbol_index.h"

struct sought_names sought_names_of(const struct profile_names *names)
{
    struct sought_names sought = {.names = names};
    uint64_t guids[SYMBOL_MOST_STEMS];
    for (uint32_t id = 0; id < profile_names_count(names); id++)
        for (size_t i = 0, count = symbol_stems(profile_name_text(names, id), guids); i < count;
             i++)
            id_map_add(&sought.stems, guids[i]);
    return sought;
}

bool sought_names_have(const struct sought_names *sought, uint64_t guid)
{
    uint32_t id;
    return id_map_find(&sought->names->guids, guid, &id) || id_map_find(&sought->stems, guid, &id);
}

void sought_names_free(struct sought_names *sought)
{
    id_map_free(&sought->stems);
}
