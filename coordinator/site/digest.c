#include "coordinator/site/digest.h"

#include "coordinator/site/shortlist.h"
#include "proto/base/number.h"

// The bundles of one spot at a time.
struct spot {
    const struct catalog *catalog;
    ARRAY(struct bundle) bundles; // by first row
    ARRAY(size_t) classes;        // of each bundle
    uint32_t *bundle_of_class;    // 1 + its index, or 0
    size_t end;                   // the row after it
};

// A topic and a standing as one number.
static size_t class_count(const struct catalog *catalog)
{
    return catalog->remarks->topics.count * STANDING_COMBINATIONS;
}

static size_t class_of(const struct catalog *catalog, size_t row)
{
    return (size_t)selection_at(&catalog->shown, row)->topic * STANDING_COMBINATIONS +
           catalog->standings[row];
}

static struct spot spot_new(const struct catalog *catalog)
{
    return (struct spot){.catalog = catalog,
                         .bundle_of_class = memory_zeroed(class_count(catalog), sizeof(uint32_t))};
}

static void spot_free(struct spot *spot)
{
    array_free(&spot->bundles);
    array_free(&spot->classes);
    free(spot->bundle_of_class);
}

static bool same_spot(const struct catalog *catalog, size_t row, size_t other)
{
    const struct remark *a = selection_at(&catalog->shown, row);
    const struct remark *b = selection_at(&catalog->shown, other);
    return same_place(a->place, b->place) && (a->place.line || a->function == b->function);
}

static void bundle_merge(struct bundle *into, const struct bundle *other)
{
    if (other->hotness > into->hotness) {
        into->hotness = other->hotness;
        into->best = other->best;
    }
    into->first = into->size && into->first < other->first ? into->first : other->first;
    into->last = into->last > other->last ? into->last : other->last;
    into->size += other->size;
    into->count += other->count;
}

// Moves to the spot that starts at the row.
static void spot_read(struct spot *spot, size_t first)
{
    const struct catalog *catalog = spot->catalog;
    for (size_t i = 0; i < spot->classes.count; i++)
        spot->bundle_of_class[spot->classes.items[i]] = 0;
    spot->bundles.count = spot->classes.count = 0;
    uint32_t row = (uint32_t)first;
    for (; row < catalog->shown.count && same_spot(catalog, first, row); row++) {
        const struct remark *remark = selection_at(&catalog->shown, row);
        struct bundle one = {row, row,           row,
                             1,   remark->count, remark_hotness(catalog->remarks, remark)};
        uint32_t *known = &spot->bundle_of_class[class_of(catalog, row)];
        if (*known) {
            bundle_merge(&spot->bundles.items[*known - 1], &one);
        } else {
            array_push(&spot->bundles, one);
            array_push(&spot->classes, class_of(catalog, row));
            *known = (uint32_t)spot->bundles.count;
        }
    }
    spot->end = row;
}

// The topic's bundles that are shown when the standings in `switches` are.
static struct bundle spot_group(const struct spot *spot, size_t topic, unsigned switches)
{
    struct bundle group = {0};
    for (unsigned standing = 0; standing < STANDING_COMBINATIONS; standing++) {
        uint32_t known = spot->bundle_of_class[topic * STANDING_COMBINATIONS + standing];
        if (known && !(standing & ~switches))
            bundle_merge(&group, &spot->bundles.items[known - 1]);
    }
    return group;
}

// `lists` has one for each order.
static void offer_group(struct shortlist *lists, const struct catalog *catalog,
                        const struct bundle *group)
{
    struct remark_place place = selection_at(&catalog->shown, group->first)->place;
    uint32_t file = place.file == REMARK_NO_FILE ? UINT32_MAX : catalog->file_of_string[place.file];
    const struct contender ranks[ORDER_COUNT] = {
        [ORDER_HOTNESS] = {{~group->hotness, ~group->count}, group->first},
        [ORDER_TIMES] = {{~group->count}, group->first},
        [ORDER_SOURCE] = {{sort_pair(file, place.line), place.column, ~group->hotness,
                           ~group->count},
                          group->first},
    };
    // Without hotness its order is that of the counts.
    for (size_t order = 0; order < ORDER_COUNT; order++)
        if (order != ORDER_HOTNESS || catalog->has_hotness)
            shortlist_offer(&lists[order], GROUPS_PER_TOPIC, &ranks[order]);
}

