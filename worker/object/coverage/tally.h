// The accounts of one compile unit: histograms, availability, and rows by function and variable.
// Zero-initialise it, and reset it before each unit. Texts are borrowed until the next reset.
#pragma once

#include "proto/model/object/location_table.h"

// The function that stands for all that is outside any function.
enum { TALLY_GLOBALS = 0 };

struct function_tally {
    struct location_function row;
    uint64_t copies;       // also those without code, which count for availability
    uint64_t largest_size; // of one out-of-line copy
    size_t unique_variables;
};

struct variable_tally {
    uint32_t function;
    struct location_variable row;
};

struct tally {
    struct location_totals totals; // until tally_totals, no group includes another
    uint64_t entries;              // variables seen in functions

    struct id_map function_ids; // by identity
    ARRAY(struct function_tally) functions;
    struct id_map identities; // of variables
    ARRAY(uint32_t) owners;   // the function of each of those
    struct id_map row_ids;
    ARRAY(struct variable_tally) rows;
};

// One variable in one copy of its function.
struct sample {
    enum location_group group;
    uint64_t scope_bytes, covered_bytes, entry_value_bytes;
    bool in_histogram; // false if it is counted as missing instead
};

// In place of a row, when only totals are wanted.
#define TALLY_NO_ROW UINT32_MAX

void tally_reset(struct tally *tally);
void tally_free(struct tally *tally);

// The number of the function with this identity. A new one has no name, file or line yet.
uint32_t tally_function(struct tally *tally, uint64_t identity, bool *is_new);

void tally_copy(struct tally *tally, uint32_t function, bool inlined, uint64_t size);

// Notes that a function has a variable of this identity, which no other function's has.
void tally_identity(struct tally *tally, uint32_t function, uint64_t identity);

// The number of a variable's row. `variable` has no coverage yet. If its file is the
// function's, it has the same address too.
uint32_t tally_row(struct tally *tally, uint32_t function, struct location_variable variable);

void tally_sample(struct tally *tally, uint32_t row, const struct sample *sample);

// A variable that `copies` copies of its function lack.
void tally_missing(struct tally *tally, uint32_t row, enum location_group group, uint64_t copies);

// Fill in parts of `unit`, in `arena`. tally_totals returns a hash of the functions and their
// copies, which linking leaves alone.
uint64_t tally_totals(const struct tally *tally, struct location_unit *unit);
void tally_functions(const struct tally *tally, struct location_unit *unit, struct arena *arena);
void tally_sets(const struct tally *tally, struct location_unit *unit, struct arena *arena);
