#include "coordinator/report/views/llvm_stats.h"

#include "coordinator/print/json_writer.h"

struct stats_writer {
    struct buffer *out;
    struct buffer key, quoted;
    struct json_writer json; // quotes keys; the layout is LLVM's, since some tools read it by lines
    bool started;
};

// Readers split a key at its first dots, so a group cannot hold one.
static void start_key(struct stats_writer *writer, const char *prefix,
                      const struct stat_table *table, const struct stat_sum *sum)
{
    writer->key.size = 0;
    buffer_add_text(&writer->key, prefix);
    struct bytes group = stat_string(table, sum->group);
    for (size_t i = 0; i < group.size; i++)
        buffer_add_byte(&writer->key, group.data[i] == '.' ? '_' : (uint8_t)group.data[i]);
    buffer_add_byte(&writer->key, '.');
    buffer_add(&writer->key, stat_string(table, sum->name));
}

static void start_member(struct stats_writer *writer, const char *unit)
{
    size_t stem = writer->key.size;
    buffer_add_text(&writer->key, unit);
    writer->quoted.size = 0;
    json_bytes(&writer->json, NULL, buffer_bytes(&writer->key));
    writer->key.size = stem;
    buffer_add_text(writer->out, writer->started ? ",\n\t" : "\t");
    buffer_add(writer->out, bytes_trim(buffer_bytes(&writer->quoted)));
    buffer_add_text(writer->out, ": ");
    writer->started = true;
}

static void write_timer(struct stats_writer *writer, const struct stat_sum *sum)
{
    static const char *const units[MEASURE_COUNT] = {".wall", ".user", ".sys", ".mem", ".instr"};
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
        uint64_t value = sum->values[measure];
        if (measure > MEASURE_SYSTEM && !value)
            continue;
        start_member(writer, units[measure]);
        buffer_printf(writer->out, "%.16e",
                      measure <= MEASURE_SYSTEM   ? (double)value / 1e9
                      : measure == MEASURE_MEMORY ? (double)(int64_t)value
                                                  : (double)value);
    }
}

void llvm_stats_write(const struct stat_totals *counters, const struct stat_totals *timers,
                      struct buffer *out)
{
    struct stats_writer writer = {.out = out};
    json_open(&writer.json, &writer.quoted, JSON_LINES);
    buffer_add_text(out, "{\n");
    for (size_t i = 0; i < counters->totals.count; i++) {
        start_key(&writer, "", counters->table, &counters->totals.items[i].all);
        start_member(&writer, "");
        buffer_add_decimal(out, counters->totals.items[i].all.values[0]);
    }
    for (size_t i = 0; i < timers->totals.count; i++) {
        start_key(&writer, "time.", timers->table, &timers->totals.items[i].all);
        write_timer(&writer, &timers->totals.items[i].all);
    }
    buffer_add_text(out, "\n}\n");
    json_close(&writer.json);
    buffer_free(&writer.key);
    buffer_free(&writer.quoted);
}
