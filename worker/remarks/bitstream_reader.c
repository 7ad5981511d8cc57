// Reads LLVM's bitstream remarks: a block for each remark, which names its strings by number.
#include "proto/base/hash.h"
#include "proto/base/stream.h"
#include "worker/remarks/batch_emit.h"
#include "worker/remarks/bitstream_meta.h"
#include "worker/remarks/recent_rows.h"

enum {
    RECORD_HEADER = 5,
    RECORD_LOCATION,
    RECORD_HOTNESS,
    RECORD_PLACED_ARGUMENT,
    RECORD_ARGUMENT
};
// A larger batch sends fewer strings twice, and loses as much to the processor's caches.
enum { BATCH_SIZE = 4 << 20 };
enum { CODE_WIDTH = 4, INDEX_WIDTH = 7 }; // as LLVM writes them
enum { BLOCKS_PER_PROGRESS = 1 << 16 };

#define FILE_SIZE_LIMIT (2 * GIB)
#define UNSEEN UINT32_MAX

struct table_string {
    struct bytes text;
    uint32_t id, value_id;  // in the batch, or UNSEEN
    uint32_t key, argument; // the last placeless argument that had it as its value
    uint32_t placed;        // the last such argument with a place, or UNSEEN
};

struct bitstream_reading {
    struct job *job;
    struct bitstream stream;
    ARRAY(struct table_string) strings;
    ARRAY(struct table_string *) in_batch;
    struct remark_batch batch;
    struct recent_rows recent;
    uint64_t argument_code, placed_argument_code; // if they are spelled as LLVM does; or UINT64_MAX
    ARRAY(uint32_t) arguments;                    // of the remark at hand
};

static struct table_string unseen(struct bytes text)
{
    return (struct table_string){text, UNSEEN, UNSEEN, UNSEEN, UNSEEN, UNSEEN};
}

static void split_strings(struct bitstream_reading *reading, struct bytes table)
{
    for (const char *end; table.size && (end = memchr(table.data, '\0', table.size));) {
        array_push(&reading->strings, unseen(bytes_between(table.data, end)));
        table = bytes_after(table, (size_t)(end - table.data) + 1);
    }
}

static void send_batch(struct bitstream_reading *reading)
{
    batch_emit(reading->job, &reading->batch);
    remark_batch_free(&reading->batch);
    reading->recent = (struct recent_rows){0};
    while (reading->in_batch.count) {
        struct table_string *string = reading->in_batch.items[--reading->in_batch.count];
        *string = unseen(string->text);
    }
}

static inline uint32_t string_id(struct bitstream_reading *reading, uint64_t index)
{
    struct table_string *string = &reading->strings.items[index];
    if (string->id == UNSEEN) {
        string->id = remark_batch_borrow_string(&reading->batch, string->text);
        array_push(&reading->in_batch, string);
    }
    return string->id;
}

// YAML holds a value of several lines as a block, which always ends in one line break. Doing the
// same here makes a build's tables equal in both formats.
static uint32_t value_id(struct bitstream_reading *reading, uint64_t index)
{
    struct table_string *string = &reading->strings.items[index];
    if (string->value_id != UNSEEN)
        return string->value_id;
    struct bytes text = string->text;
    if (memchr(text.data, '\n', text.size) == memrchr(text.data, '\n', text.size))
        return string->value_id = string_id(reading, index);
    while (bytes_ends_with(text, BYTES("\n")))
        text.size--;
    struct buffer block = {0};
    buffer_add(&block, text);
    buffer_add_repeated(&block, '\n', text.size > 0);
    string->value_id = remark_batch_string(&reading->batch, buffer_bytes(&block));
    array_push(&reading->in_batch, string);
    buffer_free(&block);
    return string->value_id;
}

// Whether the record has `count` values, of which those from `first` to `end` name strings.
static inline bool has_operands(const struct bitstream_reading *reading,
                                const struct bit_record *record, size_t count, size_t first,
                                size_t end)
{
    if (record->count != count)
        return false;
    for (size_t i = first; i < end; i++)
        if (record->values[i] >= reading->strings.count)
            return false;
    return true;
}

static struct remark_place place_of(struct bitstream_reading *reading, const uint64_t *values)
{
    return (struct remark_place){string_id(reading, values[0]), (uint32_t)values[1],
                                 (uint32_t)values[2]};
}

static inline uint32_t placeless_argument_id(struct bitstream_reading *reading,
                                             const uint64_t *values)
{
    struct table_string *value = &reading->strings.items[values[1]];
    if (value->key != values[0]) {
        struct remark_argument argument = {.key = string_id(reading, values[0]),
                                           .place = REMARK_NOWHERE};
        argument.value = value_id(reading, values[1]);
        value->key = (uint32_t)values[0];
        value->argument = remark_batch_argument(&reading->batch, argument);
    }
    return value->argument;
}

