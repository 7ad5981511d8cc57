// A source text by lines. Compilers count columns in bytes, and editors as was agreed with them.
#pragma once

#include "proto/base/array.h"
#include "proto/base/buffer.h"

enum { LARGEST_TEXT = 32 << 20 }; // that is read from disk

enum encoding { ENCODING_UTF16, ENCODING_UTF8, ENCODING_UTF32, ENCODING_COUNT };

// Both count from 0, and may lie past the end.
struct position {
    uint64_t line, character;
};

// Zero-initialise it; it has no line until it is set, and then at least one.
struct text {
    struct buffer content;
    ARRAY(size_t) starts;
};

// Lines end at LF, CRLF or CR.
void text_set(struct text *text, struct bytes content);
void text_replace(struct text *text, size_t start, size_t end, struct bytes replacement);
void text_free(struct text *text);

static inline size_t text_line_count(const struct text *text)
{
    return text->starts.count;
}

// Without its line end, or a byte-order mark, which editors do not show. Empty past the last.
struct bytes text_line(const struct text *text, size_t line);

// The line end that the text uses.
struct bytes text_line_end(const struct text *text);

size_t text_offset(const struct text *text, struct position position, enum encoding encoding);
size_t text_line_at(const struct text *text, size_t offset);

#define LINE_END SIZE_MAX

// The position of a byte of a line, or of its LINE_END.
struct position text_position(const struct text *text, size_t line, size_t byte,
                              enum encoding encoding);

// Which byte of text_line a compiler's column means: the first that is no space, if it is 0 or past
// the end.
size_t text_column_byte(const struct text *text, size_t line, uint64_t column);
