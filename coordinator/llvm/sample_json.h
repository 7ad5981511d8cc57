// What `llvm-profdata show --sample --json` prints.
#pragma once

#include "proto/model/profile/sample_table.h"

void sample_json_print(const struct profile_names *names, const struct sample_profile *profile,
                       struct buffer *out);
