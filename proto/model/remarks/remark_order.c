// Turns the merged stripes into the finished table. Ids were handed out in order of arrival;
// here everything is renumbered by content, which is what makes reports repeatable.
#include "proto/model/remarks/remark_merge.h"

#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/sort.h"

// Rows are sorted in runs of whole source lines, of about this size: they fit the cache, share out
// evenly among threads, and are the same for any number of those.
enum { RUN_ROWS = 4096 };

struct ordering {
    struct remark_table *table;
    struct remark_stripe *stripes;
    uint32_t *strings, *topics, *arguments; // the new id for each old one
    struct sort_entry *rows;                // old ids
    ARRAY(uint32_t) messages;               // old ids, in the new order
    ARRAY(size_t) run_starts;
};

// One more than the largest id of the stripes' interners at `field`.
static size_t id_limit(const struct ordering *ordering, size_t field)
{
    size_t most = 0;
    for (size_t p = 0; p < REMARK_STRIPES; p++)
        most = number_max(
            most,
            interner_count((const struct interner *)((const char *)&ordering->stripes[p] + field)));
    return most * REMARK_STRIPES;
}

static struct remark *old_row(const struct ordering *ordering, uint32_t id)
{
    return &ordering->stripes[id % REMARK_STRIPES].remarks.rows.items[id / REMARK_STRIPES];
}

static struct remark_argument *old_argument(const struct ordering *ordering, uint32_t id)
{
    const struct interner *arguments = &ordering->stripes[id % REMARK_STRIPES].arguments;
    return (struct remark_argument *)interner_get(arguments, id / REMARK_STRIPES).data;
}

static struct remark_message old_message(const struct ordering *ordering, uint32_t id)
{
    const struct interner *messages = &ordering->stripes[id % REMARK_STRIPES].messages;
    return remark_message_of(interner_get(messages, id / REMARK_STRIPES));
}

static void order_strings_and_sources(struct ordering *ordering)
{
    struct remark_table *table = ordering->table;
    const struct remark_merge *merge = table->merge;
    size_t count = merge->source_folders.count;
    uint32_t *folders = memory_alloc(count, sizeof *folders);
    for (size_t i = 0; i < count; i++)
        folders[i] = interner_add(&table->strings,
                                  interner_get(&merge->folders, merge->source_folders.items[i]));
    ordering->strings = interner_sort(&table->strings);

    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, ordering->strings[merge->source_files.keys.items[id]]);
    for (size_t i = 0; i < count; i++)
        array_push(&table->sources,
                   (struct remark_source){(uint32_t)order[i].key,
                                          ordering->strings[folders[order[i].id]]});
    free(order);
    free(folders);
}

static void order_topics(struct ordering *ordering)
{
    const struct interner *interned = &ordering->table->merge->topics;
    size_t count = interner_count(interned);
    struct remark_topic *topics = memory_alloc(count, sizeof *topics);
    for (uint32_t i = 0; i < count; i++) {
        topics[i] = *(const struct remark_topic *)interner_get(interned, i).data;
        topics[i].pass = ordering->strings[topics[i].pass];
        topics[i].name = ordering->strings[topics[i].name];
    }
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, sort_pair(topics[id].kind, topics[id].side));
    SORT_BY(order, count, id, sort_pair(topics[id].pass, topics[id].name));
    ordering->topics = memory_alloc(count, sizeof *ordering->topics);
    for (uint32_t i = 0; i < count; i++) {
        ordering->topics[order[i].id] = i;
        array_push(&ordering->table->topics, topics[order[i].id]);
    }
    free(order);
    free(topics);
}

