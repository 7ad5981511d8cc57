#include "proto/model/object/probe_rows.h"

#include "proto/base/hash.h"
#include "proto/base/sort.h"

// A tree, or a probe in one inline context, which is what a profile counts.
struct ranked_probes {
    uint64_t weight;
    const struct probe_file *file;
    uint32_t number; // of the file
    uint32_t at;     // the body, or the first of the probes
};

// The probes of one file. Code that was split off a function has a tree of its own, so they are
// told apart by context rather than by frame.
struct file_probes {
    const struct probe_file *file;
    uint32_t number;
    uint64_t *contexts; // by frame
    struct id_map keys;
    ARRAY(struct ranked_probes) identities;
};

static uint32_t function_of(struct probe_tally *tally, uint64_t guid, uint64_t first)
{
    uint32_t id = id_map_add(&tally->guids, guid);
    if (id == tally->functions.count)
        array_push(&tally->functions, (struct probed_function){.guid = guid, .first = first});
    tally->functions.items[id].first = number_min(tally->functions.items[id].first, first);
    return id;
}

static void count_frame(struct probe_tally *tally, struct file_probes *seen, uint32_t index)
{
    const struct probe_frame *frame = &seen->file->frames.items[index];
    uint64_t caller = frame->depth ? hash_mix(seen->contexts[frame->parent], frame->call_index) : 0;
    uint64_t context = seen->contexts[index] = hash_mix(caller, frame->guid);
    uint32_t owner = function_of(tally, frame->guid, sort_pair(seen->number, index));
    struct probed_function *function = &tally->functions.items[owner];
    function->probes += frame->probe_count;
    function->inlined_copies += frame->depth > 0;
    for (uint32_t at = frame->first_probe; at < frame->first_probe + frame->probe_count; at++) {
        const struct probe *probe = &seen->file->probes.items[at];
        size_t known = tally->indexes.keys.count;
        function->distinct += id_map_add(&tally->indexes, sort_pair(owner, probe->index)) == known;
        function->calls += probe->type != PROBE_BLOCK;
        uint32_t id = id_map_add(&seen->keys,
                                 hash_mix(context, sort_pair(probe->discriminator, probe->index)));
        if (id == seen->identities.count)
            array_push(&seen->identities, (struct ranked_probes){0, seen->file, seen->number, at});
        function->duplicated += ++seen->identities.items[id].weight == 2;
    }
}

void probe_tally_add_file(struct probe_tally *tally, const struct probe_file *file, uint32_t number)
{
    struct file_probes seen = {file, number,
                               .contexts = memory_alloc(file->frames.count, sizeof(uint64_t))};
    for (uint32_t i = 0; i < file->bodies.count; i++) {
        const struct probe_body *body = &file->bodies.items[i];
        for (uint32_t f = 0; body->counted && f < body->frame_count; f++)
            count_frame(tally, &seen, body->first_frame + f);
        if (body->counted && body->frame_count > 1) {
            array_push(&tally->members[RANKING_TREES],
                       (struct ranked_probes){body->probe_count, file, number, i});
            tally->row_counts[RANKING_TREES] += body->frame_count;
        }
    }
    for (size_t i = 0; i < seen.identities.count; i++)
        if (seen.identities.items[i].weight > 1)
            array_push(&tally->members[RANKING_DUPLICATES], seen.identities.items[i]);
    tally->row_counts[RANKING_DUPLICATES] = tally->members[RANKING_DUPLICATES].count;
    free(seen.contexts);
    id_map_free(&seen.keys);
    array_free(&seen.identities);
}

void probe_tally_free(struct probe_tally *tally)
{
    id_map_free(&tally->guids);
    id_map_free(&tally->indexes);
    array_free(&tally->functions);
    for (size_t i = 0; i < PROBE_RANKING_COUNT; i++)
        array_free(&tally->members[i]);
}

struct probe_rows {
    enum probe_ranking ranking;
    const struct ranked_probes *members;
    struct sort_entry *order;
    size_t count, next;
    uint32_t next_frame; // of that member
    struct probe_row row;
    struct buffer callers;

