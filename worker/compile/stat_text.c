#include "worker/compile/stat_text.h"

#include "proto/base/number.h"

#include <ctype.h>

enum { LARGEST_ROUNDING = 50000 }; // nanoseconds

#define NOT_ANNOUNCED UINT64_MAX

static void note_fault(struct stat_text *text)
{
    if (!text->first_fault_line)
        text->first_fault_line = text->line;
}

static struct bytes group_of(const struct stat_text *text)
{
    return timer_group_of_title(buffer_bytes(&text->title));
}

static void close_table(struct stat_text *text)
{
    bool ends_compile = text->state == TEXT_IN_TIMERS && timer_group_ends_compile(group_of(text));
    stat_collector_add(&text->collector, &text->open);
    text->collector.compile += ends_compile;
    text->state = TEXT_OUTSIDE;
}

// Rows that are left out ride on a block, so that reports can count them.
static void leave_out(struct stat_text *text, uint64_t torn, uint64_t stray)
{
    note_fault(text);
    text->torn_rows += torn;
    text->stray_rows += stray;
    if (text->state == TEXT_IN_TIMERS || text->state == TEXT_IN_COUNTERS) {
        text->open.block.torn_rows += torn;
        text->open.block.stray_rows += stray;
    } else {
        text->loose_torn += torn;
        text->loose_stray += stray;
    }
}

// For when rows of another table may have joined this one without a seam.
static void disown_rows(struct stat_text *text)
{
    open_block_free(&text->open);
    open_block_start(&text->open, STAT_TEXT, TIMER_WIDTH);
    leave_out(text, 0, text->rows);
}

static void cut_table(struct stat_text *text, bool in_mid_row)
{
    if (text->state == TEXT_IN_TIMERS && text->unfinished)
        disown_rows(text);
    leave_out(text, in_mid_row, 0);
    if (text->state == TEXT_IN_TIMERS) {
        text->unfinished++;
        text->cut_columns = text->columns;
    } else {
        text->counters_cut = true;
    }
    close_table(text);
}

static void start_timers(struct stat_text *text)
{
    open_block_start(&text->open, STAT_TEXT, TIMER_WIDTH);
    memset(text->sums, 0, sizeof text->sums);
    text->rows = 0;
    text->has_tables = true;
    text->state = TEXT_IN_TIMERS;
}

static bool total_fits(const struct stat_text *text, uint64_t total)
{
    uint64_t sum = text->sums[MEASURE_WALL];
    return (text->announced_wall == NOT_ANNOUNCED || text->announced_wall == total) &&
           number_max(sum, total) - number_min(sum, total) <= (text->rows + 1) * LARGEST_ROUNDING;
}

static void end_timers(struct stat_text *text, const struct timer_row *total)
{
    if (text->unfinished && !total_fits(text, total->values[MEASURE_WALL])) {
        disown_rows(text);
    } else {
        for (size_t i = 0; i < COUNT_OF(text->open.block.rounding); i++)
            text->open.block.rounding[i] = total->values[i] - text->sums[i];
    }
    close_table(text);
}

static void read_outside(struct stat_text *text, struct bytes line)
{
    struct timer_row row;
    struct bytes component, description;
    uint64_t value;
    if (stat_line_is_timer_row(line, &text->cut_columns, &row)) {
        if (bytes_equal(row.name, BYTES("Total")))
            text->unfinished -= text->unfinished > 0;
        else
            leave_out(text, 0, 1);
    } else if (stat_line_is_timer_header(line, &text->cut_columns)) {
        note_fault(text); // its banner is torn, so its group is not known
        text->unfinished++;
    } else if (text->counters_cut &&
               stat_line_is_counter_row(line, &value, &component, &description)) {
        leave_out(text, 0, 1);
    } else if (bytes_equal(line, BYTES("{"))) {
        text->state = TEXT_IN_JSON;
    } else {
        text->says_disabled |= bytes_starts_with(line, BYTES("Statistics are disabled."));
        text->has_gcc_report |= bytes_starts_with(line, BYTES("Time variable  "));
    }
}

static void read_timer_row(struct stat_text *text, struct bytes line, bool whole)
{
    struct timer_row row;
    struct timer_columns columns;
    bool is_row = stat_line_is_timer_row(line, &text->columns, &row);
    if (is_row && bytes_equal(row.name, BYTES("Total"))) {
        end_timers(text, &row);
    } else if (is_row && whole) {
        struct bytes group = group_of(text);
        open_block_add(&text->open, group, timer_name_of_row(group, row.name), row.values);
        stat_values_add(text->sums, row.values, TIMER_WIDTH);
        text->rows++;
    } else if (stat_line_has_timer_cell(line) || !whole || text->unfinished) {
        cut_table(text, true);
    } else if (stat_line_is_timer_header(line, &columns)) {
        cut_table(text, false);
        read_outside(text, line);
    } // anything else is a message from another process
}

