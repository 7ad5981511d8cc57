// Writes a report beside the previous one and swaps them at the end, so that a run that fails or is
// killed leaves the previous report whole. Only files that an earlier run wrote are ever replaced
// or removed.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/bytes.h"

struct interrupt;

// Creates and locks the folder. NULL, after a complaint, if that fails.
struct output_folder *output_folder_open(const char *path, struct interrupt *interrupt);

// `name` is relative, and its folders are created. Any number of threads may call this at once.
// A failure is kept for output_folder_commit to report.
void output_folder_write(struct output_folder *folder, const char *name, struct bytes content);

// The same, but adds to the end of a file that this run may already have written.
void output_folder_append(struct output_folder *folder, const char *name, struct bytes content);

// Where a file that this run has written can be read until the commit.
const char *output_folder_staged(const struct output_folder *folder, const char *name,
                                 struct arena *arena);

// False, after a complaint, if any write failed or a file of the user's is in the way; the folder
// is then untouched.
bool output_folder_commit(struct output_folder *folder);

// Discards whatever was not committed. Takes NULL.
void output_folder_close(struct output_folder *folder);
