// The object file that a row came from, and the rule that keeps a build from counting twice when
// it holds objects, archives of them and programs linked from them.
#pragma once

#include "proto/base/cursor.h"
#include "proto/base/id_map.h"
#include "proto/base/interner.h"
#include "proto/base/number.h"
#include "proto/model/table.h"

// The bits of input.options for INPUT_OBJECT.
enum object_option {
    OBJECT_LLVM_COMPATIBLE = 1, // count as llvm-dwarfdump does, faults included
    OBJECT_TOTALS_ONLY = 2,     // no rows for functions and variables
    OBJECT_NO_COVERAGE = 4,
    OBJECT_NO_PROBES = 8,
};

// In order of preference, for code that several files hold.
enum object_role { OBJECT_LOOSE, OBJECT_IN_ARCHIVE, OBJECT_LINKED, OBJECT_ROLE_COUNT };

struct object_source {
    // "lib.a(member.o)" for a member. A reader gives only what follows its input's path.
    struct bytes path;
    enum object_role role;
    bool whole_path; // false in a reader
};

// The interner's copy of `text`. Equal texts get the same address, which can stand for them.
static inline struct bytes object_text_keep(struct interner *strings, struct bytes text)
{
    return interner_get(strings, interner_add(strings, text));
}

// Gives the tidy path for each spelling of a source file, so that a finished table has one row for
// a function however its header was reached. Zero-initialise it.
struct object_paths {
    struct id_map spellings; // by address
    ARRAY(struct bytes) paths;
};

// Both texts are kept in `strings`. An empty one stays empty.
struct bytes object_path_of(struct object_paths *paths, struct interner *strings,
                            struct bytes spelled);
void object_paths_free(struct object_paths *paths);

// A function is known by its name, file and line. This numbers functions from 0, in order of
// arrival. The texts must come from object_text_keep.
static inline uint32_t object_function_id(struct interner *seen, struct bytes name,
                                          struct bytes file, uint32_t line)
{
    const uintptr_t key[] = {(uintptr_t)name.data, (uintptr_t)file.data, line};
    return interner_add(seen, (struct bytes){(const char *)key, sizeof key});
}

// Orders two rows of any type that has those three fields.
#define COMPARE_NAME_FILE_LINE(a, b) \
    __extension__({ \
        int order_ = bytes_compare((a)->name, (b)->name); \
        order_ = order_ ? order_ : bytes_compare((a)->file, (b)->file); \
        order_ ? order_ : number_compare((a)->line, (b)->line); \
    })

void object_source_encode(const struct object_source *source, struct buffer *out);

// The result has a whole path, which `strings` keeps.
struct object_source object_source_decode(struct cursor *c, const struct origin *origin,
                                          struct interner *strings);

// By role, then path.
int object_source_compare(const struct object_source *a, const struct object_source *b);

// Breaks a tie by content. Rare: an archive with two members of one name, or snapshots of one path.
#define COMPARE_ENCODED(a, b, encode) \
    __extension__({ \
        struct buffer first_ = {0}, second_ = {0}; \
        encode(a, &first_), encode(b, &second_); \
        int order_ = bytes_compare(buffer_bytes(&first_), buffer_bytes(&second_)); \
        buffer_free(&first_), buffer_free(&second_); \
        order_; \
    })

// Remembers the first file that held each piece of code. Zero-initialise it.
struct object_repeats {
    struct id_map identities;
    ARRAY(struct bytes) first_paths;
};

// Call in object_source_compare's order. Returns the path of an earlier file that holds the same
// code, or nothing. A loose object is never a repeat: each is a compilation of its own.
struct bytes object_repeats_check(struct object_repeats *repeats,
                                  const struct object_source *source, uint64_t identity);
void object_repeats_free(struct object_repeats *repeats);