    struct pile_reader *runs; // or else these are the rows
    size_t file_count;
};

static struct probe_rows *open_tally(const struct probe_tally *tally, enum probe_ranking ranking)
{
    struct probe_rows *rows = memory_zeroed(1, sizeof *rows);
    rows->ranking = ranking;
    rows->members = tally->members[ranking].items;
    rows->count = tally->members[ranking].count;
    rows->order = sort_entries_new(rows->count);
    SORT_BY(rows->order, rows->count, id, ~rows->members[id].weight);
    return rows;
}

// The probes of a tree's frames are stored one after another.
static void describe_frame(struct probe_rows *rows, const struct ranked_probes *tree)
{
    const struct probe_body *body = &tree->file->bodies.items[tree->at];
    const struct probe_frame *frames = &tree->file->frames.items[body->first_frame];
    const struct probe_frame *frame = &frames[rows->next_frame++], *last = frame;
    while (last + 1 < frames + body->frame_count && last[1].depth > frame->depth)
        last++;
    rows->row.guid = frame->guid;
    rows->row.probes = last->first_probe + last->probe_count - frame->first_probe;
    rows->row.own_probes = frame->probe_count;
    rows->row.call_index = frame->call_index;
    rows->row.depth = frame->depth;
    rows->next_frame %= body->frame_count;
}

static void describe_probe(struct probe_rows *rows, const struct ranked_probes *duplicate)
{
    const struct probe *probe = &duplicate->file->probes.items[duplicate->at];
    const struct probe_frame *frames = duplicate->file->frames.items, *chain[PROBE_MAX_DEPTH];
    rows->row.guid = frames[probe->frame].guid;
    rows->row.index = probe->index;
    rows->row.discriminator = probe->discriminator;
    rows->row.type = probe->type;
    rows->row.depth = probe_inline_chain(duplicate->file, probe->frame, chain);
    rows->callers.size = 0;
    for (size_t i = 0; i < rows->row.depth; i++) {
        buffer_add_little_endian(&rows->callers, frames[chain[i]->parent].guid, HASH_SIZE);
        buffer_add_uleb(&rows->callers, chain[i]->call_index);
    }
    rows->row.callers = buffer_bytes(&rows->callers);
}

// In the order of their encoding.
#define NUMBERS(row) \
    {&(row)->weight,     &(row)->file,  &(row)->guid,  &(row)->probes,        &(row)->own_probes, \
     &(row)->call_index, &(row)->depth, &(row)->index, &(row)->discriminator, &(row)->type}

static const struct probe_row *next_of_shards(struct probe_rows *rows)
{
    struct cursor *c = pile_next(rows->runs);
    if (!c)
        return NULL;
    struct probe_row *row = &rows->row;
    uint64_t *numbers[] = NUMBERS(row);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = cursor_uleb(c);
    row->callers = cursor_sized(c);
    if (row->file >= rows->file_count || row->depth > PROBE_MAX_DEPTH)
        cursor_fail(c, "a row of probes does not fit its table");
    return cursor_ok(c) ? row : NULL;
}

const struct probe_row *probe_rows_next(struct probe_rows *rows)
{
    if (rows->runs)
        return next_of_shards(rows);
    if (rows->next == rows->count)
        return NULL;
    const struct ranked_probes *member = &rows->members[rows->order[rows->next].id];
    rows->row = (struct probe_row){.weight = member->weight, .file = member->number};
    (rows->ranking == RANKING_TREES ? describe_frame : describe_probe)(rows, member);
    rows->next += !rows->next_frame;
    return &rows->row;
}

struct probe_rows *probe_rows_open(const struct probe_table *table, enum probe_ranking ranking)
{
    struct probe_rows *rows = open_tally(table->tally, ranking);
    rows->runs = table->shards ? pile_open(&table->shards->rankings[ranking]) : NULL;
    rows->file_count = table->files.count;
    return rows;
}

