// The totals of location coverage, as JSON.
#pragma once

#include "coordinator/print/json_writer.h"
#include "proto/model/object/location_table.h"

// Adds the members "locations" and "availability" to the open object.
void location_summary_json(const struct location_totals *totals, struct json_writer *json);

// Rounded down; 0 if `whole` is.
unsigned location_percent(uint64_t part, uint64_t whole);
