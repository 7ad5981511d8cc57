#include "coordinator/analysis/diff/abridge.h"

#include "coordinator/analysis/diff/witnesses.h"
#include "coordinator/merge/partition.h"
#include "coordinator/merge/snapshot_format.h"
#include "coordinator/names/same_function.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

// A task's range of names. Builds that have the same partitions in it are one *version*.
struct range {
    struct reduction *task;
    struct bytes start, end;       // the last has no end
    size_t partitions;             // the task's first inputs
    ARRAY(struct cursor) versions; // each lists its partitions
    size_t *holders;               // by partition: how many versions have it
    uint64_t most_wants, callee_spacing;
};

// It must not move.
struct opened {
    struct buffer copy, segment, joins;
    struct partition partition;
    struct remark_table table;             // the partition's, with strings that can be looked up
    ARRAY(struct function_rows) functions; // those of the range
    struct error damage;
};

static struct range range_open(struct reduction *task)
{
    struct range range = {task, .start = cursor_sized(&task->terms)};
    range.end = cursor_sized(&task->terms);
    range.most_wants = cursor_uleb(&task->terms);
    range.callee_spacing = 1 + cursor_below(&task->terms, CALLEES_PER_SAMPLE);
    while (range.partitions < task->inputs.all.count &&
           task->inputs.all.items[range.partitions].port == PORT_STORED_PARTITION)
        range.partitions++;
    range.holders = memory_zeroed(range.partitions + 1, sizeof *range.holders);
    while (cursor_left(&task->terms)) {
        struct cursor version = cursor_slice(&task->terms, cursor_uleb(&task->terms));
        array_push(&range.versions, version);
        while (cursor_left(&version))
            range.holders[cursor_below(&version, range.partitions)]++;
    }
    return range;
}

static void range_close(struct range *range)
{
    array_free(&range->versions);
    free(range->holders);
}

static bool is_in_every_version(const struct range *range, size_t partition)
{
    return range->holders[partition] == range->versions.count;
}

static void list_functions(struct opened *opened, const struct range *range)
{
    const struct remark_table *table = &opened->table;
    for (uint32_t first = 0, end = 0; interner_count(&table->strings) && first < table->rows.count;
         first = end) {
        uint32_t function = table->rows.items[first].function;
        while (end < table->rows.count && table->rows.items[end].function == function)
            end++;
        struct bytes name = remark_string(table, function);
        if (bytes_compare(name, range->start) >= 0 &&
            (!range->end.size || bytes_compare(name, range->end) < 0))
            array_push(&opened->functions,
                       (struct function_rows){first, end, stable_name_hash(name)});
    }
}

// One that is damaged has no functions.
static void open_partition(struct opened *opened, const struct range *range, size_t partition)
{
    const struct depot *depot = &range->task->depot;
    const struct table_type *type = table_type_of(TABLE_REMARKS);
    *opened = (struct opened){0};
    struct cursor c = cursor_over(
        depot->load(depot, &range->task->inputs.all.items[partition], &opened->copy), depot->err);
    struct bytes segment = cursor_sized(&c), joins = cursor_left(&c) ? cursor_sized(&c) : BYTES("");
    if (!snapshot_unpack_copy(segment, type->name, type->version, &opened->segment,
                              &opened->damage) ||
        (joins.size &&
         !snapshot_unpack_copy(joins, PART_JOINS, 1, &opened->joins, &opened->damage)) ||
        !partition_decode(&opened->partition, buffer_bytes(&opened->segment),
                          buffer_bytes(&opened->joins), &opened->damage))
        return;
    opened->table = opened->partition.table;
    opened->table.strings = (struct interner){0};
    for (uint32_t id = 0; id < interner_count(&opened->partition.table.strings); id++) {
        uint32_t first =
            interner_add(&opened->table.strings, remark_string(&opened->partition.table, id));
        if (first != id)
            interner_add_again(&opened->table.strings, first);
    }
    list_functions(opened, range);
}

static void close_partition(struct opened *opened)
{
    array_free(&opened->functions);
    interner_free(&opened->table.strings);
    partition_free(&opened->partition);
    buffer_free(&opened->copy);
    buffer_free(&opened->segment);
    buffer_free(&opened->joins);
}

