// Finds the other files that hold a file's debug information. Each function leaves `found` zeroed
// unless it returns true; the caller then closes it.
#pragma once

#include "worker/job.h"
#include "worker/object/object_file.h"

// False if the file is not there. If it is there but is damaged, `err` is set too.
bool companion_open(struct job *job, const char *path, struct object_file *found,
                    struct error *err);

// By build id or debug link, or a program's dSYM bundle. If a link leads nowhere, `sought` is its
// name; otherwise it is empty.
bool companion_find_debug_file(struct job *job, struct object_file *file, struct object_file *found,
                               struct bytes *sought, struct error *err);

// The file that dwz moved shared entries to. `sought` is empty if there should be none.
bool companion_find_supplement(struct job *job, struct object_file *file, struct object_file *found,
                               struct bytes *sought, struct error *err);
