// Where functions are declared, which is what a sample profile's line offsets count from. The
// objects' debug information says so; failing that, a remark on an inlined call gives both the
// call's line and its offset.
#pragma once

#include "coordinator/analysis/enrich/symbol_index.h"
#include "coordinator/merge/dataset.h"

struct declaration {
    struct bytes name, file; // borrowed from the dataset
    uint32_t line;           // 0 if functions in several places have this name
};

struct declarations {
    ARRAY(struct declaration) rows;
    struct symbol_index index;
};

void declarations_build(struct declarations *declarations, const struct dataset *dataset);
void declarations_free(struct declarations *declarations);

// NULL if it is unknown, or is not one place. `name` may be empty.
const struct declaration *declarations_find(const struct declarations *declarations, uint64_t guid,
                                            struct bytes name);

// The line of a record. Offsets are stored modulo 65536; 0 is code that has no line.
uint32_t declaration_line_at(const struct declaration *declaration, uint32_t offset);
