// Parses the binary and extbinary forms of a sample profile.
#pragma once

#include "proto/model/profile/sample_segment.h"
#include "proto/model/sharding.h"

// `unknown_section` becomes the type of a section that had to be passed over, if any was.
// `overflow` takes all segments but the last, if there are several.
bool sample_binary_parse(struct bytes file, struct sample_segment *segment,
                         const struct segment_sink *overflow, uint64_t *unknown_section,
                         struct error *err);
