#include "worker/compile/stat_collector.h"

#include "proto/base/hash.h"
#include "proto/base/json_reader.h"
#include "proto/base/number.h"

#include <math.h>

enum { ROWS_PER_SEGMENT = 1 << 15, NANOSECONDS_IN_LAST_PRINTED_DIGIT = 100000 };

void open_block_start(struct open_block *open, enum stat_form form, size_t width)
{
    *open = (struct open_block){.block = {.path = STRING_INPUT_PATH, .form = form},
                                .rows.width = width};
}

static size_t row_named(struct open_block *open, struct bytes group, struct bytes name)
{
    struct stat_row row = {.group = interner_add(&open->rows.strings, group)};
    row.name = interner_add(&open->rows.strings, name);
    size_t index = id_map_add(&open->keys, (uint64_t)row.group << 32 | row.name);
    if (index == open->rows.rows.count)
        stat_table_add_row(&open->rows, row);
    return index;
}

// A sum of hashes, since the two forms list their rows in different orders.
static void count_row(struct open_block *open, size_t row, uint64_t signed_for)
{
    uint32_t *count = &open->rows.rows.items[row].count;
    *count += *count < UINT32_MAX;
    open->block.signature += hash_mix(1, signed_for);
}

static uint64_t counter_signature(struct bytes component, uint64_t value)
{
    return hash_mix(hash_bytes(component), value);
}

void open_block_add(struct open_block *open, struct bytes group, struct bytes name,
                    const uint64_t *values)
{
    size_t row = row_named(open, group, name);
    stat_values_add(stat_values(&open->rows, row), values, open->rows.width);
    count_row(open, row,
              open->rows.width == COUNTER_WIDTH
                  ? counter_signature(group, *values)
                  : values[MEASURE_WALL] / NANOSECONDS_IN_LAST_PRINTED_DIGIT);
}

void open_block_free(struct open_block *open)
{
    stat_table_free(&open->rows);
    id_map_free(&open->keys);
    *open = (struct open_block){0};
}

static void send_table(struct job *job, enum table_id id, struct stat_table *table)
{
    if (!table->blocks.count)
        return;
    struct buffer segment = {0};
    stat_table_encode(table, &segment);
    job_emit(job, id, buffer_bytes(&segment));
    buffer_free(&segment);
    stat_table_free(table);
}

void stat_collector_send(struct stat_collector *collector)
{
    send_table(collector->job, TABLE_COUNTERS, &collector->counters);
    send_table(collector->job, TABLE_TIMERS, &collector->timers);
}

void stat_collector_add(struct stat_collector *collector, struct open_block *open)
{
    const struct stat_table *from = &open->rows;
    struct stat_table *to =
        from->width == COUNTER_WIDTH ? &collector->counters : &collector->timers;
    if (to->rows.count + to->blocks.count >= ROWS_PER_SEGMENT)
        stat_collector_send(collector);
    to->width = from->width;
    struct stat_block block = open->block;
    block.ordinal = collector->blocks++;
    block.compile = collector->compile;
    block.first_row = to->rows.count;
    block.row_count = from->rows.count;
    array_push(&to->blocks, block);
    for (size_t i = 0; i < from->rows.count; i++) {
        struct stat_row row = from->rows.items[i];
        row.group = interner_add(&to->strings, stat_string(from, row.group));
        row.name = interner_add(&to->strings, stat_string(from, row.name));
        stat_values_add(stat_table_add_row(to, row), stat_values(from, i), from->width);
        collector->job->rows += row.count;
    }
    open_block_free(open);
}

static struct open_block *json_timers_for(struct stat_collector *collector, struct bytes group,
                                          struct bytes name)
{
    // IR passes have a table of their own. A dot cannot be part of a group's name.
    bool ir_pass = bytes_equal(group, BYTES("pass")) && timer_is_ir_pass(name);
    uint32_t id = interner_add(&collector->json_table_names, ir_pass ? BYTES("pass.ir") : group);
    if (id == collector->json_timers.count) {
        array_push(&collector->json_timers, (struct open_block){0});
        open_block_start(array_last(&collector->json_timers), STAT_JSON, TIMER_WIDTH);
    }
    return &collector->json_timers.items[id];
}

static bool find_measure(struct bytes unit, enum measure *measure)
{
    static const char *const units[MEASURE_COUNT] = {"wall", "user", "sys", "mem", "instr"};
    for (*measure = 0; *measure < MEASURE_COUNT; ++*measure)
        if (bytes_equal(unit, bytes_of(units[*measure])))
            return true;
    return false;
}

// `key` is "GROUP.NAME.UNIT", and the name may hold dots.
static bool add_timer_pair(struct stat_collector *collector, struct bytes key, struct bytes number)
{
    const char *first = memchr(key.data, '.', key.size), *last = memrchr(key.data, '.', key.size);
    enum measure measure;
    double value;
    if (first == last || !find_measure(bytes_between(last + 1, key.data + key.size), &measure) ||
        !json_number_value(number, &value))
        return false;
    // A clock that steps back can leave a time below zero.
    double scaled = measure <= MEASURE_SYSTEM ? fmax(value * 1e9, 0) : value;
    if (fabs(scaled) >= 0x1p63 || (scaled < 0 && measure != MEASURE_MEMORY))
        return false;
    struct bytes group = bytes_between(key.data, first), name = bytes_between(first + 1, last);
    struct open_block *open = json_timers_for(collector, group, name);
    size_t row = row_named(open, group, name);
    uint64_t values[MEASURE_COUNT] = {0};
    values[measure] = (uint64_t)llround(scaled);
    stat_values_add(stat_values(&open->rows, row), values, TIMER_WIDTH);
    if (measure == MEASURE_WALL)
        count_row(open, row, (uint64_t)llrint(fmax(value, 0) * 1e4));
    return true;
}

bool stat_collector_add_pair(struct stat_collector *collector, struct bytes key,
                             struct bytes number)
{
    if (bytes_starts_with(key, BYTES("time.")) &&
        add_timer_pair(collector, bytes_after(key, strlen("time.")), number))
        return true;
    const char *dot = bytes_find(key, BYTES("."));
    uint64_t value;
    if (!dot || !bytes_to_uint(number, &value))
        return false;
    if (!collector->json_counters.rows.width)
        open_block_start(&collector->json_counters, STAT_JSON, COUNTER_WIDTH);
    open_block_add(&collector->json_counters, bytes_between(key.data, dot),
                   bytes_between(dot + 1, key.data + key.size), &value);
    return true;
}

void stat_collector_end_object(struct stat_collector *collector)
{
    if (!collector->json_counters.rows.width && !collector->json_timers.count)
        return;
    collector->compile++;
    if (collector->json_counters.rows.width)
        stat_collector_add(collector, &collector->json_counters);
    for (size_t i = 0; i < collector->json_timers.count; i++)
        stat_collector_add(collector, &collector->json_timers.items[i]);
    collector->json_timers.count = 0;
    interner_free(&collector->json_table_names);
    collector->compile++;
}

void stat_collector_free(struct stat_collector *collector)
{
    stat_table_free(&collector->counters);
    stat_table_free(&collector->timers);
    open_block_free(&collector->json_counters);
    interner_free(&collector->json_table_names);
    for (size_t i = 0; i < collector->json_timers.count; i++)
        open_block_free(&collector->json_timers.items[i]);
    array_free(&collector->json_timers);
}
