#include "coordinator/names/namesakes.h"

#include "proto/base/path.h"
#include "proto/base/sort.h"

uint64_t namesake_key(struct bytes name, struct bytes file)
{
    return file.size ? hash_mix(hash_bytes(name), hash_bytes(file)) : hash_bytes(name);
}

uint64_t remark_key(const struct remark_table *table, uint32_t id)
{
    const struct remark_namesake *namesake = namesake_of(table, id);
    return namesake_key(remark_string(table, id),
                        namesake ? remark_string(table, namesake->file) : BYTES(""));
}

uint64_t remark_place_key(const struct remark_table *table, struct remark_place place)
{
    return hash_mix(place.file == REMARK_NO_FILE ? 0 : remark_key(table, place.file),
                    sort_pair(place.line, place.column));
}

uint32_t namesakes_called(const struct remark_table *table, uint32_t name, uint32_t *end)
{
    const struct remark_namesake *all = table->namesakes.items;
    *end = table->first_namesake +
           (uint32_t)COUNT_BEFORE(table->namesakes.count, i, all[i].name <= name);
    return table->first_namesake +
           (uint32_t)COUNT_BEFORE(table->namesakes.count, i, all[i].name < name);
}

static struct bytes file_of(const struct remark_table *table, uint32_t id)
{
    return remark_string(table, table->namesakes.items[id - table->first_namesake].file);
}

uint32_t namesake_in_file(const struct remark_table *table, uint32_t name, struct bytes file)
{
    uint32_t end, first = namesakes_called(table, name, &end);
    if (first == end || !file.size)
        return name;
    struct bytes last_part = path_name(file);
    uint32_t found = name, count = 0;
    for (uint32_t id = first + (uint32_t)COUNT_BEFORE(
                                   end - first, i,
                                   bytes_compare(path_name(file_of(table, first + (uint32_t)i)),
                                                 last_part) < 0);
         id < end && bytes_equal(path_name(file_of(table, id)), last_part); id++) {
        if (bytes_equal(file_of(table, id), file))
            return id;
        if (path_may_equal(file_of(table, id), file))
            found = id, count++;
    }
    return count == 1 ? found : name;
}

const struct remark_namesake *namesake_find(const struct remark_table *table, struct bytes name,
                                            struct bytes file)
{
    uint32_t id;
    if (!table->namesakes.count || !file.size || !interner_find(&table->strings, name, &id))
        return NULL;
    return namesake_of(table, namesake_in_file(table, id, file));
}

bool name_is_shared(const struct remark_table *table, struct bytes name)
{
    uint32_t id, end;
    return table->namesakes.count && interner_find(&table->strings, name, &id) &&
           namesakes_called(table, id, &end) < end;
}

void namesake_add_key(struct buffer *out, struct bytes name, struct bytes file)
{
    buffer_add(out, file);
    buffer_add_text(out, file.size ? ";" : "");
    buffer_add(out, name);
}
