#include "worker/remarks/yaml_scanner.h"

#include "worker/remarks/line_search.h"
#include "worker/remarks/yaml_scalar.h"

// YAML's own limit on a key that stands on one line with its value.
enum { MAX_KEY_SIZE = 1024 };

// What the lines before "Function:" say.
struct opening {
    uint32_t topic;
    struct remark_place place;
};

struct stretch {
    struct bytes text;
    struct fingerprint print;
};

// Its slot is on the way while the next stretch is hashed.
static inline struct stretch stretch_of(const struct text_memo *memo, struct bytes text)
{
    struct stretch stretch = {text, hash_fingerprint(text)};
    text_memo_prefetch(memo, stretch.print);
    return stretch;
}

typedef bool scan_function(struct yaml_scanner *scanner, struct bytes text, uint32_t *value);

// What `scan` makes of the text, which it must use up.
static inline bool remembered(struct yaml_scanner *scanner, struct text_memo *memo,
                              scan_function *scan, const struct stretch *stretch, uint32_t *value)
{
    if (text_memo_find(memo, stretch->print, value))
        return true;
    if (!scan(scanner, stretch->text, value))
        return false;
    text_memo_add(memo, stretch->print, *value);
    return true;
}

static bool scan_string(struct yaml_scanner *scanner, struct bytes *rest, uint32_t *id)
{
    struct bytes value;
    if (!scan_inline_scalar(rest, &scanner->scratch, &value))
        return false;
    *id = remark_batch_string(&scanner->batch, value);
    return true;
}

static bool scan_key(struct bytes *rest, struct bytes key_and_colon)
{
    return scan_literal(rest, key_and_colon) && scan_spaces(rest);
}

static bool scan_field(struct yaml_scanner *scanner, struct bytes *rest, struct bytes key,
                       uint32_t *id)
{
    return scan_key(rest, key) && scan_string(scanner, rest, id) && scan_line_end(rest);
}

static bool scan_number(struct bytes *rest, uint64_t largest, uint64_t *value)
{
    struct bytes digits = {rest->data, 0};
    while (digits.size < rest->size && (uint8_t)(rest->data[digits.size] - '0') < 10)
        digits.size++;
    *rest = bytes_after(*rest, digits.size);
    return bytes_to_uint(digits, value) && *value <= largest;
}

// A comma, perhaps a wrap to an indented line, then a key of the location.
static bool scan_next_key(struct bytes *rest, struct bytes key)
{
    if (!scan_literal(rest, BYTES(",")))
        return false;
    scan_line_end(rest);
    return scan_spaces(rest) && scan_key(rest, key);
}

// LLVM leaves a name with a comma unquoted, so a plain one runs up to the last comma before "Line".
static bool scan_file(struct yaml_scanner *scanner, struct bytes *rest, uint32_t *id)
{
    if (!rest->size || *rest->data == '\'' || *rest->data == '"')
        return scan_string(scanner, rest, id);
    struct bytes ahead = *rest, name;
    const char *comma = scan_inline_scalar(&ahead, &scanner->scratch, &name)
                            ? memrchr(name.data, ',', name.size)
                            : NULL;
    if (!comma)
        return false;
    *id = remark_batch_string(&scanner->batch, bytes_trim(bytes_between(name.data, comma)));
    *rest = bytes_after(*rest, (size_t)(comma - name.data));
    return true;
}

// Leaves `place` alone if no location follows `key`.
static bool scan_place(struct yaml_scanner *scanner, struct bytes *rest, struct bytes key,
                       struct remark_place *place)
{
    if (!rest->size)
        return true;
    uint64_t line, column;
    if (!scan_key(rest, key) || !scan_key(rest, BYTES("{ File:")) ||
        !scan_file(scanner, rest, &place->file) || !scan_next_key(rest, BYTES("Line:")) ||
        !scan_number(rest, UINT32_MAX, &line) || !scan_next_key(rest, BYTES("Column:")) ||
        !scan_number(rest, UINT32_MAX, &column))
        return false;
    place->line = (uint32_t)line;
    place->column = (uint32_t)column;
    return scan_literal(rest, BYTES(" }")) && scan_line_end(rest) && !rest->size;
}

static bool scan_opening(struct yaml_scanner *scanner, struct bytes rest, uint32_t *id)
{
    struct bytes tag;
    enum remark_kind kind;
    if (!scan_literal(&rest, BYTES("--- !")) || !rest.size || *rest.data < 'A' ||
        !scan_inline_scalar(&rest, &scanner->scratch, &tag) || !remark_kind_parse(tag, &kind) ||
        !scan_line_end(&rest))
        return false;
    struct remark_topic topic = {.kind = kind};
    struct opening opening = {.place = REMARK_NOWHERE};
    if (!scan_field(scanner, &rest, BYTES("Pass:"), &topic.pass) ||
        !scan_field(scanner, &rest, BYTES("Name:"), &topic.name) ||
        !scan_place(scanner, &rest, BYTES("DebugLoc:"), &opening.place))
        return false;
    opening.topic = remark_batch_topic(&scanner->batch, topic);
    *id = (uint32_t)scanner->opening_values.count;
    array_push(&scanner->opening_values, opening);
    return true;
}

static bool scan_function_line(struct yaml_scanner *scanner, struct bytes rest, uint32_t *id)
{
    return scan_field(scanner, &rest, BYTES("Function:"), id) && !rest.size;
}

