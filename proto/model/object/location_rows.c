#include "proto/model/object/location_rows.h"

#include "proto/base/sort.h"
#include "proto/model/object/object_shards.h"

// Below this a function is too small for its share to mean much.
enum { FEWEST_VARIABLES = 3 };

// A row of a table that holds its own.
struct member {
    const struct location_function *function;
    const struct location_variable *variable; // or NULL
    uint32_t unit, place;
};

struct location_rows {
    const struct location_table *table;
    enum location_ranking ranking;
    size_t given;

    ARRAY(struct member) members;
    struct sort_entry *order;
    struct location_row row;

    struct pile_reader *runs; // or else these are the rows
};

static bool belongs(enum location_ranking ranking, const struct coverage *coverage,
                    uint64_t variable_count)
{
    if (ranking == RANKING_FUNCTIONS)
        return variable_count;
    if (ranking == RANKING_CODE)
        return true;
    if (ranking == RANKING_POOR_FUNCTIONS)
        return variable_count >= FEWEST_VARIABLES &&
               coverage->covered_bytes < coverage->scope_bytes / 2;
    return coverage->lost || coverage_uncovered(coverage);
}

static const struct coverage *coverage_of(const struct member *member)
{
    return member->variable ? &member->variable->coverage : &member->function->coverage;
}

static void offer(struct location_rows *rows, struct member member)
{
    if (rows->ranking == RANKING_CODE && !(member.function->copies && member.function->line))
        return;
    if (belongs(rows->ranking, coverage_of(&member), member.function->variable_count))
        array_push(&rows->members, member);
}

static void list_members(struct location_rows *rows)
{
    const struct location_table *table = rows->table;
    if (rows->ranking == RANKING_UNIT_FUNCTIONS || rows->ranking == RANKING_CODE) {
        for (size_t i = 0; i < table->parts.count; i++) {
            const struct location_part *part = &table->parts.items[i];
            for (uint32_t f = 0; f < part->function_count; f++)
                offer(rows, (struct member){&part->functions[f], NULL, part->unit,
                                            part->places ? part->places[f] : f});
        }
        return;
    }
    for (size_t i = 0; i < table->functions.count; i++) {
        const struct location_function *function = &table->functions.items[i];
        if (rows->ranking != RANKING_VARIABLES)
            offer(rows, (struct member){.function = function});
        for (size_t v = 0; rows->ranking == RANKING_VARIABLES && v < function->variable_count; v++)
            offer(rows, (struct member){.function = function, .variable = &function->variables[v]});
    }
}

static const struct location_row *next_member(struct location_rows *rows)
{
    if (rows->given == rows->members.count)
        return NULL;
    const struct member *member = &rows->members.items[rows->order[rows->given].id];
    const struct location_function *function = member->function;
    struct location_row *row = &rows->row;
    *row = (struct location_row){.coverage = *coverage_of(member),
                                 .name = function->name,
                                 .file = function->file,
                                 .line = function->line,
                                 .code_size = function->code_size,
                                 .inlined_copies = function->inlined_copies,
                                 .variable_count = function->variable_count,
                                 .unit = member->unit,
                                 .place = member->place};
    for (size_t i = 0; rows->ranking == RANKING_POOR_FUNCTIONS && i < function->variable_count; i++)
        row->lost_variables +=
            function->variables[i].coverage.lost == function->variables[i].coverage.samples;
    if (member->variable) {
        row->variable = member->variable->name;
        row->variable_file = member->variable->file;
        row->variable_line = member->variable->line;
        row->group = member->variable->group;
    }
    return row;
}

// In the order of their encoding.
#define TEXTS(row) {&(row)->file, &(row)->variable, &(row)->variable_file}
#define NUMBERS(row) \
    {&(row)->coverage.samples,       &(row)->coverage.lost,  &(row)->coverage.scope_bytes, \
     &(row)->coverage.covered_bytes, &(row)->line,           &(row)->code_size, \
     &(row)->inlined_copies,         &(row)->variable_count, &(row)->lost_variables, \
     &(row)->variable_line,          &(row)->group}

