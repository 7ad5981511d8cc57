// The descriptors and probes of files, one by one, as text or JSON.
#pragma once

#include "proto/model/object/probe_table.h"

struct probe_listing {
    const struct probe_table *table;
    bool json;
    // Filters. A probe must pass both, and a descriptor is listed if a listed probe needs it.
    const char *const *functions; // names or GUIDs
    size_t function_count;
    const uint64_t (*addresses)[2]; // ranges, each from its first address to its last
    size_t address_count;

    bool (*print)(struct bytes text); // is given the listing piece by piece; false stops it
    size_t listed;                    // probes and descriptors, set by probe_listing_print
};

bool probe_listing_print(struct probe_listing *listing);
