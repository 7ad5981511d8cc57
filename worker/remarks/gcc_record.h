// One record of GCC's -fsave-optimization-record, and the remark that it becomes.
#pragma once

#include "proto/model/remarks/remark_batch.h"

// Text in a record's `text`, which may move as it grows.
struct gcc_text {
    size_t start, size;
};

struct gcc_place {
    struct gcc_text file; // empty if there is no place
    uint32_t line, column;
};

enum gcc_piece_type { GCC_STRING, GCC_EXPRESSION, GCC_STATEMENT, GCC_SYMBOL };

// A piece of the message, or a function in the inlining chain with the call that it holds.
struct gcc_piece {
    enum gcc_piece_type type;
    struct gcc_text text;
    struct gcc_place place;
};

struct gcc_record {
    struct buffer text;
    struct gcc_text kind, pass, function;
    struct gcc_place place;
    ARRAY(struct gcc_piece) message;
    ARRAY(struct gcc_piece) chain; // innermost first
    uint64_t count;
    bool has_count, count_is_measured;
};

// Zero-initialise it.
struct gcc_remarks {
    struct remark_batch batch;
    // GCC gives a linkage name only for the function at hand, and a readable one for all others.
    struct interner readable_names, linkage_names;
    ARRAY(uint32_t) linkage_of_readable;
    ARRAY(uint32_t) arguments;
};

static inline struct bytes gcc_text_of(const struct gcc_record *record, struct gcc_text text)
{
    return (struct bytes){buffer_bytes(&record->text).data + text.start, text.size};
}

void gcc_record_clear(struct gcc_record *record); // keeps the memory
void gcc_record_free(struct gcc_record *record);

// False if the record's kind is not known.
bool gcc_remarks_add(struct gcc_remarks *remarks, const struct gcc_record *record);
void gcc_remarks_free(struct gcc_remarks *remarks);