// It starts with the fields of LOCATION_ORDER.
static void encode_row(const struct location_row *row, enum location_ranking ranking,
                       struct buffer *out)
{
    const uint64_t ranks[] = {coverage_uncovered(&row->coverage),
                              ranking == RANKING_POOR_FUNCTIONS ? 0 : row->coverage.lost, row->unit,
                              row->place};
    buffer_add_ulebs(out, ranks, COUNT_OF(ranks));
    buffer_add_sized(out, row->name);
    const struct bytes *texts[] = TEXTS(row);
    const uint64_t *numbers[] = NUMBERS(row);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_add_sized(out, *texts[i]);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        buffer_add_uleb(out, *numbers[i]);
}

static bool decode_row(struct location_rows *rows, struct cursor *c)
{
    struct location_row *row = &rows->row;
    cursor_uleb(c);
    cursor_uleb(c);
    row->unit = cursor_uleb(c);
    row->place = cursor_uleb(c);
    row->name = cursor_sized(c);
    struct bytes *texts[] = TEXTS(row);
    uint64_t *numbers[] = NUMBERS(row);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = cursor_sized(c);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = cursor_uleb(c);
    if (row->group >= LOCATION_GROUP_COUNT || row->unit >= rows->table->units.count ||
        !belongs(rows->ranking, &row->coverage, row->variable_count))
        cursor_fail(c, "a row of locations does not fit its table");
    return cursor_ok(c);
}

uint64_t location_rows_store(const struct location_table *table, enum location_ranking ranking,
                             const struct depot *depot)
{
    struct location_rows *rows = location_rows_open(table, ranking);
    uint64_t count = location_rows_count(rows);
    struct run_writer run = {depot, .key = ranking};
    struct buffer record = {0};
    for (uint64_t left = count; left--; record.size = 0) {
        encode_row(location_rows_next(rows), ranking, &record);
        run_writer_add(&run, buffer_bytes(&record));
    }
    run_writer_finish(&run, NULL);
    buffer_free(&record);
    location_rows_close(rows);
    return count;
}

struct location_rows *location_rows_open(const struct location_table *table,
                                         enum location_ranking ranking)
{
    struct location_rows *rows = memory_zeroed(1, sizeof *rows);
    rows->table = table;
    rows->ranking = ranking;
    if (table->shards)
        return rows;
    list_members(rows);
    const struct member *members = rows->members.items;
    size_t count = rows->members.count;
    rows->order = sort_entries_new(count);
    if (ranking != RANKING_POOR_FUNCTIONS)
        SORT_BY(rows->order, count, id, ~coverage_of(&members[id])->lost);
    SORT_BY(rows->order, count, id, ~coverage_uncovered(coverage_of(&members[id])));
    return rows;
}

void location_rows_close(struct location_rows *rows)
{
    pile_close(rows->runs);
    array_free(&rows->members);
    free(rows->order);
    free(rows);
}

uint64_t location_rows_count(const struct location_rows *rows)
{
    return rows->table->shards ? rows->table->shards->counts[rows->ranking] : rows->members.count;
}

static const struct location_row *next_of_shards(struct location_rows *rows)
{
    rows->runs = rows->runs ? rows->runs : pile_open(&rows->table->shards->rankings[rows->ranking]);
    struct cursor *c = pile_next(rows->runs);
    if (c && decode_row(rows, c))
        return &rows->row;
    pile_close(rows->runs);
    rows->runs = NULL;
    return NULL;
}

const struct location_row *location_rows_next(struct location_rows *rows)
{
    if (rows->table->shards)
        return next_of_shards(rows);
    const struct location_row *row = next_member(rows);
    rows->given = row ? rows->given + 1 : 0;
    return row;
}
