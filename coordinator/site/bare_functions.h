// Finds the functions that a sheet is about and no remark is. An indexed report lists them after
// the others, and there may be more of them than memory holds.
#pragma once

#include "coordinator/site/catalog.h"
#include "proto/model/pile.h"

struct bare_search {
    struct pile said;
    struct buffer record;
    uint64_t *recent; // keys, which need not be said again
};

void bare_search_begin(struct bare_search *search, const struct depot *depot);

// Takes a catalog_key.
void bare_search_add_remarked(struct bare_search *search, uint64_t key);

// For a sheet that is not the catalog's.
void bare_search_add_named(struct bare_search *search, struct catalog *catalog, struct bytes name);

// Adds those that the catalog has. The sheet is in order of name, and may be a long one.
struct sheet *bare_search_list(struct bare_search *search, struct catalog *catalog);

void bare_search_free(struct bare_search *search);
