// What a report knows of a file that the editor has open: its paths there, and the text that the
// line numbers count in.
#pragma once

#include "coordinator/editor/served_report.h"
#include "coordinator/editor/text.h"

// Ids among the report's paths. Compilers in different folders name one header differently.
struct reported_file {
    ARRAY(uint32_t) paths;
};

// `path` is as the editor has it, and `real_path` without links. Leaves `file` without paths if the
// report does not know it.
void reported_file_find(struct reported_file *file, const struct served_report *report,
                        const char *path, const char *real_path);

bool reported_file_has(const struct reported_file *file, uint32_t path);

// Replaces `text`, which may hold an earlier answer, with the file as it was analysed. False if
// that has changed, and is not to be had. `shown` is what the editor holds.
bool reported_file_read(const struct reported_file *file, const struct served_report *report,
                        const char *real_path, struct bytes shown, struct text *text);