static void read_counter_row(struct stat_text *text, struct bytes line)
{
    struct bytes component, description;
    uint64_t value;
    if (stat_line_is_counter_row(line, &value, &component, &description)) {
        open_block_add(&text->open, component, description, &value);
    } else {
        close_table(text);
        read_outside(text, line);
    }
}

static bool is_statistic_key(struct bytes key)
{
    const char *dot = bytes_find(key, BYTES("."));
    return bytes_starts_with(key, BYTES("time.")) ||
           (dot && dot + 1 < key.data + key.size && isupper((uint8_t)dot[1]));
}

// A log may hold any other JSON too, so the first key must look like LLVM's.
static void read_json_line(struct stat_text *text, struct bytes line)
{
    struct stat_collector *collector = &text->collector;
    bool started = collector->json_counters.rows.width || collector->json_timers.count;
    struct bytes key, number;
    if (stat_line_is_json_pair(line, &key, &number) && (started || is_statistic_key(key)) &&
        stat_collector_add_pair(collector, key, number)) {
        text->has_tables = true;
        return;
    }
    if (started && !bytes_equal(line, BYTES("}")) && collector->json_timers.count)
        leave_out(text, 1, 0);
    stat_collector_end_object(collector);
    text->state = TEXT_OUTSIDE;
    read_outside(text, line);
}

static void read_rule(struct stat_text *text, struct bytes before, size_t offset)
{
    bool has_margin = bytes_trim(before).size;
    if (text->state == TEXT_AFTER_TITLE && (!has_margin || offset == text->margin)) {
        text->announced_wall = NOT_ANNOUNCED;
        text->state = TEXT_BEFORE_HEADER;
        if (bytes_find(buffer_bytes(&text->title), BYTES("Statistics Collected"))) {
            open_block_start(&text->open, STAT_TEXT, COUNTER_WIDTH);
            text->has_tables = true;
            text->state = TEXT_IN_COUNTERS;
        }
        return;
    }
    // What precedes a rule is the start of a torn row, or else a margin that every line has.
    bool torn = has_margin && offset != text->margin;
    if (text->state == TEXT_IN_TIMERS || (text->state == TEXT_IN_COUNTERS && torn))
        cut_table(text, torn);
    else if (text->state == TEXT_IN_COUNTERS)
        close_table(text);
    else if (text->state == TEXT_IN_JSON)
        read_json_line(text, before);
    text->margin = has_margin ? offset : 0;
    text->state = TEXT_AFTER_RULE;
}

// A title is centred, so a margin shows as text at the start of its line.
static void read_title(struct stat_text *text, struct bytes raw)
{
    if (raw.size && isblank((uint8_t)*raw.data))
        text->margin = 0;
    struct bytes title = bytes_trim(bytes_after(raw, text->margin));
    if (!title.size)
        return;
    text->title.size = 0;
    buffer_add(&text->title, title);
    text->state = TEXT_AFTER_TITLE;
}

void stat_text_add_line(struct stat_text *text, struct bytes raw, bool whole)
{
    text->line++;
    struct bytes line = bytes_trim(raw), before;
    if (stat_line_is_rule(line, &before)) {
        read_rule(text, before, (size_t)(before.data - raw.data) + before.size);
        return;
    }
    if (text->state == TEXT_AFTER_RULE) {
        read_title(text, raw);
        return;
    }
    if (text->margin && text->state != TEXT_OUTSIDE && text->state != TEXT_IN_JSON)
        line = bytes_trim(bytes_after(raw, text->margin));
    if (!line.size)
        return;
    switch (text->state) {
    case TEXT_IN_TIMERS:
        read_timer_row(text, line, whole);
        break;
    case TEXT_IN_COUNTERS:
        read_counter_row(text, line);
        break;
    case TEXT_IN_JSON:
        read_json_line(text, line);
        break;
    case TEXT_BEFORE_HEADER:
        if (stat_line_is_timer_header(line, &text->columns))
            start_timers(text);
        else if (!stat_line_is_timer_total(line, &text->announced_wall) &&
                 stat_line_has_timer_cell(line))
            text->state = TEXT_OUTSIDE;
        break;
    default:
        text->state = TEXT_OUTSIDE;
        read_outside(text, line);
    }
}

void stat_text_finish(struct stat_text *text)
{
    if (text->state == TEXT_IN_TIMERS)
        cut_table(text, false);
    else if (text->state == TEXT_IN_COUNTERS)
        close_table(text);
    else if (text->state == TEXT_IN_JSON)
        read_json_line(text, BYTES(""));
    if (text->loose_torn || text->loose_stray) {
        open_block_start(&text->open, STAT_TEXT, TIMER_WIDTH);
        text->open.block.torn_rows = text->loose_torn;
        text->open.block.stray_rows = text->loose_stray;
        stat_collector_add(&text->collector, &text->open);
    }
    stat_collector_send(&text->collector);
    stat_collector_free(&text->collector);
    buffer_free(&text->title);
}
