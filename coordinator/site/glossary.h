// A part that spells out some of the catalog's strings, for web/strings.js. It is a run of blocks,
// which unpack one by one. Each has its ids, and two packed runs: how each string is shown, and
// each string that differs from that.
#pragma once

#include "coordinator/site/data.h"

// `ids` ascend, unless the report is indexed.
void glossary_add(struct part *part, const struct catalog *catalog, const uint32_t *ids,
                  size_t count);

// The indexes of some strings in an order that every catalog agrees on: that of their texts. The
// caller frees them.
struct sort_entry *glossary_order(const struct catalog *catalog, const uint64_t *ids, size_t count);

// Writes a slice's own strings, and adds their grams to its signature if it has one. Unless `ends`
// is NULL, it gets the ends of each string as shown, by its number in `strings`.
uint64_t glossary_write(struct site_data *data, size_t slice, const struct id_map *strings,
                        struct text_ends *ends);

// What an address calls the string; perhaps in `scratch`.
struct bytes glossary_key(const struct catalog *catalog, uint32_t id, struct buffer *scratch);
