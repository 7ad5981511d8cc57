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

static size_t class_count(const struct catalog *catalog)
{
    return catalog->topics->topics.count * STANDING_COMBINATIONS;
}

static struct spot spot_new(const struct catalog *catalog)
{
    struct spot spot = {.catalog = catalog,
                        .bundle_of_class = memory_zeroed(class_count(catalog), sizeof(uint32_t))};
    array_reserve(&spot.bundles, 1);
    return spot;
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

struct bundle bundle_of_row(const struct catalog *catalog, uint32_t row)
{
    const struct remark *remark = selection_at(&catalog->shown, row);
    struct span span =
        catalog->spans ? catalog->spans[row] : (struct span){.size = 1, .count = remark->count};
    return (struct bundle){row,          row,        row,
                           span.size,    span.count, remark_hotness(catalog->remarks, remark),
                           remark->count};
}

static row_address address_of(const struct catalog *catalog, uint32_t row)
{
    const uint32_t *starts = catalog->slice_starts.items;
    size_t slice = COUNT_BEFORE(catalog->slice_starts.count - 1, i, starts[i + 1] <= row);
    return sort_pair((uint32_t)slice, row - starts[slice]);
}

struct span bundle_span(const struct catalog *catalog, const struct bundle *bundle)
{
    const struct span *spans = catalog->spans;
    return (struct span){spans ? spans[bundle->first].first : address_of(catalog, bundle->first),
                         spans ? spans[bundle->best].best : address_of(catalog, bundle->best),
                         spans ? spans[bundle->last].last : address_of(catalog, bundle->last),
                         bundle->size, bundle->count};
}

static void bundle_merge(struct bundle *into, const struct bundle *other)
{
    if (other->hotness != into->hotness ? other->hotness > into->hotness
                                        : other->best_count > into->best_count) {
        into->best_count = other->best_count;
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
        struct bundle one = bundle_of_row(catalog, row);
        uint32_t *known = &spot->bundle_of_class[catalog_class(catalog, row)];
        if (*known) {
            bundle_merge(&spot->bundles.items[*known - 1], &one);
        } else {
            array_push(&spot->bundles, one);
            array_push(&spot->classes, catalog_class(catalog, row));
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
    uint32_t file = catalog_file(catalog, place);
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

// Adds to each order's list a row of each of its groups.
static void find_winners(struct spot *spot, struct id_list *const winners[ORDER_COUNT])
{
    size_t classes = class_count(spot->catalog);
    struct shortlist *lists = memory_zeroed(classes * ORDER_COUNT, sizeof *lists);
    for (spot->end = 0; spot->end < spot->catalog->shown.count;) {
        spot_read(spot, spot->end);
        offer_spot(lists, spot);
    }
    for (size_t i = 0; i < classes * ORDER_COUNT; i++)
        shortlist_finish(&lists[i], GROUPS_PER_TOPIC, winners[i % ORDER_COUNT]);
    free(lists);
}

// Frees the list.
static struct digest digest_of_winners(struct spot *spot, struct id_list *winners)
{
    struct digest digest = {0};
    id_list_tidy(winners);
    add_groups(&digest, spot, winners->ids.items, winners->ids.count);
    array_free(&winners->ids);
    return digest;
}

void digests_of_orders(struct digest of_order[ORDER_COUNT], const struct catalog *catalog)
{
    struct spot spot = spot_new(catalog);
    struct id_list winners[ORDER_COUNT] = {0};
    find_winners(&spot, (struct id_list *[]){&winners[0], &winners[1], &winners[2]});
    for (size_t order = 0; order < ORDER_COUNT; order++)
        of_order[order] = digest_of_winners(&spot, &winners[order]);
    spot_free(&spot);
}

static void add_every_bundle(const struct spot *spot, struct id_list *rows)
{
    for (size_t i = 0; i < spot->bundles.count; i++)
        array_push(&rows->ids, spot->bundles.items[i].first);
}

struct digest digest_of_stretch(const struct catalog *catalog)
{
    struct spot spot = spot_new(catalog);
    struct id_list winners = {0};
    find_winners(&spot, (struct id_list *[]){&winners, &winners, &winners});
    add_every_bundle(&spot, &winners);
    spot_read(&spot, 0);
    add_every_bundle(&spot, &winners);
    struct digest digest = digest_of_winners(&spot, &winners);
    spot_free(&spot);
    return digest;
}

static size_t rows_before_file(const struct catalog *catalog, uint64_t file)
{
    return COUNT_BEFORE(catalog->shown.count, row,
                        catalog_file(catalog, selection_at(&catalog->shown, row)->place) < file);
}

struct digest digest_of_file(const struct catalog *catalog, uint32_t file)
{
    struct digest digest = {0};
    struct spot spot = spot_new(catalog);
    size_t end = rows_before_file(catalog, (uint64_t)file + 1);
    for (spot.end = rows_before_file(catalog, file); spot.end < end;) {
        spot_read(&spot, spot.end);
        array_append(&digest.bundles, spot.bundles.items, spot.bundles.count);
    }
    spot_free(&spot);
    return digest;
}

bool digest_pays(const struct digest *digest, unsigned grain)
{
    uint64_t remarks = 0;
    for (size_t i = 0; i < digest->bundles.count; i++)
        remarks += digest->bundles.items[i].size;
    return 2 * digest->bundles.count <= remarks &&
           digest->bundles.count <= MOST_BUNDLES_OF_A_FILE / grain;
}
