// What -ftime-trace files say: a row for each trace, and costs added up over all of them.
// A reader collects its rows in a table of its own and encodes that. Zero-initialise it.
//
// For each file's compile time, whatever form it came in, see compile_times.h.
#pragma once

#include "proto/model/pile.h"
#include "proto/model/shelf.h"
#include "proto/model/string_refs.h"
#include "proto/model/table.h"

enum phase { PHASE_FRONTEND, PHASE_OPTIMIZER, PHASE_CODEGEN, PHASE_COUNT };

struct trace {
    uint32_t path;   // a string: the trace file
    uint32_t source; // a string: the file compiled, or empty if the trace does not say
    uint64_t events;
    uint64_t total_us;
    uint64_t phase_us[PHASE_COUNT]; // over all threads, so a linker's may exceed total_us
};

// What a cost's `name` and `context` hold. Where no context is given it is the empty string.
enum cost_kind {
    COST_ACTIVITY,      // an event's name, from the compiler's own totals; self_us is 0
    COST_HEADER,        // a path as the compiler spelled it; self_us is less its own includes
    COST_INCLUDE_CHAIN, // a header; the headers that led to it, outermost first, with " > " between
    COST_TEMPLATE,      // a readable instantiation; "class" or "function"
    COST_FAMILY,        // the same with "<>" for its template arguments; "class" or "function"
    COST_PASS_IN_FILE,  // a pass; the path of a trace
    COST_PASS_IN_FUNCTION,   // a pass; a linkage name
    COST_FUNCTION_OPTIMIZER, // a linkage name: all that the optimizer spent on it
    COST_FUNCTION_CODEGEN,   // a linkage name: all that code generation spent on it
    COST_KIND_COUNT
};

struct cost {
    enum cost_kind kind;
    uint32_t name, context; // strings; with the kind they are the key
    uint32_t family;        // a string: a COST_TEMPLATE's family; otherwise the same as `name`
    uint32_t longest_path;  // a string: the trace that holds the longest span
    uint64_t count;         // of spans
    uint64_t total_us;      // a span inside another of the same key does not count again
    uint64_t self_us;       // less the nested headers, instantiations or passes
    uint64_t longest_us;
};

#define CHAIN_JOINT " > "

// Most names have no more costs than this, which are then found without a look-up by hash.
enum { COSTS_BY_NAME = 2 };

struct first_costs {
    uint32_t ids_plus_one[COSTS_BY_NAME];
};

struct trace_table {
    struct interner strings;          // once finished: in bytewise order
    ARRAY(struct trace) traces;       // once finished: by path
    ARRAY(struct cost) costs;         // once finished: by kind, name and context
    ARRAY(struct first_costs) firsts; // by name
    struct hash_index index;          // of the other costs
    uint64_t text_size;               // of the strings that merging added

    // If it outgrew memory. Once finished it then has its traces back, and its costs on the shelf.
    struct pile stored_traces, stored_costs;
    struct shelf shelf;
    size_t starts[COST_KIND_COUNT + 1]; // once finished: of each kind's costs, and then the end
    ARRAY(size_t) segment_ends;

    const struct trace_table *base; // if set, it has all costs but those of headers and chains
};

// A cost, with its texts.
struct cost_row {
    enum cost_kind kind;
    struct bytes name, context, family, longest_path;
    uint64_t count, total_us, self_us, longest_us;
};

// Goes through the costs of one kind in a finished table, by name and context.
struct cost_reader {
    struct cost_row row; // its texts last until the next call

    const struct trace_table *table;
    size_t next, end;
    struct shelf_reader shelved;
};

struct cost_reader cost_reader_open(const struct trace_table *table, enum cost_kind kind);

// It must be taken to the end.
bool cost_reader_next(struct cost_reader *reader);

static inline struct bytes trace_string(const struct trace_table *table, uint32_t id)
{
    return interner_get(&table->strings, id);
}

// The index of the cost with this key. A new one is zero, and belongs to the input being read.
uint32_t trace_table_cost(struct trace_table *table, enum cost_kind kind, uint32_t name,
                          uint32_t context);

// Adds to the cost with the same key, or becomes it.
void trace_table_add_cost(struct trace_table *table, const struct cost *cost);
void trace_table_add_row(struct trace_table *table, const struct cost_row *row);

// The string for a text, which counts towards the table's weight.
uint32_t trace_table_keep(struct trace_table *table, struct bytes text);

// Takes the outermost header off an include chain.
struct bytes chain_next_header(struct bytes *chain);

// "Front end", "Optimizer" or "Code generation".
const char *phase_title(enum phase phase);

// Appends a segment for TABLE_TRACES.
void trace_table_encode(const struct trace_table *table, struct buffer *segment);

// For the table's own code (trace_store.c).
extern const struct sharding trace_sharding;
void trace_table_shelve(struct trace_table *table);

// For each cost in order. `*open_size` starts at 0.
void trace_table_count_cost(struct trace_table *table, const struct cost_row *row,
                            uint64_t *open_size);
struct cost_row trace_table_row(const struct trace_table *table, const struct cost *cost);

// Leaves the table empty and usable.
void trace_table_free(struct trace_table *table);
