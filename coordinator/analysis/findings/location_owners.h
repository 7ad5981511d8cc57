// Whether rows of the location table are about the project's own functions. Each file is judged
// once. Set the first two members and zero the rest.
#pragma once

#include "coordinator/analysis/remarks/ownership.h"
#include "proto/model/object/location_rows.h"

struct location_owners {
    const struct ownership *ownership;
    const struct file_names *files; // for rows whose files are as spelled; or NULL

    struct interner seen;
    ARRAY(bool) owned; // by id in `seen`
};

bool location_owners_own(struct location_owners *owners, const struct location_row *row);
void location_owners_free(struct location_owners *owners);
