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

    struct run_merger merger; // or else these are the rows
};

static bool belongs(enum location_ranking ranking, const struct coverage *coverage,
                    uint64_t variable_count)
{
    if (ranking == RANKING_FUNCTIONS)
        return variable_count;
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
    if (belongs(rows->ranking, coverage_of(&member), member.function->variable_count))
        array_push(&rows->members, member);
}

static void list_members(struct location_rows *rows)
{
    const struct location_table *table = rows->table;
    if (rows->ranking == RANKING_UNIT_FUNCTIONS) {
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
#define TEXTS(row) {&(row)->name, &(row)->file, &(row)->variable, &(row)->variable_file}
#define NUMBERS(row) \
    {&(row)->coverage.samples, \
     &(row)->coverage.lost, \
     &(row)->coverage.scope_bytes, \
     &(row)->coverage.covered_bytes, \
     &(row)->line, \
     &(row)->code_size, \
     &(row)->inlined_copies, \
     &(row)->variable_count, \
     &(row)->lost_variables, \
     &(row)->variable_line, \
     &(row)->group, \
     &(row)->unit, \
     &(row)->place}

static void encode_row(const struct location_row *row, struct buffer *out)
{
    const struct bytes *texts[] = TEXTS(row);
    const uint64_t *numbers[] = NUMBERS(row);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_add_sized(out, *texts[i]);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        buffer_add_uleb(out, *numbers[i]);
}

static void decode_row(const void *context, struct cursor *c, void *opaque)
{
    const struct location_rows *rows = context;
    struct location_row *row = opaque;
    struct bytes *texts[] = TEXTS(row);
    uint64_t *numbers[] = NUMBERS(row);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = cursor_sized(c);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = cursor_uleb(c);
    if (row->group >= LOCATION_GROUP_COUNT || row->unit >= rows->table->units.count ||
        !belongs(rows->ranking, &row->coverage, row->variable_count))
        cursor_fail(c, "a row of locations does not fit its table");
}

uint64_t location_rows_store(const struct location_table *table, enum location_ranking ranking,
                             const struct depot *depot)
{
    struct location_rows *rows = location_rows_open(table, ranking);
    uint64_t count = location_rows_count(rows);
    struct buffer parcel = {0};
    for (uint64_t left = count; left--;) {
        encode_row(location_rows_next(rows), &parcel);
        object_store_run(depot, ranking, &parcel, !left);
    }
    location_rows_close(rows);
    return count;
}

// For rows of different shards, which have no function in common.
static bool goes_after(const void *context, const void *left, const void *right)
{
    enum location_ranking ranking = ((const struct location_rows *)context)->ranking;
    const struct location_row *a = left, *b = right;
    int order = number_compare(coverage_uncovered(&b->coverage), coverage_uncovered(&a->coverage));
    if (!order && ranking != RANKING_POOR_FUNCTIONS)
        order = number_compare(b->coverage.lost, a->coverage.lost);
    order = order ? order : number_compare(a->unit, b->unit);
    order = order ? order : number_compare(a->place, b->place);
    return (order ? order : bytes_compare(a->name, b->name)) > 0;
}

struct location_rows *location_rows_open(const struct location_table *table,
                                         enum location_ranking ranking)
{
    struct location_rows *rows = memory_zeroed(1, sizeof *rows);
    rows->table = table;
    rows->ranking = ranking;
    if (table->shards) {
        rows->merger = (struct run_merger){table->shards, ranking,    sizeof(struct location_row),
                                           decode_row,    goes_after, .context = rows};
        return rows;
    }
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
    run_merger_free(&rows->merger);
    array_free(&rows->members);
    free(rows->order);
    free(rows);
}

uint64_t location_rows_count(const struct location_rows *rows)
{
    return rows->merger.shards ? rows->table->shards->counts[rows->ranking] : rows->members.count;
}

const struct location_row *location_rows_next(struct location_rows *rows)
{
    if (rows->merger.shards)
        return run_merger_next(&rows->merger);
    const struct location_row *row = next_member(rows);
    rows->given = row ? rows->given + 1 : 0;
    return row;
}
