// What the catalogs of a build that is split tell one another.
#pragma once

#include "coordinator/site/bare_functions.h"

// Before a meeting, once the remarks are in.
void catalog_share(const struct catalog *catalog);

// The coordinator's, after that meeting: takes in the partitions' files and totals, and tells the
// search which functions have remarks.
void catalog_receive(struct catalog *catalog, struct bare_search *bare);

// After it, a partition learns which of its callees have pages.
void catalog_take_pages(struct catalog *catalog);

// The coordinator's files, once their sources are read, and totals. Decoding replaces those that
// the catalog has.
void catalog_encode_files(const struct catalog *catalog, struct buffer *out);
void catalog_decode_files(struct catalog *catalog, struct cursor *c);
