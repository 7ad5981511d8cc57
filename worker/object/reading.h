// One ELF or Mach-O file on its way through a worker: what the readers of its parts share.
#pragma once

#include "proto/model/object/object_source.h"
#include "worker/job.h"
#include "worker/object/object_file.h"

struct reading {
    struct job *job;
    const char *member; // of an archive, or NULL
    struct object_source source;
    uint32_t part, parts; // this worker's share

    struct object_file *file;
    // Has the debug information and the symbols: `file`, or its separate debug file.
    struct object_file *debug;
};

// Lists what could not be read, as damaged or, where the lack is ours, as skipped.
static inline void reading_report(const struct reading *reading, struct object_file *file,
                                  const struct error *err)
{
    if (file->elf.unsupported)
        job_skipped(reading->job, reading->member, "%s", err->what);
    else
        job_damaged(reading->job, reading->member, err);
    file->elf.unsupported = false;
}

// Each emits the rows of its tables, and reports its own problems.
void read_coverage(struct reading *reading);
void read_symbols(const struct reading *reading);

// Returns whether the file has probe sections.
bool read_probes(const struct reading *reading);