static void order_arguments(struct ordering *ordering)
{
    size_t limit = id_limit(ordering, offsetof(struct remark_stripe, arguments)), count = 0;
    struct sort_entry *order = memory_alloc(limit, sizeof *order);
    for (uint32_t p = 0; p < REMARK_STRIPES; p++) {
        for (uint32_t i = 0; i < interner_count(&ordering->stripes[p].arguments); i++) {
            order[count].id = i * REMARK_STRIPES + p;
            struct remark_argument *argument = old_argument(ordering, order[count].id);
            argument->key = ordering->strings[argument->key];
            argument->value = ordering->strings[argument->value];
            argument->place = remark_place_renumbered(argument->place, ordering->strings);
            order[count++].key = sort_pair(argument->place.line, argument->place.column);
        }
    }
    sort_by_key(order, count);
    SORT_BY(order, count, id, old_argument(ordering, id)->place.file);
    SORT_BY(order, count, id,
            sort_pair(old_argument(ordering, id)->key, old_argument(ordering, id)->value));
    ordering->arguments = memory_alloc(limit, sizeof *ordering->arguments);
    array_reserve(&ordering->table->arguments, count);
    for (uint32_t i = 0; i < count; i++) {
        ordering->arguments[order[i].id] = i;
        array_push(&ordering->table->arguments, *old_argument(ordering, order[i].id));
    }
    free(order);
}

static void renumber_rows(const struct ordering *ordering, struct remark_set *set)
{
    for (size_t i = 0; i < set->rows.count; i++) {
        struct remark *row = &set->rows.items[i];
        row->topic = ordering->topics[row->topic];
        row->function = ordering->strings[row->function];
        row->place = remark_place_renumbered(row->place, ordering->strings);
    }
}

static void renumber_messages(const struct ordering *ordering, struct interner *messages)
{
    for (uint32_t i = 0; i < interner_count(messages); i++) {
        struct remark_message message = remark_message_of(interner_get(messages, i));
        uint32_t *arguments = (uint32_t *)message.arguments;
        for (size_t a = 0; a < message.count; a++)
            arguments[a] = ordering->arguments[arguments[a]];
    }
}

static void sort_into_runs(struct ordering *ordering)
{
    size_t count = 0;
    for (size_t p = 0; p < REMARK_STRIPES; p++)
        count += ordering->stripes[p].remarks.rows.count;
    struct sort_entry *order = ordering->rows = memory_alloc(count, sizeof *order), *next = order;
    // Numbering "nowhere" just past the last string keeps the keys short, and the passes few.
    uint32_t nowhere = interner_count(&ordering->table->strings);
    for (uint32_t p = 0; p < REMARK_STRIPES; p++) {
        const struct remark_set *set = &ordering->stripes[p].remarks;
        for (uint32_t i = 0; i < set->rows.count; i++) {
            struct remark_place place = set->rows.items[i].place;
            *next++ = (struct sort_entry){sort_pair(number_min(place.file, nowhere), place.line),
                                          i * REMARK_STRIPES + p};
        }
    }
    sort_by_key(order, count);
    for (size_t start = 0; start < count;) {
        array_push(&ordering->run_starts, start);
        for (start += RUN_ROWS; start < count && order[start].key == order[start - 1].key;)
            start++;
    }
    array_push(&ordering->run_starts, count);
    array_reserve(&ordering->table->rows, count);
    ordering->table->rows.count = count;
}

// Two pieces of work that touch nothing of each other's.
static void order_rows_or_arguments(void *context, size_t which)
{
    struct ordering *ordering = context;
    if (which == 0) {
        for (size_t p = 0; p < REMARK_STRIPES; p++)
            renumber_rows(ordering, &ordering->stripes[p].remarks);
        sort_into_runs(ordering);
        return;
    }
    order_arguments(ordering);
    for (size_t p = 0; p < REMARK_STRIPES; p++) {
        interner_free(&ordering->stripes[p].arguments);
        renumber_messages(ordering, &ordering->stripes[p].messages);
    }
}

// Keeps the peak of memory down.
static void free_indexes(struct remark_stripe *stripes)
{
    for (size_t p = 0; p < REMARK_STRIPES; p++) {
        hash_index_free(&stripes[p].arguments.index);
        hash_index_free(&stripes[p].messages.index);
        hash_index_free(&stripes[p].remarks.index);
    }
}

static int compare_messages(const void *left, const void *right, void *context)
{
    struct remark_message a = old_message(context, ((const struct remark *)left)->message);
    struct remark_message b = old_message(context, ((const struct remark *)right)->message);
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.arguments[i] != b.arguments[i])
            return number_compare(a.arguments[i], b.arguments[i]);
    return number_compare(a.count, b.count);
}

