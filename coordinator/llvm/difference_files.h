// The numbered files that opt-diff writes.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/error.h"

struct difference_files {
    const char *pattern; // for Python's str.format, with one argument
    size_t per_file;     // documents
};

// False if the pattern has a field that is not known. The script would write each file over the
// last if they all had one name; this makes them one file.
bool difference_files_check(struct difference_files *files);

// Writes the documents that `next` appends, until that is false or the file is full. Without any
// there is no file. Returns whether another may follow.
bool difference_files_write(const struct difference_files *files, size_t number,
                            bool (*next)(void *context, struct buffer *out), void *context,
                            struct error *err);
