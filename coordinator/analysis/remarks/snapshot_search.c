#include "coordinator/analysis/remarks/snapshot_search.h"

#include "coordinator/merge/partition_guide.h"
#include "coordinator/merge/snapshot_format.h"
#include "coordinator/names/demangler_words.h"
#include "proto/base/parallel.h"

struct search {
    struct snapshot *snapshot;
    const struct remark_filter *filter;
    struct table_set *merged;
    struct pattern_words words; // that the linkage name of a wanted function has
    ARRAY(size_t) partitions;   // parts
    struct guide_reader guide;
    bool *wanted;           // by partition
    _Atomic bool *has_file; // likewise
    _Atomic bool files_unknown;
};

// A pattern may match the readable name instead.
static void find_words(struct search *search)
{
    struct pattern_words *words = &search->words;
    remark_filter_add_function_words(search->filter, words);
    size_t kept = 0;
    for (size_t i = 0; i < words->all.count; i++)
        if (!demangler_may_write(words->all.items[i].text))
            words->all.items[kept++] = words->all.items[i];
    words->all.count = kept;
}

static void keep_by_function(struct search *search)
{
    const struct pattern_words *words = &search->words;
    size_t count = search->partitions.count;
    bool *any = memory_zeroed(count, sizeof *any), *all = memory_alloc(count, sizeof *all);
    for (size_t choice = 0, i = 0; choice < words->choice_count; choice++) {
        memset(all, true, count);
        for (; i < words->all.count && words->all.items[i].choice == choice; i++)
            guide_keep_named(&search->guide, words->all.items[i].text, all);
        for (size_t at = 0; at < count; at++)
            any[at] |= all[at];
    }
    for (size_t at = 0; words->choice_count && at < count; at++)
        search->wanted[at] &= any[at];
    free(any);
    free(all);
}

static bool allows_file(void *filter, struct guide_file file)
{
    return remark_filter_allows(filter, FIELD_PATH, (struct bytes[]){file.path, file.spelled},
                                bytes_equal(file.path, file.spelled) ? 1 : 2);
}

static void mark_by_file(void *context, size_t part)
{
    struct search *search = context;
    struct remark_filter *filter = remark_filter_share(search->filter);
    if (!guide_mark_files(&search->guide, part, allows_file, filter, search->has_file))
        search->files_unknown = true;
    remark_filter_free(filter);
}

static void keep_by_file(struct search *search, unsigned threads)
{
    search->has_file = memory_zeroed(search->partitions.count, sizeof *search->has_file);
    search->files_unknown = !search->guide.files.count;
    parallel_for(search->guide.files.count, threads, mark_by_file, search);
    for (size_t at = 0; !search->files_unknown && at < search->partitions.count; at++)
        search->wanted[at] &= search->has_file[at];
    free(search->has_file);
}

static void consult_guide(struct search *search, unsigned threads)
{
    guide_reader_open(&search->guide, search->snapshot);
    search->wanted = memory_alloc(search->partitions.count, sizeof *search->wanted);
    memset(search->wanted, true, search->partitions.count);
    if (remark_filter_min_hotness(search->filter))
        guide_keep_hot(&search->guide, remark_filter_min_hotness(search->filter), search->wanted);
    find_words(search);
    keep_by_function(search);
    if (remark_filter_uses(search->filter, FIELD_PATH))
        keep_by_file(search, threads);
    guide_reader_close(&search->guide);
}

static void merge_wanted(const struct search *search, size_t part,
                         const struct partition *partition)
{
    struct remark_filter *filter = remark_filter_share(search->filter);
    struct remark_names names;
    remark_names_init(&names, &partition->table);
    if (remark_filter_uses(filter, FIELD_TEXT))
        remark_names_keep(&names, 1);
    struct remark_selection wanted = remark_filter_select(filter, &names);
    if (wanted.count) {
        struct buffer segment = {0};
        partition_extract(partition, wanted.rows, wanted.count, &segment);
        table_set_add_segment(search->merged, TABLE_REMARKS, buffer_bytes(&segment),
                              (uint32_t)part);
        buffer_free(&segment);
    }
    free(wanted.rows);
    remark_names_free(&names);
    remark_filter_free(filter);
}

static void search_partition(void *context, size_t index)
{
    const struct search *search = context;
    const struct table_type *type = table_type_of(TABLE_REMARKS);
    size_t part = search->partitions.items[index];
    struct buffer segment = {0}, joins = {0};
    struct partition partition = {0};
    struct error err = {0};
    if (search->wanted[index] &&
        snapshot_unpack(search->snapshot, part, type->name, type->version, &segment) &&
        (!snapshot_part_is(search->snapshot, part + 1, PART_JOINS) ||
         snapshot_unpack(search->snapshot, part + 1, PART_JOINS, 1, &joins))) {
        if (partition_decode(&partition, buffer_bytes(&segment), buffer_bytes(&joins), &err))
            merge_wanted(search, part, &partition);
        else
            snapshot_note_damage(search->snapshot, part, &err);
    }
    partition_free(&partition);
    buffer_free(&segment);
    buffer_free(&joins);
}

void snapshot_search(struct snapshot *snapshot, const struct remark_filter *filter,
                     struct table_set *merged, unsigned threads)
{
    struct search search = {snapshot, filter, .merged = merged};
    for (size_t part = 0; part < snapshot->parts.count; part++) {
        if (snapshot_part_is(snapshot, part, table_type_of(TABLE_PROBLEMS)->name))
            snapshot_merge_part(snapshot, part, merged);
        else if (snapshot_part_is(snapshot, part, table_type_of(TABLE_REMARKS)->name))
            array_push(&search.partitions, part);
    }
    consult_guide(&search, threads);
    parallel_for(search.partitions.count, threads, search_partition, &search);
    ((struct remark_table *)merged->tables[TABLE_REMARKS])->rooted = true;
    free(search.wanted);
    array_free(&search.words.all);
    array_free(&search.partitions);
}
