// The overview's list of remarks.
#pragma once

#include "coordinator/site/digest.h"

// Given a count, lists that many, hottest first. Otherwise lists a few from the default view, each
// from another place and not all from one function; other remarks only if that view is empty.
void hottest_add(struct buffer *out, const struct catalog *catalog, struct optional_number count);

// Of some of the table's rows, all that the list may have.
struct digest hottest_candidates(const struct catalog *catalog, struct optional_number count);
