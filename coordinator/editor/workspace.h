// All that a session knows: the editor, its documents, and the report and the trials, which are
// read again whenever their files change.
#pragma once

#include "coordinator/editor/client.h"
#include "coordinator/editor/document.h"

enum hint_kind { HINT_INLINED, HINT_VECTORIZED, HINT_HOT, HINT_KIND_COUNT };

struct editor_settings {
    const char *report; // a folder, or a snapshot
    const char *trials; // a folder or a try.json; NULL for the usual places
    unsigned hints;     // a bit for each hint_kind
    struct source_settings sources;
};

// Zero-initialise it, and set `settings`.
struct workspace {
    const struct editor_settings *settings;
    struct client client;
    ARRAY(struct document *) documents;

    const char *root; // the editor's folder, or NULL
    const char *report_path, *trials_path;
    struct served_report *report; // NULL while there is none
    struct offers trials;
    uint64_t report_stamp, trials_stamp; // of their files, when those were read
    bool told_of_damage;
    struct arena arena;
};

// Paths that do not exist in the working folder are taken from `root_uri`, which may be empty.
void workspace_start(struct workspace *workspace, struct bytes root_uri);
void workspace_free(struct workspace *workspace);

// Reads what has changed on disk. Returns whether the report has.
bool workspace_reload(struct workspace *workspace);

// NULL unless it is open.
struct document *workspace_find(const struct workspace *workspace, struct bytes uri);
struct document *workspace_find_file(const struct workspace *workspace, const char *real_path);

struct document *workspace_open(struct workspace *workspace, struct bytes uri, struct bytes text);
void workspace_close(struct workspace *workspace, struct document *document);

// NULL if the report has nothing on the document.
const struct file_remarks *workspace_remarks(struct workspace *workspace,
                                             struct document *document);
