// Private copies of a folder. Files share their blocks with the original where the file system can.
#pragma once

#include "coordinator/console/interrupt.h"
#include "proto/base/error.h"

// With its mode and times. It replaces `to`.
bool file_copy(const char *from, const char *to, struct error *err);

struct tree_copy {
    const char *from, *to; // absolute
    const char *left_out;  // a folder under `from`; or NULL
    // If not NULL, a link that leads into `from` by an absolute path is made to lead into this.
    const char *seen_as;
    struct interrupt *interrupt;
    // Set by the copying: a file by which a configured build knows the path of `from`.
    char *configured;
};

// Makes `to` the same as `from`. Files that already have the same size and time are kept. The
// caller frees `configured`.
bool tree_copy_run(struct tree_copy *copy, struct error *err);

// Makes sources new and objects old, so that a build system compiles everything again.
void tree_outdate(const char *folder);
