// Parses the binary and extbinary forms of a sample profile.
#pragma once

#include "proto/model/profile/sample_segment.h"
#include "proto/model/sharding.h"

struct sample_file {
    struct bytes held; // all of it, or the start of a plain extbinary file
    int fd;            // for the rest
    uint64_t size;
};

// Whether a file that starts so can be parsed without holding all of it.
bool sample_binary_has_sections(struct bytes head);

// `unknown_section` becomes the type of a section that had to be passed over, if any was.
// `overflow` takes all segments but the last, if there are several.
bool sample_binary_parse(const struct sample_file *file, struct sample_segment *segment,
                         const struct segment_sink *overflow, uint64_t *unknown_section,
                         struct error *err);
