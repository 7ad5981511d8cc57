// Deals a build's remarks out to the shares (share.h), and with them its *calls*: each function
// that a remark names as a callee, for the share that has that name.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/model/remarks/remark_table.h"

enum { MOST_SHARES = 1 << 16 };

struct call {
    uint64_t key; // a hash of the stable name
    struct bytes name;
    struct bytes file; // as spelled; empty with line 0 if the remark does not say where it starts
    uint32_t line;
    bool inlined;
};

// All of a table's, as for a share that is the only one.
void calls_encode(const struct remark_table *table, struct buffer *out);
struct call call_decode(struct cursor *c);
