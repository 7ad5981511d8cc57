#include "worker/compile/stat_line.h"

#include "proto/base/number.h"

#include <ctype.h>

#define RULE "===-------------------------------------------------------------------------==="

static void skip_spaces(struct bytes *rest)
{
    while (rest->size && (*rest->data == ' ' || *rest->data == '\t'))
        rest->data++, rest->size--;
}

// Takes `word` after any spaces.
static bool take(struct bytes *rest, struct bytes word)
{
    skip_spaces(rest);
    if (!bytes_starts_with(*rest, word))
        return false;
    *rest = bytes_after(*rest, word.size);
    return true;
}

static struct bytes take_digits(struct bytes *rest)
{
    struct bytes digits = {rest->data, 0};
    while (digits.size < rest->size && isdigit((uint8_t)digits.data[digits.size]))
        digits.size++;
    *rest = bytes_after(*rest, digits.size);
    return digits;
}

// Takes a number with decimals, in billionths. One below zero, from a clock that stepped back, is
// 0.
static bool take_decimal(struct bytes *rest, uint64_t *billionths)
{
    bool negative = take(rest, BYTES("-"));
    uint64_t whole;
    if (!bytes_to_uint(take_digits(rest), &whole) || !bytes_starts_with(*rest, BYTES(".")))
        return false;
    *rest = bytes_after(*rest, 1);
    struct bytes decimals = take_digits(rest);
    uint64_t fraction = 0;
    for (size_t i = 0; i < 9; i++)
        fraction = fraction * 10 + (i < decimals.size ? (uint64_t)(decimals.data[i] - '0') : 0);
    *billionths = negative ? 0 : number_add(number_multiply(whole, 1000000000), fraction);
    return decimals.size;
}

static bool take_time_cell(struct bytes *rest, uint64_t *nanoseconds)
{
    uint64_t percent;
    *nanoseconds = 0;
    return take(rest, BYTES("-----")) ||
           (take_decimal(rest, nanoseconds) && take(rest, BYTES("(")) &&
            take_decimal(rest, &percent) && take(rest, BYTES("%)")));
}

static bool take_integer_cell(struct bytes *rest, uint64_t *value)
{
    bool negative = take(rest, BYTES("-"));
    if (!bytes_to_uint(take_digits(rest), value))
        return false;
    *value = negative ? -*value : *value;
    return rest->size && isblank((uint8_t)*rest->data);
}

bool stat_line_is_rule(struct bytes line, struct bytes *before)
{
    if (!bytes_ends_with(line, BYTES(RULE)))
        return false;
    *before = (struct bytes){line.data, line.size - strlen(RULE)};
    return true;
}

bool stat_line_is_timer_total(struct bytes line, uint64_t *wall)
{
    uint64_t process;
    return take(&line, BYTES("Total Execution Time:")) && take_decimal(&line, &process) &&
           take(&line, BYTES("seconds")) && take(&line, BYTES("(")) && take_decimal(&line, wall) &&
           take(&line, BYTES("wall clock)")) && !line.size;
}

bool stat_line_is_timer_header(struct bytes line, struct timer_columns *columns)
{
    static const struct {
        const char *title;
        enum measure measure;
    } known[] = {{"---User Time---", MEASURE_USER},  {"--System Time--", MEASURE_SYSTEM},
                 {"--User+System--", MEASURE_COUNT}, {"---Wall Time---", MEASURE_WALL},
                 {"---Mem---", MEASURE_MEMORY},      {"---Instr---", MEASURE_INSTRUCTIONS}};
    struct timer_columns found = {0};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (take(&line, bytes_of(known[i].title)))
            found.measures[found.count++] = known[i].measure;
    if (!found.count || !take(&line, BYTES("--- Name ---")) || line.size)
        return false;
    *columns = found;
    return true;
}

