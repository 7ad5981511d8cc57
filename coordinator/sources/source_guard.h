// Remarks may name any path, and reports get published. Only what is plainly source code is read.
#pragma once

#include "coordinator/sources/sources.h"

// Replaces `content` with the file at `path`, or empties it. The file must be regular, small
// enough, and text; and unless it and any link's target are named as source is, it must read like a
// C or C++ header.
enum source_status source_guard_read(const char *path, struct buffer *content);
