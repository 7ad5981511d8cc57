// What `optmill try` measured to be faster, from its try.json.
#pragma once

#include "coordinator/editor/json_tree.h"
#include "coordinator/editor/text.h"

// Replaces one whole line.
struct offer_edit {
    const char *path; // absolute, and without links
    size_t line;      // from 0
    struct bytes old, new;
};

struct offer {
    struct bytes title; // what is done, what it gained, and what to beware of
    const char *path;   // of the finding that it follows, or NULL
    size_t line;
    struct offer_edit *edits; // at least one, and at most one for a line
    size_t edit_count;
};

// Zero-initialise it.
struct offers {
    ARRAY(struct offer) faster; // in the file's order
    struct arena arena;
};

// `root` stands for the checkout if that is not on this machine. It may be NULL.
bool offers_load(struct offers *trials, const char *path, const char *root, struct error *err);
void offers_free(struct offers *trials); // leaves it usable

// Whether the edit can be made at this line: it reads `old`, and is no part of `new` already.
bool offer_edit_fits(const struct offer_edit *edit, const struct text *text, size_t line);
