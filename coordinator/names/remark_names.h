// The readable form of every linkage name in a remark table.
#pragma once

#include "proto/model/remarks/remark_table.h"

struct remark_names {
    const struct remark_table *table;
    struct bytes *readable; // by string id, once they are kept; a string that is no name as it is
    bool *names_function;   // by string id: an argument with this key has a linkage name as value
    bool by_command;
    ARRAY(struct arena) arenas;
};

void remark_names_init(struct remark_names *names, const struct remark_table *table);
void remark_names_free(struct remark_names *names);

// Demangles all at once, for those who ask for a name many times; it takes three times the memory
// of the strings. `demangler` is NULL for the built-in one, or a command that turns lines of names
// into lines. If that fails, `err` says why.
bool remark_names_keep(struct remark_names *names, const char *demangler, unsigned threads,
                       struct error *err);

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
