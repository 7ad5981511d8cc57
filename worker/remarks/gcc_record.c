#include "worker/remarks/gcc_record.h"

#include <ctype.h>

void gcc_record_clear(struct gcc_record *record)
{
    *record = (struct gcc_record){
        .text = record->text, .message = record->message, .chain = record->chain};
    record->text.size = record->message.count = record->chain.count = 0;
}

void gcc_record_free(struct gcc_record *record)
{
    buffer_free(&record->text);
    array_free(&record->message);
    array_free(&record->chain);
}

void gcc_remarks_free(struct gcc_remarks *remarks)
{
    remark_batch_free(&remarks->batch);
    interner_free(&remarks->readable_names);
    interner_free(&remarks->linkage_names);
    array_free(&remarks->linkage_of_readable);
    array_free(&remarks->arguments);
}

static struct bytes outermost_function(const struct gcc_record *record)
{
    return record->chain.count ? gcc_text_of(record, array_last(&record->chain)->text) : BYTES("");
}

// A function is optimized before its clones, such as f.part.0, which share its readable name.
static void learn_name(struct gcc_remarks *remarks, const struct gcc_record *record)
{
    struct bytes linkage = gcc_text_of(record, record->function);
    struct bytes readable = outermost_function(record);
    if (!readable.size || !bytes_starts_with(linkage, BYTES("_Z")) ||
        bytes_find(linkage, BYTES(".")))
        return;
    if (interner_add(&remarks->readable_names, readable) == remarks->linkage_of_readable.count)
        array_push(&remarks->linkage_of_readable, interner_add(&remarks->linkage_names, linkage));
}

static struct bytes linkage_name(const struct gcc_remarks *remarks, struct bytes readable)
{
    uint32_t id;
    if (!interner_find(&remarks->readable_names, readable, &id))
        return readable;
    return interner_get(&remarks->linkage_names, remarks->linkage_of_readable.items[id]);
}

// The number in "clamp/12" changes with any edit to the file.
static struct bytes without_symbol_number(struct bytes symbol)
{
    struct bytes name = symbol;
    while (name.size && isdigit((uint8_t)name.data[name.size - 1]))
        name.size--;
    bool numbered = name.size < symbol.size && bytes_ends_with(name, BYTES("/"));
    return numbered ? (struct bytes){name.data, name.size - 1} : symbol;
}

static struct remark_place place_of(struct gcc_remarks *remarks, const struct gcc_record *record,
                                    struct gcc_place place)
{
    if (!place.file.size)
        return REMARK_NOWHERE;
    return (struct remark_place){
        remark_batch_string(&remarks->batch, gcc_text_of(record, place.file)), place.line,
        place.column};
}

static void add_argument(struct gcc_remarks *remarks, const char *key, struct bytes value,
                         struct remark_place place)
{
    struct remark_argument argument = {.key = remark_batch_string(&remarks->batch, bytes_of(key)),
                                       .place = place};
    argument.value = remark_batch_string(&remarks->batch, value);
    array_push(&remarks->arguments, remark_batch_argument(&remarks->batch, argument));
}

// The text between the symbol at `first` and one right after it; or nothing.
static struct bytes joint_after(const struct gcc_record *record, size_t first)
{
    const struct gcc_piece *pieces = record->message.items;
    if (first + 2 >= record->message.count || pieces[first].type != GCC_SYMBOL ||
        pieces[first + 2].type != GCC_SYMBOL)
        return BYTES("");
    return bytes_trim(gcc_text_of(record, pieces[first + 1].text));
}

// Calls are spelled "CALLER -> CALLEE", "CALLEE into CALLER" or "CALLEE to CALLER".
static const char *key_of_symbol(const struct gcc_record *record, size_t index)
{
    for (size_t back = 0; back <= 2 && back <= index; back += 2) {
        struct bytes joint = joint_after(record, index - back);
        if (bytes_equal(joint, BYTES("->")))
            return back ? "Callee" : "Caller";
        if (bytes_equal(joint, BYTES("into")) || bytes_equal(joint, BYTES("to")))
            return back ? "Caller" : "Callee";
    }
    return "Symbol";
}

