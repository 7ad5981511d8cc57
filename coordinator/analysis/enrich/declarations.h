// Where functions are declared, which is what a sample profile's line offsets count from. The
// objects' debug information says so; failing that, a remark on an inlined call gives both the
// call's line and its offset.
#pragma once

#include "coordinator/analysis/enrich/symbol_index.h"
#include "coordinator/merge/dataset.h"
#include "proto/model/object/function_table.h"
#include "proto/model/remarks/remark_table.h"

struct declaration {
    struct bytes file; // NUL-terminated
    uint32_t line;     // 0 if functions in several places have this name
};

struct declarations {
    ARRAY(struct declaration) rows;
    struct symbol_index index;
    struct interner files; // that remarks gave
};

// What a partition's remarks, or all, say.
struct buffer declarations_survey(const struct remark_table *table);

// For the names in the sample table. Takes over `survey`, to which it adds the partitions'
// LETTER_STARTS.
void declarations_build(struct declarations *declarations, const struct dataset *dataset,
                        struct buffer survey);
void declarations_free(struct declarations *declarations);

// NULL if it is unknown, or is not one place. `name` may be empty.
const struct declaration *declarations_find(const struct declarations *declarations, uint64_t guid,
                                            struct bytes name);

// The line of a record. Offsets are stored modulo 65536; 0 is code that has no line.
uint32_t declaration_line_at(const struct declaration *declaration, uint32_t offset);
