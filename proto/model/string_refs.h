// Strings inside a segment: spelled out at its start or where first used, and named by a number
// after that.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/base/id_map.h"
#include "proto/base/interner.h"

// In a reader's table, stands for the path of the input, which the merge fills in.
#define STRING_INPUT_PATH UINT32_MAX

struct string_writer {
    const struct interner *strings;
    struct buffer *segment;
    bool all_written;
    struct id_map written; // otherwise
};

// Starts a segment. `whole` is for one that uses most of the strings, which are then written at
// once.
struct string_writer string_writer_start(struct buffer *segment, const struct interner *strings,
                                         bool whole);

void string_write(struct string_writer *writer, uint32_t id);
void string_writer_free(struct string_writer *writer);

struct string_reader {
    struct interner *strings;
    struct cursor *segment;
    uint32_t input_path; // an id in `strings`, or STRING_INPUT_PATH until it is needed
    const char *input_path_text;
    ARRAY(uint32_t) ids;
};

struct string_reader string_reader_start(struct cursor *segment, struct interner *strings,
                                         const char *input_path);

// An id in `strings`, even after a failure.
uint32_t string_read(struct string_reader *reader);
void string_reader_free(struct string_reader *reader);
