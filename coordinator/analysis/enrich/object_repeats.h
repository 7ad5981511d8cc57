// Says which files hold code that another input has too, such as a program beside its objects.
#pragma once

#include "coordinator/merge/dataset.h"

// Each adds a skipped row to the problems for every such file.
void object_repeats_list_units(struct dataset *dataset);
void object_repeats_list_probes(struct dataset *dataset);
