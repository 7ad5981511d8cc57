// From misses to findings: those with one cause and subject are a group, and groups are ranked.
#include "coordinator/analysis/findings/finders.h"

#include "coordinator/analysis/findings/misses.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

struct site {
    const struct listed_miss *miss; // the hottest
    uint32_t group;
    uint64_t hotness, estimate;
};

struct group {
    enum cause_id cause;
    uint64_t hotness, estimate, site_count;
    size_t rank; // SIZE_MAX if it is left out
    size_t shown_sites;
};

// The hotness of things that several misses may each give, wholly or in part.
struct tally {
    struct id_map ids, part_ids;
    ARRAY(uint64_t) totals, sums; // by id in `ids`; the second is of the parts
    ARRAY(uint64_t) parts;        // by id in `part_ids`
};

struct grouper {
    bool of_samples;
    struct id_map group_ids;
    struct tally of_sites, of_lines;
    ARRAY(struct group) groups;
    ARRAY(struct site) sites; // by id in `of_sites`
};

// The thing's hotness is its largest, or the sum of the largest in each host. Returns by how much
// the miss raised that.
static uint64_t tally_add(struct tally *tally, uint64_t key, const struct listed_miss *miss)
{
    uint32_t id = id_map_add(&tally->ids, key);
    if (id == tally->totals.count) {
        array_push(&tally->totals, 0);
        array_push(&tally->sums, 0);
    }
    uint64_t *total = &tally->totals.items[id], *sum = &tally->sums.items[id], before = *total;
    if (miss->host) {
        uint32_t part = id_map_add(&tally->part_ids, hash_mix(key, miss->host));
        if (part == tally->parts.count)
            array_push(&tally->parts, 0);
        uint64_t more = miss->hotness - number_min(miss->hotness, tally->parts.items[part]);
        tally->parts.items[part] += more;
        *sum = number_add(*sum, more);
    }
    *total = number_max(*total, number_max(*sum, miss->hotness));
    return *total - before;
}

static void tally_free(struct tally *tally)
{
    id_map_free(&tally->ids);
    id_map_free(&tally->part_ids);
    array_free(&tally->totals);
    array_free(&tally->sums);
    array_free(&tally->parts);
}

// `lead` is the miss whose finding it joins: itself, or another at its site.
static void add_miss(struct grouper *grouper, const struct listed_miss *miss,
                     const struct listed_miss *lead, enum cause_id cause)
{
    uint32_t id = id_map_add(&grouper->group_ids, hash_mix(hash_mix(0, cause), lead->subject));
    if (id == grouper->groups.count)
        array_push(&grouper->groups, (struct group){.cause = cause, .rank = SIZE_MAX});
    struct group *group = &grouper->groups.items[id];
    uint64_t key = hash_mix(miss->site, id), more = tally_add(&grouper->of_sites, key, miss);
    uint32_t at = id_map_add(&grouper->of_sites.ids, key);
    if (at == grouper->sites.count) {
        array_push(&grouper->sites, (struct site){.miss = lead, .group = id});
        group->site_count++;
    }
    struct site *site = &grouper->sites.items[at];
    if (lead->hotness > site->miss->hotness)
        site->miss = lead;
    site->hotness += more;
    group->estimate += miss->estimate - number_min(miss->estimate, site->estimate);
    site->estimate = number_max(site->estimate, miss->estimate);
    // A line's samples are spent once, however many sites it has.
    uint64_t line = hash_mix(hash_mix(0, id), sort_pair(miss->place.file, miss->place.line));
    if (grouper->of_samples)
        more = tally_add(&grouper->of_lines, miss->place.line ? line : key, miss);
    group->hotness = number_add(group->hotness, more);
}

static bool leads_load(const struct listed_miss *miss, const struct listed_miss *other)
{
    bool in_loop = cause_of(miss->cause)->grouping == GROUP_BY_FUNCTION;
    if (in_loop != (cause_of(other->cause)->grouping == GROUP_BY_FUNCTION))
        return in_loop;
    return miss->hotness != other->hotness ? miss->hotness > other->hotness
                                           : miss->estimate > other->estimate;
}

