// What reduce tasks take and give. A *parcel* is a run of bytes in a file of the work folder, and
// the coordinator hands it from one task to the next without opening it.
#pragma once

#include "proto/base/array.h"
#include "proto/base/buffer.h"
#include "proto/base/cursor.h"

// Of the parcels of pile.h and shelf.h. It is above all other ports.
enum { PORT_RUN = 127 };

struct parcel {
    uint32_t port, key; // what it holds, and which of several; the reducers agree on both
    uint64_t file, offset, size;
    uint64_t checksum;    // of its content
    uint64_t packed_from; // the size of the content, if the file has it as a zstd frame; or 0
};

static inline uint64_t parcel_content_size(const struct parcel *parcel)
{
    return parcel->packed_from ? parcel->packed_from : parcel->size;
}

// Zero-initialise it.
struct parcels {
    ARRAY(struct parcel) all;
};

void parcel_encode(const struct parcel *parcel, struct buffer *out);
struct parcel parcel_decode(struct cursor *c);

// Both run to the end of their bytes.
void parcels_encode(const struct parcels *parcels, struct buffer *out);
bool parcels_decode(struct cursor *c, struct parcels *parcels);

// Where parcels are kept. Both functions do nothing once `err` is set.
struct depot {
    // The result is the whole of `content`; it is empty after a failure.
    struct bytes (*load)(const struct depot *depot, const struct parcel *parcel,
                         struct buffer *content);
    struct parcel (*store)(const struct depot *depot, uint32_t port, uint32_t key,
                           struct bytes content);
    void *context;
    struct error *err;

    // Only the coordinator's has these. Any of its threads may use it.
    void (*discard)(const struct depot *depot, const struct parcels *parcels); // frees their room
    uint64_t room; // how much memory one list may take before it goes here
};

static inline bool depot_ok(const struct depot *depot)
{
    return !error_is_set(depot->err);
}

// Takes NULL.
static inline void depot_discard(const struct depot *depot, const struct parcels *parcels)
{
    if (depot && depot->discard)
        depot->discard(depot, parcels);
}

// A reduce task as a worker runs it. What it stores in the depot is its result, which must depend
// on `terms` and the inputs' ports, keys and content alone, since it may be run twice, or be taken
// from the cache.
struct reduction {
    struct cursor terms;
    struct parcels inputs;
    struct depot depot;
};

struct reducer {
    const char *name;
    void (*run)(struct reduction *task); // a failure goes to the depot's error
};

// The same task as the coordinator sees it.
struct reduce_order {
    struct buffer terms;
    struct parcels inputs, outputs;
};