// GCC appends text that has no place of its own, such as the heading of the next loop, to the
// record before it. A decision takes one line, and a note ends at an empty one.
static size_t count_own_pieces(const struct gcc_record *record, bool is_note)
{
    const struct gcc_piece *pieces = record->message.items;
    bool has_words = false;
    for (size_t i = 0; i + 1 < record->message.count; i++) {
        struct bytes text = gcc_text_of(record, pieces[i].text);
        has_words |= bytes_trim(text).size > 0;
        if (has_words && pieces[i].type == GCC_STRING && bytes_ends_with(text, BYTES("\n")) &&
            (!is_note || bytes_starts_with(gcc_text_of(record, pieces[i + 1].text), BYTES("\n"))))
            return i + 1;
    }
    return record->message.count;
}

static void add_message(struct gcc_remarks *remarks, const struct gcc_record *record, bool is_note)
{
    static const char *const keys[] = {"String", "Expression", "Statement"};
    for (size_t i = 0, count = count_own_pieces(record, is_note); i < count; i++) {
        const struct gcc_piece *piece = &record->message.items[i];
        struct bytes text = gcc_text_of(record, piece->text), trimmed = bytes_trim(text);
        text = bytes_between(i ? text.data : trimmed.data,
                             i + 1 < count ? text.data + text.size : trimmed.data + trimmed.size);
        if (!text.size)
            continue;
        const char *key = piece->type == GCC_SYMBOL ? key_of_symbol(record, i) : keys[piece->type];
        if (piece->type == GCC_SYMBOL)
            text = without_symbol_number(text);
        if (piece->type == GCC_SYMBOL && remark_key_names_function(bytes_of(key)))
            text = linkage_name(remarks, text);
        add_argument(remarks, key, text, place_of(remarks, record, piece->place));
    }
}

// " [in add, inlined into sum, inlined into main]", with the place of each call.
static void add_chain(struct gcc_remarks *remarks, const struct gcc_record *record)
{
    if (record->chain.count < 2)
        return;
    for (size_t i = 0; i < record->chain.count; i++) {
        const struct gcc_piece *link = &record->chain.items[i];
        add_argument(remarks, "String", i ? BYTES(", inlined into ") : BYTES(" [in "),
                     REMARK_NOWHERE);
        add_argument(remarks, i ? "InlinedInto" : "InlinedFunction",
                     gcc_text_of(record, link->text), place_of(remarks, record, link->place));
    }
    add_argument(remarks, "String", BYTES("]"), REMARK_NOWHERE);
}

static bool kind_of(struct bytes name, uint32_t *kind)
{
    *kind = bytes_equal(name, BYTES("success"))   ? REMARK_PASSED
            : bytes_equal(name, BYTES("failure")) ? REMARK_MISSED
                                                  : REMARK_ANALYSIS;
    return *kind != REMARK_ANALYSIS || bytes_equal(name, BYTES("note")) ||
           bytes_equal(name, BYTES("scope"));
}

bool gcc_remarks_add(struct gcc_remarks *remarks, const struct gcc_record *record)
{
    struct remark_batch *batch = &remarks->batch;
    struct remark_topic topic = {0};
    if (!kind_of(gcc_text_of(record, record->kind), &topic.kind))
        return false;
    topic.pass = remark_batch_string(batch, gcc_text_of(record, record->pass));
    topic.name = remark_batch_string(batch, gcc_text_of(record, record->kind));
    learn_name(remarks, record);
    remarks->arguments.count = 0;
    add_message(remarks, record, topic.kind == REMARK_ANALYSIS);
    add_chain(remarks, record);

    struct remark remark = {.topic = remark_batch_topic(batch, topic), .count = 1};
    // Passes over the whole call graph have no function at hand.
    remark.function = remark_batch_string(
        batch, record->function.size ? gcc_text_of(record, record->function)
                                     : linkage_name(remarks, outermost_function(record)));
    remark.message = remark_batch_message(
        batch, (struct remark_message){remarks->arguments.items, remarks->arguments.count});
    remark.place = place_of(remarks, record, record->place);
    if (record->has_count && record->count_is_measured) {
        remark.hotness = record->count;
        remark.hotness_source = HOTNESS_RECORDED;
    }
    remark_batch_add(batch, &remark);
    return true;
}
