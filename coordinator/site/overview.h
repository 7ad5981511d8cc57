// index.html: the verdict, what to fix first, where the time goes and what was wrong with the
// input, and then the first rows of every sheet. All of it is readable without JavaScript.
#pragma once

#include "coordinator/site/catalog.h"

// `hottest_rows` has the candidates for its list of remarks. `stamp` goes into the script's
// address.
void overview_write(const struct catalog *catalog, const struct source_tally *sources,
                    const struct catalog *hottest_rows, struct optional_number hottest,
                    const char *stamp, struct output_folder *folder);
