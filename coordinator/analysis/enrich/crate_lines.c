// Where several crates have a file of one spelling, a line is in the function that starts last
// above it in its own crate's file, and that function must be the remark's or have been inlined
// into it. If that holds for one crate, the line is that crate's. Otherwise it is nobody's.
#include "coordinator/analysis/enrich/crate_lines.h"

#include "proto/base/sort.h"

#define UNDECIDED UINT32_MAX

struct placing {
    const struct crate_claims *claims;
    const struct remark_table *table;
    uint32_t *file_roots; // by string: the root of all its lines, or UNDECIDED
    uint32_t *hosts;      // by string: 1 + the last function whose code was found to hold it
    ARRAY(uint32_t) pending;
};

static void find_file_roots(struct placing *placing)
{
    const struct crate_claim *rows = placing->claims->rows.items;
    for (size_t i = 0; i < placing->claims->rows.count; i++) {
        uint32_t *root = &placing->file_roots[rows[i].file];
        bool first = !i || rows[i - 1].file != rows[i].file;
        *root = first || *root == rows[i].root ? rows[i].root : UNDECIDED;
    }
}

static uint32_t root_of_file(const struct placing *placing, struct remark_place place)
{
    return place.file == REMARK_NO_FILE ? ROOT_OF_PROJECT : placing->file_roots[place.file];
}

static void mark_inlined(struct placing *placing, uint32_t host)
{
    const uint64_t *pairs = placing->claims->inlined.items;
    size_t count = placing->claims->inlined.count;
    placing->hosts[host] = host + 1;
    array_push(&placing->pending, host);
    while (placing->pending.count) {
        uint32_t function = placing->pending.items[--placing->pending.count];
        for (size_t at = COUNT_BEFORE(count, i, pairs[i] >> 32 < function);
             at < count && pairs[at] >> 32 == function; at++) {
            uint32_t part = (uint32_t)pairs[at];
            if (placing->hosts[part] != host + 1)
                array_push(&placing->pending, part);
            placing->hosts[part] = host + 1;
        }
    }
}

// Whether the claim's function at `above`, or a closure in it, is part of the host's code.
static bool is_in_host(const struct placing *placing, const struct crate_claim *claim, size_t above,
                       uint32_t host)
{
    for (uint32_t start = 0; above && claim->definitions[above - 1].line >= start; above--) {
        const struct definition *definition = &claim->definitions[above - 1];
        if (definition->function != NOT_IN_REMARKS &&
            placing->hosts[definition->function] == host + 1)
            return true;
        if (!definition->closure)
            start = definition->line;
    }
    return false;
}

static uint32_t agreed(uint32_t known, uint32_t root)
{
    return known == UNDECIDED || known == root ? root : ROOT_UNKNOWN;
}

// Line 0 is code that the compiler made up, which counts as the host's own.
static uint32_t root_of_line(const struct placing *placing, struct remark_place place,
                             uint32_t host)
{
    uint32_t of_host = UNDECIDED, of_any = UNDECIDED;
    size_t end;
    for (size_t c = crate_claims_on(placing->claims, place.file, &end); c < end; c++) {
        const struct crate_claim *claim = &placing->claims->rows.items[c];
        size_t above = COUNT_BEFORE(claim->count, i, claim->definitions[i].line <= place.line);
        bool holds = is_in_host(placing, claim, above, host);
        for (size_t i = 0; !place.line && !holds && i < claim->count; i++)
            holds = claim->definitions[i].function == host;
        of_any = above ? agreed(of_any, claim->root) : of_any;
        of_host = holds ? agreed(of_host, claim->root) : of_host;
    }
    return of_host != UNDECIDED ? of_host : of_any != UNDECIDED ? of_any : ROOT_UNKNOWN;
}

