#include "proto/model/object/location_rows.h"

#include "proto/base/sort.h"
#include "proto/model/object/location_shards.h"

// The coordinator holds one of each shard's.
#define PARCEL_SIZE (32 * KIB)

// Below this a function is too small for its share to mean much.
enum { FEWEST_VARIABLES = 3 };

// A row of a table that holds its own.
struct member {
    const struct location_function *function;
    const struct location_variable *variable; // or NULL
    uint32_t unit, place;
};

// The rows of one shard.
struct run {
    const struct parcels *parcels;
    size_t next; // of those
    struct buffer content;
    struct cursor c;
    struct location_row row;
};

struct location_rows {
    const struct location_table *table;
    enum location_ranking ranking;
    size_t given;

    ARRAY(struct member) members;
    struct sort_entry *order;
    struct location_row row;

    struct run *runs;
    ARRAY(uint32_t) waiting; // the runs that have a row; the last has the worst
    struct error err;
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

struct location_rows *location_rows_open(const struct location_table *table,
                                         enum location_ranking ranking)
{
    struct location_rows *rows = memory_zeroed(1, sizeof *rows);
    rows->table = table;
    rows->ranking = ranking;
    if (table->shards) {
        rows->runs = memory_zeroed(table->shards->sent.count, sizeof *rows->runs);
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
    for (size_t i = 0; rows->runs && i < rows->table->shards->sent.count; i++)
        buffer_free(&rows->runs[i].content);
    free(rows->runs);
    array_free(&rows->waiting);
    array_free(&rows->members);
    free(rows->order);
    free(rows);
}

uint64_t location_rows_count(const struct location_rows *rows)
{
    return rows->runs ? rows->table->shards->counts[rows->ranking] : rows->members.count;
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

static bool decode_row(const struct location_rows *rows, struct cursor *c, struct location_row *row)
{
    struct bytes *texts[] = TEXTS(row);
    uint64_t *numbers[] = NUMBERS(row);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = cursor_sized(c);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = cursor_uleb(c);
    if (row->group >= LOCATION_GROUP_COUNT || row->unit >= rows->table->units.count ||
        !belongs(rows->ranking, &row->coverage, row->variable_count))
        cursor_fail(c, "a worker's row of locations does not fit its table");
    return cursor_ok(c);
}

uint64_t location_rows_store(const struct location_table *table, enum location_ranking ranking,
                             const struct depot *depot)
{
    struct location_rows *rows = location_rows_open(table, ranking);
    uint64_t count = location_rows_count(rows);
    struct buffer parcel = {0};
    for (uint64_t left = count; left--;) {
        encode_row(location_rows_next(rows), &parcel);
        if (parcel.size >= PARCEL_SIZE || !left) {
            depot->store(depot, ranking, 0, buffer_bytes(&parcel));
            parcel.size = 0;
        }
    }
    buffer_free(&parcel);
    location_rows_close(rows);
    return count;
}

// For rows of different shards, which have no function in common.
static bool is_better(enum location_ranking ranking, const struct location_row *a,
                      const struct location_row *b)
{
    int order = number_compare(coverage_uncovered(&b->coverage), coverage_uncovered(&a->coverage));
    if (!order && ranking != RANKING_POOR_FUNCTIONS)
        order = number_compare(b->coverage.lost, a->coverage.lost);
    order = order ? order : number_compare(a->unit, b->unit);
    order = order ? order : number_compare(a->place, b->place);
    return (order ? order : bytes_compare(a->name, b->name)) > 0;
}

// Has the run wait with its next row, if it has one.
static void advance(struct location_rows *rows, uint32_t shard)
{
    struct run *run = &rows->runs[shard];
    while (!cursor_left(&run->c)) {
        if (run->next == run->parcels->all.count)
            return;
        const struct parcel *parcel = &run->parcels->all.items[run->next++];
        if (parcel->port == rows->ranking)
            run->c = cursor_over(location_shards_load(rows->table->shards, parcel, &run->content),
                                 &rows->err);
    }
    if (!decode_row(rows, &run->c, &run->row)) {
        location_shards_fail(rows->table->shards, &rows->err);
        return;
    }
    size_t count = rows->waiting.count;
    uint32_t *waiting = array_reserve(&rows->waiting, count + 1);
    size_t at =
        COUNT_BEFORE(count, i, is_better(rows->ranking, &rows->runs[waiting[i]].row, &run->row));
    memmove(&waiting[at + 1], &waiting[at], (rows->waiting.count++ - at) * sizeof *waiting);
    waiting[at] = shard;
}

static const struct location_row *next_of_runs(struct location_rows *rows)
{
    const struct location_shards *shards = rows->table->shards;
    if (rows->given)
        advance(rows, rows->waiting.items[--rows->waiting.count]);
    for (uint32_t i = 0; !rows->given && i < shards->sent.count; i++) {
        rows->runs[i] = (struct run){shards->sent.items[i], .content = rows->runs[i].content};
        advance(rows, i);
    }
    return rows->waiting.count ? &rows->runs[*array_last(&rows->waiting)].row : NULL;
}

const struct location_row *location_rows_next(struct location_rows *rows)
{
    const struct location_row *row = rows->runs ? next_of_runs(rows) : next_member(rows);
    rows->given = row ? rows->given + 1 : 0;
    return row;
}
