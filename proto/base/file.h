// Whole-file and positioned I/O. Errors give the cause; the caller knows the path.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/error.h"

#include <time.h>

// One of a file's times, in nanoseconds.
static inline uint64_t file_time(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

// When an open file was last modified, in nanoseconds.
uint64_t file_modified(int fd);

// Opens a regular file for reading, or returns -1. A pipe or device is refused without waiting.
int file_open(const char *path, uint64_t *size, struct error *err);

// Fills `out`, or fails if the file ends first.
bool file_read_at(int fd, uint64_t offset, void *out, size_t size, struct error *err);

// Fails with "LARGER than the limit of 4 GiB".
bool file_refuse_size(const char *larger, uint64_t limit, struct error *err);

// Appends everything up to the end of `fd`, which may be a pipe. Refuses more than `limit` bytes.
bool file_read_rest(int fd, uint64_t limit, struct buffer *out, struct error *err);

// Appends a regular file of at most `limit` bytes.
bool file_load(const char *path, uint64_t limit, struct buffer *out, struct error *err);

bool file_write(int fd, struct bytes content, struct error *err);

// Has the disk begin to read a part of a file that will soon be wanted.
void file_expect(const char *path, uint64_t offset, uint64_t size);

// Creates or overwrites `path`.
bool file_save(const char *path, struct bytes content, struct error *err);

// Raises the limit on open files as far as allowed, and fails unless `count` more can be opened.
// Worth asking first, because libzmq aborts when it runs out.
bool file_reserve_descriptors(size_t count, struct error *err);

// Creates `path` and any missing parents.
bool file_make_folders(const char *path, struct error *err);

// Removes a file, or a folder with all in it. Links are not followed.
void file_remove_tree(const char *path);
