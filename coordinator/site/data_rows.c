// Slices of the remark table and of copies from it, for web/remarks.js.
#include "coordinator/site/glossary.h"
#include "coordinator/site/mentions.h"
#include "proto/base/renumbering.h"

enum {
    HOTNESS_SOURCE_SHIFT = 3, // above the bits of enum standing
    // What follows a filler's string.
    IS_SYMBOL = 1,
    HAS_PAGE = 2,
    ROLE_BITS = 2,
    RECENT_SEAMS = 4096,
};

struct row_writer {
    const struct catalog *catalog;
    struct slice *slice;
    struct part part;
    struct id_map functions, files, topics;
    struct renumbering message_numbers;
    ARRAY(uint32_t) messages;
    uint32_t last_function; // in `functions`
    bool own_strings;
    struct id_map strings;

    // Most of a message is wording that thousands share. That is its form: for each argument, 1 +
    // its string if it is such wording, or 0 for a gap.
    ARRAY(uint32_t) form;
    struct interner forms;
    struct renumbering fillers; // the arguments that fill gaps
    uint32_t filler_count;
    struct id_map named_files; // by those
};

// An indexed report's ids are long, so its messages count in a list of their own.
static uint64_t use_string(struct row_writer *writer, uint32_t id)
{
    return writer->own_strings ? id_map_add(&writer->strings, id) : id;
}

// 0 for no place, or 1 + the file, and then the line and column.
static void add_place(struct row_writer *writer, struct remark_place place, struct id_map *files)
{
    if (place.file == REMARK_NO_FILE) {
        part_add_number(&writer->part, 0);
        return;
    }
    uint32_t file = catalog_file(writer->catalog, place);
    id_map_add(files, file);
    part_add_number(&writer->part, 1 + (uint64_t)file);
    part_add_number(&writer->part, place.line);
    part_add_number(&writer->part, place.column);
}

// The row of the table that the slice's row `at` is, or shows.
static size_t row_at(const struct slice *slice, size_t at)
{
    if (slice->kind == SLICE_DIGEST)
        return slice->digest.bundles.items[at].best;
    return slice->scattered ? slice->scattered[at] : at;
}

static const struct remark *remark_at(const struct row_writer *writer, size_t at)
{
    return selection_at(&writer->catalog->shown, row_at(writer->slice, at));
}

static void add_remark(struct row_writer *writer, size_t at)
{
    const struct catalog *catalog = writer->catalog;
    const struct remark *remark = remark_at(writer, at);
    struct part *part = &writer->part;
    part_add_number(part, remark->topic);
    // Both are counted back from the newest, since most are new or recent.
    size_t known = writer->functions.keys.count;
    if (!known || remark->function != writer->functions.keys.items[writer->last_function])
        writer->last_function = id_map_add(&writer->functions, remark->function);
    size_t back = known - writer->last_function;
    part_add_number(part, back);
    if (!back)
        part_add_number(part, catalog_written_id(catalog, remark->function));
    uint32_t *number = renumbering_at(&writer->message_numbers, remark->message);
    part_add_number(part, *number ? 1 + writer->messages.count - *number : 0);
    if (!*number) {
        array_push(&writer->messages, remark->message);
        *number = (uint32_t)writer->messages.count;
    }
    part_add_number(part, catalog->standings[row_at(writer->slice, at)] |
                              remark_hotness_source(catalog->remarks, remark)
                                  << HOTNESS_SOURCE_SHIFT);
    part_add_number(part, remark_hotness(catalog->remarks, remark));
    part_add_number(part, remark->count);
    if (writer->slice->kind != SLICE_DIGEST)
        return;
    struct span span = bundle_span(catalog, &writer->slice->digest.bundles.items[at]);
    part_add_number(part, span.count - remark->count);
    part_add_number(part, span.size);
    const row_address addresses[] = {span.first, span.best, span.last};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        part_add_number(part, addresses[i] >> 32);
        part_add_number(part, (uint32_t)addresses[i]);
    }
}

// How many rows; then runs of them, each after its length and the place that they share.
static void add_remarks(struct row_writer *writer)
{
    const struct slice *slice = writer->slice;
    part_add_number(&writer->part, slice->end - slice->first);
    for (size_t at = slice->first, end = at; at < slice->end;) {
        struct remark_place place = remark_at(writer, at)->place;
        while (end < slice->end && same_place(remark_at(writer, end)->place, place))
            end++;
        part_add_number(&writer->part, end - at);
        add_place(writer, place, &writer->files);
        for (; at < end; at++)
            add_remark(writer, at);
    }
    data_add_file_records(&writer->part, writer->catalog, &writer->files, false);
}

static void add_filler(struct row_writer *writer, uint32_t id)
{
    uint32_t *number = renumbering_at(&writer->fillers, id);
    part_add_number(&writer->part, *number ? 1 + writer->filler_count - *number : 0);
    if (*number)
        return;
    *number = ++writer->filler_count;
    const struct catalog *catalog = writer->catalog;
    const struct remark_argument *argument = &catalog->remarks->arguments.items[id];
    unsigned roles = !(catalog->roles.items[argument->key] & ROLE_NAMING_KEY) ? 0
                     : catalog_has_page(catalog, argument->value)             ? IS_SYMBOL | HAS_PAGE
                                                                              : IS_SYMBOL;
    part_add_number(&writer->part, use_string(writer, argument->value) << ROLE_BITS | roles);
    add_place(writer, argument->place, &writer->named_files);
}

