// Small edits to C and C++ source. None adds or removes a line, so remarks keep their places and
// any of them can be combined.
#pragma once

#include "coordinator/analysis/remarks/remedies.h"
#include "proto/base/arena.h"
#include "proto/base/array.h"
#include "proto/base/buffer.h"

struct edited_file {
    const char *path; // from the top of the checkout
    struct bytes text;
};

struct edit {
    const struct edited_file *file;
    size_t offset, removed;
    const char *added;
};

struct edits {
    struct edit *items;
    size_t count, capacity;
};

struct edit_target {
    const struct edited_file *file;
    uint32_t line, column; // of the loop, or of the name in the function's definition
    struct bytes name;     // the function's, as in the source
};

// Returns NULL, or else why the edit cannot be placed.
const char *edits_place(struct edits *edits, struct remedy_step step, struct edit_target target,
                        struct arena *arena);
// Orders them by file and offset, and drops any that repeats or overlaps an earlier one.
void edits_settle(struct edits *edits);

struct edited_line {
    const struct edited_file *file;
    uint32_t number;
    struct bytes old, new; // without the line's end
};

// Steps through the changed lines of settled edits. Start with `*at` 0.
bool edits_next_line(const struct edits *edits, size_t *at, struct edited_line *line,
                     struct arena *arena);
// Appends the new text of the file that the edit at `*at` is in, and moves to the next file's.
void edits_apply(const struct edits *edits, size_t *at, struct buffer *out);
// As `git apply` and `patch -p1` take it.
void edits_print_patch(const struct edits *edits, struct buffer *out);
