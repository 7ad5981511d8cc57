// Remarks as YAML in LLVM's layout, quoted so that PyYAML also reads every value as text.
#pragma once

#include "proto/base/buffer.h"
#include "proto/model/remarks/remark_table.h"

// Appends one document, with the keys that opt-diff.py adds for `side` and the build's hottest.
void remark_yaml_add_difference(struct buffer *out, const struct remark_table *table,
                                const struct remark *remark, enum remark_side side,
                                uint64_t hottest);