static bool is_doubtful(const struct placing *placing, const struct remark *row)
{
    const struct remark_table *table = placing->table;
    struct remark_message message = table->messages.items[row->message];
    bool doubtful = root_of_file(placing, row->place) == UNDECIDED;
    for (size_t i = 0; i < message.count && !doubtful; i++)
        doubtful =
            root_of_file(placing, table->arguments.items[message.arguments[i]].place) == UNDECIDED;
    return doubtful;
}

// The place of a function that an argument names is where that function starts.
static uint32_t root_of_definition(const struct placing *placing,
                                   const struct remark_argument *argument)
{
    size_t end;
    for (size_t c = crate_claims_on(placing->claims, argument->place.file, &end); c < end; c++) {
        const struct crate_claim *claim = &placing->claims->rows.items[c];
        uint64_t sought = sort_pair(argument->place.line, argument->value);
        size_t at = COUNT_BEFORE(
            claim->count, i,
            sort_pair(claim->definitions[i].line, claim->definitions[i].function) < sought);
        if (at < claim->count && claim->definitions[at].function == argument->value)
            return claim->root;
    }
    return ROOT_UNKNOWN;
}

static void place_row(const struct placing *placing, struct crate_lines *lines, uint32_t index)
{
    const struct remark_table *table = placing->table;
    const struct remark *row = &table->rows.items[index];
    if (lines->row_roots[index] == UNDECIDED)
        lines->row_roots[index] = root_of_line(placing, row->place, row->function);
    struct remark_message message = table->messages.items[row->message];
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        uint32_t *root = &lines->argument_roots[message.arguments[i]];
        if (root_of_file(placing, argument->place) != UNDECIDED)
            continue;
        *root = agreed(*root, remark_key_names_function(remark_string(table, argument->key))
                                  ? root_of_definition(placing, argument)
                                  : root_of_line(placing, argument->place, row->function));
    }
}

void crate_lines_build(struct crate_lines *lines, const struct remark_table *table,
                       const struct function_table *functions)
{
    *lines = (struct crate_lines){0};
    crate_claims_build(&lines->claims, table, functions);
    if (!lines->claims.rows.count)
        return;
    uint32_t strings = interner_count(&table->strings);
    struct placing placing = {&lines->claims, table, memory_zeroed(strings, sizeof(uint32_t)),
                              .hosts = memory_zeroed(strings, sizeof(uint32_t))};
    find_file_roots(&placing);
    lines->argument_roots = memory_alloc(table->arguments.count, sizeof(uint32_t));
    for (size_t i = 0; i < table->arguments.count; i++)
        lines->argument_roots[i] = root_of_file(&placing, table->arguments.items[i].place);
    lines->row_roots = memory_alloc(table->rows.count, sizeof(uint32_t));
    ARRAY(struct sort_entry) doubtful = {0};
    for (uint32_t i = 0; i < table->rows.count; i++) {
        lines->row_roots[i] = root_of_file(&placing, table->rows.items[i].place);
        if (is_doubtful(&placing, &table->rows.items[i]))
            array_push(&doubtful, (struct sort_entry){table->rows.items[i].function, i});
    }
    sort_by_key(doubtful.items, doubtful.count);
    for (size_t i = 0; i < doubtful.count; i++) {
        if (!i || doubtful.items[i].key != doubtful.items[i - 1].key)
            mark_inlined(&placing, (uint32_t)doubtful.items[i].key);
        place_row(&placing, lines, doubtful.items[i].id);
    }
    for (size_t i = 0; i < table->arguments.count; i++) // those of no row, in a damaged input
        lines->argument_roots[i] =
            lines->argument_roots[i] == UNDECIDED ? ROOT_UNKNOWN : lines->argument_roots[i];
    array_free(&doubtful);
    array_free(&placing.pending);
    free(placing.file_roots);
    free(placing.hosts);
}

void crate_lines_free(struct crate_lines *lines)
{
    crate_claims_free(&lines->claims);
    free(lines->row_roots);
    free(lines->argument_roots);
}
