#include "coordinator/analysis/findings/miss_sites.h"

#include "coordinator/analysis/findings/heat_tally.h"
#include "proto/base/number.h"

struct grouper {
    bool of_samples;
    struct group_list list;
    struct heat_tally of_sites;    // its ids are those of the list's sites
    ARRAY(uint64_t) shown_hotness; // by site
};

static uint64_t line_of(const struct grouper *grouper, const struct listed_miss *miss)
{
    struct remark_place place = miss->at.place;
    return place.line && place.file != REMARK_NO_FILE
               ? hash_mix(hash_bytes(interner_get(&grouper->list.paths, place.file)), place.line)
               : miss->site;
}

// `lead` is the miss whose finding it joins: itself, or another at its site.
static void add_miss(struct grouper *grouper, const struct listed_miss *miss,
                     const struct listed_miss *lead, enum cause_id cause)
{
    struct group_list *list = &grouper->list;
    uint32_t id =
        group_list_add(list, hash_mix(hash_mix(0, cause), lead->subject), cause, miss->at);
    struct miss_group *group = &list->groups.items[id];
    uint64_t key = hash_mix(miss->site, id);
    uint64_t more = heat_tally_add(&grouper->of_sites, key, miss->host, miss->hotness);
    uint32_t at = id_map_add(&grouper->of_sites.ids, key);
    bool is_new = at == list->sites.count;
    if (is_new) {
        array_push(&list->sites, (struct miss_site){id, .first = miss->at});
        array_push(&grouper->shown_hotness, 0);
        group->site_count++;
    }
    struct miss_site *site = &list->sites.items[at];
    if (is_new || lead->hotness > grouper->shown_hotness.items[at]) {
        grouper->shown_hotness.items[at] = lead->hotness;
        site->shown = lead->at.number;
        site->vague = lead->vague;
    }
    site->hotness += more;
    group->estimate =
        number_add(group->estimate, miss->estimate - number_min(miss->estimate, site->estimate));
    site->estimate = number_max(site->estimate, miss->estimate);
    if (!grouper->of_samples)
        group->hotness = number_add(group->hotness, more);
    else if (miss->hotness)
        array_push(&list->lines,
                   (struct line_heat){id, line_of(grouper, miss), miss->host, miss->hotness});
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

// With LTO, code is generated once for each program, and that does not count compiles.
static void drop_partial(struct miss_list *misses)
{
    size_t kept = 0;
    for (size_t i = 0; i < misses->all.count; i++)
        if (!misses->all.items[i].partial)
            misses->all.items[kept++] = misses->all.items[i];
    misses->all.count = kept;
}

struct group_list sites_gather(struct miss_list *misses, struct site_rules rules)
{
    struct grouper grouper = {rules.of_samples, .list.paths = misses->paths};
    if (rules.lto == LTO_LINKED)
        drop_partial(misses);
    for (size_t i = 0; i < misses->all.count; i++) {
        const struct listed_miss *miss = &misses->all.items[i];
        if (cause_is_load(miss->cause))
            continue;
        if (miss->cause != CAUSE_CALL_ACROSS_FILES)
            add_miss(&grouper, miss, miss, miss->cause);
        else if (rules.lto != LTO_LINK_MISSING) // then only the linker knows what became of it
            add_miss(&grouper, miss, miss,
                     rules.lto == LTO_LINKED ? CAUSE_CALL_NOT_IMPORTED : miss->cause);
    }
    add_loads(&grouper, misses);
    heat_tally_free(&grouper.of_sites);
    array_free(&grouper.shown_hotness);
    array_free(&misses->all);
    return grouper.list;
}
