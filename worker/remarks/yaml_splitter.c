#include "worker/remarks/yaml_splitter.h"

#include "worker/remarks/line_search.h"

// Small enough to be scanned while it is still in the processor's cache.
#define BLOCK_SIZE (128 * KIB)

// "---", and the character that must end it.
enum { MARKER_SIZE = 4 };

bool yaml_splitter_open(struct yaml_splitter *splitter, struct job *job, struct error *err)
{
    const struct input *input = job->input;
    *splitter = (struct yaml_splitter){.job = job, .part_end = UINT64_MAX};
    if (!stream_open(&splitter->stream, job->fd, input->size, err))
        return false;
    if (input->parts > 1 && splitter->stream.decompressor)
        return fail_with(err, "a compressed file cannot be read in parts");
    if (input->part + 1 < input->parts)
        splitter->part_end = input_part_start(input, input->part + 1);
    splitter->counted = splitter->part_start = input_part_start(input, input->part);
    if (splitter->part_start) {
        // The byte before tells whether the part begins at the start of a line.
        splitter->window_offset = splitter->stream.offset = splitter->part_start - 1;
        splitter->skip_first = true;
    }
    return true;
}

static void count_lines_to(struct yaml_splitter *splitter, size_t index)
{
    uint64_t end = number_min(splitter->window_offset + index, splitter->part_end);
    if (end <= splitter->counted)
        return;
    const char *from = splitter->window.data + (splitter->counted - splitter->window_offset);
    splitter->lines += count_newlines((struct bytes){from, end - splitter->counted});
    splitter->counted = end;
}

// Drops what precedes the next passage, and reads another block.
static void refill(struct yaml_splitter *splitter, struct error *err)
{
    count_lines_to(splitter, splitter->next);
    buffer_consume(&splitter->window, splitter->next);
    splitter->window_offset += splitter->next;
    splitter->next = 0;
    uint64_t before = splitter->stream.offset;
    splitter->at_end = !stream_read(&splitter->stream, BLOCK_SIZE, &splitter->window, err);
    job_progress(splitter->job, splitter->stream.offset - before);
}

static const char *find_marker(struct bytes text)
{
    const char *end = text.data + text.size;
    for (const char *line; (line = find_line_starting(text, '-')); text = bytes_between(line, end))
        if (end - line >= MARKER_SIZE && line[1] == '-' && line[2] == '-' &&
            (line[3] == ' ' || line[3] == '\n' || line[3] == '\r' || line[3] == '\t'))
            return line;
    return NULL;
}

// Reads on until the passage at `next` is whole in the window, or is over the limit.
static struct passage take_passage(struct yaml_splitter *splitter, struct error *err)
{
    for (size_t searched = 0;; refill(splitter, err)) {
        struct bytes rest = bytes_after(buffer_bytes(&splitter->window), splitter->next);
        const char *marker = find_marker(bytes_after(rest, searched));
        // A marker may have begun in the last few bytes.
        searched = rest.size - number_min(rest.size, MARKER_SIZE);
        if (!marker && !splitter->at_end && searched <= YAML_MAX_PASSAGE)
            continue;
        struct passage passage = {.text = marker ? bytes_between(rest.data, marker) : rest};
        passage.ends_file = !marker && splitter->at_end;
        passage.too_large = passage.text.size > YAML_MAX_PASSAGE;
        if (!marker && !splitter->at_end) {
            passage.text.size = searched;
            splitter->skip_first = true;
        }
        splitter->next += passage.text.size;
        return passage;
    }
}

bool yaml_splitter_next(struct yaml_splitter *splitter, struct passage *passage, struct error *err)
{
    for (bool skip = true; skip;) {
        if (splitter->window_offset + splitter->next >= splitter->part_end ||
            (splitter->at_end && splitter->next == splitter->window.size))
            return false;
        skip = splitter->skip_first;
        splitter->skip_first = false;
        *passage = take_passage(splitter, err);
    }
    return true;
}

uint64_t yaml_splitter_line(struct yaml_splitter *splitter, const struct passage *passage)
{
    count_lines_to(splitter, splitter->next - passage->text.size);
    return splitter->lines + 1;
}

void yaml_splitter_close(struct yaml_splitter *splitter)
{
    count_lines_to(splitter, splitter->window.size);
    splitter->job->lines = splitter->lines;
    stream_close(&splitter->stream);
    buffer_free(&splitter->window);
}
