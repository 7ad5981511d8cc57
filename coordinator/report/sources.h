// Finds the source files that remarks and other tables name.
#pragma once

#include "coordinator/cli/options.h"

struct source_settings {
    struct text_list folders;   // --source-dir
    struct text_list path_maps; // --path-map OLD=NEW
};

extern const struct option_group source_options;
