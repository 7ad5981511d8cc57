// Options as rows in a table. The command line, the configuration file and --help all come from it.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/base/error.h"

struct text_list {
    const char **items;
    size_t count;
};

struct optional_number {
    uint64_t value;
    bool given;
};

// Each names the type of the option's field, which starts as zero.
enum option_type {
    OPTION_FLAG,   // bool; also takes =true and =false
    OPTION_NUMBER, // struct optional_number
    OPTION_TEXT,   // const char *; the last one given wins
    OPTION_LIST,   // struct text_list; may be repeated
};

struct option {
    const char *name; // without dashes; also its key in a configuration file
    char letter;      // or 0
    enum option_type type;
    size_t field;      // its offset in the group's struct
    const char *value; // what --help calls the value; NULL for a flag
    const char *help;  // NULL hides it, as for a second spelling
};

// Options that belong together and fill one struct.
struct option_group {
    const char *title;
    const struct option *options;
    size_t count;
};

// A group as one command uses it.
struct option_binding {
    const struct option_group *group;
    size_t field; // the offset of the group's struct in the command's settings
};

void text_list_add(struct arena *arena, struct text_list *list, const char *text);

// Stores `value`, which must outlive `settings`, the group's struct.
bool option_set(const struct option *option, void *settings, const char *value, struct arena *arena,
                struct error *err);

// A group's struct as bytes, and back again into a zeroed one.
void options_encode(const struct option_group *group, const void *settings, struct buffer *out);
void options_decode(const struct option_group *group, void *settings, struct cursor *c,
                    struct arena *arena);

// Finds `word` among `choices`, or says what `flag` takes.
bool option_choose(const char *flag, struct bytes word, const char *const *choices, size_t count,
                   size_t *chosen, struct error *err);

// The same for words between commas. Sets a bit for each choice.
bool option_choose_several(const char *flag, const char *words, const char *const *choices,
                           size_t count, unsigned *bits, struct error *err);
