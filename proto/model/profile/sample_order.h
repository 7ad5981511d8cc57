// Puts a sample table in an order that depends on its content alone.
#pragma once

#include "proto/model/profile/sample_table.h"

// Renumbers the names, and sorts functions and trees by them. With `settle`, for the first time
// only, it also decides between rival checksums.
void sample_table_sort(struct sample_table *table, bool settle, unsigned threads);

void sample_tree_rename(struct sample_tree *tree, const uint32_t *new_ids,
                        struct sample_scratch *scratch);

// sample_shelf.c. Puts the shards' functions on the shelves, under the names as they are now.
void sample_table_shelve(struct sample_table *table);
