#include "coordinator/editor/line_map.h"

#include "proto/base/interner.h"
#include "proto/base/sort.h"

// Each round is linear but for a logarithm, so this bounds the time for any two texts.
enum { MOST_ROUNDS = 8 };

struct span {
    size_t first, end;
};

struct comparison {
    const struct text *earlier, *later;
    size_t *now; // by earlier line
    size_t matched;
};

struct pair {
    size_t earlier, later;
    size_t before; // the pair before it in the longest run that it ends
};

struct pairs {
    ARRAY(struct pair) all;
};

struct occurrences {
    size_t earlier, later;
    size_t next; // the first of the later ones that has no partner yet
};

static bool match_if_equal(struct comparison *c, size_t earlier, size_t later)
{
    if (!bytes_equal(text_line(c->earlier, earlier), text_line(c->later, later)))
        return false;
    c->now[earlier] = later;
    c->matched++;
    return true;
}

// Pairs, in order, the lines that are as frequent in one span as in the other. Most occur once.
static void find_pairs(const struct comparison *c, struct span a, struct span b,
                       struct pairs *pairs)
{
    struct interner lines = {0};
    struct occurrences *seen = memory_zeroed(b.end - b.first, sizeof *seen); // by id in `lines`
    size_t *following = memory_alloc(b.end - b.first, sizeof *following);
    uint32_t id;
    for (size_t i = b.end; i-- > b.first;) {
        struct occurrences *line = &seen[interner_add(&lines, text_line(c->later, i))];
        following[i - b.first] = line->next;
        line->next = i;
        line->later++;
    }
    for (size_t i = a.first; i < a.end; i++)
        if (interner_find(&lines, text_line(c->earlier, i), &id))
            seen[id].earlier++;
    for (size_t i = a.first; i < a.end; i++) {
        if (!interner_find(&lines, text_line(c->earlier, i), &id) ||
            seen[id].earlier != seen[id].later)
            continue;
        array_push(&pairs->all, (struct pair){i, seen[id].next, NO_LINE});
        seen[id].next = following[seen[id].next - b.first];
    }
    free(following);
    free(seen);
    interner_free(&lines);
}

// Links the pairs into runs that ascend in both texts. Returns the last of the longest, or NO_LINE.
static size_t link_runs(struct pair *pairs, size_t count)
{
    size_t *ends = memory_alloc(count, sizeof *ends), longest = 0; // by length, less one
    for (size_t i = 0; i < count; i++) {
        size_t length = COUNT_BEFORE(longest, at, pairs[ends[at]].later < pairs[i].later);
        pairs[i].before = length ? ends[length - 1] : NO_LINE;
        ends[length] = i;
        longest += length == longest;
    }
    size_t last = longest ? ends[longest - 1] : NO_LINE;
    free(ends);
    return last;
}

// A patience diff: the longest run of pairs is kept, and each gap in it compared by itself.
static void compare(struct comparison *c, struct span a, struct span b, unsigned round)
{
    while (a.first < a.end && b.first < b.end && match_if_equal(c, a.first, b.first))
        a.first++, b.first++;
    while (a.first < a.end && b.first < b.end && match_if_equal(c, a.end - 1, b.end - 1))
        a.end--, b.end--;
    if (a.first == a.end || b.first == b.end || round == MOST_ROUNDS)
        return;
    struct pairs pairs = {0};
    find_pairs(c, a, b, &pairs);
    if (!pairs.all.count)
        return;
    for (size_t i = link_runs(pairs.all.items, pairs.all.count); i != NO_LINE;
         i = pairs.all.items[i].before) {
        struct pair pair = pairs.all.items[i];
        compare(c, (struct span){pair.earlier, a.end}, (struct span){pair.later, b.end}, round + 1);
        a.end = pair.earlier;
        b.end = pair.later;
    }
    compare(c, a, b, round + 1);
    array_free(&pairs.all);
}

void line_maps_edit(struct line_map *maps, size_t count, struct text *text, size_t start,
                    size_t end, struct bytes replacement)
{
    // The lines that the edit touches. Not one that it only adjoins, unless they get joined.
    struct span touched = {text_line_at(text, start), text_line_at(text, end)};
    size_t into_first = start - text->starts.items[touched.first];
    touched.first += into_first && into_first >= text_line(text, touched.first).size;
    touched.end += end > text->starts.items[touched.end];
    size_t lines_before = text_line_count(text);
    text_replace(text, start, end, replacement);
    for (struct line_map *map = maps; map < maps + count; map++)
        for (size_t i = 0; i < map->now.count; i++) {
            size_t *line = &map->now.items[i];
            if (*line != NO_LINE && *line >= touched.first)
                *line =
                    *line < touched.end ? NO_LINE : *line + text_line_count(text) - lines_before;
        }
}

// Returns how many lines are left.
static size_t drop_changed(struct line_map *map, const struct text *text)
{
    size_t kept = 0, least = 0;
    for (size_t i = 0; i < map->now.count; i++) {
        size_t line = map->now.items[i];
        if (line >= least && line < text_line_count(text) &&
            bytes_equal(text_line(&map->earlier, i), text_line(text, line))) {
            least = line + 1;
            kept++;
        } else {
            map->now.items[i] = NO_LINE;
        }
    }
    return kept;
}

void line_map_settle(struct line_map *map, const struct text *text)
{
    size_t count = text_line_count(&map->earlier);
    struct comparison c = {&map->earlier, text, .now = memory_alloc(count, sizeof *c.now)};
    for (size_t i = 0; i < count; i++)
        c.now[i] = NO_LINE;
    compare(&c, (struct span){0, count}, (struct span){0, text_line_count(text)}, 0);
    if (c.matched > drop_changed(map, text)) {
        map->now.count = 0;
        array_append(&map->now, c.now, count);
    }
    free(c.now);
}

void line_map_free(struct line_map *map)
{
    text_free(&map->earlier);
    array_free(&map->now);
}

size_t line_map_earlier(const struct line_map *map, uint64_t line)
{
    for (size_t i = 0; line != NO_LINE && i < map->now.count; i++)
        if (map->now.items[i] == line)
            return i;
    return NO_LINE;
}
