#include "coordinator/analysis/remarks/snapshot_search.h"

#include "coordinator/merge/partition_guide.h"
#include "coordinator/merge/snapshot_format.h"
#include "coordinator/names/demangler_words.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

struct search {
    struct snapshot *snapshot;
    const struct remark_filter *filter;
    struct table_set *merged;
    struct pattern_words words;       // that the linkage name of a wanted function has
    ARRAY(size_t) partitions, guides; // parts
    bool *ruled_out;                  // by partition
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

static bool may_have_function(const struct pattern_words *words, const struct guide_entry *entry)
{
    for (size_t choice = 0, i = 0; choice < words->choice_count; choice++) {
        bool all = true;
        for (; i < words->all.count && words->all.items[i].choice == choice; i++)
            all = all && guide_entry_may_name(entry, words->all.items[i].text);
        if (all)
            return true;
    }
    return !words->choice_count;
}

static bool has_file(const struct remark_filter *filter, const struct guide_entry *entry)
{
    for (size_t i = 0; i < entry->files.count; i++) {
        struct bytes forms[] = {entry->files.items[i].path, entry->files.items[i].spelled};
        if (remark_filter_allows(filter, FIELD_PATH, forms,
                                 bytes_equal(forms[0], forms[1]) ? 1 : 2))
            return true;
    }
    return false;
}

// A damaged guide rules nothing out.
static void consult_guide(void *context, size_t guide)
{
    const struct search *search = context;
    struct buffer plain = {0};
    struct error err = {0};
    struct guide_entry entry = {0};
    struct remark_filter *filter = remark_filter_share(search->filter);
    size_t part = search->guides.items[guide], first = guide * PARTITIONS_PER_GUIDE;
    size_t end = number_min(first + PARTITIONS_PER_GUIDE, search->partitions.count);
    bool unpacked = snapshot_unpack(search->snapshot, part, PART_GUIDE, 1, &plain);
    struct cursor c = cursor_over(buffer_bytes(&plain), &err);
    for (size_t i = first; unpacked && i < end && guide_entry_decode(&c, &entry); i++)
        search->ruled_out[i] = entry.hottest < remark_filter_min_hotness(filter) ||
                               !may_have_function(&search->words, &entry) ||
                               !has_file(filter, &entry);
    if (error_is_set(&err))
        snapshot_note_damage(search->snapshot, part, &err);
    remark_filter_free(filter);
    array_free(&entry.files);
    buffer_free(&plain);
}

static void merge_wanted(const struct search *search, size_t part,
                         const struct partition *partition)
{
    struct remark_filter *filter = remark_filter_share(search->filter);
    struct remark_names names;
    remark_names_init(&names, &partition->table);
    if (remark_filter_uses(filter, FIELD_TEXT))
        remark_names_keep(&names, NULL, 1, &(struct error){0});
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
    if (!search->ruled_out[index] &&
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
        else if (snapshot_part_is(snapshot, part, PART_GUIDE))
            array_push(&search.guides, part);
    }
    search.ruled_out = memory_zeroed(search.partitions.count, sizeof *search.ruled_out);
    find_words(&search);
    parallel_for(search.guides.count, threads, consult_guide, &search);
    parallel_for(search.partitions.count, threads, search_partition, &search);
    ((struct remark_table *)merged->tables[TABLE_REMARKS])->rooted = true;
    free(search.ruled_out);
    array_free(&search.words.all);
    array_free(&search.partitions);
    array_free(&search.guides);
}
