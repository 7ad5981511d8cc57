#include "coordinator/report/html/function_sheet.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

#define NO_STRING UINT32_MAX

static const struct column columns[FUNCTION_COLUMN_COUNT] = {
    [FUNCTION_NAME] = {"function", "Function", COLUMN_FUNCTION, NULL},
    [FUNCTION_FILE] = {"file", "Source", COLUMN_SOURCE, NULL},
    [FUNCTION_LINE] = {"line", "Line", COLUMN_LINE, NULL},
    [FUNCTION_HOTNESS] = {"hotness", "Peak hotness", COLUMN_COUNT, NULL},
    [FUNCTION_NOTABLE] = {"missed", "Misses to look at", COLUMN_COUNT, NULL},
    [FUNCTION_REMARKS] = {"remarks", "Remarks", COLUMN_COUNT, NULL},
    [FUNCTION_INSTRUCTIONS] = {"instructions", "Instructions", COLUMN_COUNT, NULL},
    [FUNCTION_STACK] = {"stack", "Stack frame", COLUMN_BYTES, NULL},
};

// How sure it is that a place is where its function is defined.
enum certainty { PLACE_UNKNOWN, PLACE_OF_A_REMARK, PLACE_OF_THE_FUNCTION };

struct function {
    struct remark_totals totals;
    struct remark_place place;
    enum certainty certainty;
    struct cell instructions, stack;
};

// The code generator states a function's size and frame in remarks with these arguments.
struct size_keys {
    uint32_t instructions, stack;
};

static uint32_t find_string(const struct remark_table *remarks, struct bytes text)
{
    uint32_t id;
    return interner_find(&remarks->strings, text, &id) ? id : NO_STRING;
}

static void offer_place(struct function *function, struct remark_place place,
                        enum certainty certainty)
{
    if (place.line && certainty > function->certainty) {
        function->place = place;
        function->certainty = certainty;
    }
}

// Several builds of one function may differ: the largest counts.
static void note_size(const struct remark_table *remarks, const struct remark *remark,
                      struct size_keys keys, struct function *function)
{
    const struct remark_message *message = &remarks->messages.items[remark->message];
    if (!message->count)
        return;
    const struct remark_argument *first = &remarks->arguments.items[message->arguments[0]];
    struct cell *cell = first->key == keys.instructions ? &function->instructions
                        : first->key == keys.stack      ? &function->stack
                                                        : NULL;
    uint64_t value;
    if (cell && bytes_to_uint(remark_string(remarks, first->value), &value))
        *cell = cell_number(number_max(cell->number, value));
}

static void gather(const struct catalog *catalog, struct function *functions,
                   const uint32_t *function_of_string)
{
    const struct remark_table *remarks = catalog->remarks;
    struct size_keys keys = {find_string(remarks, BYTES("NumInstructions")),
                             find_string(remarks, BYTES("NumStackBytes"))};
    for (size_t row = 0; row < remarks->rows.count; row++) {
        const struct remark *remark = &remarks->rows.items[row];
        struct function *function = &functions[function_of_string[remark->function]];
        remark_totals_add(&function->totals, remark, catalog_is_notable(catalog, row));
        // Column 0 marks the function's own line, and only its sizes are reported there.
        bool own =
            !remark->place.column && remark_topic_of(remarks, remark)->kind == REMARK_ANALYSIS;
        offer_place(function, remark->place, own ? PLACE_OF_THE_FUNCTION : PLACE_OF_A_REMARK);
        if (own)
            note_size(remarks, remark, keys, function);
    }
    for (size_t i = 0; i < remarks->arguments.count; i++) {
        const struct remark_argument *argument = &remarks->arguments.items[i];
        if (catalog->report->names.names_function[argument->key] &&
            catalog->roles.items[argument->value] & ROLE_FUNCTION)
            offer_place(&functions[function_of_string[argument->value]], argument->place,
                        PLACE_OF_THE_FUNCTION);
    }
}

static void add_row(struct sheet *sheet, const struct catalog *catalog, uint32_t name,
                    const struct function *function)
{
    bool placed = function->certainty != PLACE_UNKNOWN;
    sheet_add_row(sheet, cell_text(catalog_string(catalog, name)),
                  placed ? cell_text(remark_string(catalog->remarks, function->place.file))
                         : cell_blank(),
                  placed ? cell_number(function->place.line) : cell_blank(),
                  catalog->has_hotness ? cell_number(function->totals.hottest) : cell_blank(),
                  cell_number(function->totals.notable), cell_number(function->totals.all),
                  function->instructions, function->stack);
}

const struct sheet *function_sheet_build(const struct catalog *catalog, struct sheet_list *list)
{
    ARRAY(uint32_t) names = {0};
    uint32_t *function_of_string = memory_zeroed(catalog_string_count(catalog), sizeof(uint32_t));
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++) {
        function_of_string[id] = (uint32_t)names.count;
        if (catalog->roles.items[id] & ROLE_FUNCTION)
            array_push(&names, id);
    }
    struct function *functions = memory_alloc(names.count, sizeof *functions);
    for (size_t i = 0; i < names.count; i++)
        functions[i] = (struct function){.instructions = cell_blank(), .stack = cell_blank()};
    gather(catalog, functions, function_of_string);

    struct sort_entry *order = sort_entries_new(names.count);
    for (size_t i = 0; i < names.count; i++)
        order[i].key = ~functions[i].totals.notable;
    sort_by_key(order, names.count);
    for (size_t i = 0; i < names.count; i++)
        order[i].key = ~functions[order[i].id].totals.hottest;
    sort_by_key(order, names.count);

    struct sheet_layout layout = {
        .name = "all-functions",
        .section = "Functions",
        .title = "Functions",
        .note = catalog->has_estimates ? "Some hotness is estimated from a profile." : NULL,
        .columns = columns,
        .column_count = FUNCTION_COLUMN_COUNT,
        .chart = CHART_BARS,
        .chart_column = catalog->has_hotness ? FUNCTION_HOTNESS : FUNCTION_NOTABLE,
    };
    struct sheet *sheet = sheet_list_add(list, &layout);
    for (size_t i = 0; i < names.count; i++)
        add_row(sheet, catalog, names.items[order[i].id], &functions[order[i].id]);
    free(order);
    free(functions);
    free(function_of_string);
    array_free(&names);
    return sheet;
}
