// What some remarks of a Rust build say of where its functions start, and of what was inlined
// where. It is all that crate_claims.h needs of them, so partitions can send it as a letter.
#pragma once

#include "proto/base/buffer.h"
#include "proto/model/remarks/remark_table.h"

// A count of pairs, each the hashes of a host's name and of a function inlined there. Then, to the
// end, a file, a line and the name of a function that starts there.
struct buffer crate_survey(const struct remark_table *table);
