// Inputs hold any bytes; JSON, HTML and terminals take only some.
#pragma once

#include "proto/base/buffer.h"

void utf8_add_code_point(struct buffer *out, uint32_t code_point);

// `text` itself if it is valid UTF-8; otherwise a copy in `scratch`, with U+FFFD for each bad byte.
struct bytes utf8_repaired(struct bytes text, struct buffer *scratch);

// Appends `text` as one line that is safe on a terminal: valid UTF-8, with a space for a line
// break or tab and U+FFFD for any other control character.
void utf8_add_printable(struct buffer *out, struct bytes text);

// How many code points valid UTF-8 holds.
size_t utf8_length(struct bytes text);

// The first `length` code points of valid UTF-8.
struct bytes utf8_prefix(struct bytes text, size_t length);
