// The readable form of every linkage name in a remark table, worked out once.
#pragma once

#include "proto/model/remark_table.h"

struct remark_names {
    const struct remark_table *table;
    struct bytes *readable; // by string id; the string itself unless it is a mangled name
    bool *names_function;   // by string id: an argument with this key has a linkage name as value
    ARRAY(struct arena) arenas;
};

// `demangler` is NULL for the built-in one, or a command that turns lines of names into lines.
// If that fails, `err` says why. Call remark_names_free either way.
bool remark_names_build(struct remark_names *names, const struct remark_table *table,
                        const char *demangler, unsigned threads, struct error *err);
void remark_names_free(struct remark_names *names);

// An argument's value as it is shown.
static inline struct bytes remark_names_value(const struct remark_names *names,
                                              const struct remark_argument *argument)
{
    return names->names_function[argument->key] ? names->readable[argument->value]
                                                : remark_string(names->table, argument->value);
}

// Appends a message's text.
void remark_names_message(const struct remark_names *names, uint32_t message, struct buffer *out);
