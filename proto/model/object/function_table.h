// Every function that a build's object files define: by a symbol, in DWARF (also one that was only
// ever inlined) or in a probe descriptor.
#pragma once

#include "proto/base/interner.h"
#include "proto/model/pile.h"
#include "proto/model/shelf.h"
#include "proto/model/table.h"

struct function {
    struct bytes name; // the linkage name; for C, the plain name
    // The declaring file, tidy. Empty, and line 0, for a function without debug information. It is
    // NUL-terminated and lasts as long as the table.
    struct bytes file;
    uint32_t line; // DW_AT_decl_line
    bool alias;    // a second symbol for another function's code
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
    // Once finished.
    size_t fact_count;
    bool has_lines;
    struct interner spellings; // of the facts' files, as they first occur
    ARRAY(struct bytes) paths; // by spelling: tidy

    // By name, file and line, once finished. They are either here or on the shelf.
    ARRAY(struct function_fact) facts;
    struct interner fact_ids;
    struct interner strings;

    struct pile shards; // until finished
    struct shelf shelf;
    ARRAY(struct bytes) landmarks; // the name of every so many facts
};

// Goes through a finished table name by name, in bytewise order. Objects and their program give the
// same rows. Set `table` and zero the rest.
struct function_reader {
    const struct function_table *table;
    // Of the name in hand, whose text lasts until the next call. It has several rows, by file and
    // line, only if it is declared in several places, as static functions may be.
    ARRAY(struct function) rows;
    ARRAY(struct function_fact) facts;

    size_t next; // of the facts
    struct shelf_reader shelved;
    struct buffer name;
    ARRAY(struct function_fact) tidy;
};

// At the end it is false, and the reader is freed.
bool function_reader_next(struct function_reader *reader);

// The name's first row, or NULL. It is quickest to ask in order.
const struct function *function_reader_find(struct function_reader *reader, struct bytes name);

// Leaves it usable.
void function_reader_free(struct function_reader *reader);

// The same for a single question. It borrows the name, and has an empty file if there is no row.
struct function function_table_find(const struct function_table *table, struct bytes name);

static inline bool function_has_own_code(const struct function *function)
{
    return function->size && !function->alias;
}

// A segment is any number of facts, one after another.
void function_fact_encode(const struct function_fact *fact, struct buffer *segment);
struct function_fact function_fact_decode(struct cursor *c);

// For the table's own code.
enum { FACTS_PER_LANDMARK = 64 };
void function_facts_join(struct function_fact *known, const struct function_fact *fact);
int function_facts_compare(const void *left, const void *right, void *context);
struct function_fact function_reader_fact(struct function_reader *reader, size_t number);
