// Reads GCC's .opt-record.json.gz: [about, tree of passes, tree of records], keys in any order.
#include "proto/base/json_reader.h"
#include "proto/base/number.h"
#include "worker/remarks/batch_emit.h"
#include "worker/remarks/gcc_record.h"

enum { BATCH_SIZE = 16 << 20, RECORDS_PER_PROGRESS = 1 << 14 };

struct gcc_reading {
    struct job *job;
    struct stream stream;
    struct json_reader json;
    struct interner pass_ids;
    ARRAY(struct bytes) pass_names; // by id
    struct gcc_record
        records[JSON_DEPTH_LIMIT / 2]; // by depth: a scope's keys surround its children
    struct gcc_remarks remarks;
    uint64_t reported;
    struct error fault; // the first record that was left out
};

static bool read_about(struct gcc_reading *reading, struct error *err)
{
    struct json_reader *json = &reading->json;
    bool has_format = false;
    if (json_read_item(json) && json_read_enter(json, JSON_OBJECT))
        for (struct bytes key, format; json_read_key(json, &key);) {
            if (!bytes_equal(key, BYTES("format")))
                json_read_skip(json);
            else if ((has_format = json_read_text(json, JSON_STRING, &format)) &&
                     !bytes_equal(format, BYTES("1")))
                return fail_with(err, "GCC's record format \"%.*s\" is not known",
                                 BYTES_FORMAT(format));
        }
    return has_format || fail_with(err, "this is not a GCC optimization record");
}

static void read_passes(struct gcc_reading *reading)
{
    struct json_reader *json = &reading->json;
    if (!json_read_enter(json, JSON_ARRAY))
        return;
    while (json_read_item(json)) {
        if (!json_read_enter(json, JSON_OBJECT))
            continue;
        struct bytes id = BYTES(""), name = BYTES("");
        for (struct bytes key, text; json_read_key(json, &key);) {
            struct bytes *field = bytes_equal(key, BYTES("id"))     ? &id
                                  : bytes_equal(key, BYTES("name")) ? &name
                                                                    : NULL;
            if (bytes_equal(key, BYTES("children")))
                read_passes(reading);
            else if (!field)
                json_read_skip(json);
            else if (json_read_text(json, JSON_STRING, &text))
                *field = arena_copy(&reading->job->arena, text);
        }
        if (interner_add(&reading->pass_ids, id) == reading->pass_names.count)
            array_push(&reading->pass_names, name);
    }
}

static struct gcc_text keep(struct gcc_record *record, struct bytes text)
{
    buffer_add(&record->text, text);
    return (struct gcc_text){record->text.size - text.size, text.size};
}

static struct gcc_text read_text(struct json_reader *json, struct gcc_record *record)
{
    struct bytes text;
    return json_read_text(json, JSON_STRING, &text) ? keep(record, text) : (struct gcc_text){0};
}

static uint32_t read_coordinate(struct json_reader *json)
{
    uint64_t value;
    return json_read_uint(json, &value) ? (uint32_t)number_min(value, UINT32_MAX) : 0;
}

static struct gcc_place read_place(struct json_reader *json, struct gcc_record *record)
{
    struct gcc_place place = {0};
    if (json_read_enter(json, JSON_OBJECT))
        for (struct bytes key; json_read_key(json, &key);) {
            if (bytes_equal(key, BYTES("file")))
                place.file = read_text(json, record);
            else if (bytes_equal(key, BYTES("line")))
                place.line = read_coordinate(json);
            else if (bytes_equal(key, BYTES("column")))
                place.column = read_coordinate(json);
            else
                json_read_skip(json);
        }
    return place;
}

static bool piece_type_of(struct bytes key, enum gcc_piece_type *type)
{
    if (bytes_equal(key, BYTES("expr")))
        *type = GCC_EXPRESSION;
    else if (bytes_equal(key, BYTES("stmt")))
        *type = GCC_STATEMENT;
    else if (bytes_equal(key, BYTES("symtab_node")) || bytes_equal(key, BYTES("fndecl")))
        *type = GCC_SYMBOL;
    else
        return false;
    return true;
}

static struct gcc_piece read_piece(struct json_reader *json, struct gcc_record *record)
{
    struct gcc_piece piece = {0};
    if (json_read_peek(json) != JSON_OBJECT)
        piece.text = read_text(json, record);
    else if (json_read_enter(json, JSON_OBJECT))
        for (struct bytes key; json_read_key(json, &key);) {
            if (bytes_equal(key, BYTES("location")) || bytes_equal(key, BYTES("site")))
                piece.place = read_place(json, record);
            else if (piece_type_of(key, &piece.type))
                piece.text = read_text(json, record);
            else
                json_read_skip(json);
        }
    return piece;
}

// GCC gives a count without any profile too, and calls it guessed.
static void read_count(struct json_reader *json, struct gcc_record *record)
{
    if (json_read_enter(json, JSON_OBJECT))
        for (struct bytes key, quality; json_read_key(json, &key);) {
            if (bytes_equal(key, BYTES("value")))
                record->has_count = json_read_uint(json, &record->count);
            else if (!bytes_equal(key, BYTES("quality")))
                json_read_skip(json);
            else if (json_read_text(json, JSON_STRING, &quality))
                record->count_is_measured = bytes_equal(quality, BYTES("precise")) ||
                                            bytes_equal(quality, BYTES("adjusted")) ||
                                            bytes_equal(quality, BYTES("afdo"));
        }
}

