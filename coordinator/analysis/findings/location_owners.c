#include "coordinator/analysis/findings/location_owners.h"

#include "coordinator/names/file_names.h"

bool location_owners_own(struct location_owners *owners, const struct location_row *row)
{
    if (!row->file.size)
        return ownership_owns_function(owners->ownership, row->name, row->file);
    uint32_t id = interner_add(&owners->seen, row->file);
    if (id == owners->owned.count) {
        struct bytes path = owners->files ? file_names_path(owners->files, row->file) : row->file;
        array_push(&owners->owned, ownership_owns_path(owners->ownership, path));
    }
    return owners->owned.items[id];
}

void location_owners_free(struct location_owners *owners)
{
    interner_free(&owners->seen);
    array_free(&owners->owned);
}
