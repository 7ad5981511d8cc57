#include "coordinator/analysis/diff/rules.h"

#include "coordinator/names/demangle.h"
#include "coordinator/names/same_function.h"
#include "proto/base/number.h"

#include <fnmatch.h>
#include <strings.h>

static const struct rule_type types[] = {
    {"lost-optimization", TEST_LOSSES, METRIC_COUNT},
    {"size", TEST_EACH, METRIC_SIZE},
    {"total-size", TEST_TOTAL, METRIC_SIZE},
    {"stack", TEST_EACH, METRIC_STACK},
    {"spills", TEST_EACH, METRIC_SPILLS},
    {"coverage", TEST_TOTAL, METRIC_COVERAGE},
    {"function-coverage", TEST_EACH, METRIC_COVERAGE},
    {"staleness", TEST_LEVEL, METRIC_STALENESS},
    {"overlap", TEST_LEVEL, METRIC_OVERLAP},
    {"compile-time", TEST_BOTH, METRIC_COMPILE_TIME},
    {"profile-total", TEST_TOTAL, METRIC_PROFILE_TOTAL},
    {"missing-input", TEST_GAPS, METRIC_COUNT},
};

enum key {
    KEY_RULE,
    KEY_THRESHOLD,
    KEY_REASON,
    KEY_FUNCTION,
    KEY_CALLEE,
    KEY_PASS,
    KEY_FILE,
    KEY_COUNT
};

static const char *const key_names[KEY_COUNT] = {"rule",   "threshold", "reason", "function",
                                                 "callee", "pass",      "file"};

struct parser {
    struct rule_book *book;
    bool suppressing;
    const char *values[KEY_COUNT]; // of the entry being read
    struct error *err;
};

static const struct rule_type *type_named(struct bytes name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (name.size == strlen(types[i].name) &&
            strncasecmp(name.data, types[i].name, name.size) == 0)
            return &types[i];
    return NULL;
}

static enum key key_named(struct bytes name)
{
    enum key key = 0;
    while (key < KEY_COUNT && !bytes_equal(name, bytes_of(key_names[key])))
        key++;
    return key;
}

static struct bytes leading_name(const char *text)
{
    return (struct bytes){text, strcspn(text, "=,\n")};
}

// A mapping's fields are lines. On the command line a comma ends a field only before another's
// name, so that reasons and C++ names may hold commas.
static const char *field_end(const char *field, char separator)
{
    const char *end = strchrnul(field, separator);
    for (; *end; end = strchrnul(end + 1, separator)) {
        struct bytes name = leading_name(end + 1);
        bool has_value = end[1 + name.size] == '=';
        bool is_word = name.size && name.size == strspn(name.data, "abcdefghijklmnopqrstuvwxyz-_");
        if (type_named(name) || (is_word && has_value))
            break;
    }
    return end;
}

// "12" or "12.5", in hundredths.
static bool parse_hundredths(struct bytes text, uint64_t *value)
{
    const char *point = memchr(text.data, '.', text.size);
    struct bytes decimals = point ? bytes_between(point + 1, text.data + text.size) : BYTES("0");
    uint64_t whole, fraction;
    if (!bytes_to_uint(point ? bytes_between(text.data, point) : text, &whole) ||
        !bytes_to_uint(decimals, &fraction) || decimals.size > 2)
        return false;
    *value = number_add(number_multiply(whole, 100), decimals.size == 1 ? fraction * 10 : fraction);
    return true;
}

static bool take_unit(struct bytes *text, const char *unit)
{
    if (!bytes_ends_with(*text, bytes_of(unit)))
        return false;
    text->size -= strlen(unit);
    return true;
}