void probe_rows_close(struct probe_rows *rows)
{
    pile_close(rows->runs);
    buffer_free(&rows->callers);
    free(rows->order);
    free(rows);
}

uint64_t probe_rows_count(const struct probe_table *table, enum probe_ranking ranking)
{
    return (table->shards ? table->shards->counts : table->tally->row_counts)[ranking];
}

static void store_run(const struct probe_tally *tally, enum probe_ranking ranking,
                      const struct depot *depot)
{
    struct probe_rows *rows = open_tally(tally, ranking);
    struct run_writer run = {depot, .key = ranking};
    struct buffer record = {0};
    for (const struct probe_row *row; (row = probe_rows_next(rows)); record.size = 0) {
        const uint64_t *numbers[] = NUMBERS(row);
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            buffer_add_uleb(&record, *numbers[i]);
        buffer_add_sized(&record, row->callers);
        run_writer_add(&run, buffer_bytes(&record));
    }
    run_writer_finish(&run, NULL);
    buffer_free(&record);
    probe_rows_close(rows);
}

static void store_indexes(const struct probe_tally *tally, const struct depot *depot)
{
    const uint64_t *keys = tally->indexes.keys.items;
    size_t count = tally->indexes.keys.count;
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, (uint32_t)keys[id]);
    SORT_BY(order, count, id, ~tally->functions.items[keys[id] >> 32].guid);
    struct run_writer run = {depot, .key = RUN_OF_INDEXES};
    struct buffer record = {0};
    for (size_t i = 0; i < count; i++, record.size = 0) {
        buffer_add_ulebs(&record, (uint64_t[]){~order[i].key, (uint32_t)keys[order[i].id]}, 2);
        run_writer_add(&run, buffer_bytes(&record));
    }
    run_writer_finish(&run, NULL);
    buffer_free(&record);
    free(order);
}

// The summary has the counts of rows, and then the functions.
void probe_tally_store(const struct probe_tally *tally, const struct depot *depot)
{
    for (enum probe_ranking ranking = 0; ranking < PROBE_RANKING_COUNT; ranking++)
        store_run(tally, ranking, depot);
    store_indexes(tally, depot);
    struct buffer summary = {0};
    buffer_add_ulebs(&summary, tally->row_counts, MOST_RANKINGS);
    for (size_t i = 0; i < tally->functions.count; i++) {
        const struct probed_function *f = &tally->functions.items[i];
        const uint64_t numbers[] = {f->guid,  f->first,          f->probes,
                                    f->calls, f->inlined_copies, f->duplicated};
        buffer_add_ulebs(&summary, numbers, COUNT_OF(numbers));
    }
    depot->store(depot, PORT_OF_SUMMARY, 0, buffer_bytes(&summary));
    buffer_free(&summary);
}

void probe_tally_add_summary(struct probe_tally *tally, struct cursor *c)
{
    while (cursor_left(c)) {
        uint64_t guid = cursor_uleb(c);
        uint32_t id = function_of(tally, guid, cursor_uleb(c));
        struct probed_function *f = &tally->functions.items[id];
        uint64_t *sums[] = {&f->probes, &f->calls, &f->inlined_copies, &f->duplicated};
        for (size_t at = 0; at < COUNT_OF(sums); at++)
            *sums[at] = number_add(*sums[at], cursor_uleb(c));
    }
}

void probe_tally_count_distinct(struct probe_tally *tally, const struct object_shards *shards)
{
    struct pile_reader *reader = pile_open(&shards->rankings[RUN_OF_INDEXES]);
    uint64_t probe[2], previous[2] = {0, UINT64_MAX};
    for (struct cursor *c; (c = pile_next(reader)); memcpy(previous, probe, sizeof probe)) {
        uint32_t id;
        cursor_ulebs(c, probe, COUNT_OF(probe));
        if (memcmp(probe, previous, sizeof probe) != 0 && id_map_find(&tally->guids, probe[0], &id))
            tally->functions.items[id].distinct++;
    }
    pile_close(reader);
}