// A function is always named with the same place.
static uint32_t placed_argument_id(struct bitstream_reading *reading, const uint64_t *values)
{
    struct remark_place place = place_of(reading, values + 2);
    uint32_t key = string_id(reading, values[0]);
    uint32_t *last = &reading->strings.items[values[1]].placed;
    if (*last != UNSEEN) {
        const struct remark_argument *known = &reading->batch.arguments.items[*last];
        if (known->place.line == place.line && known->key == key &&
            known->place.column == place.column && known->place.file == place.file)
            return *last;
    }
    struct remark_argument argument = {key, value_id(reading, values[1]), place};
    return *last = remark_batch_argument(&reading->batch, argument);
}

static bool take_header(struct bitstream_reading *reading, const uint64_t *values,
                        struct remark *remark)
{
    // The kinds are numbered from 1, in the order of ours.
    if (values[0] - 1 >= REMARK_KIND_COUNT)
        return false;
    struct remark_topic topic = {.kind = (uint32_t)values[0] - 1};
    topic.name = string_id(reading, values[1]);
    topic.pass = string_id(reading, values[2]);
    remark->topic = remark_batch_topic(&reading->batch, topic);
    remark->function = string_id(reading, values[3]);
    return true;
}

static inline bool take_record(struct bitstream_reading *reading, const struct bit_record *record,
                               struct remark *remark)
{
    const uint64_t *values = record->values;
    if (record->code == RECORD_ARGUMENT && has_operands(reading, record, 2, 0, 2)) {
        array_push(&reading->arguments, placeless_argument_id(reading, values));
    } else if (record->code == RECORD_PLACED_ARGUMENT && has_operands(reading, record, 5, 0, 3)) {
        array_push(&reading->arguments, placed_argument_id(reading, values));
    } else if (record->code == RECORD_LOCATION && has_operands(reading, record, 3, 0, 1)) {
        remark->place = place_of(reading, values);
    } else if (record->code == RECORD_HOTNESS && record->count == 1) {
        remark->hotness = values[0];
        remark->hotness_source = HOTNESS_RECORDED;
    } else {
        return record->code == RECORD_HEADER && has_operands(reading, record, 4, 1, 4) &&
               take_header(reading, values, remark);
    }
    return true;
}

static uint64_t code_of(const struct bitstream *stream, const struct bit_operand *shape,
                        size_t count)
{
    uint64_t code = bitstream_code_of(stream, BLOCK_REMARK, shape, count);
    return code ? code : UINT64_MAX;
}

static void find_usual_codes(struct bitstream_reading *reading)
{
    const struct bit_operand index = {.value = INDEX_WIDTH, .encoding = BIT_VARIABLE};
    const struct bit_operand number = {.value = 32, .encoding = BIT_FIXED};
    const struct bit_operand placeless[] = {{.value = RECORD_ARGUMENT}, index, index};
    const struct bit_operand placed[] = {
        {.value = RECORD_PLACED_ARGUMENT}, index, index, index, number, number};
    reading->argument_code = code_of(&reading->stream, placeless, COUNT_OF(placeless));
    reading->placed_argument_code = code_of(&reading->stream, placed, COUNT_OF(placed));
}

// Takes a string's number from the front of `bits`. It is UINT64_MAX if it has over three pieces.
static inline uint64_t take_index(uint64_t *bits, uint64_t *position)
{
    uint64_t ends = ~*bits & 0x102040, own = *bits & (ends ^ (ends - 1));
    if (!ends)
        return UINT64_MAX;
    unsigned size = (unsigned)__builtin_ctzll(ends) + 1;
    *bits >>= size;
    *position += size;
    return (own & 0x3F) | (own >> 1 & 0xFC0) | (own >> 2 & 0x3F000);
}

// Most records are arguments, which take a third as long with their widths known in advance. This
// stops at anything else, and at any fault.
static inline void take_usual_arguments(struct bitstream_reading *reading, struct bit_block *block)
{
    size_t strings = reading->strings.count;
    for (uint64_t at = block->position; block->code_width == CODE_WIDTH; block->position = at) {
        uint64_t bits = bit_block_peek(block, at), code = bits % (1 << CODE_WIDTH), values[5];
        bool placed = code == reading->placed_argument_code;
        if (!placed && code != reading->argument_code)
            return;
        bits >>= CODE_WIDTH;
        at += CODE_WIDTH;
        values[0] = take_index(&bits, &at);
        values[1] = take_index(&bits, &at);
        if (placed) {
            bits = bit_block_peek(block, at);
            values[2] = take_index(&bits, &at);
            values[3] = (uint32_t)bits;
            values[4] = (uint32_t)bit_block_peek(block, at + 32);
            at += 64;
        }
        if (at > (uint64_t)block->body.size * 8 || values[0] >= strings || values[1] >= strings ||
            (placed && values[2] >= strings))
            return;
        array_push(&reading->arguments, placed ? placed_argument_id(reading, values)
                                               : placeless_argument_id(reading, values));
    }
}

