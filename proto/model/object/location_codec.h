// A compile unit's coverage as a segment: its source, and then its *body*, which is a head and a
// part. Numbers are ULEB128, and hashes 8 bytes. What is decoded is kept in the table.
#pragma once

#include "proto/model/object/location_table.h"
#include "proto/model/object/object_shards.h"

bool location_unit_decode(struct cursor *c, const struct origin *origin,
                          struct location_table *table, struct location_unit *unit);

// Returns a hash of the body, which is never 0.
uint64_t location_body_encode(const struct location_unit *unit, struct buffer *out);

// That hash; for an outline, of the whole unit.
uint64_t location_unit_content(const struct location_unit *unit);

void location_head_encode(const struct location_unit *unit, struct buffer *out);

// Only the functions and the sets. `version` is the origin's.
void location_part_encode(const struct location_part *part, struct buffer *out);
struct location_part location_part_decode(struct cursor *c, uint32_t version,
                                          struct location_table *table);
