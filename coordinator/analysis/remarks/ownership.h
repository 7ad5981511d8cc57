// What counts as the project's own code, as against system headers and third-party libraries.
// Only names are looked at, never the file system, so a snapshot gives the same answer anywhere.
#pragma once

#include "coordinator/console/options.h"
#include "coordinator/merge/board.h"
#include "proto/base/buffer.h"
#include "proto/model/remarks/remark_table.h"

struct ownership_settings {
    struct text_list project;     // --project-code
    struct text_list third_party; // --third-party
};

struct ownership {
    // By string id of the remark table.
    bool *own_files, *own_functions;
    struct remark_place *homes; // where a function is defined, or REMARK_NOWHERE

    struct ownership_rules *rules;
};

// `settings` may be NULL, and is copied.
void ownership_build(struct ownership *ownership, const struct remark_table *table,
                     const struct ownership_settings *settings, struct board *board);
void ownership_free(struct ownership *ownership);

// For a source file that another table names. An empty path is unknown, and counts as owned.
bool ownership_owns_path(const struct ownership *ownership, struct bytes path);

// For a function that another table names; `file` is empty if it is not known.
bool ownership_owns_function(const struct ownership *ownership, struct bytes linkage_name,
                             struct bytes file);

static inline bool ownership_owns_place(const struct ownership *ownership,
                                        struct remark_place place)
{
    return place.file != REMARK_NO_FILE && ownership->own_files[place.file];
}

// A remark in a library's header is the project's once that code is inlined into the project's.
static inline bool ownership_owns_remark(const struct ownership *ownership,
                                         const struct remark *remark)
{
    return ownership->own_functions[remark->function] ||
           ownership_owns_place(ownership, remark->place);
}

// Where the project's owner should look: the remark's own place if that is in the project, or else
// the definition of the project function that it was inlined into.
struct remark_place ownership_place_of(const struct ownership *ownership,
                                       const struct remark *remark);
