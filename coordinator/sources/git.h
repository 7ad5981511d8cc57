// What is asked of git. Without git, or outside a repository, every answer is "no" or empty.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/array.h"
#include "proto/base/buffer.h"

// The commit that is checked out; empty if there is none.
struct bytes git_head(const char *repository, struct arena *arena);

// A file at a commit, which git spells "COMMIT:PATH".
struct git_file {
    struct bytes commit, path;
};

// False unless it starts with a commit's id: it comes from a snapshot, and goes into a command.
bool git_file_parse(struct bytes spelled, struct git_file *file);
bool git_is_commit_id(struct bytes text);

// Replaces `content`.
bool git_read(const char *repository, struct git_file file, struct buffer *content);

// True only if git has the commit, and the file is not in it.
bool git_lacks(const char *repository, struct git_file file);

struct commit {
    struct bytes id, subject;
};

struct commit_list {
    struct commit *items;
    size_t count, capacity;
};

// Appends the commits after `since` that changed those lines of the file, the newest first.
void git_log_lines(const char *repository, struct bytes since, struct git_file file,
                   size_t first_line, size_t last_line, struct commit_list *commits,
                   struct arena *arena);
