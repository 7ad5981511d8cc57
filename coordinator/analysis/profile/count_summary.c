#include "coordinator/analysis/profile/count_summary.h"

#include "proto/base/number.h"

enum { MANY_COUNTS = 1 << 19 };

static const uint32_t shares[SUMMARY_CUTOFFS] = {10000,  100000, 200000, 300000, 400000, 500000,
                                                 600000, 700000, 800000, 900000, 950000, 990000,
                                                 999000, 999900, 999990, 999999};

// Also sorts them, the largest first.
static void join_repeats(struct count_summary *summary)
{
    struct sort_entry *counts = summary->large.items;
    sort_by_key(counts, summary->large.count);
    size_t kept = 0;
    for (size_t i = 0; i < summary->large.count; i++) {
        if (kept && counts[kept - 1].key == counts[i].key)
            counts[kept - 1].id += counts[i].id;
        else
            counts[kept++] = counts[i];
    }
    summary->large.count = summary->distinct = kept;
}

static void put_counts_aside(struct count_summary *summary)
{
    struct buffer record = {0};
    summary->put_aside.order = "n";
    for (size_t i = 0; i < summary->large.count; i++) {
        buffer_add_ulebs(&record,
                         (uint64_t[]){summary->large.items[i].key, summary->large.items[i].id}, 2);
        pile_add(&summary->put_aside, &record);
    }
    buffer_free(&record);
    summary->large.count = summary->distinct = 0;
}

static void add_large_count(struct count_summary *summary, uint64_t count)
{
    const struct depot *depot = summary->put_aside.depot;
    size_t many =
        depot ? number_min(depot->room / sizeof(struct sort_entry), MANY_COUNTS) : MANY_COUNTS;
    if (summary->large.count >= number_max(2 * summary->distinct, many)) {
        join_repeats(summary);
        if (depot && summary->distinct > many / 2)
            put_counts_aside(summary);
    }
    array_push(&summary->large, (struct sort_entry){~count, 1});
}

static inline void add_count(struct count_summary *summary, uint64_t count)
{
    if (count < SUMMARY_SMALL_COUNTS)
        summary->small[count]++;
    else
        add_large_count(summary, count);
}

void count_summary_add_record(struct count_summary *summary, const struct instr_record *record)
{
    if (record->shape.is_mark)
        return;
    summary->functions++;
    for (size_t i = 0; i < record->shape.counter_count; i++) {
        uint64_t *largest = i ? &summary->largest_inner : &summary->largest_entry;
        *largest = number_max(*largest, record->counters[i]);
        add_count(summary, record->counters[i]);
    }
}

void count_summary_add_function(struct count_summary *summary,
                                const struct sample_function *function)
{
    const struct sample_tree *tree = &function->tree;
    summary->functions++;
    summary->largest_entry = number_max(summary->largest_entry, sample_function_head(function));
    for (size_t at = 1; at < tree->count; at++) {
        const struct sample_entry *entry = &tree->items[at];
        if (sample_attributes(entry) & SAMPLE_ALSO_IN_CALLEE)
            at = sample_tree_skip(tree, at) - 1;
        else if (sample_type_of(entry) == SAMPLE_BODY)
            add_count(summary, entry->count);
    }
}

void count_summary_take(struct count_summary *summary, struct count_summary *part)
{
    summary->functions += part->functions;
    summary->largest_entry = number_max(summary->largest_entry, part->largest_entry);
    summary->largest_inner = number_max(summary->largest_inner, part->largest_inner);
    for (size_t count = 0; count < SUMMARY_SMALL_COUNTS; count++)
        summary->small[count] += part->small[count];
    array_append(&summary->large, part->large.items, part->large.count);
    array_free(&part->large);
}

void count_summary_encode(struct count_summary *part, struct buffer *out)
{
    join_repeats(part);
    buffer_add_ulebs(out, (uint64_t[]){part->functions, part->largest_entry, part->largest_inner},
                     3);
    buffer_add_ulebs(out, part->small, SUMMARY_SMALL_COUNTS);
    for (size_t i = 0; i < part->large.count; i++)
        buffer_add_ulebs(out, (uint64_t[]){~part->large.items[i].key, part->large.items[i].id}, 2);
    array_free(&part->large);
}

void count_summary_add_encoded(struct count_summary *summary, struct cursor *c)
{
    struct count_summary part = {.functions = cursor_uleb(c)};
    part.largest_entry = cursor_uleb(c);
    part.largest_inner = cursor_uleb(c);
    cursor_ulebs(c, part.small, SUMMARY_SMALL_COUNTS);
    while (cursor_left(c)) {
        uint64_t count = cursor_uleb(c);
        array_push(&part.large, (struct sort_entry){~count, cursor_uleb32(c)});
    }
    count_summary_take(summary, &part);
    if (summary->large.count > 2 * summary->distinct)
        join_repeats(summary);
}

// Leaves each count but 0 in `large`, or else in the pile; the largest first.
static void list_counts(struct count_summary *summary)
{
    join_repeats(summary);
    for (size_t count = SUMMARY_SMALL_COUNTS; count-- > 1;)
        if (summary->small[count])
            array_push(&summary->large,
                       (struct sort_entry){~(uint64_t)count, (uint32_t)summary->small[count]});
    if (summary->put_aside.count)
        put_counts_aside(summary);
    pile_finish(&summary->put_aside);
}

// Goes through that list. In the pile a count may come several times in a row.
struct count_walk {
    const struct count_summary *summary;
    struct pile_reader *reader;
    size_t next;
    uint64_t count, times;
};

