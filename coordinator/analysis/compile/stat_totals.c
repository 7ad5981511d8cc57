#include "coordinator/analysis/compile/stat_totals.h"

#include "coordinator/analysis/compile/pairing.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <assert.h>

static_assert(STAT_NO_TWIN == UNPAIRED, "the twins are a pairing's partners");

enum evidence { SAME_STEM_AND_VALUES, SAME_VALUES, SAME_STEM, NEAR_FRONT_END, EVIDENCE_COUNT };

static bool starts_with_any(struct bytes name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (bytes_starts_with(name, bytes_of(*prefixes)))
            return true;
    return false;
}

// LLVM does not say, so this goes by the variable's name, or by the description that text gives.
enum counter_rule counter_rule_of(struct bytes name)
{
    static const char *const largest[] = {"Max",         "NumMax",      "Largest",  "Longest",
                                          "The maximum", "The largest", "The max ", NULL};
    static const char *const mean[] = {"Percent",     "Average", "Avg", "The % ",
                                       "The average", "% of ",   NULL};
    if (starts_with_any(name, largest))
        return COUNTER_LARGEST;
    return starts_with_any(name, mean) ? COUNTER_MEAN : COUNTER_SUM;
}

uint64_t timer_block_total(const struct stat_table *table, const struct stat_block *block,
                           enum measure measure)
{
    uint64_t sum = 0, rounding = block->rounding[measure];
    for (size_t i = block->first_row; i < block->first_row + block->row_count; i++)
        if (!timer_is_wrapper(stat_string(table, table->rows.items[i].name)))
            sum = number_add(sum, stat_values(table, i)[measure]);
    return (int64_t)rounding < 0 ? sum - number_min(sum, -rounding) : number_add(sum, rounding);
}

// Which of a compile's tables a block is.
static uint64_t role_of(const struct stat_table *table, const struct stat_block *block)
{
    if (table->width == COUNTER_WIDTH)
        return 0;
    const struct stat_row *rows = &table->rows.items[block->first_row];
    size_t ir_passes = 0;
    if (bytes_equal(stat_string(table, rows->group), BYTES("pass")))
        for (size_t i = 0; i < block->row_count; i++)
            ir_passes += timer_is_ir_pass(stat_string(table, rows[i].name));
    return (uint64_t)rows->group << 1 | (ir_passes * 2 > block->row_count);
}

// When clang 22 writes JSON it prints only its front-end timer as text, and that has run on a
// little in between.
static void offer_front_end(const struct stat_table *table, size_t id, struct pairing_side *side)
{
    const struct stat_block *block = &table->blocks.items[id];
    if (table->width != TIMER_WIDTH || (block->form == STAT_TEXT && block->row_count > 1))
        return;
    for (size_t i = block->first_row; i < block->first_row + block->row_count; i++)
        if (bytes_equal(stat_string(table, table->rows.items[i].group), BYTES("clang")) &&
            bytes_equal(stat_string(table, table->rows.items[i].name), BYTES("frontend")))
            pairing_offer(side, id, 0, stat_values(table, i)[MEASURE_WALL]);
}

static void offer_block(const struct stat_table *table, size_t id, enum evidence evidence,
                        struct pairing_side *side)
{
    const struct stat_block *block = &table->blocks.items[id];
    if (!block->row_count || side->partners[id] != UNPAIRED)
        return;
    if (evidence == NEAR_FRONT_END) {
        offer_front_end(table, id, side);
        return;
    }
    uint64_t key = hash_mix(0, role_of(table, block));
    if (evidence != SAME_VALUES)
        key = hash_mix(key, hash_bytes(compile_stem(stat_string(table, block->path))));
    if (evidence != SAME_STEM)
        key = hash_mix(key, block->signature);
    pairing_offer(side, id, key, 0);
}

static size_t *find_twins(const struct stat_table *table)
{
    const struct nearness within_50_ms_and_a_tenth = {50000000, 10};
    struct pairing_side sides[STAT_FORM_COUNT];
    for (size_t form = 0; form < STAT_FORM_COUNT; form++)
        pairing_side_init(&sides[form], table->blocks.count);
    for (enum evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++) {
        for (size_t i = 0; i < table->blocks.count; i++)
            offer_block(table, i, evidence, &sides[table->blocks.items[i].form]);
        pairing_round(&sides[STAT_TEXT], &sides[STAT_JSON], within_50_ms_and_a_tenth);
    }
    size_t *twins = sides[STAT_TEXT].partners;
    sides[STAT_TEXT].partners = NULL;
    for (size_t form = 0; form < STAT_FORM_COUNT; form++)
        pairing_side_free(&sides[form]);
    return twins;
}

static void add_values(struct stat_sum *sum, const uint64_t *values, uint64_t count, size_t width,
                       enum counter_rule rule)
{
    sum->count = number_add(sum->count, count);
    if (rule == COUNTER_LARGEST)
        sum->values[0] = number_max(sum->values[0], values[0]);
    else
        stat_values_add(sum->values, values, width);
}

static void finish_mean(struct stat_sum *sum, enum counter_rule rule)
{
    if (rule == COUNTER_MEAN && sum->count)
        sum->values[0] = number_add(sum->values[0], sum->count / 2) / sum->count;
}

// `rows` are those of one counter or timer, in order of path.
static void add_up(struct stat_totals *totals, const struct sort_entry *rows, size_t count,
                   const uint32_t *paths)
{
    const struct stat_table *table = totals->table;
    const struct stat_row *first = &table->rows.items[rows->id];
    enum counter_rule rule = table->width == COUNTER_WIDTH
                                 ? counter_rule_of(stat_string(table, first->name))
                                 : COUNTER_SUM;
    struct stat_sum total = {.group = first->group, .name = first->name};
    for (size_t i = 0; i < count;) {
        struct stat_sum file = {
            .group = first->group, .name = first->name, .path = paths[rows[i].id], .files = 1};
        for (; i < count && paths[rows[i].id] == file.path; i++)
            add_values(&file, stat_values(table, rows[i].id), table->rows.items[rows[i].id].count,
                       table->width, rule);
        add_values(&total, file.values, file.count, table->width, rule);
        finish_mean(&file, rule);
        file.largest = file.values[0];
        if (!total.files++ || file.largest > total.largest) {
            total.largest = file.largest;
            total.path = file.path;
        }
        array_push(&totals->by_file, file);
    }
    finish_mean(&total, rule);
    array_push(&totals->totals, total);
}

void stat_totals_build(struct stat_totals *totals, const struct stat_table *table)
{
    *totals = (struct stat_totals){.table = table, .twins = find_twins(table)};
    struct sort_entry *rows = memory_alloc(table->rows.count, sizeof *rows);
    uint32_t *paths = memory_alloc(table->rows.count, sizeof *paths);
    size_t count = 0;
    for (size_t b = 0; b < table->blocks.count; b++) {
        const struct stat_block *block = &table->blocks.items[b];
        if (totals->twins[b] != STAT_NO_TWIN)
            continue;
        for (size_t i = block->first_row; i < block->first_row + block->row_count; i++) {
            const struct stat_row *row = &table->rows.items[i];
            rows[count++] =
                (struct sort_entry){(uint64_t)row->group << 32 | row->name, (uint32_t)i};
            paths[i] = block->path;
        }
    }
    sort_by_key(rows, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end].key == rows[first].key)
            end++;
        add_up(totals, rows + first, end - first, paths);
    }
    free(rows);
    free(paths);
}

void stat_totals_free(struct stat_totals *totals)
{
    array_free(&totals->by_file);
    array_free(&totals->totals);
    free(totals->twins);
    totals->twins = NULL;
}
