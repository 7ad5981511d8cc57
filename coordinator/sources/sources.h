// Finds the source files that remarks and other tables name.
#pragma once

#include "coordinator/console/options.h"
#include "coordinator/names/file_names.h"
#include "proto/base/buffer.h"
#include "proto/model/remarks/remark_table.h"

struct source_settings {
    struct text_list folders;   // --source-dir
    struct text_list path_maps; // --path-map OLD=NEW
    // The folders hold an earlier state of the tree, so they go before an absolute path.
    bool folders_first;
};

extern const struct option_group source_options;

// False if a setting cannot be what the user meant. Call it before any long work.
bool source_settings_check(const struct source_settings *settings, struct error *err);

enum source_status {
    SOURCE_MISSING,
    SOURCE_REFUSED, // something is there, but it is not source: see source_guard.h
    SOURCE_FOUND,
};

// Borrows its arguments. compile_commands.json is sought in and above `input_paths`.
struct source_finder *source_finder_new(const struct source_settings *settings,
                                        struct text_list input_paths,
                                        const struct remark_table *remarks,
                                        const struct file_names *files);
void source_finder_free(struct source_finder *finder);

// What it was given: the --source-dir folders, and the input paths.
struct text_list source_finder_folders(const struct source_finder *finder);
struct text_list source_finder_inputs(const struct source_finder *finder);

// Replaces `content` with the file that reports call `path`, or empties it.
// Any number of threads may call this at once.
enum source_status source_finder_read(struct source_finder *finder, struct bytes path,
                                      struct buffer *content);

// The same, and says where the file is: absolute, and without links. NULL if it is missing.
const char *source_finder_fetch(struct source_finder *finder, struct bytes path,
                                struct buffer *content, struct arena *arena);

// Just where it is, even if it is refused.
const char *source_finder_locate(struct source_finder *finder, struct bytes path,
                                 struct arena *arena);

// How a report's searches went. Zero-initialise it.
struct source_tally {
    size_t counts[SOURCE_FOUND + 1];         // by status
    struct bytes examples[SOURCE_FOUND + 1]; // the first name with each status; borrowed
};

void source_tally_add(struct source_tally *tally, struct bytes name, enum source_status status);

// Appends a sentence on the files with `status`, which is not SOURCE_FOUND, and what to pass.
// False if there are none.
bool source_tally_describe(const struct source_tally *tally, enum source_status status,
                           struct buffer *out);

// Prints those sentences on standard error.
void source_tally_complain(const struct source_tally *tally);
