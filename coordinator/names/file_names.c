#include "coordinator/names/file_names.h"

#include "proto/base/path.h"

struct bytes file_names_path(const struct file_names *names, struct bytes spelled)
{
    uint32_t id;
    return interner_find(&names->spellings, spelled, &id)
               ? interner_get(&names->paths, names->path_ids.items[id])
               : spelled;
}

struct bytes file_names_add(struct file_names *names, struct bytes spelled)
{
    struct bytes known = file_names_path(names, spelled);
    if (!spelled.size || known.data != spelled.data)
        return known;
    struct buffer tidy = {0};
    path_tidy(spelled, &tidy);
    if (!bytes_equal(buffer_bytes(&tidy), spelled)) {
        uint32_t path = interner_add(&names->paths, buffer_bytes(&tidy));
        if (path == names->latest.count)
            array_push(&names->latest, 0);
        array_push(&names->path_ids, path);
        array_push(&names->earlier, names->latest.items[path]);
        names->latest.items[path] = 1 + interner_add(&names->spellings, spelled);
        known = interner_get(&names->paths, path);
    }
    buffer_free(&tidy);
    return known;
}

bool file_names_next_spelling(const struct file_names *names, struct bytes path, uint32_t *at,
                              struct bytes *spelled)
{
    uint32_t id;
    if (*at)
        *at = names->earlier.items[*at - 1];
    else if (interner_find(&names->paths, path, &id))
        *at = names->latest.items[id];
    if (*at)
        *spelled = interner_get(&names->spellings, *at - 1);
    return *at;
}

void file_names_free(struct file_names *names)
{
    interner_free(&names->spellings);
    interner_free(&names->paths);
    array_free(&names->path_ids);
    array_free(&names->earlier);
    array_free(&names->latest);
}
