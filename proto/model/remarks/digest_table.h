// Counts distinct remarks by their digests (remark_digest.h). These are dealt into stripes as they
// arrive, and repeats are looked for only at the end, in one stripe at a time: so the search stays
// in the processor's cache, and the other stripes may wait on disk.
#pragma once

#include "proto/model/parcel.h"
#include "proto/model/table.h"

struct digest_table;

// From now on, it keeps about `limit` bytes of digests, and puts the rest in the depot.
void digest_table_bound(struct digest_table *table, const struct depot *depot, uint64_t limit);

// Merges a segment of TABLE_REMARKS.
bool digest_table_merge_remarks(struct digest_table *table, struct bytes encoded,
                                const struct origin *origin, struct error *err);

struct remark_tally {
    struct bytes pass, name; // the table's
    uint64_t located;        // distinct remarks that have a place
};

// One for each pass and name, in the order in which a reader of all inputs, one after another,
// would meet them. They are too low if the depot has failed. The caller frees the result.
struct remark_tally *digest_table_tally(const struct digest_table *table, size_t *count);
