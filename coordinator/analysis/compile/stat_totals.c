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
                           struct stat_rows rows, enum measure measure)
{
    uint64_t sum = 0, rounding = block->rounding[measure];
    for (size_t i = 0; i < rows.count; i++)
        if (!timer_is_wrapper(stat_string(table, rows.items[i].name)))
            sum = number_add(sum, stat_rows_values(rows, i)[measure]);
    return (int64_t)rounding < 0 ? sum - number_min(sum, -rounding) : number_add(sum, rounding);
}

// Which of a compile's tables a block is.
static uint64_t role_of(struct stat_reader *reader, size_t id)
{
    const struct stat_table *table = reader->table;
    if (table->width == COUNTER_WIDTH)
        return 0;
    struct stat_rows rows = stat_reader_get(reader, id);
    size_t ir_passes = 0;
    if (bytes_equal(stat_string(table, rows.items->group), BYTES("pass")))
        for (size_t i = 0; i < rows.count; i++)
            ir_passes += timer_is_ir_pass(stat_string(table, rows.items[i].name));
    return (uint64_t)rows.items->group << 1 | (ir_passes * 2 > rows.count);
}

// When clang 22 writes JSON it prints only its front-end timer as text, and that has run on a
// little in between.
static void offer_front_end(struct stat_reader *reader, size_t id, struct pairing_side *side)
{
    const struct stat_table *table = reader->table;
    const struct stat_block *block = &table->blocks.items[id];
    if (table->width != TIMER_WIDTH || (block->form == STAT_TEXT && block->row_count > 1))
        return;
    struct stat_rows rows = stat_reader_get(reader, id);
    for (size_t i = 0; i < rows.count; i++)
        if (bytes_equal(stat_string(table, rows.items[i].group), BYTES("clang")) &&
            bytes_equal(stat_string(table, rows.items[i].name), BYTES("frontend")))
            pairing_offer(side, id, 0, stat_rows_values(rows, i)[MEASURE_WALL]);
}

// `*role` is worked out at the first evidence.
static void offer_block(struct stat_reader *reader, size_t id, enum evidence evidence,
                        uint64_t *role, struct pairing_side *side)
{
    const struct stat_table *table = reader->table;
    const struct stat_block *block = &table->blocks.items[id];
    if (!block->row_count || side->partners[id] != UNPAIRED)
        return;
    if (evidence == NEAR_FRONT_END) {
        offer_front_end(reader, id, side);
        return;
    }
    *role = evidence ? *role : role_of(reader, id);
    uint64_t key = hash_mix(0, *role);
    if (evidence != SAME_VALUES)
        key = hash_mix(key, hash_bytes(compile_stem(stat_string(table, block->path))));
    if (evidence != SAME_STEM)
        key = hash_mix(key, block->signature);
    pairing_offer(side, id, key, 0);
}

static size_t *find_twins(struct stat_reader *reader)
{
    const struct stat_table *table = reader->table;
    const struct nearness within_50_ms_and_a_tenth = {50000000, 10};
    uint64_t *roles = memory_zeroed(table->blocks.count, sizeof *roles);
    struct pairing_side sides[STAT_FORM_COUNT];
    for (size_t form = 0; form < STAT_FORM_COUNT; form++)
        pairing_side_init(&sides[form], table->blocks.count);
    for (enum evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++) {
        for (size_t i = 0; i < table->blocks.count; i++)
            offer_block(reader, i, evidence, &roles[i], &sides[table->blocks.items[i].form]);
        pairing_round(&sides[STAT_TEXT], &sides[STAT_JSON], within_50_ms_and_a_tenth);
    }
    size_t *twins = sides[STAT_TEXT].partners;
    sides[STAT_TEXT].partners = NULL;
    for (size_t form = 0; form < STAT_FORM_COUNT; form++)
        pairing_side_free(&sides[form]);
    free(roles);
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

// One counter or timer, while the blocks go by in order of path.
struct adding {
    struct stat_total total;
    struct stat_sum file; // the latest; its `files` is 0 before the first
    enum counter_rule rule;
};

static void end_file(struct adding *adding, size_t width)
{
    struct stat_sum *all = &adding->total.all, file = adding->file;
    if (!file.files)
        return;
    add_values(all, file.values, file.count, width, adding->rule);
    finish_mean(&file, adding->rule);
    file.largest = file.values[0];
    if (!all->files++ || file.largest > all->largest) {
        all->largest = file.largest;
        all->path = file.path;
    }
    size_t count = adding->total.files.count, at = count;
    while (at && adding->total.files.items[at - 1].largest < file.largest)
        at--;
    if (at == COMPILE_DETAIL_ROWS)
        return;
    count = adding->total.files.count = number_min(count + 1, COMPILE_DETAIL_ROWS);
    struct stat_sum *files = array_reserve(&adding->total.files, count);
    memmove(&files[at + 1], &files[at], (count - at - 1) * sizeof *files);
    files[at] = file;
}

struct addings {
    struct id_map keys; // of a group and a name
    ARRAY(struct adding) all;
};

static void add_row(struct addings *addings, const struct stat_table *table, uint32_t path,
                    const struct stat_row *row, const uint64_t *values)
{
    uint32_t id = id_map_add(&addings->keys, sort_pair(row->group, row->name));
    if (id == addings->all.count)
        array_push(&addings->all,
                   (struct adding){.total.all = {.group = row->group, .name = row->name},
                                   .rule = table->width == COUNTER_WIDTH
                                               ? counter_rule_of(stat_string(table, row->name))
                                               : COUNTER_SUM});
    struct adding *adding = &addings->all.items[id];
    if (!adding->file.files || adding->file.path != path) {
        end_file(adding, table->width);
        adding->file = (struct stat_sum){row->group, row->name, path, .files = 1};
    }
    add_values(&adding->file, values, row->count, table->width, adding->rule);
}

void stat_totals_build(struct stat_totals *totals, const struct stat_table *table)
{
    struct stat_reader reader = {.table = table};
    struct addings addings = {0};
    *totals = (struct stat_totals){.table = table, .twins = find_twins(&reader)};
    for (size_t b = 0; b < table->blocks.count; b++) {
        struct stat_rows rows = stat_reader_get(&reader, b);
        for (size_t i = 0; i < rows.count; i++) {
            totals->printed_rows += rows.items[i].count;
            if (totals->twins[b] == STAT_NO_TWIN)
                add_row(&addings, table, table->blocks.items[b].path, &rows.items[i],
                        stat_rows_values(rows, i));
        }
    }
    struct sort_entry *order = sort_entries_new(addings.all.count);
    SORT_BY(order, addings.all.count, id, addings.keys.keys.items[id]);
    for (size_t i = 0; i < addings.all.count; i++) {
        struct adding *adding = &addings.all.items[order[i].id];
        end_file(adding, table->width);
        finish_mean(&adding->total.all, adding->rule);
        array_push(&totals->totals, adding->total);
    }
    free(order);
    id_map_free(&addings.keys);
    array_free(&addings.all);
    stat_reader_free(&reader);
}

void stat_totals_free(struct stat_totals *totals)
{
    for (size_t i = 0; i < totals->totals.count; i++)
        array_free(&totals->totals.items[i].files);
    array_free(&totals->totals);
    free(totals->twins);
    totals->twins = NULL;
}
