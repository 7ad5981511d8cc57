#include "proto/cache/store.h"

#include <inttypes.h>
#include <stdio.h>

struct entry_name {
    char text[ENTRY_NAME_SIZE + 1];
};

static struct entry_name name_of(struct fingerprint key)
{
    struct entry_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
    return name;
}

bool store_get(struct store *store, struct fingerprint key, struct buffer *out, struct error *err)
{
    struct entry_name name = name_of(key);
    return (store->address->is_redis ? redis_get : folder_get)(store, name.text, out, err);
}

void store_put(struct store *store, struct fingerprint key, struct bytes entry, struct error *err)
{
    struct entry_name name = name_of(key);
    if (!store->read_only && entry.size <= ENTRY_MAX_SIZE)
        store->read_only =
            !(store->address->is_redis ? redis_put : folder_put)(store, name.text, entry, err);
}

void store_close(struct store *store)
{
    redis_close(store);
}
