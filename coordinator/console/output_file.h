// One file that a command writes, or standard output. A regular file is written beside its path and
// renamed at the end, so that a run that fails leaves the previous one whole.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/error.h"

struct interrupt;

struct output_file {
    const char *path; // borrowed
    char *draft;      // NULL when writing in place
    int fd;
    struct interrupt *interrupt;
    struct error err;
};

// NULL and "-" stand for standard output. Call output_file_close even if this fails.
// With an `interrupt`, Ctrl-C removes the unfinished file.
bool output_file_open(struct output_file *file, const char *path, struct interrupt *interrupt);

// A failure is kept for output_file_close to report.
void output_file_write(struct output_file *file, struct bytes content);

// Has up to `threads` threads make the pieces, and writes them in order.
void output_file_write_pieces(struct output_file *file, size_t count, unsigned threads,
                              void (*make)(void *context, size_t piece, struct buffer *out),
                              void *context);

// False, after a complaint, if anything failed.
bool output_file_close(struct output_file *file);

// All of the above for content that is ready.
bool output_file_save(const char *path, struct bytes content);
