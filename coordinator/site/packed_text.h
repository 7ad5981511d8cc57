// Makes a run of names about eight times smaller, as copies of what came earlier in the run. The
// browser's own decompressor is slower than this format's few lines in web/strings.js.
#pragma once

#include "coordinator/site/signature.h"

enum { PACKED_TEXT_END = 0x1E };

// Adds one text to a run.
void packed_text_add(struct buffer *run, struct bytes text);

// Adds two texts to the part: steps, and the bytes that no step copies. The steps are numbers: the
// run's size, and then again and again how many bytes to take, how many to copy, and from how far
// back. Unless `signature` is NULL, it gets the run's grams.
void packed_text_write(struct bytes run, struct part *part, struct signature *signature);
