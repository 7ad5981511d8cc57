// Finds a row by a function's name or GUID, whichever suffixes the two builds gave it.
// Zero-initialise it.
#pragma once

#include "coordinator/names/same_function.h"
#include "proto/base/id_map.h"

enum { SYMBOL_MOST_STEMS = FUNCTION_MOST_SUFFIXES + 1 };

// The GUIDs of the name's shorter spellings, the closest first. Returns how many there are.
size_t symbol_stems(struct bytes name, uint64_t guids[SYMBOL_MOST_STEMS]);

struct symbol_index {
    struct id_map guids;
    ARRAY(uint32_t) rows; // by id in `guids`
};

// The first row added for a spelling keeps it, so add all exact GUIDs before any stems.
void symbol_index_add(struct symbol_index *index, uint64_t guid, uint32_t row);

// `name` is empty if only the GUID is known.
bool symbol_index_find(const struct symbol_index *index, uint64_t guid, struct bytes name,
                       uint32_t *row);

void symbol_index_free(struct symbol_index *index);
