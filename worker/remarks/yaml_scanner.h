// Reads remarks in the layout that compilers write, and declines everything else.
//
// A build repeats itself: a million remarks have some 40,000 openings and far fewer distinct
// arguments than remarks. So each stretch of text is validated once, and known by its fingerprint
// from then on.
#pragma once

#include "worker/remarks/recent_rows.h"

// Zero-initialise it.
struct yaml_scanner {
    struct remark_batch batch;
    struct recent_rows recent;
    struct text_memo openings, functions, messages, arguments;
    ARRAY(struct opening) opening_values;
    struct buffer function_line; // the last remark's, which most share
    uint32_t function;
    ARRAY(struct stretch) items; // of the message in hand
    ARRAY(uint32_t) item_ends, message;
    struct buffer scratch;
};

// `document` runs from "--- !" to the end of the last field's line, without the "..." line.
// If it is in the compiler's layout, adds it to the batch.
bool yaml_scanner_read(struct yaml_scanner *scanner, struct bytes document);

// Roughly the bytes in use.
size_t yaml_scanner_size(const struct yaml_scanner *scanner);

// Leaves the scanner, and its batch, empty and usable.
void yaml_scanner_free(struct yaml_scanner *scanner);
