#include "coordinator/report/views/recording_sheets.h"

#include "coordinator/analysis/enrich/recording_heat.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

#include <inttypes.h>

struct sum {
    uint32_t frame; // the first of those that it adds
    uint64_t samples, period, without_line;
};

struct sums {
    struct id_map ids;
    ARRAY(struct sum) rows;
};

static void add(struct sums *sums, uint64_t key, uint32_t id, const struct recorded_frame *frame)
{
    uint32_t row = id_map_add(&sums->ids, key);
    if (row == sums->rows.count)
        array_push(&sums->rows, (struct sum){.frame = id});
    struct sum *sum = &sums->rows.items[row];
    sum->samples = number_add(sum->samples, frame->samples);
    sum->period = number_add(sum->period, frame->period);
    sum->without_line = number_add(sum->without_line, frame->key.line ? 0 : frame->samples);
}

// Returns them the largest first, and frees the rest.
static struct sum *take_ordered(struct sums *sums, size_t *count)
{
    *count = sums->rows.count;
    struct sort_entry *order = sort_entries_new(*count);
    SORT_BY(order, *count, id, ~sums->rows.items[id].period);
    struct sum *ordered = memory_alloc(*count, sizeof *ordered);
    for (size_t i = 0; i < *count; i++)
        ordered[i] = sums->rows.items[order[i].id];
    free(order);
    id_map_free(&sums->ids);
    array_free(&sums->rows);
    return ordered;
}

static void add_binaries(struct sheet *sheet, const struct recording_table *table,
                         const struct recorded_event *event, struct sums *sums)
{
    size_t count;
    struct sum *rows = take_ordered(sums, &count);
    for (const struct sum *sum = rows; sum < rows + count; sum++)
        sheet_add_row(sheet,
                      cell_text(recording_text(table, table->frames.items[sum->frame].key.binary)),
                      cell_text(event->name), cell_number(sum->samples), cell_number(sum->period),
                      cell_share(sum->period, event->period), cell_number(sum->without_line));
    free(rows);
}

static void add_places(struct sheet *sheet, const struct recording_table *table,
                       const struct bytes *files, const struct recorded_event *event,
                       struct sums *sums)
{
    size_t count;
    struct sum *rows = take_ordered(sums, &count);
    struct buffer calls = {0};
    for (const struct sum *sum = rows; sum < rows + count; sum++) {
        const struct frame_key *leaf = &table->frames.items[sum->frame].key, *outer = leaf;
        for (calls.size = 0; outer->inlined;) {
            outer = &table->frames.items[outer->parent].key;
            buffer_printf(&calls, "%s%.*s:%" PRIu32, calls.size ? ", " : "",
                          BYTES_FORMAT(path_name(files[outer->file])), outer->line);
        }
        sheet_add_row(sheet, cell_text(files[leaf->file]),
                      leaf->line ? cell_number(leaf->line) : cell_blank(),
                      cell_text(recording_text(table, leaf->function)),
                      cell_text(arena_copy(&sheet->arena, buffer_bytes(&calls))),
                      cell_text(recording_text(table, outer->function)),
                      cell_text(recording_text(table, leaf->binary)), cell_text(event->name),
                      cell_number(sum->samples), cell_number(sum->period));
    }
    buffer_free(&calls);
    free(rows);
}

void recording_sheets_fill(const struct profile_sheets *sheets, const struct dataset *dataset,
                           const struct recorded_events *events)
{
    const struct recording_table *table = dataset->tables[TABLE_RECORDINGS];
    const struct recorded_frame *frames = table->frames.items;
    struct bytes *files = recording_name_files(dataset);
    // By frame: stands for its line and inlined calls, whoever called those.
    uint64_t *places = memory_alloc(table->frames.count, sizeof *places);
    for (size_t i = 0; i < table->frames.count; i++) {
        const struct frame_key *key = &frames[i].key;
        uint64_t outer = key->inlined ? places[key->parent] : hash_mix(1, key->binary);
        places[i] = hash_mix(hash_mix(outer, sort_pair(key->file, key->line)), key->function);
    }
    for (const struct recorded_event *event = events->all.items;
         event < events->all.items + events->all.count; event++) {
        struct sums by_binary = {0}, by_place = {0};
        for (uint32_t i = 0; i < table->frames.count; i++) {
            if (events->roots[i] == event->root && frames[i].samples) {
                add(&by_binary, frames[i].key.binary, i, &frames[i]);
                add(&by_place, places[i], i, &frames[i]);
            }
        }
        add_binaries(sheets->binaries, table, event, &by_binary);
        add_places(sheets->recorded_places, table, files, event, &by_place);
    }
    free(places);
    free(files);
}
