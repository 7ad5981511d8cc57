#include "coordinator/analysis/remarks/frames.h"

#include "proto/base/id_map.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

// "LoopSpillReloadCopies" is left out: a function's own remark includes its loops.
static const char *const remark_names[] = {"StackSize", "InstructionCount", "SpillReloadCopies"};

static const struct {
    const char *key;
    enum frame_measure measure;
} measured_keys[] = {
    {"NumStackBytes", FRAME_STACK_BYTES}, {"NumInstructions", FRAME_INSTRUCTIONS},
    {"NumSpills", FRAME_SPILLS},          {"NumFoldedSpills", FRAME_SPILLS},
    {"NumReloads", FRAME_RELOADS},        {"NumFoldedReloads", FRAME_RELOADS},
};

bool *frames_find_topics(const struct remark_table *table)
{
    bool *wanted = memory_zeroed(table->topics.count, sizeof *wanted);
    for (size_t i = 0; i < table->topics.count; i++) {
        const struct remark_topic *topic = &table->topics.items[i];
        for (size_t j = 0; j < COUNT_OF(remark_names); j++)
            wanted[i] |= topic->side != REMARK_REMOVED &&
                         bytes_equal(remark_string(table, topic->name), bytes_of(remark_names[j]));
    }
    return wanted;
}

static void add_message(struct frame *frame, const struct remark_table *table, const uint32_t *keys,
                        struct remark_message message)
{
    uint64_t sums[FRAME_MEASURE_COUNT] = {0}, value;
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        for (size_t j = 0; j < COUNT_OF(measured_keys); j++) {
            enum frame_measure measure = measured_keys[j].measure;
            if (argument->key != keys[j] ||
                !bytes_to_uint(remark_string(table, argument->value), &value))
                continue;
            sums[measure] = number_add(sums[measure], value);
            frame->measures[measure] = number_max(frame->measures[measure], sums[measure]);
            frame->known[measure] = true;
        }
    }
    if (frame->known[FRAME_STACK_BYTES])
        frame->known[FRAME_SPILLS] = frame->known[FRAME_RELOADS] = true;
}

static void sort_rows(struct frames *frames, const struct id_map *identities)
{
    size_t count = frames->rows.count;
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        order[i].key = identities->keys.items[i];
    sort_by_key(order, count);
    struct frame *sorted = memory_alloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = frames->rows.items[order[i].id];
    free(frames->rows.items);
    frames->rows.items = sorted;
    frames->rows.capacity = count;
    free(order);
}

void frames_build(struct frames *frames, const struct remark_selection *remarks)
{
    const struct remark_table *table = remarks->table;
    *frames = (struct frames){0};
    uint32_t keys[COUNT_OF(measured_keys)];
    for (size_t i = 0; i < COUNT_OF(measured_keys); i++)
        if (!interner_find(&table->strings, bytes_of(measured_keys[i].key), &keys[i]))
            keys[i] = UINT32_MAX;

    bool *wanted = frames_find_topics(table);
    struct id_map identities = {0};
    for (size_t i = 0; i < remarks->count; i++) {
        const struct remark *remark = selection_at(remarks, i);
        if (!wanted[remark->topic])
            continue;
        uint32_t id =
            id_map_add(&identities, (uint64_t)remark->function << 32 | remark->place.file);
        if (id == frames->rows.count)
            array_push(&frames->rows,
                       (struct frame){.function = remark->function,
                                      .place = {remark->place.file, remark->place.line, 0}});
        add_message(&frames->rows.items[id], table, keys, table->messages.items[remark->message]);
    }
    sort_rows(frames, &identities);
    id_map_free(&identities);
    free(wanted);
}

void frames_free(struct frames *frames)
{
    array_free(&frames->rows);
}

struct frame frames_largest(const struct frames *frames, uint32_t function)
{
    struct frame largest = {.function = function};
    for (const struct frame *frame = frames_find(frames, function);
         frame && frame <= array_last(&frames->rows) && frame->function == function; frame++) {
        for (size_t i = 0; i < FRAME_MEASURE_COUNT; i++) {
            largest.known[i] |= frame->known[i];
            largest.measures[i] = number_max(largest.measures[i], frame->measures[i]);
        }
    }
    return largest;
}

const struct frame *frames_find(const struct frames *frames, uint32_t function)
{
    size_t low = COUNT_BEFORE(frames->rows.count, i, frames->rows.items[i].function < function);
    bool found = low < frames->rows.count && frames->rows.items[low].function == function;
    return found ? &frames->rows.items[low] : NULL;
}
