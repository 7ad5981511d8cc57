// What the functions that are not settled (abridge.h) need to be kept of all ranges of names.
#pragma once

#include "coordinator/analysis/diff/rules.h"
#include "proto/base/cursor.h"
#include "proto/base/id_map.h"

enum want {
    WANT_ALL,     // of a function that is not settled
    WANT_OUTLINE, // of a function: that it was optimized and emitted, its start and its frame
    WANT_CALLS,   // to a function
    WANT_FILE,    // that it has remarks, and where its functions start
};

// Zero-initialise it.
struct wants {
    struct id_map keys;
    ARRAY(struct scope) globs; // the rules', one in each
    bool has_objects;
    bool everything; // so many functions differ that none counts as settled
    struct arena arena;
};

// A function goes by its stable name, and a file by its own name, without its folder.
uint64_t want_of_function(enum want want, uint64_t stable_name);
uint64_t want_of_file(struct bytes path);

static inline bool wants_have(const struct wants *wants, uint64_t key)
{
    uint32_t id;
    return wants->everything || id_map_find(&wants->keys, key, &id);
}

void wants_add_globs(struct wants *wants, const struct rule_list *rules);
void wants_encode(const struct wants *wants, struct buffer *out);
void wants_decode(struct wants *wants, struct cursor *c); // adds to those that it has
void wants_free(struct wants *wants);
