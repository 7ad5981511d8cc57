// Lists the files under a path, leaving out what earlier reports put there.
#pragma once

#include "coordinator/merge/table_set.h"
#include "proto/base/interner.h"
#include "proto/base/roots.h"

struct walked_file {
    const char *path;
    bool on_top; // directly in the folder that was walked
};

struct walk {
    struct table_set *merged;  // takes the problems
    struct arena *arena;       // takes the paths
    const struct roots *roots; // if not NULL, nothing outside them is opened
    bool directory_order;      // as folders list their files, not by name
    bool follows_links;        // to folders, as llvm-profdata does
    ARRAY(struct walked_file) files;
    struct interner report_files;
};

// A folder's files come before its subfolders.
void walk_folder(struct walk *walk, const char *path);
void walk_free(struct walk *walk);
