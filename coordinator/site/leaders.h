// The rows of a long sheet that come first when it is sorted by any one of its number columns. They
// fit in one slice, so such an order has its first pages without the rest of the sheet.
#pragma once

#include "coordinator/print/sheet.h"
#include "coordinator/site/shortlist.h"

// 0 if the sheet has no need of leaders.
size_t leaders_per_column(const struct sheet *sheet, size_t rows_per_slice);

// In the sheet's order.
struct id_list leaders_choose(const struct sheet *sheet, size_t rows_per_slice);