// By row: all that decides whether it is a change. Its line counts only by its rank in its file.
static uint64_t *mark_rows(struct opened *opened)
{
    const struct remark_table *table = &opened->table;
    struct arena *arena = &opened->partition.arena;
    uint64_t *strings = arena_alloc(arena, interner_count(&table->strings) + 1, sizeof *strings);
    uint64_t *messages = arena_alloc(arena, table->messages.count + 1, sizeof *messages);
    uint64_t *marks = arena_alloc(arena, table->rows.count + 1, sizeof *marks);
    for (uint32_t id = 0; id < interner_count(&table->strings); id++)
        strings[id] = hash_bytes(remark_string(table, id));
    for (size_t i = 0; i < table->messages.count; i++) {
        for (size_t at = 0; at < table->messages.items[i].count; at++) {
            const struct remark_argument *argument =
                &table->arguments.items[table->messages.items[i].arguments[at]];
            messages[i] = hash_mix(messages[i] + strings[argument->key], strings[argument->value]);
        }
    }
    uint64_t spot = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        const struct remark_topic *topic = remark_topic_of(table, row);
        if (!i || row->function != row[-1].function || row->place.file != row[-1].place.file)
            spot = hash_mix(strings[row->function],
                            remark_is_located(row)
                                ? hash_bytes(path_name(remark_string(table, row->place.file)))
                                : 0);
        else if (row->place.line != row[-1].place.line)
            spot = hash_mix(spot, 0);
        uint64_t what = hash_mix(strings[topic->pass] + sort_pair(topic->kind, topic->side),
                                 strings[topic->name]);
        marks[i] = hash_mix(hash_mix(spot + !row->place.line, what + messages[row->message]),
                            sort_pair(row->place.column, row->count));
    }
    return marks;
}

// Something that a partition has, and a number that adds up to the same in versions that agree.
struct sighting {
    uint64_t want, amount;
};

struct sightings {
    ARRAY(struct sighting) all;
};

// Wants each thing on which the versions disagree. Frees the sightings, which are by partition.
static void want_differences(const struct range *range, struct sightings *sightings,
                             struct wants *wants)
{
    struct id_map things = {0};
    for (size_t i = 0; i < range->partitions; i++)
        for (size_t at = 0; at < sightings[i].all.count; at++)
            id_map_add(&things, sightings[i].all.items[at].want);
    uint64_t *first = NULL;
    for (size_t version = 0; version < range->versions.count; version++) {
        uint64_t *sums = memory_zeroed(things.keys.count + 1, sizeof *sums);
        for (struct cursor c = range->versions.items[version]; cursor_left(&c);) {
            const struct sightings *own = &sightings[cursor_below(&c, range->partitions)];
            for (size_t at = 0; at < own->all.count; at++)
                sums[id_map_add(&things, own->all.items[at].want)] += own->all.items[at].amount;
        }
        for (size_t id = 0; first && id < things.keys.count; id++)
            if (sums[id] != first[id])
                id_map_add(&wants->keys, things.keys.items[id]);
        if (first)
            free(sums);
        else
            first = sums;
    }
    for (size_t i = 0; i < range->partitions; i++)
        array_free(&sightings[i].all);
    free(first);
    id_map_free(&things);
}

static void sight_functions(struct opened *opened, struct sightings *sightings)
{
    const uint64_t *marks = mark_rows(opened);
    for (size_t i = 0; i < opened->functions.count; i++) {
        struct function_rows function = opened->functions.items[i];
        struct sighting sighting = {.want = want_of_function(WANT_ALL, function.stable_name)};
        for (uint32_t row = function.first; row < function.end; row++)
            sighting.amount += marks[row];
        array_push(&sightings->all, sighting);
    }
}

// Other calls to a callee matter if one build's changes lack it, or do not say where it is.
static void sight_callees(const struct remark_table *table, const struct remark *row, bool *seen,
                          struct sightings *sightings, struct wants *wants)
{
    struct remark_message message = table->messages.items[row->message];
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        if (seen[message.arguments[i]] ||
            !remark_key_names_function(remark_string(table, argument->key)))
            continue;
        seen[message.arguments[i]] = true;
        uint64_t name = stable_name_hash(remark_string(table, argument->value));
        id_map_add(&wants->keys, want_of_function(WANT_OUTLINE, name));
        if (argument->place.line)
            array_push(&sightings->all, (struct sighting){want_of_function(WANT_CALLS, name), 1});
        else
            id_map_add(&wants->keys, want_of_function(WANT_CALLS, name));
    }
}

static void want_surroundings(struct opened *opened, struct sightings *sightings,
                              struct wants *wants)
{
    const struct remark_table *table = &opened->table;
    bool *seen = arena_alloc(&opened->partition.arena, table->arguments.count + 1, sizeof *seen);
    for (size_t i = 0; i < opened->functions.count; i++) {
        struct function_rows function = opened->functions.items[i];
        if (!wants_have(wants, want_of_function(WANT_ALL, function.stable_name)))
            continue;
        id_map_add(&wants->keys, want_of_function(WANT_CALLS, function.stable_name));
        for (const struct remark *row = &table->rows.items[function.first];
             row < &table->rows.items[function.end]; row++) {
            if (remark_is_located(row))
                id_map_add(&wants->keys, want_of_file(remark_string(table, row->place.file)));
            sight_callees(table, row, seen, sightings, wants);
        }
    }
}

