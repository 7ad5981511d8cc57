// The files of a run's work folder. Each is named by a number, and has one writer: an attempt at a
// task, whose number it bears, or the coordinator.
#pragma once

#include "proto/model/parcel.h"

// The caller frees it.
char *parcel_file_path(const char *folder, uint64_t file);

// Adds to the end of the file, which is created if need be.
bool parcel_file_append(const char *folder, uint64_t file, struct bytes content, struct error *err);

// Appends the parcel's bytes, unchecked.
bool parcel_file_read(const char *folder, const struct parcel *parcel, struct buffer *content,
                      struct error *err);

// What `content` is once it is added to a file of `*size` bytes. Moves `size` on.
struct parcel parcel_at(uint64_t file, uint64_t *size, uint32_t port, uint32_t key,
                        struct bytes content);

// Turns the parcel's bytes into its content. Nothing if they are not the parcel's, or `err` is set.
struct bytes parcel_checked(const struct parcel *parcel, struct buffer *content, struct error *err);