static bool scan_argument_value(struct yaml_scanner *scanner, struct bytes *rest, uint32_t *id)
{
    if (!scan_literal(rest, BYTES("|")))
        return scan_string(scanner, rest, id) && scan_line_end(rest);
    struct bytes value;
    if (!scan_block_scalar(rest, &scanner->scratch, &value))
        return false;
    *id = remark_batch_string(&scanner->batch, value);
    return true;
}

static bool scan_argument(struct yaml_scanner *scanner, struct bytes text, uint32_t *id)
{
    struct remark_argument argument = {.place = REMARK_NOWHERE};
    struct bytes rest = text;
    if (!scan_literal(&rest, YAML_ITEM_START) || !scan_string(scanner, &rest, &argument.key) ||
        text.size - rest.size > MAX_KEY_SIZE || !scan_key(&rest, BYTES(":")) ||
        !scan_argument_value(scanner, &rest, &argument.value) ||
        !scan_place(scanner, &rest, BYTES("    DebugLoc:"), &argument.place))
        return false;
    *id = remark_batch_append_argument(&scanner->batch, argument);
    return true;
}

// Each runs up to the next line that starts one. The lines of a block scalar are indented further.
static void split_items(struct yaml_scanner *scanner, struct bytes text)
{
    uint32_t *ends = array_reserve(&scanner->item_ends, text.size / YAML_ITEM_START.size + 1);
    size_t count = find_items(text, ends);
    ends[count] = (uint32_t)text.size;
    scanner->items.count = count += text.size > 0;
    struct stretch *items = array_reserve(&scanner->items, count);
    for (size_t i = 0, start = 0; i < count; start = ends[i++])
        items[i] =
            stretch_of(&scanner->arguments, (struct bytes){text.data + start, ends[i] - start});
}

static bool scan_message(struct yaml_scanner *scanner, struct bytes rest, uint32_t *id)
{
    if (rest.size && !(scan_literal(&rest, BYTES("Args:")) && scan_line_end(&rest)))
        return false;
    split_items(scanner, rest);
    scanner->message.count = scanner->items.count;
    uint32_t *arguments = array_reserve(&scanner->message, scanner->items.count);
    for (size_t i = 0; i < scanner->items.count; i++)
        if (!remembered(scanner, &scanner->arguments, scan_argument, &scanner->items.items[i],
                        &arguments[i]))
            return false;
    *id = remark_batch_append_message(
        &scanner->batch, (struct remark_message){scanner->message.items, scanner->message.count});
    return true;
}

static bool scan_hotness(struct bytes *rest, struct remark *remark)
{
    if (!bytes_starts_with(*rest, BYTES("H")))
        return true;
    remark->hotness_source = HOTNESS_RECORDED;
    return scan_key(rest, BYTES("Hotness:")) && scan_number(rest, UINT64_MAX, &remark->hotness) &&
           scan_line_end(rest);
}

static bool take_function(struct yaml_scanner *scanner, struct bytes *rest)
{
    if (scanner->function_line.size && scan_literal(rest, buffer_bytes(&scanner->function_line)))
        return true;
    const char *newline = memchr(rest->data, '\n', rest->size);
    if (!newline)
        return false;
    struct stretch line = stretch_of(&scanner->functions, bytes_between(rest->data, newline + 1));
    scanner->function_line.size = 0;
    if (!remembered(scanner, &scanner->functions, scan_function_line, &line, &scanner->function))
        return false;
    buffer_add(&scanner->function_line, line.text);
    *rest = bytes_between(newline + 1, rest->data + rest->size);
    return true;
}

bool yaml_scanner_read(struct yaml_scanner *scanner, struct bytes document)
{
    const char *function = find_line_starting(document, 'F');
    if (!function)
        return false;
    struct bytes rest = bytes_between(function, document.data + document.size);
    if (!take_function(scanner, &rest))
        return false;
    scan_line_end(&rest);

    struct remark remark = {.function = scanner->function, .count = 1};
    if (!scan_hotness(&rest, &remark))
        return false;
    struct stretch message = stretch_of(&scanner->messages, rest);
    struct stretch head = stretch_of(&scanner->openings, bytes_between(document.data, function));
    struct fingerprint print = {
        hash_mix(hash_mix(remark.function, head.print.low), message.print.low),
        hash_mix(hash_mix(remark.function, head.print.high), message.print.high)};
    struct remark *row = recent_rows_find(&scanner->recent, &scanner->batch, print);
    if (row) {
        remark_add_repeat(row, &remark);
        return true;
    }
    uint32_t opening;
    if (!remembered(scanner, &scanner->messages, scan_message, &message, &remark.message) ||
        !remembered(scanner, &scanner->openings, scan_opening, &head, &opening))
        return false;
    remark.topic = scanner->opening_values.items[opening].topic;
    remark.place = scanner->opening_values.items[opening].place;
    recent_rows_append(&scanner->recent, &scanner->batch, print, &remark);
    return true;
}

size_t yaml_scanner_size(const struct yaml_scanner *scanner)
{
    size_t entries = (size_t)scanner->openings.count + scanner->functions.count +
                     scanner->messages.count + scanner->arguments.count;
    return scanner->batch.content_size + entries * 3 * sizeof(struct memo_slot);
}

void yaml_scanner_free(struct yaml_scanner *scanner)
{
    remark_batch_free(&scanner->batch);
    scanner->recent = (struct recent_rows){0};
    text_memo_free(&scanner->openings);
    text_memo_free(&scanner->functions);
    text_memo_free(&scanner->messages);
    text_memo_free(&scanner->arguments);
    array_free(&scanner->opening_values);
    array_free(&scanner->items);
    array_free(&scanner->item_ends);
    array_free(&scanner->message);
    buffer_free(&scanner->function_line);
    buffer_free(&scanner->scratch);
}
