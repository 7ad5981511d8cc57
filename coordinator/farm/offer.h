// Files that only a worker has. The worker searches its folders as the coordinator would, and sends
// the listing. Both halves are here, so that they stay alike.
#pragma once

#include "coordinator/farm/discover.h"

// What the coordinator asks for: `request` without its paths.
void offer_encode_request(const struct discovery_request *request, struct buffer *out);

// On the worker. `context` is a discovery_request with the paths, the roots and the threads.
void offer_list(const void *context, struct bytes request, struct buffer *listing);

bool offer_is_well_formed(struct bytes listing, struct error *err);

// Appends the inputs of a well-formed listing, after all that `found` holds.
void offer_add(struct bytes listing, uint32_t site, const struct discovery_request *request,
               struct discovery *found, struct table_set *merged);

// How many of an offer's files the coordinator or an earlier offer has too.
struct offer_overlap {
    size_t repeats; // the very same files, as in a shared folder
    size_t copies;  // files that only look the same
};

// Leaves the repeats out, once all offers are added. `overlaps` is by site, and is added to.
void offer_drop_repeats(struct discovery *found, struct offer_overlap *overlaps);
