// The template that an instantiation comes from.
#pragma once

#include "proto/base/buffer.h"

// Appends `name` with its template arguments left out: "std::vector<>::push_back".
void template_family_add(struct buffer *out, struct bytes name);
