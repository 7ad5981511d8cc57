// What the writer and the reader of results.optmill agree on. docs/snapshots.md has the layout.
#pragma once

#include "proto/base/bytes.h"

enum {
    SNAPSHOT_VERSION = 2,
    SNAPSHOT_VERSION_SIZE = 4,
    SNAPSHOT_NUMBER_SIZE = 8,                           // of a size, a checksum or an offset
    SNAPSHOT_PART_HEAD_SIZE = 2 * SNAPSHOT_NUMBER_SIZE, // the body's size, then its checksum
};

// The parts that are no table's segments. All but the guide have version 1.
#define PART_INDEX "index"
#define PART_GUIDE "guide" // see partition_guide.h
#define PART_JOINS "joins" // see partition.h
