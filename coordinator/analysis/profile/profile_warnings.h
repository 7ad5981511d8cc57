// What a merge of profiles had to leave out or could not tell apart.
#pragma once

#include "coordinator/merge/dataset.h"
#include "proto/base/arena.h"
#include "proto/base/array.h"

struct profile_warning {
    const char *kind;      // of the profile, or empty
    struct bytes function; // or empty
    const char *message;
    const char *path; // of the input that lost, or NULL. It is not in snapshots, so not for reports
};

// Zero-initialise it. Texts are borrowed from the dataset or from `arena`.
struct profile_warnings {
    ARRAY(struct profile_warning) rows;
    struct arena arena;
};

void profile_warnings_build(struct profile_warnings *warnings, const struct dataset *dataset);
void profile_warnings_free(struct profile_warnings *warnings);

// Prints the first few of each input on standard error.
void profile_warnings_complain(const struct dataset *dataset);
