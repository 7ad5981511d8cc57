// A build's sources as they were when it was analysed. The checkout moves on, so in a git
// repository a snapshot records the commit and each file's hash. A text is shown for a build only
// if it has that hash.
#pragma once

#include "coordinator/sources/git.h"
#include "coordinator/sources/sources.h"
#include "proto/model/profile/recording_table.h"
#include "proto/model/provenance_table.h"

// Appends a segment with the FACT_COMMIT, and a FACT_SOURCE for each file that `remarks` name; or
// neither, if there is no commit. It also has the recordings' loops: see loop_lines.h.
void checkout_record(const struct source_settings *settings, struct text_list input_paths,
                     const struct remark_table *remarks, const struct recording_table *recordings,
                     unsigned threads, struct buffer *segment);

struct checkout {
    struct source_finder *finder;
    const struct provenance_table *provenance;
    const char *repository; // today's; NULL if there is none
    bool doubts_today;      // a file whose hash was not recorded is not shown either
};

// Where git can be asked about a build's files; NULL if nowhere.
const char *checkout_find_repository(const struct checkout *checkout,
                                     const struct source_settings *settings, struct arena *arena);

// Replaces `content` with the build's own text: today's, or else the commit's. Empties it
// otherwise.
void checkout_read(const struct checkout *checkout, struct bytes path, struct buffer *content);

// Empty if none was recorded.
struct bytes checkout_commit(const struct checkout *checkout);

// False unless the file was in a repository.
bool checkout_git_file(const struct checkout *checkout, struct bytes path, struct git_file *file);
