// What comes from other machines: messages, listings of files, and cache entries.
#include "coordinator/farm/offer.h"
#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "tests/fuzz/targets.h"
#include "worker/memo.h"

#include <unistd.h>

static void add_listing(struct bytes listing)
{
    if (!offer_is_well_formed(listing, &(struct error){0}))
        return;
    static const uint32_t options[INPUT_KIND_COUNT];
    struct discovery found = {0};
    struct table_set merged;
    table_set_init(&merged);
    offer_add(listing, 1, &(struct discovery_request){.options = options, .threads = 1}, &found,
              &merged);
    offer_drop_repeats(&found, (struct offer_overlap[2]){0});
    table_set_free(&merged);
    discovery_free(&found);
}

void fuzz_message(const struct fuzz_case *given)
{
    struct arena arena = {0};
    struct buffer again = {0};
    struct message message;
    struct error err = {0};
    if (message_decode(given->data, &arena, &message, &err)) {
        add_listing(message.content);
        message_encode(&message, &again);
        fuzz_require(message_decode(buffer_bytes(&again), &arena, &message, &err),
                     "a message cannot be sent on: %s\n", err.what);
    }
    buffer_free(&again);
    arena_free(&arena);
}

// A zstd frame is stored as the entry itself, and anything else as the content of a sound one.
void fuzz_cache_entry(const struct fuzz_case *given)
{
    char *folder = fuzz_folder_new();
    struct cache_address address = {.path = folder, .shown = folder};
    struct cache cache = {.store = {.address = &address, .size_limit = UINT64_MAX}};
    struct files files = {.link = &(struct link){.channel = CHANNEL_LOCAL}};
    struct memo memo = {.cache = &cache, .files = &files};
    struct memory_file file = memory_file_of(BYTES(""));
    struct input input = {.path = file.path, .kind = INPUT_OBJECT, .parts = 1};
    struct bytes records;
    uint64_t rows;
    struct error err = {0};
    fuzz_require(!memo_recall(&memo, &input, file.fd, &records, &rows), "an empty cache hit\n");
    if (compression_of(given->data) == COMPRESSION_ZSTD)
        store_put(&cache.store, memo.key, given->data, &err);
    else
        cache_put(&cache, memo.key, given->data);
    if (memo_recall(&memo, &input, file.fd, &records, &rows))
        fuzz_require(result_is_well_formed(records, 1, &err), "a hit is unsound: %s\n", err.what);
    close(file.fd);
    memo_free(&memo);
    cache_close(&cache);
    file_remove_tree(folder);
    free(folder);
}
