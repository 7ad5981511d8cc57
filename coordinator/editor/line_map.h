// Where the lines of an earlier text are now. A line that has changed is nowhere.
//
// An edit says which of two equal lines it removed, and a comparison of the texts finds the lines
// that an undo brought back. So both are used, and whichever keeps more lines holds.
#pragma once

#include "coordinator/editor/text.h"

#define NO_LINE SIZE_MAX

// Zero-initialise it; no line is anywhere until `earlier` is set, and the map settled.
struct line_map {
    struct text earlier;
    ARRAY(size_t) now; // by earlier line
};

// Replaces the bytes from `start` to `end` of `text`, and moves the lines of the maps that follow
// it. Settle them after the last edit.
void line_maps_edit(struct line_map *maps, size_t count, struct text *text, size_t start,
                    size_t end, struct bytes replacement);

void line_map_settle(struct line_map *map, const struct text *text);
void line_map_free(struct line_map *map); // leaves it usable

// Lines count from 0.
static inline size_t line_map_now(const struct line_map *map, uint64_t earlier_line)
{
    return earlier_line < map->now.count ? map->now.items[earlier_line] : NO_LINE;
}

size_t line_map_earlier(const struct line_map *map, uint64_t line);