bool stat_line_has_timer_cell(struct bytes line)
{
    const char *end = bytes_find(line, BYTES("%)"));
    return end && end - line.data >= 3 && end[-2] == '.' && isdigit((uint8_t)end[-1]);
}

bool stat_line_is_timer_row(struct bytes line, const struct timer_columns *columns,
                            struct timer_row *row)
{
    *row = (struct timer_row){0};
    for (size_t i = 0; i < columns->count; i++) {
        enum measure measure = columns->measures[i];
        uint64_t value;
        bool is_integer = measure == MEASURE_MEMORY || measure == MEASURE_INSTRUCTIONS;
        if (!(is_integer ? take_integer_cell : take_time_cell)(&line, &value))
            return false;
        if (measure != MEASURE_COUNT)
            row->values[measure] = value;
    }
    row->name = bytes_trim(line);
    return columns->count && row->name.size && isblank((uint8_t)*line.data) &&
           !stat_line_has_timer_cell(row->name) && *row->name.data != '-' &&
           !bytes_find(row->name, BYTES("===-"));
}

bool stat_line_is_counter_row(struct bytes line, uint64_t *value, struct bytes *component,
                              struct bytes *description)
{
    if (!bytes_to_uint(take_digits(&line), value) || !line.size || !isblank((uint8_t)*line.data))
        return false;
    skip_spaces(&line);
    *component = (struct bytes){line.data, 0};
    while (component->size < line.size && !isblank((uint8_t)line.data[component->size]))
        component->size++;
    line = bytes_after(line, component->size);
    if (!take(&line, BYTES("-")) || (line.size && !isblank((uint8_t)*line.data)))
        return false;
    *description = bytes_trim(line);
    return true;
}

bool stat_line_is_json_pair(struct bytes line, struct bytes *key, struct bytes *number)
{
    if (!take(&line, BYTES("\"")))
        return false;
    const char *end = memrchr(line.data, '"', line.size);
    if (!end)
        return false;
    *key = bytes_between(line.data, end);
    line = bytes_after(line, key->size + 1);
    if (!take(&line, BYTES(":")))
        return false;
    line.size -= bytes_ends_with(line, BYTES(","));
    *number = bytes_trim(line);
    return true;
}

struct bytes timer_group_of_title(struct bytes title)
{
    static const char *const groups[][2] = {
        {"Pass execution timing report", "pass"},
        {"... Pass execution timing report ...", "pass"},
        {"Analysis execution timing report", "analysis"},
        {"Instruction Selection and Scheduling", "sdag"},
        {"Register Allocation", "regalloc"},
        {"DWARF Emission", "dwarf"},
        {"Miscellaneous Ungrouped Timers", "misc"},
        {"Clang front-end time report", "frontend"},
        {"Clang time report", "clang"},
        {"LLVM IR Parsing", "irparse"},
    };
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (bytes_equal(title, bytes_of(groups[i][0])))
            return bytes_of(groups[i][1]);
    return title;
}

struct bytes timer_name_of_row(struct bytes group, struct bytes name)
{
    static const char *const names[][3] = {
        {"clang", "Front end", "frontend"},
        {"clang", "LLVM IR generation", "irgen"},
        {"clang", "Optimizer", "optimizer"},
        {"clang", "Machine code generation", "codegen"},
        {"frontend", "Clang front-end timer", "frontend"},
        {"misc", "Code Generation Time", "codegen"},
        {"misc", "LLVM IR Generation Time", "irgen"},
        {"irparse", "Parse IR", "parse"},
    };
    struct bytes stem = name;
    while (stem.size && isdigit((uint8_t)stem.data[stem.size - 1]))
        stem.size--;
    if (stem.size < name.size && bytes_ends_with(stem, BYTES(" #")))
        name.size = stem.size - strlen(" #");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (bytes_equal(group, bytes_of(names[i][0])) && bytes_equal(name, bytes_of(names[i][1])))
            return bytes_of(names[i][2]);
    return name;
}
