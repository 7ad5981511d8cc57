// YAML documents as trees, by libyaml. Every scalar is text, and keys may repeat.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/error.h"

// libyaml's time grows with the square of the nesting.
enum { YAML_MAX_DEPTH = 16 };

enum tree_type { TREE_SCALAR, TREE_LIST, TREE_MAP };

struct tree {
    enum tree_type type;
    uint64_t line; // from 1
    uint64_t column, end_column;
    const char *tag;   // or NULL
    struct bytes text; // followed by a NUL; empty unless it is a scalar
    bool plain;        // a scalar without quotes

    const struct tree *first; // a map's children are key, value, key, value...
    const struct tree *next;
};

// Calls `take` on each document, until it returns false. The trees are in `arena`.
// Aliases are refused, since a few of them can stand for a huge tree.
bool yaml_tree_parse(struct bytes text, struct arena *arena,
                     bool (*take)(void *context, const struct tree *document, struct error *err),
                     void *context, struct error *err);

// Nothing at all was written, as after "key:".
static inline bool tree_is_empty(const struct tree *tree)
{
    return tree->type == TREE_SCALAR && tree->plain && !tree->text.size;
}
