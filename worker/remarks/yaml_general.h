// Reads remarks in any YAML layout, by libyaml: opt-diff's, Swift's, and files saved by other
// tools.
#pragma once

#include "proto/base/error.h"
#include "proto/model/remarks/remark_batch.h"

// Adds the remarks of `text` to the batch, and counts them in `added`. Lines in `err` count from
// the start of `text`.
bool yaml_general_read(struct bytes text, struct remark_batch *batch, uint64_t *added,
                       struct error *err);
