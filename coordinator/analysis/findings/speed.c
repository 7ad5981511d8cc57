// From misses to findings.
#include "coordinator/analysis/findings/speed.h"

#include "coordinator/analysis/findings/miss_sites.h"
#include "coordinator/merge/board.h"

static void store_groups(const struct depot *depot, struct group_list *list, size_t count)
{
    struct buffer *buckets = memory_zeroed(count, sizeof *buckets);
    group_list_encode(list, buckets, count);
    group_list_free(list);
    depot_store_each(depot, PORT_MISS_GROUPS, buckets, count, NULL);
    free(buckets);
}

static void load_groups(const struct depot *depot, const struct parcels *parcels,
                        struct group_list *list)
{
    struct buffer content = {0};
    for (size_t i = 0; i < parcels->all.count; i++) {
        struct cursor c =
            cursor_over(depot->load(depot, &parcels->all.items[i], &content), depot->err);
        group_list_decode(list, &c);
    }
    buffer_free(&content);
}

void speed_run_sites(struct reduction *task)
{
    size_t buckets = 1 + cursor_below(&task->terms, BOARD_MOST_BUCKETS);
    struct site_rules rules = {
        .lto = (enum lto_state)cursor_below(&task->terms, LTO_LINK_PERHAPS_MISSING + 1)};
    rules.of_samples = cursor_below(&task->terms, 2);
    struct miss_list misses = misses_receive(task);
    struct group_list list = sites_gather(&misses, rules);
    group_list_trim_sites(&list);
    store_groups(&task->depot, &list, buckets);
}

void speed_run_groups(struct reduction *task)
{
    struct group_list list = {0};
    load_groups(&task->depot, &task->inputs, &list);
    group_list_rank(&list, cursor_uleb(&task->terms));
    store_groups(&task->depot, &list, 1);
}

// Runs the orders that have inputs, which then come first, and returns their count.
static size_t run_stage(const struct reduce_farm *farm, const char *reducer,
                        struct reduce_order *orders, size_t count, const uint64_t *terms,
                        size_t term_count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!orders[i].inputs.all.count)
            continue;
        orders[kept] = orders[i];
        buffer_add_ulebs(&orders[kept++].terms, terms, term_count);
    }
    farm->run(farm, reducer, orders, kept);
    return kept;
}

static struct group_list rank_on_workers(const struct board *board, struct site_rules rules,
                                         uint64_t limit)
{
    const struct reduce_farm *farm = board_farm(board);
    size_t buckets = board_bucket_count(board);
    struct reduce_order *by_site = misses_route(board);
    const uint64_t terms[] = {buckets - 1, rules.lto, rules.of_samples};
    size_t count = run_stage(farm, "sites", by_site, buckets, terms, COUNT_OF(terms));
    struct reduce_order *by_group = memory_zeroed(buckets, sizeof *by_group);
    reduce_route(by_site, count, PORT_MISS_GROUPS, by_group, buckets);
    size_t ranked = run_stage(farm, "groups", by_group, buckets, &limit, 1);
    reduce_orders_drop(farm, by_site, count);
    reduce_orders_free(by_site, count);

    struct group_list list = {0};
    for (size_t i = 0; i < ranked; i++) {
        load_groups(farm->depot, &by_group[i].outputs, &list);
        if (list.groups.count / 2 > limit)
            group_list_rank(&list, limit);
    }
    reduce_orders_drop(farm, by_group, ranked);
    reduce_orders_free(by_group, ranked);
    return list;
}

// The list's groups are the findings from `first` on.
static void add_places(struct findings *findings, size_t first, const struct group_list *list,
                       const struct triage *triage)
{
    size_t count = list->sites.count;
    struct miss_number *shown = memory_alloc(count, sizeof *shown);
    for (size_t i = 0; i < count; i++)
        shown[i] = list->sites.items[i].shown;
    struct miss_text *texts = memory_zeroed(count, sizeof *texts);
    misses_quote(triage, shown, count, texts, &findings->arena);
    for (size_t i = 0; i < count; i++) {
        const struct miss_site *site = &list->sites.items[i];
        struct finding *finding = &findings->rows.items[first + site->group];
        if (!finding->place_count) {
            finding->callee = texts[i].callee;
            finding->subject = texts[i].topic;
            finding->figure = texts[i].spills;
        }
        texts[i].place.hotness = site->hotness;
        findings_add_place(findings, finding, texts[i].place);
    }
    free(texts);
    free(shown);
}

void findings_add_speed(struct findings *findings, const struct triage *triage, enum lto_state lto,
                        uint64_t limit)
{
    struct site_rules rules = {lto, findings->ranking == RANKED_BY_RECORDING};
    struct group_list list;
    if (triage->board) {
        list = rank_on_workers(triage->board, rules, limit);
    } else {
        struct miss_list misses = misses_list(triage);
        list = sites_gather(&misses, rules);
    }
    group_list_rank(&list, limit);
    size_t first = findings->rows.count;
    for (size_t i = 0; i < list.groups.count; i++) {
        const struct miss_group *group = &list.groups.items[i];
        struct finding *finding = findings_add(findings, group->cause);
        finding->hotness = group->hotness;
        finding->estimate = group->estimate;
        finding->count = group->site_count;
    }
    findings->left_out = list.left_out;
    add_places(findings, first, &list, triage);
    group_list_free(&list);
}
