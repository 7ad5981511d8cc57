// The words that a text must contain to match a regular expression, for looking up in an index.
#pragma once

#include "proto/base/array.h"
#include "proto/base/bytes.h"

struct pattern_word {
    struct bytes text; // letters, digits and underscores; borrowed from the pattern
    size_t choice;
};

// A text that matches has all the words of at least one choice. A choice may have none.
struct pattern_words {
    ARRAY(struct pattern_word) all; // by choice
    size_t choice_count;
};

// Adds the choices of one more pattern. It gives fewer words where it is in doubt, never more.
void pattern_words_add(struct pattern_words *words, const char *pattern);
