// What a recording says of itself: its events and its binaries' build ids. A file has these before
// and after its records; a pipe has them as records.
#pragma once

#include "worker/perf/perf_file.h"

enum { PERF_BUILD_ID_SIZE = 20 };

// Call perf_file_close even if this fails.
bool perf_header_read(struct perf_file *file, struct error *err);
// For a record of the perf tool's own.
void perf_header_take_record(struct perf_file *file, struct perf_record *record);
// Up to a NUL, or the end.
struct bytes perf_read_text(struct cursor *c);
