// All that counting needs of a remark: its pass and name, and a *digest* of its key. That is 96
// bits of a hash, which depends on the texts alone, and so is the same from any file and format.
#pragma once

#include "proto/model/remarks/remark_segment.h"

enum { REMARK_DIGEST_SIZE = 12 };

// The option of every reader of remarks: emit TABLE_DIGESTS, not TABLE_REMARKS.
enum { REMARKS_AS_DIGESTS = 1 };

// Appends a segment for TABLE_DIGESTS, of the rows that have a place. It holds a count of topics,
// and each one's pass and name, in the order of first use. Then, for each row, its topic's number
// and its digest.
void remark_digests_encode(const struct remark_segment *segment, struct buffer *out);
