// The report that the editor is shown. Opening it reads its findings, and of the snapshot only
// which files it names and where they were; remarks are read a file at a time.
#pragma once

#include "coordinator/editor/json_tree.h"
#include "coordinator/merge/snapshot.h"
#include "coordinator/sources/sources.h"

// One place of a finding in report.json.
struct finding_site {
    uint32_t path;
    size_t rank; // of the finding, from 1
    const struct json_node *finding, *place;
};

struct served_report {
    struct input input;
    struct snapshot snapshot;
    uint64_t written; // in nanoseconds
    // The provenance, and where to look for sources. Also the remarks, if there is no guide.
    struct table_set tables;
    uint64_t hottest;

    struct interner paths; // of source files, as the report has them
    struct file_names spellings;
    const char *root; // the editor's workspace, or NULL
    const char *folders[2];
    struct source_finder *finder;

    ARRAY(struct finding_site) sites; // the best finding first
    struct arena arena;
};

// NULL, with `err` set, if none of it can be read. Borrows `sources` and `root`.
struct served_report *served_report_open(const char *snapshot_path,
                                         const struct source_settings *sources, const char *root,
                                         struct error *err);
void served_report_close(struct served_report *report); // takes NULL

bool served_report_add_findings(struct served_report *report, const char *json_path,
                                struct error *err);

// The first damage among the parts that were read so far, or NULL.
const struct error *served_report_damage(const struct served_report *report);