// `lists` has one for each topic, setting of the switches and order.
static void offer_spot(struct shortlist *lists, const struct spot *spot)
{
    for (size_t i = 0; i < spot->bundles.count; i++) {
        size_t topic = spot->classes.items[i] / STANDING_COMBINATIONS;
        unsigned standing = spot->classes.items[i] % STANDING_COMBINATIONS;
        for (unsigned switches = 0; switches < STANDING_COMBINATIONS; switches++) {
            if (standing & ~switches)
                continue;
            struct bundle group = spot_group(spot, topic, switches);
            if (group.first == spot->bundles.items[i].first)
                offer_group(&lists[(topic * STANDING_COMBINATIONS + switches) * ORDER_COUNT],
                            spot->catalog, &group);
        }
    }
}

// Adds every bundle that shares its spot and topic with one of the rows, which ascend.
static void add_groups(struct digest *digest, struct spot *spot, const uint32_t *rows, size_t count)
{
    const struct catalog *catalog = spot->catalog;
    for (size_t at = 0, end = 0; at < count; at = end) {
        size_t first = rows[at];
        while (first && same_spot(catalog, first - 1, first))
            first--;
        spot_read(spot, first);
        while (end < count && rows[end] < spot->end)
            end++;
        for (size_t i = 0; i < spot->bundles.count; i++) {
            bool chosen = false;
            for (size_t winner = at; winner < end; winner++)
                chosen |= selection_at(&catalog->shown, rows[winner])->topic ==
                          spot->classes.items[i] / STANDING_COMBINATIONS;
            if (chosen)
                array_push(&digest->bundles, spot->bundles.items[i]);
        }
    }
}

void digests_of_orders(struct digests *digests, const struct catalog *catalog)
{
    size_t classes = class_count(catalog);
    digests->tally.items = memory_zeroed(classes, sizeof *digests->tally.items);
    digests->tally.count = digests->tally.capacity = classes;
    struct shortlist *lists = memory_zeroed(classes * ORDER_COUNT, sizeof *lists);
    struct spot spot = spot_new(catalog);
    while (spot.end < catalog->shown.count) {
        spot_read(&spot, spot.end);
        for (size_t i = 0; i < spot.bundles.count; i++)
            digests->tally.items[spot.classes.items[i]] += spot.bundles.items[i].size;
        offer_spot(lists, &spot);
    }
    for (size_t order = 0; order < ORDER_COUNT; order++) {
        struct id_list winners = {0};
        for (size_t i = 0; i < classes; i++)
            shortlist_finish(&lists[i * ORDER_COUNT + order], GROUPS_PER_TOPIC, &winners);
        id_list_tidy(&winners);
        add_groups(&digests->of_order[order], &spot, winners.ids.items, winners.ids.count);
        array_free(&winners.ids);
    }
    spot_free(&spot);
    free(lists);
}

void digests_of_files(struct digests *digests, const struct catalog *catalog, size_t few)
{
    digests->of_file.items = memory_zeroed(catalog->files.count, sizeof *digests->of_file.items);
    digests->of_file.count = digests->of_file.capacity = catalog->files.count;
    struct spot spot = spot_new(catalog);
    for (size_t row = 0; row < catalog->shown.count;) {
        const struct remark *remark = selection_at(&catalog->shown, row++);
        if (!remark_is_located(remark))
            continue;
        uint32_t id = catalog->file_of_string[remark->place.file];
        if (catalog->files.items[id].totals.all <= few)
            continue;
        spot_read(&spot, row - 1);
        array_append(&digests->of_file.items[id].bundles, spot.bundles.items, spot.bundles.count);
        row = spot.end;
    }
    for (size_t id = 0; id < catalog->files.count; id++)
        if (2 * digests->of_file.items[id].bundles.count > catalog->files.items[id].totals.all)
            array_free(&digests->of_file.items[id].bundles);
    spot_free(&spot);
}

void digests_free(struct digests *digests)
{
    for (size_t order = 0; order < ORDER_COUNT; order++)
        array_free(&digests->of_order[order].bundles);
    for (size_t id = 0; id < digests->of_file.count; id++)
        array_free(&digests->of_file.items[id].bundles);
    array_free(&digests->of_file);
    array_free(&digests->tally);
}
