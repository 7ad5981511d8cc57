// The sheets that lead the overview: the verdict's and the findings.
#pragma once

#include "coordinator/report/views/view.h"
#include "proto/base/buffer.h"

// Whether one of the functions below shows the sheet.
bool cards_show(const struct sheet *sheet);

void cards_add_verdict(struct buffer *out, const struct report *report);

// False if there are no findings.
bool cards_add_findings(struct buffer *out, const struct report *report);
