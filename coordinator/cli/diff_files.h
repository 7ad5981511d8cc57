// Writes a comparison into a report's folder.
#pragma once

#include "coordinator/analysis/diff/comparison.h"
#include "coordinator/console/output_folder.h"

// `formats` has a bit for each enum format. Beside a report of its own, the page is diff.html.
void diff_files_write(const struct comparison *comparison, unsigned formats, bool beside_report,
                      struct output_folder *folder);

// The file of the first of these formats, for a comparison on its own.
const char *diff_files_first(unsigned formats);
