#include "proto/model/profile/sample_order.h"

#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/sort.h"

enum { FUNCTIONS_PER_TASK = 256 };
enum { FUNCTIONS_PER_SEGMENT = 8192, ENTRIES_PER_SEGMENT = 1 << 18 };

struct ordering {
    struct sample_table *table;
    struct sample_profile *profile;
    const uint32_t *new_ids;
    bool settle;
};

// What the writers and the warnings need to know without another pass over the trees.
struct survey {
    bool saturated, has_vtables;
    uint32_t attributes;
};

void sample_tree_rename(struct sample_tree *tree, const uint32_t *new_ids,
                        struct sample_scratch *scratch)
{
    for (size_t i = 0; i < tree->count; i++) {
        struct sample_entry *entry = &tree->items[i];
        uint32_t new_id = new_ids[entry->name];
        entry->name = sample_type_has_name(sample_type_of(entry)) ? new_id : 0;
    }
    sample_tree_sort(tree, scratch);
}

// Also takes the inputs' positions out of the stamps.
static void survey_tree(struct sample_tree *tree, struct survey *survey)
{
    struct survey found = *survey;
    for (size_t i = 0; i < tree->count; i++) {
        found.saturated |= tree->items[i].count == UINT64_MAX;
        found.has_vtables |= sample_type_of(&tree->items[i]) == SAMPLE_VTABLE;
        found.attributes |= tree->items[i].stamp &= SAMPLE_ATTRIBUTE_MASK;
    }
    *survey = found;
}

static void order_function(const struct ordering *ordering, struct sample_function *function,
                           struct sample_scratch *scratch)
{
    const uint32_t *new_ids = ordering->new_ids;
    for (size_t i = 0; i < function->key.count; i++)
        function->key.items[i].name = new_ids[function->key.items[i].name];
    for (size_t i = 0; i < function->conflicts.count; i++)
        function->conflicts.items[i].name = new_ids[function->conflicts.items[i].name];
    sample_sum_finish(&function->sum, scratch);
    sample_tree_rename(&function->rivals, new_ids, scratch);
    sample_tree_rename(&function->tree, new_ids, scratch);
    if (ordering->settle && ordering->profile->kind & SAMPLE_PROBES)
        sample_tree_settle(&function->tree, &function->rivals, &function->conflicts, scratch);
}

static void order_some_functions(void *context, size_t task)
{
    const struct ordering *ordering = context;
    struct sample_profile *profile = ordering->profile;
    struct sample_scratch scratch = {0};
    struct survey survey = {0};
    size_t end = number_min((task + 1) * FUNCTIONS_PER_TASK, profile->functions.count);
    for (size_t i = task * FUNCTIONS_PER_TASK; i < end; i++) {
        order_function(ordering, profile->functions.items[i], &scratch);
        survey_tree(&profile->functions.items[i]->tree, &survey);
    }
    sample_scratch_free(&scratch);

    pthread_mutex_lock(&ordering->table->lock);
    profile->saturated |= survey.saturated;
    profile->has_vtables |= survey.has_vtables;
    profile->attributes |= survey.attributes;
    pthread_mutex_unlock(&ordering->table->lock);
}

static int compare_keys(const void *a, const void *b, void *context)
{
    (void)context;
    const struct sample_frames *left = &(*(struct sample_function *const *)a)->key;
    const struct sample_frames *right = &(*(struct sample_function *const *)b)->key;
    for (size_t i = 0; i < left->count && i < right->count; i++) {
        struct sample_frame x = left->items[i], y = right->items[i];
        if (x.name != y.name)
            return number_compare(x.name, y.name);
        if (x.offset != y.offset)
            return number_compare(x.offset, y.offset);
        if (x.discriminator != y.discriminator)
            return number_compare(x.discriminator, y.discriminator);
    }
    return number_compare(left->count, right->count);
}

// By the keys of `order`, which is freed.
static void reorder(struct sample_profile *profile, struct sort_entry *order)
{
    size_t count = profile->functions.count;
    sort_by_key(order, count);
    struct sample_function **old = profile->functions.items;
    profile->functions.items = memory_alloc(count, sizeof *old);
    profile->functions.capacity = count;
    for (size_t i = 0; i < count; i++)
        profile->functions.items[i] = old[order[i].id];
    free(order);
    free(old);
}

static void sort_functions(struct sample_profile *profile)
{
    size_t count = profile->functions.count;
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        order[i].key = profile->functions.items[i]->key.items[0].name;
    reorder(profile, order);
    if (profile->kind & SAMPLE_CONTEXTS)
        sort_items(profile->functions.items, count, sizeof *profile->functions.items, compare_keys,
                   NULL);
    order = sort_entries_new(count);
    for (uint32_t i = 0; i < count; i++) {
        profile->functions.items[i]->key_rank = i;
        order[i].key = ~sample_function_total(profile->functions.items[i]);
    }
    reorder(profile, order);
}

static void plan_segments(struct sample_profile *profile)
{
    struct sample_reader reader = {.profile = profile};
    profile->segment_ends.count = 0;
    for (size_t next = 0, count = sample_profile_count(profile); next < count;) {
        size_t end = number_min(next + FUNCTIONS_PER_SEGMENT, count);
        for (size_t entries = 0; next < end && entries < ENTRIES_PER_SEGMENT; next++)
            entries += sample_reader_get(&reader, next)->tree.count;
        array_push(&profile->segment_ends, next);
    }
    sample_reader_free(&reader);
}

void sample_table_sort(struct sample_table *table, bool settle, unsigned threads)
{
    uint32_t *new_ids = profile_names_sort(&table->names);
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        struct sample_profile *profile = &table->profiles[kind];
        struct ordering ordering = {table, profile, new_ids, settle};
        parallel_for(number_divide_up(profile->functions.count, FUNCTIONS_PER_TASK), threads,
                     order_some_functions, &ordering);
        sort_functions(profile);
    }
    free(new_ids);
    if (table->depot)
        sample_table_shelve(table);
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        plan_segments(&table->profiles[kind]);
}
