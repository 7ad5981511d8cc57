// Which words of a readable name need not be in the linkage name.
#pragma once

#include "proto/base/bytes.h"

// For letters, digits and underscores, which may be part of a longer word. False only if every
// readable name that contains them has a linkage name that does.
bool demangler_may_write(struct bytes word);
