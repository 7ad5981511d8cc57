// For each function or file, the slices that have rows about it.
#pragma once

#include "coordinator/site/data.h"

struct mentions {
    size_t *starts; // by id, and then the end
    uint32_t *slices;
};

// Notes what a slice's rows are about, unless they are copies of other rows. Frees the maps.
void mentions_keep(struct slice *slice, struct id_map *functions, struct id_map *files);

// For a partition, which leaves the writing of its remarks to others.
void mentions_find_in_remarks(struct site_data *data);

struct mentions mentions_of_functions(const struct site_data *data);
struct mentions mentions_of_files(const struct site_data *data);
void mentions_add(const struct mentions *mentions, size_t id, struct part *part);
void mentions_free(struct mentions *mentions);