static bool parse_threshold(struct rule *rule, const char *spelled, struct error *err)
{
    struct bytes text = bytes_of(spelled);
    enum metric metric = rule->type->metric;
    bool percent = take_unit(&text, "%"), ok;
    const char *expected = "a whole number or a percentage, such as 256 or 2.5%";
    if (metric == METRIC_COVERAGE || rule->type->test == TEST_LEVEL) {
        expected = "a percentage up to 100, such as 2.5%";
        ok = parse_hundredths(text, &rule->threshold) && rule->threshold <= WHOLE_SHARE;
    } else if (percent) {
        rule->relative = true;
        ok = parse_hundredths(text, &rule->threshold);
    } else if (metric == METRIC_COMPILE_TIME) {
        expected = "a percentage or a time, such as 25%, 500ms or 2s";
        uint64_t scale = take_unit(&text, "ms") ? 10 : take_unit(&text, "s") ? 10000 : 0;
        ok = scale && parse_hundredths(text, &rule->threshold);
        rule->threshold = number_multiply(rule->threshold, scale);
    } else {
        ok = bytes_to_uint(text, &rule->threshold);
    }
    return ok || fail_with(err, "%s takes %s, not '%s'", rule->type->name, expected, spelled);
}

static bool fail_on_name(const struct parser *parser, struct bytes name)
{
    struct buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (parser->suppressing || types[i].test != TEST_GAPS)
            buffer_printf(&known, "%s%s", i ? ", " : "", types[i].name);
    error_record(parser->err, ERROR_NO_PLACE, 0,
                 "unknown name '%.*s'; the rules are %s, and the keys are rule, threshold, reason, "
                 "function, callee, pass and file",
                 BYTES_FORMAT(name), buffer_text(&known));
    buffer_free(&known);
    return false;
}

static bool check_suppression(const struct parser *parser, const struct rule *rule)
{
    const struct scope *scope = &rule->scope;
    if (!rule->reason || !*rule->reason)
        return fail_with(parser->err, "a suppression needs a reason");
    if (parser->values[KEY_THRESHOLD])
        return fail_with(parser->err, "a suppression takes no threshold");
    if (!rule->type && !scope->function && !scope->callee && !scope->pass && !scope->file)
        return fail_with(parser->err, "a suppression needs a rule, function, callee, pass or file");
    return true;
}

static bool check_rule(const struct parser *parser, struct rule *rule)
{
    const struct scope *scope = &rule->scope;
    const char *threshold = parser->values[KEY_THRESHOLD];
    if (!rule->type)
        return fail_with(parser->err, "no rule is named");
    enum rule_test test = rule->type->test;
    if (test == TEST_GAPS)
        return fail_with(parser->err, "missing input always gives exit status 3");
    if (test == TEST_LEVEL && !threshold)
        return fail_with(parser->err, "%s needs a threshold", rule->type->name);
    bool of_build = test == TEST_TOTAL || test == TEST_LEVEL;
    if ((test != TEST_LOSSES && (scope->callee || scope->pass)) || (of_build && scope->file) ||
        ((of_build || test == TEST_BOTH) && scope->function))
        return fail_with(parser->err, "%s cannot be narrowed in that way", rule->type->name);
    return !threshold || parse_threshold(rule, threshold, parser->err);
}

static const char *label_of(const struct parser *parser)
{
    struct buffer label = {0};
    for (enum key key = 0; key < KEY_COUNT; key++) {
        if (!parser->values[key] || key == KEY_REASON)
            continue;
        if (key > KEY_REASON)
            buffer_printf(&label, "%s%s", label.size ? "," : "", key_names[key]);
        buffer_printf(&label, "%s%s", key == KEY_RULE ? "" : "=", parser->values[key]);
    }
    const char *kept = arena_copy(&parser->book->arena, buffer_bytes(&label)).data;
    buffer_free(&label);
    return kept;
}

static bool finish_entry(struct parser *parser)
{
    const char **values = parser->values;
    const struct rule_type *type = values[KEY_RULE] ? type_named(bytes_of(values[KEY_RULE])) : NULL;
    if (type)
        values[KEY_RULE] = type->name;
    struct rule rule = {
        .type = type,
        .label = label_of(parser),
        .scope = {values[KEY_FUNCTION], values[KEY_CALLEE], values[KEY_PASS], values[KEY_FILE]},
        .reason = values[KEY_REASON],
    };
    if (values[KEY_RULE] && !rule.type)
        return fail_on_name(parser, bytes_of(values[KEY_RULE]));
    if (parser->suppressing ? !check_suppression(parser, &rule) : !check_rule(parser, &rule))
        return false;
    struct rule_list *list =
        parser->suppressing ? &parser->book->suppressions : &parser->book->rules;
    array_push(list, rule);
    memset(parser->values, 0, sizeof parser->values);
    return true;
}