static struct count_walk walk_counts(const struct count_summary *summary)
{
    return (struct count_walk){summary, .reader = pile_open(&summary->put_aside)};
}

static bool next_count(struct count_walk *walk)
{
    const struct count_summary *summary = walk->summary;
    struct cursor *c = pile_next(walk->reader);
    if (!c && walk->next == summary->large.count)
        return false;
    walk->count = ~(c ? cursor_uleb(c) : summary->large.items[walk->next].key);
    walk->times = c ? cursor_uleb(c) : summary->large.items[walk->next++].id;
    return true;
}

// floor(sum * share / SUMMARY_SCALE), without a wider type.
static uint64_t share_of(uint64_t sum, uint64_t share)
{
    return sum / SUMMARY_SCALE * share + sum % SUMMARY_SCALE * share / SUMMARY_SCALE;
}

static void fill_cutoffs(struct count_cutoff *cutoffs, size_t cutoff_count,
                         const struct count_summary *summary)
{
    struct count_cutoff cutoff = {0};
    struct count_walk walk = walk_counts(summary);
    uint64_t covered = 0;
    bool more = next_count(&walk);
    for (size_t i = 0; i < cutoff_count; i++) {
        cutoff.share = cutoffs[i].share;
        for (; more &&
               (covered < share_of(summary->sum, cutoff.share) || walk.count == cutoff.smallest);
             more = next_count(&walk)) {
            cutoff.smallest = walk.count;
            cutoff.counts += walk.times;
            covered = number_add(covered, number_multiply(walk.count, walk.times));
        }
        cutoffs[i] = cutoff;
    }
    pile_close(walk.reader);
}

void count_summary_finish(struct count_summary *summary)
{
    list_counts(summary);
    summary->counts = summary->small[0];
    struct count_walk walk = walk_counts(summary);
    while (next_count(&walk)) {
        summary->largest = number_max(summary->largest, walk.count);
        summary->counts += walk.times;
        summary->sum = number_add(summary->sum, number_multiply(walk.count, walk.times));
    }
    pile_close(walk.reader);
    for (size_t i = 0; i < SUMMARY_CUTOFFS; i++)
        summary->cutoffs[i].share = shares[i];
    fill_cutoffs(summary->cutoffs, SUMMARY_CUTOFFS, summary);
    fill_cutoffs(summary->asked, summary->asked_count, summary);
    array_free(&summary->large);
    pile_free(&summary->put_aside);
}

// Like LLVM, leaves out a context whose checksum is not that of its function's hottest.
void count_summary_add_contexts(struct count_summary *summary, const struct sample_profile *profile)
{
    size_t count = sample_profile_count(profile);
    struct sample_reader reader = {.profile = profile};
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, sample_function_name(sample_reader_get(&reader, id)));
    struct sample_function sum = {0};
    struct sample_scratch scratch = {0};
    for (size_t i = 0; i < count; i++) {
        const struct sample_tree *tree = &sample_reader_get(&reader, order[i].id)->tree;
        if (!sum.tree.count || sum.tree.items[0].checksum == tree->items[0].checksum)
            sample_sum_add(&sum.sum, tree, &scratch);
        if (i + 1 == count || order[i + 1].key != order[i].key) {
            sample_sum_finish(&sum.sum, &scratch);
            count_summary_add_function(summary, &sum);
            sum.tree.count = 0;
        }
    }
    array_free(&sum.tree);
    sample_scratch_free(&scratch);
    sample_reader_free(&reader);
    free(order);
}

void count_summary_of_samples(struct count_summary *summary, const struct sample_profile *profile)
{
    *summary = (struct count_summary){.put_aside.depot = profile->shelf.depot};
    struct sample_reader reader = {.profile = profile};
    if (profile->kind & SAMPLE_CONTEXTS)
        count_summary_add_contexts(summary, profile);
    else
        for (size_t i = 0; i < sample_profile_count(profile); i++)
            count_summary_add_function(summary, sample_reader_get(&reader, i));
    sample_reader_free(&reader);
    count_summary_finish(summary);
}

static void add_records(struct count_summary *summary, const struct instr_profile *profile,
                        bool context_sensitive)
{
    for (size_t i = 0; i < profile->records.count; i++)
        if (instr_record_is_context_sensitive(&profile->records.items[i]) == context_sensitive)
            count_summary_add_record(summary, &profile->records.items[i]);
}

void count_summary_of_records(struct count_summary *summary, const struct instr_profile *profile,
                              bool context_sensitive)
{
    *summary = (struct count_summary){0};
    add_records(summary, profile, context_sensitive);
    count_summary_finish(summary);
}

void count_summary_of_kind(struct count_summary *summary, const struct instr_table *table,
                           size_t kind)
{
    *summary = (struct count_summary){.put_aside.depot = table->shelf.depot};
    struct instr_parts parts = {.whole = table};
    for (size_t i = 0; i < instr_part_count(table); i++)
        add_records(summary, &instr_parts_get(&parts, i)->profiles.items[kind],
                    instr_profile_is_context_sensitive(&table->profiles.items[kind]));
    instr_parts_free(&parts);
    count_summary_finish(summary);
}

const struct count_cutoff *count_summary_cutoff(const struct count_summary *summary, uint64_t share)
{
    size_t i = 0;
    while (i + 1 < SUMMARY_CUTOFFS && summary->cutoffs[i].share < share)
        i++;
    return &summary->cutoffs[i];
}
