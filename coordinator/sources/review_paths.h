// Gives a build's source files the paths that a code review knows them by.
#pragma once

#include "coordinator/sources/sources.h"

struct sought_file {
    bool is_sought;
    const char *place; // where the finder has it, or NULL
};

struct review_paths {
    // The repository that holds the build's sources; without one, a --source-dir or the working
    // folder.
    const char *root;
    struct source_finder *finder;
    struct interner names;           // of source files, as reports have them
    ARRAY(struct sought_file) known; // by name
    ARRAY(struct bytes) files;       // under the root, by their last component; listed when needed
    bool is_listed;
    struct arena arena;
};

// Borrows the finder. `tables` are those of its build, by table id.
void review_paths_open(struct review_paths *review, struct source_finder *finder,
                       const void *const tables[TABLE_COUNT]);
void review_paths_close(struct review_paths *review);

// Relative to the root, or absolute for a file outside it. One that is not found keeps its name,
// less any "../" in front. Lasts as long as `review`.
struct bytes review_path_of(struct review_paths *review, struct bytes name);

// A file that can stand for the whole project; "." if there is none.
struct bytes review_path_of_project(struct review_paths *review);
