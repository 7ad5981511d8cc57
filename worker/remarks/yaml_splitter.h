// Cuts one part of a YAML file into passages, a block at a time. A passage runs from a line that
// starts with "---" to the next such line, and belongs to the part in which it starts. Block
// scalars are indented and quoted ones never reach column 0, so no remark is ever cut.
#pragma once

#include "proto/base/number.h"
#include "proto/base/stream.h"
#include "worker/job.h"

#define YAML_MAX_PASSAGE (8 * MIB)

struct passage {
    struct bytes text; // valid until the next call; only the start of one that is too large
    bool too_large;
    bool ends_file;
};

struct yaml_splitter {
    struct job *job;
    struct stream stream;
    struct buffer window;
    uint64_t window_offset; // in the unpacked file
    size_t next;            // where in the window the next passage starts
    uint64_t part_start, part_end;
    uint64_t counted, lines; // the part has `lines` newlines before the offset `counted`
    bool at_end, skip_first;
};

// Call yaml_splitter_close either way.
bool yaml_splitter_open(struct yaml_splitter *splitter, struct job *job, struct error *err);

// False after the last passage, and on an error, which sets `err`.
bool yaml_splitter_next(struct yaml_splitter *splitter, struct passage *passage, struct error *err);

// The line, from 1 at the start of the part, on which the current passage starts.
uint64_t yaml_splitter_line(struct yaml_splitter *splitter, const struct passage *passage);

// Sets the job's count of lines.
void yaml_splitter_close(struct yaml_splitter *splitter);
