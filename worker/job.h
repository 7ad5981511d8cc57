// What a reader is given, and how it answers: bytes in, segments out. No sockets, no printing.
#pragma once

#include "proto/base/arena.h"
#include "proto/model/surroundings.h"
#include "proto/model/table.h"

struct job {
    const struct input *input;
    struct surroundings surroundings; // the input's
    int fd;                           // the input, open for reading; use pread, or a stream
    struct arena arena;               // released after each input

    // For a reader with a flush function: its own state, NULL at the start of a group, and which
    // input of the group this is. A group is some consecutive inputs of one kind.
    void *group;
    uint32_t index_in_group;

    uint64_t rows;  // the reader adds what it read, for the counters
    uint64_t lines; // a reader of a part of a text file sets how many newlines the part holds

    struct job_output *output;
};

struct reader {
    // False, with `err` set, if the input is damaged. Segments already emitted still count.
    // A line in `err` is counted from the start of the input's part.
    bool (*read)(struct job *job, struct error *err);

    // Optional, for a reader that merges a group of small inputs in job->group before sending.
    // Called after the group's last input: emits it, and frees job->group, which may be NULL.
    // The origin of those segments lists the group's inputs in order.
    void (*flush)(struct job *job);

    // Optional, for a reader whose parts run on to the next record: whether one starts in `text`.
    // Without it, a part may need any byte of the file.
    bool (*holds_record_start)(struct bytes text);
};

// Sends a segment, which is copied. Several small ones keep memory lower than one large one.
void job_emit(struct job *job, enum table_id table, struct bytes segment);

// Reports damage that the reader can go on from. `member` is NULL, or names a member of an archive.
void job_damaged(struct job *job, const char *member, const struct error *err);

// The input, or a member, is one of ours but has nothing that we can read.
void job_skipped(struct job *job, const char *member, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The input turned out not to be one of ours. Silent, unless the user named the file.
void job_pass_over(struct job *job);

// Call now and then in a long read, with the stored bytes got through since the last call.
void job_progress(struct job *job, uint64_t bytes);

// The only way for a reader to open another file, such as a .dwo. Returns a descriptor that the
// reader closes, or -1 with `err` set.
int job_open_companion(struct job *job, const char *path, uint64_t *size, struct error *err);