// Its form and then its fillers. Each is counted back from the newest, and spelled out if new.
static void add_message(struct row_writer *writer, const struct remark_message *message)
{
    array_reserve(&writer->form, message->count);
    uint32_t *form = writer->form.items;
    for (size_t at = 0; at < message->count; at++) {
        const struct remark_argument *argument =
            &writer->catalog->remarks->arguments.items[message->arguments[at]];
        bool wording = writer->catalog->roles.items[argument->key] & ROLE_WORDING_KEY &&
                       argument->place.file == REMARK_NO_FILE;
        form[at] = wording ? 1 + argument->value : 0;
    }
    size_t known = interner_count(&writer->forms);
    size_t back =
        known - interner_add(&writer->forms,
                             (struct bytes){(const char *)form, message->count * sizeof *form});
    part_add_number(&writer->part, back);
    if (!back) {
        part_add_number(&writer->part, message->count);
        for (size_t at = 0; at < message->count; at++)
            part_add_number(&writer->part, form[at] ? 1 + use_string(writer, form[at] - 1) : 0);
    }
    for (size_t at = 0; at < message->count; at++)
        if (!form[at])
            add_filler(writer, message->arguments[at]);
}

static const struct remark_message *message_at(const struct row_writer *writer, size_t number)
{
    return &writer->catalog->remarks->messages.items[writer->messages.items[number]];
}

static void add_messages(struct row_writer *writer)
{
    for (size_t i = 0; i < writer->messages.count; i++)
        add_message(writer, message_at(writer, i));
    data_add_file_records(&writer->part, writer->catalog, &writer->named_files, false);
    if (!writer->own_strings)
        return;
    struct part list = {0};
    part_add_number(&list, writer->strings.keys.count);
    for (size_t i = 0; i < writer->strings.keys.count; i++)
        part_add_number(
            &list, catalog_written_id(writer->catalog, (uint32_t)writer->strings.keys.items[i]));
    buffer_add(&list.numbers, buffer_bytes(&writer->part.numbers));
    buffer_free(&writer->part.numbers);
    writer->part.numbers = list.numbers;
}

// A search looks at a message as one text. Most seams between its arguments were just seen.
static void sign_seams(const struct row_writer *writer, const struct text_ends *ends)
{
    struct seam {
        uint64_t key; // 0 at first
        uint32_t after;
    } *recent = memory_zeroed(RECENT_SEAMS, sizeof *recent);
    const struct remark_argument *arguments = writer->catalog->remarks->arguments.items;
    for (size_t i = 0; i < writer->messages.count; i++) {
        const struct remark_message *message = message_at(writer, i);
        uint32_t before = 0, number = 0;
        for (size_t at = 0; at < message->count; at++) {
            uint32_t string = arguments[message->arguments[at]].value;
            uint64_t key = sort_pair(before, 1 + string);
            struct seam *seam = &recent[hash_mix(0, key) % RECENT_SEAMS];
            if (seam->key != key) {
                id_map_find(&writer->strings, string, &number);
                *seam = (struct seam){
                    key, signature_add_seam(writer->slice->signature, before, ends[number])};
            }
            before = seam->after;
        }
    }
    free(recent);
}

static void sign_places_and_topics(struct row_writer *writer)
{
    const struct catalog *catalog = writer->catalog;
    struct slice *slice = writer->slice;
    for (size_t i = 0; i < writer->files.keys.count; i++)
        signature_add(slice->signature,
                      interner_get(&catalog->paths, (uint32_t)writer->files.keys.items[i]));
    for (size_t row = slice->first; row < slice->end; row++) {
        id_map_add(&writer->topics, remark_at(writer, row)->topic);
        remark_totals_add(&slice->totals, catalog, row);
    }
    struct buffer text = {0};
    for (size_t i = 0; i < writer->topics.keys.count; i++) {
        const struct remark_topic *topic =
            &catalog->topics->topics.items[writer->topics.keys.items[i]];
        text.size = 0;
        buffer_add(&text, remark_string(catalog->topics, topic->pass));
        buffer_add_byte(&text, '/');
        buffer_add(&text, remark_string(catalog->topics, topic->name));
        signature_add(slice->signature, buffer_bytes(&text));
    }
    buffer_free(&text);
}

static uint64_t write_own_strings(struct row_writer *writer, struct site_data *data, size_t index)
{
    for (size_t i = 0; i < writer->functions.keys.count; i++)
        use_string(writer, (uint32_t)writer->functions.keys.items[i]);
    if (writer->slice->kind != SLICE_REMARKS)
        return glossary_write(data, index, &writer->strings, NULL);
    writer->slice->signature = signature_new();
    struct text_ends *ends = memory_alloc(writer->strings.keys.count, sizeof *ends);
    uint64_t hash = glossary_write(data, index, &writer->strings, ends);
    sign_seams(writer, ends);
    sign_places_and_topics(writer);
    free(ends);
    return hash;
}

uint64_t data_write_remarks(struct site_data *data, size_t index)
{
    struct slice *slice = &data->slices.items[index];
    const struct remark_table *table = slice->catalog->remarks;
    struct row_writer writer = {slice->catalog, slice, .own_strings = slice->catalog->indexed,
                                .message_numbers = renumbering_for(table->messages.count),
                                .fillers = renumbering_for(table->arguments.count)};
    add_remarks(&writer);
    uint64_t hash = part_write(&writer.part, data->sink, "rows", index);
    add_messages(&writer);
    hash += part_write(&writer.part, data->sink, "messages", index);
    if (writer.own_strings)
        hash += write_own_strings(&writer, data, index);
    mentions_keep(slice, &writer.functions, &writer.files);
    renumbering_free(&writer.message_numbers);
    array_free(&writer.messages);
    id_map_free(&writer.topics);
    id_map_free(&writer.strings);
    array_free(&writer.form);
    interner_free(&writer.forms);
    renumbering_free(&writer.fillers);
    id_map_free(&writer.named_files);
    return hash;
}
