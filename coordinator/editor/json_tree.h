// A JSON document as a tree, for those whose members may come in any order.
// Every function takes NULL for a node, so a path can be followed before it is checked.
#pragma once

#include "proto/base/json_reader.h"

struct json_node {
    enum json_type type;
    struct bytes key;  // if it is an object's member
    struct bytes text; // of a string, number or literal; followed by a NUL
    const struct json_node *first, *next;
};

// NULL, with `err` set, unless it is one whole document.
const struct json_node *json_tree_parse(struct bytes text, struct arena *arena, struct error *err);
const struct json_node *json_tree_load(const char *path, struct arena *arena, struct error *err);

// The member at a path such as "range.start.line", or NULL.
const struct json_node *json_at(const struct json_node *node, const char *path);

static inline bool json_is(const struct json_node *node, enum json_type type)
{
    return node && node->type == type;
}

// What is at a path, if it has that type; otherwise NULL, empty, false or 0.
const struct json_node *json_items_at(const struct json_node *node, const char *path);
struct bytes json_string_at(const struct json_node *node, const char *path);
bool json_true_at(const struct json_node *node, const char *path);
uint64_t json_count_at(const struct json_node *node, const char *path);

bool json_uint_at(const struct json_node *node, const char *path, uint64_t *value);
bool json_real_at(const struct json_node *node, const char *path, double *value);

// Whether the array at a path has this string.
bool json_lists_at(const struct json_node *node, const char *path, const char *word);