static bool set_value(struct parser *parser, enum key key, struct bytes value)
{
    if (parser->values[key])
        return fail_with(parser->err, "'%s' is given twice", key_names[key]);
    parser->values[key] = arena_copy(&parser->book->arena, bytes_trim(value)).data;
    return true;
}

// "size=5%" is short for "rule=size,threshold=5%".
static bool parse_field(struct parser *parser, struct bytes field)
{
    struct bytes name = leading_name(field.data), value = bytes_after(field, name.size + 1);
    bool has_value = name.size < field.size;
    if (type_named(name))
        return (!parser->values[KEY_RULE] || finish_entry(parser)) &&
               set_value(parser, KEY_RULE, name) &&
               (!has_value || set_value(parser, KEY_THRESHOLD, value));
    enum key key = key_named(name);
    return key < KEY_COUNT && has_value ? set_value(parser, key, value)
                                        : fail_on_name(parser, name);
}

static bool parse_list(struct rule_book *book, const struct text_list *list, bool suppressing,
                       struct error *err)
{
    for (size_t i = 0; i < list->count; i++) {
        struct error cause = {0};
        struct parser parser = {book, suppressing, .err = &cause};
        char separator = strchr(list->items[i], '\n') ? '\n' : ',';
        const char *field = list->items[i], *end = field_end(field, separator);
        while (parse_field(&parser, bytes_between(field, end)) && *end)
            end = field_end(field = end + 1, separator);
        if (error_is_set(&cause) || !finish_entry(&parser))
            return fail_with(err, "%s '%.100s': %s", suppressing ? "--suppress" : "--fail-on",
                             list->items[i], cause.what);
    }
    return true;
}

bool rule_book_parse(struct rule_book *book, const struct rule_settings *settings,
                     struct error *err)
{
    *book = (struct rule_book){0};
    return parse_list(book, &settings->fail_on, false, err) &&
           parse_list(book, &settings->suppress, true, err);
}

void rule_book_free(struct rule_book *book)
{
    array_free(&book->rules);
    array_free(&book->suppressions);
    arena_free(&book->arena);
}

// C++ names are full of brackets and stars, so a pattern may also be the very text.
static bool matches(const char *pattern, struct buffer *text)
{
    bool found = !strcmp(pattern, buffer_text(text)) || !fnmatch(pattern, buffer_text(text), 0);
    text->size = 0;
    return found;
}

static bool matches_function(const char *pattern, struct bytes name, struct buffer *scratch)
{
    if (!name.size)
        return false;
    buffer_add(scratch, name);
    if (matches(pattern, scratch))
        return true;
    stable_name_add(scratch, name);
    if (matches(pattern, scratch) ||
        (stable_name_add_without_parameters(scratch, name) && matches(pattern, scratch)))
        return true;
    demangle(name, scratch);
    return matches(pattern, scratch);
}

// The whole path or any ending of it, so that one pattern serves every checkout.
static bool matches_file(const char *pattern, struct bytes file, struct buffer *scratch)
{
    if (!file.size)
        return false;
    buffer_add(scratch, file);
    const char *ending = buffer_text(scratch);
    scratch->size = 0;
    while (fnmatch(pattern, ending, 0) != 0) {
        ending = strchr(ending, '/');
        if (!ending)
            return false;
        ending++;
    }
    return true;
}

bool scope_covers(const struct scope *scope, const struct target *target)
{
    struct buffer scratch = {0};
    bool covers = true;
    if (scope->pass) {
        buffer_add(&scratch, target->pass);
        covers = target->pass.size && matches(scope->pass, &scratch);
    }
    covers = covers && (!scope->file || matches_file(scope->file, target->file, &scratch)) &&
             (!scope->callee || matches_function(scope->callee, target->callee, &scratch)) &&
             (!scope->function || matches_function(scope->function, target->function, &scratch));
    buffer_free(&scratch);
    return covers;
}