static void read_pass(struct gcc_reading *reading, struct gcc_record *record)
{
    struct bytes text;
    uint32_t id;
    if (json_read_text(&reading->json, JSON_STRING, &text) &&
        interner_find(&reading->pass_ids, text, &id))
        record->pass = keep(record, reading->pass_names.items[id]);
}

static void send_batch(struct gcc_reading *reading)
{
    batch_emit(reading->job, &reading->remarks.batch);
    remark_batch_free(&reading->remarks.batch);
}

static void add_record(struct gcc_reading *reading, const struct gcc_record *record,
                       uint64_t offset)
{
    if (!gcc_remarks_add(&reading->remarks, record)) {
        error_record(&reading->fault, ERROR_AT_OFFSET, offset,
                     "a record's kind \"%.*s\" is not known",
                     BYTES_FORMAT(gcc_text_of(record, record->kind)));
        return;
    }
    if (reading->remarks.batch.content_size >= BATCH_SIZE)
        send_batch(reading);
    if (++reading->job->rows % RECORDS_PER_PROGRESS == 0) {
        job_progress(reading->job, reading->stream.offset - reading->reported);
        reading->reported = reading->stream.offset;
    }
}

static void read_records(struct gcc_reading *reading, size_t depth);

static void read_member(struct gcc_reading *reading, struct bytes key, size_t depth)
{
    struct json_reader *json = &reading->json;
    struct gcc_record *record = &reading->records[depth];
    if (bytes_equal(key, BYTES("kind"))) {
        record->kind = read_text(json, record);
    } else if (bytes_equal(key, BYTES("function"))) {
        record->function = read_text(json, record);
    } else if (bytes_equal(key, BYTES("pass"))) {
        read_pass(reading, record);
    } else if (bytes_equal(key, BYTES("location"))) {
        record->place = read_place(json, record);
    } else if (bytes_equal(key, BYTES("count"))) {
        read_count(json, record);
    } else if (bytes_equal(key, BYTES("children"))) {
        read_records(reading, depth + 1);
    } else if (bytes_equal(key, BYTES("message"))) {
        for (bool open = json_read_enter(json, JSON_ARRAY); open && json_read_item(json);)
            array_push(&record->message, read_piece(json, record));
    } else if (bytes_equal(key, BYTES("inlining_chain"))) {
        for (bool open = json_read_enter(json, JSON_ARRAY); open && json_read_item(json);)
            array_push(&record->chain, read_piece(json, record));
    } else {
        json_read_skip(json);
    }
}

// Each level takes an array and an object, so the JSON reader's limit keeps `depth` in range.
static void read_records(struct gcc_reading *reading, size_t depth)
{
    struct json_reader *json = &reading->json;
    if (!json_read_enter(json, JSON_ARRAY))
        return;
    while (json_read_item(json)) {
        if (!json_read_enter(json, JSON_OBJECT)) {
            error_record(&reading->fault, ERROR_AT_OFFSET, json->offset,
                         "a record after this place is not an object");
            continue;
        }
        uint64_t offset = json->offset;
        gcc_record_clear(&reading->records[depth]);
        for (struct bytes key; json_read_key(json, &key);)
            read_member(reading, key, depth);
        if (!error_is_set(json->err))
            add_record(reading, &reading->records[depth], offset);
    }
}

static bool read_document(struct gcc_reading *reading, struct error *err)
{
    struct json_reader *json = &reading->json;
    if (json_read_peek(json) == JSON_NOTHING)
        return !error_is_set(err);
    if (!json_read_enter(json, JSON_ARRAY) || !read_about(reading, err))
        return fail_with(err, "this is not a GCC optimization record");
    if (json_read_item(json))
        read_passes(reading);
    if (json_read_peek(json) != JSON_ARRAY)
        return fail_with(err, "the list of records is missing");
    read_records(reading, 0);
    send_batch(reading);
    while (json_read_item(json))
        json_read_skip(json);
    if (json_read_finish(json))
        *err = reading->fault;
    return !error_is_set(err);
}

static bool read_input(struct job *job, struct error *err)
{
    struct gcc_reading *reading = arena_alloc(&job->arena, 1, sizeof *reading);
    reading->job = job;
    bool ok = stream_open(&reading->stream, job->fd, job->input->size, err);
    if (ok) {
        json_reader_open(&reading->json, &reading->stream, err);
        ok = read_document(reading, err);
        json_reader_close(&reading->json);
    }
    stream_close(&reading->stream);
    interner_free(&reading->pass_ids);
    array_free(&reading->pass_names);
    for (size_t i = 0; i < COUNT_OF(reading->records); i++)
        gcc_record_free(&reading->records[i]);
    gcc_remarks_free(&reading->remarks);
    return ok;
}

const struct reader remarks_gcc_reader = {.read = read_input};
