// From misses to findings: those with one cause and subject are a group, and groups are ranked.
#include "coordinator/analysis/findings/finders.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <inttypes.h>

// One place in the project's source, however often the optimizer came by it.
struct site {
    const struct miss *miss; // the hottest
    uint32_t group;
    uint64_t estimate;
};

struct group {
    enum cause_id cause;
    uint64_t hotness, estimate, site_count;
    size_t rank; // SIZE_MAX if it is left out
};

struct grouper {
    const struct triage *triage;
    struct id_map group_ids, site_ids;
    ARRAY(struct group) groups;
    ARRAY(struct site) sites;
};

static void add_miss(struct grouper *grouper, const struct miss *miss, enum cause_id cause)
{
    const struct remark *remark = &grouper->triage->table->rows.items[miss->row];
    uint32_t group = id_map_add(&grouper->group_ids, hash_mix(hash_mix(0, cause), miss->subject));
    if (group == grouper->groups.count)
        array_push(&grouper->groups, (struct group){.cause = cause, .rank = SIZE_MAX});

    // A line of a library's header is a site of its own in each function that it was inlined into.
    bool own_line =
        remark->place.line && ownership_owns_place(grouper->triage->ownership, remark->place);
    uint64_t key = hash_mix(place_hash(remark->place), (uint64_t)group << 32 | miss->callee);
    uint32_t id = id_map_add(
        &grouper->site_ids,
        own_line ? key : hash_mix(key, triage_source_key(grouper->triage, remark->function)));
    if (id == grouper->sites.count)
        array_push(&grouper->sites, (struct site){.miss = miss, .group = group});
    struct site *site = &grouper->sites.items[id];
    if (miss->hotness > site->miss->hotness)
        site->miss = miss;
    site->estimate = number_max(site->estimate, miss->estimate);
}

static void sum_sites(struct grouper *grouper)
{
    for (size_t i = 0; i < grouper->sites.count; i++) {
        const struct site *site = &grouper->sites.items[i];
        struct group *group = &grouper->groups.items[site->group];
        group->hotness = number_add(group->hotness, site->miss->hotness);
        group->estimate += site->estimate;
        group->site_count++;
    }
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

static uint64_t sum_arguments(const struct triage *triage, const struct remark *remark,
                              const char *key, const char *other_key)
{
    const char *keys[] = {key, other_key};
    uint64_t sum = 0, value;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct remark_argument *argument =
            remark_find_argument(triage->table, remark, triage_string(triage, keys[i]));
        if (argument && bytes_to_uint(remark_string(triage->table, argument->value), &value))
            sum = number_add(sum, value);
    }
    return sum;
}

// What the title needs, from the finding's weightiest miss.
static void describe(struct findings *findings, struct finding *finding,
                     const struct triage *triage, const struct miss *miss)
{
    const struct remark_table *table = triage->table;
    const struct remark *reason = &table->rows.items[miss->reason];
    const struct remark_topic *topic = remark_topic_of(table, reason);
    if (miss->callee != TRIAGE_NONE)
        finding->callee = remark_string(table, miss->callee);
    if (cause_of(finding->cause)->grouping == GROUP_BY_TOPIC)
        finding->subject =
            findings_printf(findings, "%.*s/%.*s", BYTES_FORMAT(remark_string(table, topic->pass)),
                            BYTES_FORMAT(remark_string(table, topic->name)));
    if (finding->cause != CAUSE_SPILLS)
        return;
    uint64_t spills = sum_arguments(triage, reason, "NumSpills", "NumFoldedSpills");
    uint64_t reloads = sum_arguments(triage, reason, "NumReloads", "NumFoldedReloads");
    finding->figure = findings_printf(
        findings, "%" PRIu64 " spill%s and %" PRIu64 " reload%s%s", spills, spills == 1 ? "" : "s",
        reloads, reloads == 1 ? "" : "s",
        triage_rule(triage, miss->reason)->role == ROLE_LOOP_SPILLS ? " in one loop" : "");
}

static struct finding_place place_of(const struct triage *triage, const struct site *site)
{
    const struct remark_table *table = triage->table;
    const struct remark *remark = &table->rows.items[site->miss->row];
    const struct remark *reason = &table->rows.items[site->miss->reason];
    struct remark_place place = ownership_place_of(triage->ownership, remark);
    bool elsewhere = reason->place.line &&
                     (reason->place.file != place.file || reason->place.line != place.line);
    return (struct finding_place){
        .function = remark_string(table, remark->function),
        .file = place.file == REMARK_NO_FILE ? BYTES("") : remark_string(table, place.file),
        .line = place.line,
        .column = place.column,
        .hotness = site->miss->hotness,
        .reason = reason,
        .origin = elsewhere ? reason->place : REMARK_NOWHERE,
    };
}

static void add_places(struct findings *findings, const struct grouper *grouper)
{
    struct sort_entry *order = sort_entries_new(grouper->sites.count);
    size_t count = rank_sites(grouper, order);
    for (size_t i = 0; i < count; i++) {
        const struct site *site = &grouper->sites.items[order[i].id];
        struct finding *finding = &findings->rows.items[grouper->groups.items[site->group].rank];
        if (!finding->place_count)
            describe(findings, finding, grouper->triage, site->miss);
        if (finding->place_count < FINDING_MOST_PLACES)
            findings_add_place(findings, finding, place_of(grouper->triage, site));
    }
    free(order);
}

void findings_add_speed(struct findings *findings, const struct triage *triage, enum lto_state lto,
                        uint64_t limit)
{
    struct grouper grouper = {.triage = triage};
    for (size_t i = 0; i < triage->misses.count; i++) {
        const struct miss *miss = &triage->misses.items[i];
        if (miss->cause != CAUSE_CALL_ACROSS_FILES)
            add_miss(&grouper, miss, miss->cause);
        else if (lto != LTO_LINK_MISSING) // then only the linker knows what became of the call
            add_miss(&grouper, miss, lto == LTO_LINKED ? CAUSE_CALL_NOT_IMPORTED : miss->cause);
    }
    sum_sites(&grouper);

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
    add_places(findings, &grouper);

    free(order);
    id_map_free(&grouper.group_ids);
    id_map_free(&grouper.site_ids);
    array_free(&grouper.groups);
    array_free(&grouper.sites);
}
