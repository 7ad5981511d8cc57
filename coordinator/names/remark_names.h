// The readable form of every linkage name in a remark table.
#pragma once

#include "coordinator/names/glosses.h"
#include "proto/model/remarks/remark_table.h"

struct remark_names {
    const struct remark_table *table;
    struct bytes *readable; // by string id, once they are kept; a string that is no name as it is
    bool *names_function;   // by string id: an argument with this key has a linkage name as value
    struct glosses glosses; // these go before the built-in demangler
    ARRAY(struct arena) arenas;
};

void remark_names_init(struct remark_names *names, const struct remark_table *table);
void remark_names_free(struct remark_names *names);

// Demangles all at once, for those who ask for a name many times; it takes three times the memory
// of the strings.
void remark_names_keep(struct remark_names *names, unsigned threads);

// Appends a line for each linkage name that fits one.
void remark_names_list(const struct remark_names *names, struct buffer *out);

// The linkage name `id`, and an argument's value, as they are shown. Valid until `scratch` changes.
struct bytes remark_names_readable(const struct remark_names *names, uint32_t id,
                                   struct buffer *scratch);
struct bytes remark_names_value(const struct remark_names *names,
                                const struct remark_argument *argument, struct buffer *scratch);

// The same for a linkage name that the table may lack.
struct bytes remark_names_of_text(const struct remark_names *names, struct bytes name,
                                  struct buffer *scratch);

// Appends a message's text.
void remark_names_message(const struct remark_names *names, uint32_t message, struct buffer *out);
