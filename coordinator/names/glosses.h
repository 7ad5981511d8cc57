// What the user's demangler (--demangler) has made of some linkage names. Only the coordinator runs
// that command, so its answers travel with the names. Zero-initialise it.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/base/interner.h"

struct glosses {
    struct interner names;
    ARRAY(struct bytes) readable; // by id in `names`
};

void glosses_add(struct glosses *glosses, struct bytes name, struct bytes readable);
void glosses_free(struct glosses *glosses);

// NULL if it has none.
const struct bytes *glosses_find(const struct glosses *glosses, struct bytes name);

// They are encoded as pairs of sized texts. `wanted` is NULL for all.
void gloss_encode(struct bytes name, struct bytes readable, struct buffer *out);
void glosses_decode(struct glosses *glosses, struct cursor *c,
                    bool (*wanted)(const void *context, struct bytes name), const void *context);

// Gives the command some lines, each a name, and appends a gloss for each.
bool glosses_ask(const char *command, struct bytes lines, struct buffer *out, struct error *err);