static bool differ_only_in_message(const struct remark *a, const struct remark *b)
{
    return a->function == b->function && a->topic == b->topic &&
           memcmp(&a->place, &b->place, sizeof a->place) == 0;
}

static void sort_run(void *context, size_t run)
{
    const struct ordering *ordering = context;
    size_t start = ordering->run_starts.items[run];
    size_t count = ordering->run_starts.items[run + 1] - start;
    const struct sort_entry *by_line = ordering->rows + start;
    struct remark *gathered = memory_alloc(count, sizeof *gathered);
    uint32_t *line_numbers = memory_alloc(count, sizeof *line_numbers);
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(old_row(ordering, by_line[i + PREFETCH_DISTANCE].id));
        gathered[i] = *old_row(ordering, by_line[i].id);
        line_numbers[i] = i ? line_numbers[i - 1] + (by_line[i].key != by_line[i - 1].key) : 0;
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(old_message(ordering, gathered[i].message).arguments, 0, 1);
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, sort_pair(gathered[id].function, gathered[id].topic));
    SORT_BY(order, count, id, sort_pair(line_numbers[id], gathered[id].place.column));

    struct remark *rows = ordering->table->rows.items + start;
    for (size_t i = 0; i < count; i++)
        rows[i] = gathered[order[i].id];
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && differ_only_in_message(&rows[first], &rows[end]);)
            end++;
        sort_items(rows + first, end - first, sizeof *rows, compare_messages, ordering);
    }
    free(order);
    free(line_numbers);
    free(gathered);
}

// Copied end to end, so that whatever walks the rows also reads their messages in sequence.
static void copy_messages(void *context, size_t turn)
{
    const struct ordering *ordering = context;
    struct remark_table *table = ordering->table;
    size_t start = turn * RUN_ROWS, count = number_min(RUN_ROWS, table->messages.count - start);
    struct remark_message *messages = table->messages.items + start;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        messages[i] = old_message(ordering, ordering->messages.items[start + i]);
        __builtin_prefetch(messages[i].arguments, 0, 1);
        total += messages[i].count;
    }
    uint32_t *next = table->message_storage.items[turn] = memory_alloc(total, sizeof *next);
    for (size_t i = 0; i < count; next += messages[i++].count)
        messages[i].arguments =
            memcpy(next, messages[i].arguments, messages[i].count * sizeof *next);
}

static void order_messages(struct ordering *ordering, unsigned threads)
{
    struct remark_table *table = ordering->table;
    size_t limit = id_limit(ordering, offsetof(struct remark_stripe, messages));
    uint32_t *id_plus_one = memory_zeroed(limit, sizeof *id_plus_one);
    array_reserve(&ordering->messages, limit);
    for (size_t i = 0; i < table->rows.count; i++) {
        uint32_t old = table->rows.items[i].message;
        if (!id_plus_one[old]) {
            array_push(&ordering->messages, old);
            id_plus_one[old] = (uint32_t)ordering->messages.count;
        }
        table->rows.items[i].message = id_plus_one[old] - 1;
    }
    free(id_plus_one);
    table->messages.count = ordering->messages.count;
    table->message_storage.count = number_divide_up(table->messages.count, RUN_ROWS);
    array_reserve(&table->messages, table->messages.count);
    array_reserve(&table->message_storage, table->message_storage.count);
    parallel_for(table->message_storage.count, threads, copy_messages, ordering);
    array_free(&ordering->messages);
}

void remark_merge_finish(struct remark_table *table, unsigned threads)
{
    struct ordering ordering = {.table = table, .stripes = table->merge->stripes};
    free_indexes(ordering.stripes);
    order_strings_and_sources(&ordering);
    order_topics(&ordering);
    parallel_for(2, threads, order_rows_or_arguments, &ordering);
    free(ordering.strings);
    free(ordering.topics);
    free(ordering.arguments);

    parallel_for(ordering.run_starts.count - 1, threads, sort_run, &ordering);
    free(ordering.rows);
    array_free(&ordering.run_starts);
    for (size_t p = 0; p < REMARK_STRIPES; p++)
        remark_set_free(&ordering.stripes[p].remarks);
    order_messages(&ordering, threads);
    remark_merge_free(table->merge);
    table->merge = NULL;
}
