// What a bitstream remark container says about itself, and where its strings are.
#pragma once

#include "proto/base/buffer.h"
#include "worker/job.h"
#include "worker/remarks/bitstream.h"

#define BITSTREAM_MAGIC "RMRK"

enum { BLOCK_META = 8, BLOCK_REMARK = 9 };

struct bitstream_meta {
    bool has_version, has_strings, has_external_file;
    uint64_t version;
    struct buffer strings, external_file;
    uint64_t remark_count;
};

// Walks all blocks, so that the stream knows its abbreviations, and then rewinds it. On an error,
// `meta` holds what came before. Free it either way.
bool bitstream_read_meta(struct bitstream *stream, struct bitstream_meta *meta, struct error *err);
void bitstream_meta_free(struct bitstream_meta *meta);

// Adds those in the remark section of the Mach-O object beside the job's input.
bool bitstream_find_strings(struct job *job, struct buffer *strings, struct error *err);

// Makes BITSTREAM_PADDING bytes after the content readable.
void bitstream_pad(struct buffer *content);
