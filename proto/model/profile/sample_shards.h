// How workers merge the sample table (proto/model/sharding.h). A shard has the functions whose own
// name's GUID leads there, so all calling contexts of a function meet in one.
//
// The coordinator's table then has every name, symbol and conflict. Its functions are *shelved*, or
// for a caller who leaves their trees to the shards, *outlines*: only the root and its head.
#pragma once

#include "proto/model/profile/sample_table.h"
#include "proto/model/sharding.h"

// Of what a shard sends, in this order.
enum sample_shard_port {
    SHARD_NAMES, // for profile_name_list_decode
    SHARD_OUTLINE,
    SHARD_ROWS, // any number of segments
    SHARD_PORT_COUNT
};

extern const struct sharding sample_sharding;
