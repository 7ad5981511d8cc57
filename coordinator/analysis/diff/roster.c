// Reads what roster_writer.c writes.
#include "coordinator/analysis/diff/roster.h"

#include "proto/base/number.h"

static void read_head(struct roster_side *own, struct cursor *c)
{
    own->uses |= (unsigned)cursor_below(c, FUNCTION_USE_LIMIT);
    own->any_cold |= cursor_below(c, 2);
    own->any_recorded |= cursor_below(c, 2);
    own->hottest = number_max(own->hottest, cursor_uleb(c));
    own->hottest_recorded = number_max(own->hottest_recorded, cursor_uleb(c));
    for (size_t left = cursor_count(c, 1); left; left--)
        interner_add(&own->paths, cursor_sized(c));
}

void roster_take(struct roster *roster, struct shares *shares)
{
    *roster =
        (struct roster){shares, .parcels = shares_ask(shares, ASK_ROSTER, &(struct buffer){0})};
    for (struct answers heads = shares_answers(shares, &roster->parcels, PORT_ROSTER_HEAD);
         answers_next(&heads);) {
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            read_head(&roster->sides[side], &heads.c);
        roster->has_giants |= cursor_below(&heads.c, 2);
    }
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        free(interner_sort(&roster->sides[side].paths));
}

void roster_free(struct roster *roster)
{
    array_free(&roster->parcels.all);
    interner_free(&roster->sides[OLD].paths);
    interner_free(&roster->sides[NEW].paths);
}

// One side of a share's list.
struct listed_side {
    ARRAY(struct bytes) paths;
    ARRAY(uint32_t) ids;   // of those in the roster's, or NO_PARTNER
    ARRAY(uint32_t) files; // of the current function
};

static void read_paths(struct listed_side *listed, const struct interner *known, struct cursor *c)
{
    listed->paths.count = listed->ids.count = 0;
    for (size_t left = cursor_count(c, 1); left; left--) {
        uint32_t id = NO_PARTNER;
        array_push(&listed->paths, cursor_sized(c));
        interner_find(known, *array_last(&listed->paths), &id);
        array_push(&listed->ids, id);
    }
}

static struct roster_facts read_facts(struct listed_side *listed, struct cursor *c)
{
    struct roster_facts facts = {(unsigned)cursor_below(c, FUNCTION_USE_LIMIT), .home = BYTES("")};
    if (!facts.uses)
        return facts;
    facts.home_line = cursor_uleb32(c);
    size_t home = facts.home_line ? cursor_below(c, listed->paths.count) : 0;
    if (facts.home_line && home < listed->paths.count)
        facts.home = listed->paths.items[home];
    listed->files.count = 0;
    for (size_t left = cursor_count(c, 1); left; left--) {
        size_t file = cursor_below(c, listed->ids.count);
        if (file < listed->ids.count && listed->ids.items[file] != NO_PARTNER)
            array_push(&listed->files, listed->ids.items[file]);
    }
    facts.files = listed->files.items;
    facts.file_count = listed->files.count;
    return facts;
}

void roster_each_function(const struct roster *roster,
                          void (*visit)(void *context, const struct roster_function *function),
                          void *context)
{
    struct listed_side listed[SIDE_COUNT] = {0};
    struct answers lists = shares_answers(roster->shares, &roster->parcels, PORT_ROSTER_FUNCTIONS);
    for (uint32_t share = 0; answers_next(&lists); share++) {
        struct cursor *c = &lists.c;
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            read_paths(&listed[side], &roster->sides[side].paths, c);
        while (cursor_left(c)) {
            struct roster_function function = {cursor_uint(c, sizeof(uint64_t)), .share = share};
            for (enum side side = OLD; side < SIDE_COUNT; side++)
                function.sides[side] = read_facts(&listed[side], c);
            if (!function.sides[OLD].uses || !function.sides[NEW].uses)
                function.stem = cursor_uleb(c);
            if (cursor_ok(c))
                visit(context, &function);
        }
    }
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        array_free(&listed[side].paths);
        array_free(&listed[side].ids);
        array_free(&listed[side].files);
    }
}

void roster_each_frame(const struct roster *roster, enum side side,
                       void (*visit)(void *context, const struct roster_frame *frame),
                       void *context)
{
    for (struct answers lists = shares_answers(roster->shares, &roster->parcels,
                                               side == OLD ? PORT_OLD_FRAMES : PORT_NEW_FRAMES);
         answers_next(&lists);) {
        for (struct cursor *c = &lists.c; cursor_left(c);) {
            struct bytes name = cursor_sized(c), file = cursor_sized(c);
            uint64_t n[6];
            cursor_ulebs(c, n, COUNT_OF(n));
            visit(context,
                  &(struct roster_frame){name, file, (uint32_t)n[0], n[1], n[2], n[3], n[4], n[5]});
        }
    }
}

struct key_search {
    unsigned uses;
    struct id_map *keys;
};

static void add_key(void *context, const struct roster_function *function)
{
    const struct key_search *search = context;
    if (function->sides[NEW].uses & search->uses)
        id_map_add(search->keys, function->key);
}

void roster_add_keys(const struct roster *roster, unsigned uses, struct id_map *keys)
{
    roster_each_function(roster, add_key, &(struct key_search){uses, keys});
}
