// The rows of a long sheet that come first when it is sorted by any one of its number columns. They
// fit in one slice, so such an order has its first pages without the rest of the sheet.
#pragma once

#include "coordinator/print/sheet.h"
#include "coordinator/site/shortlist.h"

bool leaders_are_needed(const struct sheet *sheet, size_t rows_per_slice);

// 0 if it has no number columns.
size_t leaders_per_column(const struct sheet *sheet, size_t rows_per_slice);

// In the sheet's order.
struct id_list leaders_choose(const struct sheet *sheet, size_t rows_per_slice);
