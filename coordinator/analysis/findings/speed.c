// From misses to findings: those with one cause and subject are a group, and groups are ranked.
#include "coordinator/analysis/findings/finders.h"

#include "coordinator/analysis/findings/misses.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

struct site {
    const struct listed_miss *miss; // the hottest
    uint32_t group;
    uint64_t estimate;
};

struct group {
    enum cause_id cause;
    uint64_t hotness, estimate, site_count;
    size_t rank; // SIZE_MAX if it is left out
    size_t shown_sites;
};

struct grouper {
    struct id_map group_ids, site_ids;
    ARRAY(struct group) groups;
    ARRAY(struct site) sites;
};

static void add_miss(struct grouper *grouper, const struct listed_miss *miss, enum cause_id cause)
{
    uint32_t group = id_map_add(&grouper->group_ids, hash_mix(hash_mix(0, cause), miss->subject));
    if (group == grouper->groups.count)
        array_push(&grouper->groups, (struct group){.cause = cause, .rank = SIZE_MAX});
    uint32_t id = id_map_add(&grouper->site_ids, hash_mix(miss->site, group));
    if (id == grouper->sites.count)
        array_push(&grouper->sites, (struct site){.miss = miss, .group = group});
    struct site *site = &grouper->sites.items[id];
    if (miss->hotness > site->miss->hotness)
        site->miss = miss;
    site->estimate = number_max(site->estimate, miss->estimate);
}

// A line's samples are spent once, however many sites it has.
static void sum_sites(struct grouper *grouper, bool of_samples)
{
    struct id_map lines = {0};
    for (size_t i = 0; i < grouper->sites.count; i++) {
        const struct site *site = &grouper->sites.items[i];
        struct group *group = &grouper->groups.items[site->group];
        uint64_t line = hash_mix(sort_pair(site->miss->place.file, site->miss->place.line),
                                 site->miss->hotness);
        size_t known = lines.keys.count;
        if (!of_samples || id_map_add(&lines, hash_mix(line, site->group)) == known)
            group->hotness = number_add(group->hotness, site->miss->hotness);
        group->estimate += site->estimate;
        group->site_count++;
    }
    id_map_free(&lines);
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

// The sites of the groups that have a rank, the weightiest first. Returns how many there are.
static size_t rank_sites(const struct grouper *grouper, struct sort_entry *order)
{
    const struct site *sites = grouper->sites.items;
    size_t count = 0;
    for (uint32_t id = 0; id < grouper->sites.count; id++)
        if (grouper->groups.items[sites[id].group].rank != SIZE_MAX)
            order[count++] = (struct sort_entry){~sites[id].estimate, id};
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = ~sites[order[i].id].miss->hotness;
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
        order[count].id = site->group;
        shown[count++] = site->miss;
    }
    struct miss_text *texts = memory_zeroed(count, sizeof *texts);
    misses_quote(triage, shown, count, texts, &findings->arena);
    for (size_t i = 0; i < count; i++) {
        struct finding *finding = &findings->rows.items[grouper->groups.items[order[i].id].rank];
        if (!finding->place_count) {
            finding->callee = texts[i].callee;
            finding->subject = texts[i].topic;
            finding->figure = texts[i].spills;
        }
        texts[i].place.hotness = shown[i]->hotness;
        findings_add_place(findings, finding, texts[i].place);
    }
    free(texts);
    free(shown);
    free(order);
}

void findings_add_speed(struct findings *findings, const struct triage *triage, enum lto_state lto,
                        uint64_t limit)
{
    struct grouper grouper = {0};
    struct miss_list misses = misses_gather(triage);
    for (size_t i = 0; i < misses.all.count; i++) {
        const struct listed_miss *miss = &misses.all.items[i];
        if (miss->cause != CAUSE_CALL_ACROSS_FILES)
            add_miss(&grouper, miss, miss->cause);
        else if (lto != LTO_LINK_MISSING) // then only the linker knows what became of the call
            add_miss(&grouper, miss, lto == LTO_LINKED ? CAUSE_CALL_NOT_IMPORTED : miss->cause);
    }
    id_map_free(&grouper.group_ids);
    id_map_free(&grouper.site_ids);
    sum_sites(&grouper, findings->ranking == RANKED_BY_RECORDING);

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
