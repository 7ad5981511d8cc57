#include "coordinator/merge/memory_depot.h"

#include "coordinator/merge/reduce.h"
#include "proto/base/hash.h"

// A copy without spare room, so that a read past the end is seen.
static struct bytes load(const struct depot *depot, const struct parcel *parcel,
                         struct buffer *content)
{
    const struct memory_depot *own = depot->context;
    buffer_free(content);
    if (!depot_ok(depot) || !parcel->size)
        return BYTES("");
    struct bytes stored = own->contents.items[parcel->file];
    *content = (struct buffer){memory_copy(stored.data, stored.size, 1), stored.size, stored.size};
    return buffer_bytes(content);
}

static struct parcel store(const struct depot *depot, uint32_t port, uint32_t key,
                           struct bytes content)
{
    struct memory_depot *own = depot->context;
    if (!depot_ok(depot))
        return (struct parcel){0};
    struct parcel parcel = {port, key, own->contents.count, .size = content.size,
                            .checksum = hash_bytes(content)};
    array_push(&own->contents, arena_copy(&own->arena, content));
    array_push(&own->stored.all, parcel);
    return parcel;
}

struct depot memory_depot_open(struct memory_depot *own)
{
    *own = (struct memory_depot){0};
    return (struct depot){load, store, own, &own->err, .room = UINT64_MAX};
}

void memory_depot_close(struct memory_depot *own)
{
    array_free(&own->contents);
    array_free(&own->stored.all);
    arena_free(&own->arena);
}