// The copies of one load may be missed for different reasons. It is still in one finding.
static void add_loads(struct grouper *grouper, const struct miss_list *misses)
{
    struct id_map ids = {0};
    ARRAY(const struct listed_miss *) leads = {0};
    for (size_t i = 0; i < misses->all.count; i++) {
        const struct listed_miss *miss = &misses->all.items[i];
        if (!cause_is_load(miss->cause))
            continue;
        uint32_t id = id_map_add(&ids, miss->site);
        if (id == leads.count)
            array_push(&leads, miss);
        else if (leads_load(miss, leads.items[id]))
            leads.items[id] = miss;
    }
    for (size_t i = 0; i < misses->all.count; i++) {
        const struct listed_miss *miss = &misses->all.items[i];
        uint32_t id;
        if (cause_is_load(miss->cause) && id_map_find(&ids, miss->site, &id))
            add_miss(grouper, miss, leads.items[id], leads.items[id]->cause);
    }
    id_map_free(&ids);
    array_free(&leads);
}

// Ties keep the order of the remark table, which depends on its content alone.
static struct sort_entry *rank_groups(const struct grouper *grouper)
{
    const struct group *groups = grouper->groups.items;
    size_t count = grouper->groups.count;
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        order[i].key = ~groups[i].estimate << 8 | groups[i].cause;
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = ~groups[order[i].id].hotness;
    sort_by_key(order, count);
    return order;
}

// The sites of the groups that have a rank, the weightiest first, but those without a line to
// edit last. Returns how many there are.
static size_t rank_sites(const struct grouper *grouper, struct sort_entry *order)
{
    const struct site *sites = grouper->sites.items;
    size_t count = 0;
    for (uint32_t id = 0; id < grouper->sites.count; id++)
        if (grouper->groups.items[sites[id].group].rank != SIZE_MAX)
            order[count++] = (struct sort_entry){~sites[id].estimate, id};
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = ~sites[order[i].id].hotness;
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = sites[order[i].id].miss->vague;
    sort_by_key(order, count);
    return count;
}

static void add_places(struct findings *findings, const struct grouper *grouper,
                       const struct triage *triage)
{
    struct sort_entry *order = sort_entries_new(grouper->sites.count);
    size_t ranked = rank_sites(grouper, order), count = 0;
    const struct listed_miss **shown = memory_alloc(ranked, sizeof(const struct listed_miss *));
    for (size_t i = 0; i < ranked; i++) {
        const struct site *site = &grouper->sites.items[order[i].id];
        if (grouper->groups.items[site->group].shown_sites++ >= FINDING_MOST_PLACES)
            continue;
        order[count].id = order[i].id;
        shown[count++] = site->miss;
    }
    struct miss_text *texts = memory_zeroed(count, sizeof *texts);
    misses_quote(triage, shown, count, texts, &findings->arena);
    for (size_t i = 0; i < count; i++) {
        const struct site *site = &grouper->sites.items[order[i].id];
        struct finding *finding = &findings->rows.items[grouper->groups.items[site->group].rank];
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
    free(order);
}

// With LTO, code is generated once for each program, and that does not count compiles.
static void drop_partial(struct miss_list *misses)
{
    size_t kept = 0;
    for (size_t i = 0; i < misses->all.count; i++)
        if (!misses->all.items[i].partial)
            misses->all.items[kept++] = misses->all.items[i];
    misses->all.count = kept;
}

void findings_add_speed(struct findings *findings, const struct triage *triage, enum lto_state lto,
                        uint64_t limit)
{
    struct grouper grouper = {.of_samples = findings->ranking == RANKED_BY_RECORDING};
    struct miss_list misses = misses_gather(triage);
    if (lto == LTO_LINKED)
        drop_partial(&misses);
    for (size_t i = 0; i < misses.all.count; i++) {
        const struct listed_miss *miss = &misses.all.items[i];
        if (cause_is_load(miss->cause))
            continue;
        if (miss->cause != CAUSE_CALL_ACROSS_FILES)
            add_miss(&grouper, miss, miss, miss->cause);
        else if (lto != LTO_LINK_MISSING) // then only the linker knows what became of the call
            add_miss(&grouper, miss, miss,
                     lto == LTO_LINKED ? CAUSE_CALL_NOT_IMPORTED : miss->cause);
    }
    add_loads(&grouper, &misses);
    id_map_free(&grouper.group_ids);
    tally_free(&grouper.of_sites);
    tally_free(&grouper.of_lines);

    struct sort_entry *order = rank_groups(&grouper);
    size_t kept = number_min(limit, grouper.groups.count);
    for (size_t i = 0; i < kept; i++) {
        struct group *group = &grouper.groups.items[order[i].id];
        group->rank = findings->rows.count;
        struct finding *finding = findings_add(findings, group->cause);
        finding->hotness = group->hotness;
        finding->estimate = group->estimate;
        finding->count = group->site_count;
    }
    findings->left_out = grouper.groups.count - kept;
    add_places(findings, &grouper, triage);
    free(order);
    array_free(&misses.all);
    array_free(&grouper.groups);
    array_free(&grouper.sites);
}
