// Remarks as YAML in LLVM's layout, quoted so that PyYAML also reads every value as text.
#pragma once

#include "proto/base/buffer.h"
#include "proto/model/remarks/remark_table.h"

// Each appends a part of one document. The second has the keys that opt-diff.py adds.
void remark_yaml_begin(struct buffer *out, const struct remark_table *table,
                       const struct remark *remark);
void remark_yaml_end(struct buffer *out, bool added, uint64_t hottest);
