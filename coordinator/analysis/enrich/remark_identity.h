// Settles which file and which function each remark is about, once, for all that follows.
//
// The result is a remark table like any other, whose places name files by their one path and whose
// namesakes have ids of their own. It has the same rows: two that differ only in a path's spelling
// stay two, because opt-viewer counts them so, but they become neighbours.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/model/remarks/remark_table.h"

// Borrows from the remarks of `as_read`. What the inputs cannot tell is noted in `problems`.
// False as board_meet is. Free the table either way.
bool remarks_identify(struct remark_table *table, const struct dataset *as_read,
                      struct file_names *files, struct problem_table *problems);

void identified_remarks_free(struct remark_table *table);
