// A file in the editor, and where the lines that the report and the trials speak of are in it now.
#pragma once

#include "coordinator/editor/file_remarks.h"
#include "coordinator/editor/line_map.h"
#include "coordinator/editor/offers.h"

enum { SINCE_REPORT, SINCE_TRIALS, LINE_MAP_COUNT };

// One that is closed keeps its earlier texts, since saving it has overwritten them on disk.
struct document {
    struct bytes uri;
    const char *path, *real_path; // NULL unless it is a file
    bool is_open;
    uint64_t version;
    struct text text;

    struct reported_file file;
    bool is_outdated; // the report has the file, but a text of it that is not to be had
    struct line_map maps[LINE_MAP_COUNT];
    struct file_remarks *remarks; // NULL until they are asked for
    struct arena arena;
};

struct document *document_new(struct bytes uri);
void document_free(struct document *document);

// `report` may be NULL. Tie it to the trials after each time that it is tied to a report.
void document_tie_to_report(struct document *document, const struct served_report *report);
void document_tie_to_trials(struct document *document, const struct offers *trials);

void document_drop_remarks(struct document *document);

// After its text has changed.
void document_settle(struct document *document);

static inline bool document_is_at(const struct document *document, const char *real_path)
{
    return real_path && document->real_path && strcmp(document->real_path, real_path) == 0;
}
