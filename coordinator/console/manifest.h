// The list of files that a run wrote, which is how later runs tell them from the user's. run/ has
// its own, because its names change from run to run.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/interner.h"

#define MANIFEST_NAME ".optmill-files"
#define STAGING_NAME ".optmill-staging"
#define RUN_FOLDER "run/"
#define SNAPSHOT_NAME "results.optmill"

// Adds the names in the manifest of `folder`/`prefix`, with `prefix` in front; its own too.
// Names that lead out of the folder are left out. `whole`, unless empty, is a folder with its slash
// that stands for all names in it.
void manifest_read(const char *folder, const char *prefix, struct bytes whole,
                   struct interner *names);

// The manifest for `prefix`, which is "" or RUN_FOLDER. `names` is sorted.
void manifest_encode(const struct interner *names, const char *prefix, struct buffer *out);