void abridge_run_compare(struct reduction *task)
{
    struct range range = range_open(task);
    struct sightings *sightings = memory_zeroed(range.partitions + 1, sizeof *sightings);
    struct wants wants = {0};
    for (int round = 0; round < 2 && (!round || wants.keys.keys.count); round++) {
        for (size_t i = 0; i < range.partitions && !wants.everything; i++) {
            if (is_in_every_version(&range, i))
                continue;
            struct opened opened;
            open_partition(&opened, &range, i);
            if (!round)
                sight_functions(&opened, &sightings[i]);
            else
                want_surroundings(&opened, &sightings[i], &wants);
            close_partition(&opened);
            wants.everything = wants.keys.keys.count > range.most_wants;
        }
        want_differences(&range, sightings, &wants);
    }
    struct buffer result = {0};
    wants_encode(&wants, &result);
    task->depot.store(&task->depot, PORT_WANTS, 0, buffer_bytes(&result));
    buffer_free(&result);
    wants_free(&wants);
    free(sightings);
    range_close(&range);
}

struct picking {
    struct range range;
    struct wants wants;
    struct id_map proven;
    struct id_map marks; // of the witnesses in partitions that only some versions have
};

static bool is_settled(const struct picking *work, struct function_rows function)
{
    return !wants_have(&work->wants, want_of_function(WANT_ALL, function.stable_name));
}

static bool *choose_witnesses(struct picking *work, struct opened *opened)
{
    bool *kept = arena_alloc(&opened->partition.arena, opened->table.rows.count + 1, sizeof *kept);
    ARRAY(struct function_rows) settled = {0};
    for (size_t i = 0; i < opened->functions.count; i++)
        if (is_settled(work, opened->functions.items[i]))
            array_push(&settled, opened->functions.items[i]);
    witnesses_choose(&opened->table, settled.items, settled.count, &work->wants, &work->proven,
                     kept);
    array_free(&settled);
    return kept;
}

static void note_witnesses(struct picking *work, size_t partition)
{
    struct opened opened;
    open_partition(&opened, &work->range, partition);
    const bool *kept = choose_witnesses(work, &opened);
    const uint64_t *marks = mark_rows(&opened);
    for (size_t row = 0; row < opened.table.rows.count; row++)
        if (kept[row])
            id_map_add(&work->marks, marks[row]);
    close_partition(&opened);
}

// By their hashes, so that all partitions take the same.
static void store_callee_sample(const struct range *range, const struct remark_table *table,
                                uint32_t partition)
{
    struct buffer sample = {0};
    for (size_t i = 0; i < table->arguments.count; i++) {
        struct bytes name = remark_string(table, table->arguments.items[i].value);
        if (remark_key_names_function(remark_string(table, table->arguments.items[i].key)) &&
            hash_bytes(name) % range->callee_spacing == 0)
            buffer_add_sized(&sample, name);
    }
    if (sample.size)
        range->task->depot.store(&range->task->depot, PORT_CALLEES, partition,
                                 buffer_bytes(&sample));
    buffer_free(&sample);
}

static void store_abridged(struct picking *work, uint32_t partition)
{
    const struct depot *depot = &work->range.task->depot;
    struct opened opened;
    open_partition(&opened, &work->range, partition);
    bool shared = is_in_every_version(&work->range, partition);
    const bool *kept = shared ? choose_witnesses(work, &opened) : NULL;
    const uint64_t *marks = shared ? NULL : mark_rows(&opened);
    ARRAY(uint32_t) rows = {0};
    for (size_t i = 0; i < opened.functions.count; i++) {
        bool settled = is_settled(work, opened.functions.items[i]);
        for (uint32_t row = opened.functions.items[i].first, id;
             row < opened.functions.items[i].end; row++)
            if (!settled || (shared ? kept[row] : id_map_find(&work->marks, marks[row], &id)))
                array_push(&rows, row);
    }
    struct buffer segment = {0};
    if (error_is_set(&opened.damage)) {
        depot->store(depot, PORT_DAMAGE, partition, bytes_of(opened.damage.what));
    } else if (rows.count) {
        partition_extract(&opened.partition, rows.items, rows.count, &segment);
        depot->store(depot, PORT_SEGMENT, partition, buffer_bytes(&segment));
        if (work->wants.everything)
            store_callee_sample(&work->range, &opened.table, partition);
    }
    buffer_free(&segment);
    array_free(&rows);
    close_partition(&opened);
}

void abridge_run_abridge(struct reduction *task)
{
    struct picking work = {.range = range_open(task)};
    struct buffer content = {0};
    struct cursor c = reduction_open(task, PORT_WANTS, &content);
    wants_decode(&work.wants, &c);
    buffer_free(&content);
    for (size_t i = 0; i < work.range.partitions; i++)
        if (!is_in_every_version(&work.range, i) && !work.wants.everything)
            note_witnesses(&work, i);
    for (uint32_t i = 0; i < work.range.partitions; i++)
        store_abridged(&work, i);
    id_map_free(&work.proven);
    id_map_free(&work.marks);
    wants_free(&work.wants);
    range_close(&work.range);
}
