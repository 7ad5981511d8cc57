// Where a file lies in its git repository. No git process is started.
#pragma once

#include "coordinator/sources/sources.h"

// The nearest folder, from `path` upwards, that has a .git file or folder: absolute, and without
// links. NULL if there is none, or if `path` does not exist.
const char *repository_root_of(struct arena *arena, const char *path);

// The end of `path` that follows `root`; NULL unless it is inside. Both are absolute and tidy.
const char *repository_relative(const char *root, const char *path);

struct checkout_file {
    bool is_sought;
    const char *place; // where the finder has it, or NULL
};

// Gives a build's source files the paths that a code review knows them by.
struct checkout {
    // The repository that holds the build's sources; without one, a --source-dir or the working
    // folder.
    const char *root;
    struct source_finder *finder;
    struct interner names;             // of source files, as reports have them
    ARRAY(struct checkout_file) known; // by name
    ARRAY(struct bytes) files; // under the root, by their last component; listed when needed
    bool is_listed;
    struct arena arena;
};

// Borrows the finder. `tables` are those of its build, by table id.
void checkout_open(struct checkout *checkout, struct source_finder *finder,
                   const void *const tables[TABLE_COUNT]);
void checkout_close(struct checkout *checkout);

// Relative to the root, or absolute for a file outside it. One that is not found keeps its name,
// less any "../" in front. Lasts as long as the checkout.
struct bytes checkout_path_of(struct checkout *checkout, struct bytes name);

// A file that can stand for the whole project; "." if there is none.
struct bytes checkout_any_file(struct checkout *checkout);
