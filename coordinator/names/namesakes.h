// Tells apart functions that share a linkage name. Each has a string id of its own in the enriched
// remark table, so whatever is kept by id, from hotness to pages, is kept for each.
#pragma once

#include "proto/model/remarks/remark_table.h"

// NULL unless the string stands for one of several functions of its name.
static inline const struct remark_namesake *namesake_of(const struct remark_table *table,
                                                        uint32_t id)
{
    return id - table->first_namesake < table->namesakes.count
               ? &table->namesakes.items[id - table->first_namesake]
               : NULL;
}

// The string that all functions of this one's name share.
static inline uint32_t namesake_name(const struct remark_table *table, uint32_t id)
{
    const struct remark_namesake *namesake = namesake_of(table, id);
    return namesake ? namesake->name : id;
}

// Ids are a table's own. These stand for a string, or a place, in every partition.
uint64_t namesake_key(struct bytes name, struct bytes file); // which may be empty
uint64_t remark_key(const struct remark_table *table, uint32_t id);
uint64_t remark_place_key(const struct remark_table *table, struct remark_place place);

// The strings of the functions called `name`, from the result up to `*end`: none, or several.
uint32_t namesakes_called(const struct remark_table *table, uint32_t name, uint32_t *end);

// The string of the one that `file` defines, or else `name` itself.
uint32_t namesake_in_file(const struct remark_table *table, uint32_t name, struct bytes file);

// The same for a function that another table names. NULL if it is no namesake, or not known which.
const struct remark_namesake *namesake_find(const struct remark_table *table, struct bytes name,
                                            struct bytes file);

bool name_is_shared(const struct remark_table *table, struct bytes name);

// Appends "a.c;helper", as LLVM's profiles name a static function; just the name if `file` is
// empty.
void namesake_add_key(struct buffer *out, struct bytes name, struct bytes file);
