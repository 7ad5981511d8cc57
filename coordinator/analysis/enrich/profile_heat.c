#include "coordinator/analysis/enrich/profile_heat.h"

#include "coordinator/analysis/enrich/recording_heat.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/profile/instr_table.h"
#include "proto/model/profile/sample_table.h"

enum { FEW_LINES = 1024 };

// In the order of their encoding.
#define SUMS(function) \
    {&(function)->self, &(function)->total, &(function)->entries, &(function)->peak, \
     &(function)->period}

void profile_heat_begin(struct profile_heat *heat, const struct dataset *dataset)
{
    *heat = (struct profile_heat){.shares = {"n", .depot = dataset->depot}};
}

void profile_heat_add(struct profile_heat *heat, const struct function_heat *share)
{
    struct buffer *record = &heat->record;
    buffer_add_uleb(record, function_heat_key(share->guid, share->home));
    buffer_add_byte(record, share->name.data != NULL);
    if (share->name.data) {
        buffer_add_sized(record, share->name);
        buffer_add_sized(record, share->home);
        buffer_add_ulebs(record, (uint64_t[]){share->guid, share->has_lines}, 2);
        const uint64_t *sums[] = SUMS(share);
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            buffer_add_uleb(record, *sums[i]);
    }
    for (size_t i = 0; i < share->line_count; i++) {
        const struct line_heat *line = &share->lines[i];
        uint32_t file = id_map_add(&heat->file_keys, line->file_key);
        if (file == heat->files.count)
            array_push(&heat->files, line->file);
        buffer_add_ulebs(record,
                         (uint64_t[]){2 * (uint64_t)file + line->hosted, line->line, line->count,
                                      line->out_of_line},
                         4);
    }
    pile_add(&heat->shares, record);
    heat->total = number_add(heat->total, share->self);
    heat->has_lines |= share->line_count > 0;
}

void profile_heat_finish(struct profile_heat *heat)
{
    buffer_free(&heat->record);
    pile_finish(&heat->shares);
}

int line_heat_compare(const struct line_heat *a, const struct line_heat *b)
{
    int order = number_compare(a->file_key, b->file_key);
    return order ? order
                 : number_compare(sort_pair(a->line, a->hosted), sort_pair(b->line, b->hosted));
}

static int compare_lines(const void *a, const void *b, void *context)
{
    (void)context;
    return line_heat_compare(a, b);
}

struct function_sum {
    struct function_heat function;
    struct buffer name, home;
    ARRAY(struct line_heat) lines;
    size_t distinct; // of those, when they were last joined
};

static void join_lines(struct function_sum *sum)
{
    struct line_heat *lines = sum->lines.items;
    sort_items(lines, sum->lines.count, sizeof *lines, compare_lines, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < sum->lines.count; i++) {
        if (!kept || line_heat_compare(&lines[kept - 1], &lines[i])) {
            lines[kept++] = lines[i];
            continue;
        }
        lines[kept - 1].count = number_add(lines[kept - 1].count, lines[i].count);
        lines[kept - 1].out_of_line = number_add(lines[kept - 1].out_of_line, lines[i].out_of_line);
    }
    sum->lines.count = sum->distinct = kept;
}

static void add_share(struct function_sum *sum, const struct profile_heat *heat, struct cursor *c)
{
    if (cursor_uleb(c)) {
        sum->name.size = sum->home.size = 0;
        buffer_add(&sum->name, cursor_sized(c));
        buffer_add(&sum->home, cursor_sized(c));
        sum->function.guid = cursor_uleb(c);
        sum->function.has_lines |= cursor_uleb(c);
        uint64_t *sums[] = SUMS(&sum->function);
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            *sums[i] = number_add(*sums[i], cursor_uleb(c));
    }
    while (cursor_left(c)) {
        uint64_t n[4];
        cursor_ulebs(c, n, COUNT_OF(n));
        array_push(&sum->lines, (struct line_heat){heat->files.items[n[0] / 2],
                                                   heat->file_keys.keys.items[n[0] / 2],
                                                   (uint32_t)n[1], n[0] % 2, n[2], n[3]});
    }
    if (sum->lines.count > 2 * sum->distinct + FEW_LINES)
        join_lines(sum);
}

void profile_heat_each(const struct profile_heat *heat,
                       void (*take)(void *context, const struct function_heat *function),
                       void *context)
{
    struct function_sum sum = {0};
    struct pile_reader *reader = pile_open(&heat->shares);
    struct cursor *c = pile_next(reader);
    for (uint64_t next = c ? cursor_uleb(c) : 0; c;) {
        sum.function = (struct function_heat){0};
        sum.name.size = sum.home.size = sum.lines.count = sum.distinct = 0;
        for (uint64_t key = next; c && next == key;
             next = (c = pile_next(reader)) ? cursor_uleb(c) : 0)
            add_share(&sum, heat, c);
        join_lines(&sum);
        sum.function.name = buffer_bytes(&sum.name);
        sum.function.home = buffer_bytes(&sum.home);
        sum.function.lines = sum.lines.items;
        sum.function.line_count = sum.lines.count;
        take(context, &sum.function);
    }
    pile_close(reader);
    buffer_free(&sum.name);
    buffer_free(&sum.home);
    array_free(&sum.lines);
}

void profile_heat_build(struct profile_heat *heat, const struct dataset *dataset)
{
    static const uint32_t best_first[] = {0, SAMPLE_CONTEXTS, SAMPLE_PROBES,
                                          SAMPLE_PROBES | SAMPLE_CONTEXTS};
    const struct sample_table *samples = dataset->tables[TABLE_SAMPLES];
    const struct instr_table *records = dataset->tables[TABLE_INSTRUMENTATION];
    *heat = (struct profile_heat){0};
    struct recorded_events events = recording_events(dataset->tables[TABLE_RECORDINGS]);
    if (events.all.count)
        profile_heat_from_recording(heat, dataset, &events, 0);
    recorded_events_free(&events);
    for (size_t i = 0; i < COUNT_OF(best_first) && !heat->kind; i++)
        if (sample_profile_count(&samples->profiles[best_first[i]]))
            profile_heat_from_samples(heat, dataset, best_first[i]);
    // Kinds are in order of their flags, so counts come before covered-or-not marks.
    for (size_t i = 0; i < records->profiles.count && !heat->kind; i++)
        if (records->profiles.items[i].record_count)
            profile_heat_from_records(heat, dataset, i);
}

void profile_heat_free(struct profile_heat *heat)
{
    array_free(&heat->loops);
    pile_free(&heat->shares);
    id_map_free(&heat->file_keys);
    array_free(&heat->files);
    arena_free(&heat->arena);
}
