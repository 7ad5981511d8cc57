// Reads a sample profile, or one part of a large text one, into one segment, or several if it is
// very large. A damaged one is not sent, as a sum with half a file in it would mislead.
#include "proto/base/file.h"
#include "proto/base/stream.h"
#include "proto/model/profile/sample_format.h"
#include "worker/job.h"
#include "worker/profile/profile_limits.h"
#include "worker/profile/sample_binary.h"
#include "worker/profile/sample_text.h"

#include <inttypes.h>

enum { BLOCK_SIZE = 256 * 1024, SEARCH_SIZE = 16 * 1024, LARGEST_RESERVE = 12 * 1024 * 1024 };

static bool starts_function(char before, char first)
{
    return before == '\n' && (uint8_t)first > ' ' && first != '#';
}

static bool holds_record_start(struct bytes text)
{
    for (size_t i = 1; i < text.size; i++)
        if (starts_function(text.data[i - 1], text.data[i]))
            return true;
    return false;
}

// A part starts at the first function whose line starts at or after the part's share of the file.
static bool find_part_start(const struct job *job, uint32_t part, uint64_t *start,
                            struct error *err)
{
    uint64_t size = job->input->size;
    *start = input_part_start(job->input, part);
    if (!*start)
        return true;
    char block[SEARCH_SIZE];
    while (*start < size) {
        size_t count = number_min(sizeof block, size - *start + 1);
        if (!file_read_at(job->fd, *start - 1, block, count, err))
            return false;
        for (size_t i = 1; i < count; i++, ++*start)
            if (starts_function(block[i - 1], block[i]))
                return true;
    }
    return true;
}

static uint64_t count_newlines(struct bytes text)
{
    uint64_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n';
    return count;
}

// Later parts need this part's line count, even when it is damaged.
static uint64_t count_lines_left(struct stream *stream, struct buffer *block)
{
    struct error ignored = {0};
    uint64_t count = 0;
    do {
        count += count_newlines(buffer_bytes(block));
        block->size = 0;
    } while (stream_read(stream, BLOCK_SIZE, block, &ignored));
    return count;
}

// Parses the whole lines in `block` and drops them.
static bool parse_block(struct sample_text *text, struct buffer *block)
{
    memset(buffer_reserve(block, SAMPLE_TEXT_PADDING), 0, SAMPLE_TEXT_PADDING);
    const char *last = memrchr(block->data, '\n', block->size);
    if (!last)
        return block->size <= PROFILE_MAX_LINE ||
               fail_at_line(text->err, text->line + 1, "a line is longer than the limit of 16 MiB");
    struct bytes lines = bytes_between(block->data, last + 1);
    if (!sample_text_parse(text, text->line ? lines : bytes_skip_bom(lines)))
        return false;
    buffer_consume(block, lines.size);
    return true;
}

static bool parse_stream(struct job *job, struct stream *stream, struct buffer *block,
                         struct sample_text *text)
{
    for (uint64_t reported = stream->offset;; reported = stream->offset) {
        if (!parse_block(text, block))
            return false;
        job->lines = text->line;
        if (!stream_read(stream, BLOCK_SIZE, block, text->err))
            break;
        job_progress(job, stream->offset - reported);
    }
    if (error_is_set(text->err))
        return false;
    buffer_add_byte(block, '\n');
    return parse_block(text, block);
}

static void emit(void *job, struct bytes segment)
{
    job_emit(job, TABLE_SAMPLES, segment);
}

static bool read_text(struct job *job, struct stream *stream, struct buffer *block,
                      struct sample_segment *segment, struct error *err)
{
    struct sample_text text = {segment, &(struct segment_sink){emit, job}, .err = err};
    bool ok = parse_stream(job, stream, block, &text);
    if (!ok && job->input->parts > 1)
        job->lines += count_lines_left(stream, block);
    bool has_header = text.open_count;
    sample_text_free(&text);
    if (!has_header && job->input->parts == 1 && (ok || err->place == ERROR_AT_LINE)) {
        *err = (struct error){0};
        job_pass_over(job);
        return true;
    }
    return ok;
}

static bool read_binary(struct job *job, struct stream *stream, struct buffer *held,
                        struct sample_segment *segment, struct error *err)
{
    uint64_t unknown_section = 0;
    bool whole = stream->decompressor || stream->size > PROFILE_MAX_SIZE ||
                 !sample_binary_has_sections(buffer_bytes(held));
    if (whole && !stream_read_all(stream, PROFILE_MAX_SIZE, held, err))
        return false;
    struct sample_file file = {buffer_bytes(held), job->fd, whole ? held->size : stream->size};
    if (!sample_binary_parse(&file, segment, &(struct segment_sink){emit, job}, &unknown_section,
                             err))
        return false;
    if (unknown_section)
        job_skipped(job, NULL, "a section of the unknown type %" PRIu64 " is left out",
                    unknown_section);
    return true;
}

static bool read_segment(struct job *job, struct stream *stream, struct buffer *block,
                         struct sample_segment *segment, struct error *err)
{
    const struct input *input = job->input;
    if (input->parts > 1)
        return find_part_start(job, input->part, &stream->offset, err) &&
               find_part_start(job, input->part + 1, &stream->size, err) &&
               read_text(job, stream, block, segment, err);
    if (!stream_read(stream, BLOCK_SIZE, block, err) && error_is_set(err))
        return false;
    bool binary = bytes_starts_with(bytes_after(buffer_bytes(block), SAMPLE_MAGIC_TAIL_AT),
                                    BYTES(SAMPLE_MAGIC_TAIL));
    return (binary ? read_binary : read_text)(job, stream, block, segment, err);
}

static bool read_profile(struct job *job, struct error *err)
{
    struct stream stream;
    struct buffer block = {0};
    struct sample_segment segment = {0};
    // Growing would copy, and room that is never filled costs nothing.
    uint64_t room = number_min(job->input->size / job->input->parts, LARGEST_RESERVE);
    buffer_reserve(&segment.functions, room + room / 4);
    buffer_reserve(&segment.names, room / 2);
    bool ok = stream_open(&stream, job->fd, job->input->size, err) &&
              read_segment(job, &stream, &block, &segment, err);
    stream_close(&stream);
    buffer_free(&block);
    if (ok && (segment.function_count || segment.symbol_count)) {
        job->rows += segment.function_count;
        emit(job, sample_segment_finish(&segment));
    }
    sample_segment_free(&segment);
    return ok;
}

const struct reader sample_profile_reader = {.read = read_profile,
                                             .holds_record_start = holds_record_start};
