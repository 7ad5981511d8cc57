// Every function that a build's object files define: by a symbol, in DWARF (also one that was only
// ever inlined) or in a probe descriptor. Texts are NUL-terminated and last as long as the table.
#pragma once

#include "proto/base/id_map.h"
#include "proto/base/interner.h"
#include "proto/model/table.h"

struct function {
    struct bytes name; // the linkage name; for C, the plain name
    // The declaring file, tidy. Empty, and line 0, for a function without debug information.
    struct bytes file;
    uint32_t line; // DW_AT_decl_line
    bool alias;    // a second symbol for another function's code
    uint64_t guid; // hash_md5_low(name)
    // Code bytes of its largest out-of-line copy; 0 if it was inlined everywhere or dropped.
    uint64_t size;
};

// What one symbol, descriptor or DWARF function says. Only symbols and descriptors lack a file,
// which is spelled as the compiler was given it.
struct function_fact {
    struct bytes name, file;
    uint32_t line;
    bool alias;
    uint64_t symbol_size, dwarf_size;
};

struct function_table {
    // Once finished: by name, file and line. A name has several rows only if it is declared in
    // several places, as static functions may be. Objects and their program give the same rows.
    ARRAY(struct function) rows;
    uint64_t code_size; // of the build: the sum over the rows that are not aliases

    struct id_map guids;
    ARRAY(uint32_t) first_rows; // by id in `guids`
    ARRAY(struct function_fact) facts;
    struct interner fact_ids;
    struct interner strings;
};

// The first row with this GUID or name, or NULL. Any others of that name follow it.
const struct function *function_table_find_guid(const struct function_table *table, uint64_t guid);
const struct function *function_table_find(const struct function_table *table, struct bytes name);

// A segment is any number of facts, one after another.
void function_fact_encode(const struct function_fact *fact, struct buffer *segment);
