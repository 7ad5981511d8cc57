#include "coordinator/analysis/profile/staleness.h"

#include "coordinator/analysis/enrich/sought_names.h"
#include "coordinator/names/same_function.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"
#include "proto/model/object/probe_table.h"
#include "proto/model/profile/sample_table.h"

enum { SHARE_SCALE = 10000, REASON_COUNT = STALE_CHANGED + 1 };

struct check {
    const struct sample_table *samples;
    const struct probe_table *probes;
    struct id_map built; // the sought GUIDs of the objects' functions, with and without suffixes
    bool unique_names;   // the profile has them
    // Without debug information or probes, objects say nothing of functions that were inlined.
    bool knows_inlined;
    uint64_t (*lost)[REASON_COUNT]; // by name
};

static bool has_unique_names(const struct profile_names *names)
{
    for (uint32_t name = 0; name < profile_names_count(names); name++)
        if (function_has_unique_name(profile_name_text(names, name)))
            return true;
    return false;
}

// The compiler uses a profile with unique names only for functions that have the very same.
static bool cut_suffix(const struct check *check, struct bytes *name)
{
    bool unique = check->unique_names && function_has_unique_name(*name);
    return function_cut_suffix(name) && (!unique || function_has_unique_name(*name));
}

static void list_built(struct check *check, const struct function_table *functions)
{
    struct sought_names sought = sought_names_of(&check->samples->names);
    check->unique_names = has_unique_names(&check->samples->names);
    for (struct function_reader reader = {.table = functions}; function_reader_next(&reader);) {
        struct bytes name = reader.rows.items->name;
        size_t cuts = 0;
        do {
            uint64_t guid = hash_md5_low(name);
            if (sought_names_have(&sought, guid))
                id_map_add(&check->built, guid);
        } while (cuts++ < FUNCTION_MOST_SUFFIXES && cut_suffix(check, &name));
    }
    check->knows_inlined = functions->has_lines || check->probes->descriptors.count;
    sought_names_free(&sought);
}

static bool is_built(const struct check *check, uint32_t profile_name)
{
    const struct profile_names *names = &check->samples->names;
    uint32_t id;
    bool found = id_map_find(&check->built, profile_name_guid(names, profile_name), &id);
    struct bytes name = profile_name_text(names, profile_name);
    for (size_t cuts = 0; !found && cuts < FUNCTION_MOST_SUFFIXES && cut_suffix(check, &name);
         cuts++)
        found = id_map_find(&check->built, hash_md5_low(name), &id);
    return found;
}

static bool checksum_differs(const struct probe_table *probes, uint64_t guid, uint64_t checksum)
{
    const struct probe_descriptor *built = checksum ? probe_table_find(probes, guid) : NULL;
    if (!built)
        return false;
    for (; built <= array_last(&probes->descriptors) && built->guid == guid; built++)
        if (built->checksum == checksum)
            return false;
    return true;
}

static void check_tree(const struct check *check, const struct sample_tree *tree)
{
    // A damaged profile's callees can claim more than their caller has.
    uint64_t left = tree->items[0].count;
    for (size_t at = 0; at < (check->knows_inlined ? tree->count : 1);) {
        const struct sample_entry *node = &tree->items[at];
        if (sample_type_of(node) != SAMPLE_NODE) {
            at++;
            continue;
        }
        uint64_t guid = profile_name_guid(&check->samples->names, node->name);
        bool gone = !is_built(check, node->name);
        if (!gone && !checksum_differs(check->probes, guid, node->checksum)) {
            at++;
            continue;
        }
        uint64_t *lost = &check->lost[node->name][gone ? STALE_GONE : STALE_CHANGED];
        uint64_t samples = number_min(node->count, left);
        *lost = number_add(*lost, samples);
        left -= samples;
        at = sample_tree_skip(tree, at);
    }
}

static int compare_functions(const void *a, const void *b, void *context)
{
    (void)context;
    const struct stale_function *left = a, *right = b;
    int order = number_compare(right->samples, left->samples);
    order = order ? order : bytes_compare(left->name, right->name);
    return order ? order : number_compare(left->reason, right->reason);
}

static void list_stale(struct staleness *staleness, const struct check *check)
{
    const struct profile_names *names = &check->samples->names;
    for (uint32_t name = 0; name < profile_names_count(names); name++) {
        for (enum stale_reason reason = STALE_GONE; reason <= STALE_CHANGED; reason++) {
            uint64_t samples = check->lost[name][reason];
            uint64_t *sum = reason == STALE_GONE ? &staleness->gone : &staleness->changed;
            *sum = number_add(*sum, samples);
            if (samples)
                array_push(
                    &staleness->functions,
                    (struct stale_function){profile_name_shown(names, name, &staleness->arena),
                                            reason, samples});
        }
    }
    sort_items(staleness->functions.items, staleness->functions.count,
               sizeof(struct stale_function), compare_functions, NULL);
}

static void check_kinds(struct staleness *staleness, const struct dataset *dataset, uint32_t first,
                        uint32_t end)
{
    const struct function_table *functions = dataset->tables[TABLE_FUNCTIONS];
    struct check check = {.samples = dataset->tables[TABLE_SAMPLES],
                          .probes = dataset->tables[TABLE_PROBES]};
    *staleness = (struct staleness){0};
    for (uint32_t kind = first; kind < end && functions->fact_count; kind++)
        staleness->known = staleness->known || sample_profile_count(&check.samples->profiles[kind]);
    if (!staleness->known)
        return;
    list_built(&check, functions);
    check.lost = memory_zeroed(profile_names_count(&check.samples->names), sizeof *check.lost);
    for (uint32_t kind = first; kind < end; kind++) {
        const struct sample_profile *profile = &check.samples->profiles[kind];
        staleness->total = number_add(staleness->total, sample_profile_total(profile));
        struct sample_reader reader = {.profile = profile};
        for (size_t i = 0; i < sample_profile_count(profile); i++)
            check_tree(&check, &sample_reader_get(&reader, i)->tree);
        sample_reader_free(&reader);
    }
    list_stale(staleness, &check);
    free(check.lost);
    id_map_free(&check.built);
}

void staleness_of_kind(struct staleness *staleness, const struct dataset *dataset, uint32_t kind)
{
    check_kinds(staleness, dataset, kind, kind + 1);
}

void staleness_build(struct staleness *staleness, const struct dataset *dataset)
{
    check_kinds(staleness, dataset, 0, SAMPLE_KIND_COUNT);
}

void staleness_free(struct staleness *staleness)
{
    array_free(&staleness->functions);
    arena_free(&staleness->arena);
}

uint64_t staleness_share(const struct staleness *staleness)
{
    uint64_t stale = number_add(staleness->gone, staleness->changed), total = staleness->total;
    for (; total > UINT64_MAX / SHARE_SCALE; total /= 2)
        stale /= 2;
    return total ? stale * SHARE_SCALE / total : 0;
}