static bool parse_remark(struct bitstream_reading *reading, struct bit_block *block,
                         struct remark *remark, struct error *err)
{
    *remark = (struct remark){.topic = UNSEEN, .place = REMARK_NOWHERE, .count = 1};
    reading->arguments.count = 0;
    bool ok = true;
    for (struct bit_record record;
         ok && bitstream_next_record(&reading->stream, block, &record, err);) {
        ok = take_record(reading, &record, remark);
        take_usual_arguments(reading, block);
    }
    bitstream_leave_block(&reading->stream, block);
    if (!ok || error_is_set(err) || remark->topic == UNSEEN)
        return fail_at(err, block->offset,
                       "a remark is malformed, or names a string that the table lacks");
    struct remark_message message = {reading->arguments.items, reading->arguments.count};
    remark->message = remark_batch_message(&reading->batch, message);
    return true;
}

static bool add_remark(struct bitstream_reading *reading, struct bit_block *block,
                       struct error *err)
{
    struct fingerprint print = hash_fingerprint(block->body);
    struct remark remark, *row = recent_rows_find(&reading->recent, &reading->batch, print);
    if (row) {
        row->count++;
        return true;
    }
    if (!parse_remark(reading, block, &remark, err))
        return false;
    recent_rows_append(&reading->recent, &reading->batch, print, &remark);
    if (reading->batch.content_size >= BATCH_SIZE)
        send_batch(reading);
    return true;
}

// A block states its length, so a bad one costs only its own remark.
static void read_remarks(struct bitstream_reading *reading, uint64_t count, struct error *err)
{
    struct job *job = reading->job;
    struct error fault = {0};
    uint64_t share = job->input->size / (count / BLOCKS_PER_PROGRESS + 1);
    for (struct bit_block block; count && bitstream_next_block(&reading->stream, &block, err);) {
        if (block.id != BLOCK_REMARK)
            continue;
        if (add_remark(reading, &block, &fault)) {
            job->rows++;
        } else {
            if (!error_is_set(err) || err->position > fault.position)
                *err = fault;
            fault = (struct error){0};
        }
        count--;
        if (count && count % BLOCKS_PER_PROGRESS == 0)
            job_progress(job, share);
    }
    send_batch(reading);
}

static void read_container(struct bitstream_reading *reading, struct bitstream_meta *meta,
                           struct error *err)
{
    bool whole = bitstream_read_meta(&reading->stream, meta, err);
    if (!meta->has_version)
        return;
    if (meta->has_external_file && !meta->remark_count && whole) {
        job_skipped(reading->job, NULL, "it only points to the remarks in %.*s",
                    BYTES_FORMAT(meta->external_file));
        return;
    }
    struct error missing = {0};
    if (meta->has_strings || !meta->remark_count ||
        (!meta->version && bitstream_find_strings(reading->job, &meta->strings, &missing))) {
        split_strings(reading, buffer_bytes(&meta->strings));
        find_usual_codes(reading);
        read_remarks(reading, meta->remark_count, err);
    } else {
        error_record(&missing, ERROR_AT_OFFSET, whole ? reading->stream.size : err->position,
                     "the remarks' strings are missing: they come last, and the file is cut short "
                     "or damaged before them; remarks saved as YAML survive that");
        *err = missing;
    }
}

static void read_bitstream(struct job *job, struct bitstream stream, struct error *err)
{
    struct bitstream_reading reading = {.job = job, .stream = stream};
    struct bitstream_meta meta = {0};
    if (stream.size)
        read_container(&reading, &meta, err);
    bitstream_meta_free(&meta);
    bitstream_free(&reading.stream);
    array_free(&reading.strings);
    array_free(&reading.in_batch);
    remark_batch_free(&reading.batch);
    array_free(&reading.arguments);
}

// The strings come last, so the blocks are walked twice. A compressed file is held whole for that.
static bool read_input(struct job *job, struct error *err)
{
    struct buffer content = {0};
    struct stream stream;
    bool ok = stream_open(&stream, job->fd, job->input->size, err) &&
              stream_fits(&stream, 0, FILE_SIZE_LIMIT, err);
    if (ok && !stream.decompressor) {
        read_bitstream(job, bitstream_in_file(job->fd, stream.size), err);
    } else if (ok && stream_read_all(&stream, FILE_SIZE_LIMIT, &content, err)) {
        bitstream_pad(&content);
        read_bitstream(job, bitstream_over(buffer_bytes(&content)), err);
    }
    stream_close(&stream);
    buffer_free(&content);
    return !error_is_set(err);
}

const struct reader remarks_bitstream_reader = {.read = read_input};
