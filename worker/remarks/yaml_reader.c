// Reads a file of YAML remarks: the scanner for what compilers write, libyaml for the rest, and on
// to the next remark after damage.
#include "worker/remarks/batch_emit.h"
#include "worker/remarks/line_search.h"
#include "worker/remarks/yaml_general.h"
#include "worker/remarks/yaml_scanner.h"
#include "worker/remarks/yaml_splitter.h"

// A compressed file has no parts, so this is what bounds the worker's memory.
#define BATCH_LIMIT (24 * MIB)

#define END_LINE BYTES("...\n")
#define REMARK_START BYTES("--- !")

struct yaml_reading {
    struct job *job;
    struct yaml_scanner scanner;
    struct buffer tidied;
    bool saw_end_line; // this file's writer ends remarks with "..."
};

static void send_batch(struct yaml_reading *reading)
{
    batch_emit(reading->job, &reading->scanner.batch);
    yaml_scanner_free(&reading->scanner);
}

// Undoes what editors do: a byte-order mark, CRLF, no final newline.
static struct bytes tidy(struct yaml_reading *reading, struct bytes text)
{
    struct bytes rest = bytes_skip_bom(text), line;
    const char *newline = memchr(rest.data, '\n', rest.size);
    // LLVM writes a raw CR in a block scalar, so only the first line can tell.
    bool crlf = newline && newline > rest.data && newline[-1] == '\r';
    reading->tidied.size = 0;
    while (crlf && bytes_next_line(&rest, &line)) {
        buffer_add(&reading->tidied, line);
        buffer_add_byte(&reading->tidied, '\n');
    }
    buffer_add(&reading->tidied, rest);
    if (rest.size && !bytes_ends_with(rest, BYTES("\n")))
        buffer_add_byte(&reading->tidied, '\n');
    return buffer_bytes(&reading->tidied);
}

// Takes the text up to the next "..." line, and that line. Says whether there was one.
static bool take_document(struct bytes *rest, struct bytes *document)
{
    *document = *rest;
    for (struct bytes line; bytes_next_line(rest, &line);) {
        if (bytes_starts_with(line, BYTES("...")) &&
            (line.size == 3 || line.data[3] == ' ' || line.data[3] == '\t')) {
            *document = bytes_between(document->data, line.data);
            return true;
        }
    }
    return false;
}

// Takes blank lines, comments and directives from the front.
static void skip_filler(struct bytes *text)
{
    for (struct bytes rest = *text, line; bytes_next_line(&rest, &line); *text = rest) {
        struct bytes content = bytes_trim(line);
        if (content.size && *content.data != '#' && !bytes_starts_with(line, BYTES("%YAML")))
            return;
    }
}

static bool parse_document(struct yaml_reading *reading, struct bytes document, struct error *err)
{
    if (!yaml_scanner_read(&reading->scanner, document))
        return yaml_general_read(document, &reading->scanner.batch, &reading->job->rows, err);
    reading->job->rows++;
    return true;
}

// Where a second writer carries on after a torn remark, a whole one may start in mid-line.
static void salvage(struct yaml_reading *reading, struct bytes document)
{
    const char *last = NULL, *end = document.data + document.size;
    for (const char *at = document.data;
         (at = bytes_find(bytes_between(at + 1, end), REMARK_START));)
        last = at;
    struct error ignored = {0};
    if (last)
        parse_document(reading, bytes_between(last, end), &ignored);
}

static void read_document(struct yaml_reading *reading, struct bytes document, uint64_t line,
                          bool cut_short)
{
    struct error err = {0};
    if (cut_short) {
        fail_at_line(&err, line, "the file ends in the middle of this remark");
    } else if (!bytes_starts_with(document, BYTES("---")) && *bytes_trim(document).data != '!') {
        fail_at_line(&err, line,
                     "this text is no part of a remark; did two compiles write to one file?");
    } else if (parse_document(reading, document, &err)) {
        return;
    } else {
        // libyaml names the line after the last for a fault at the very end.
        err.position = line + number_min(err.position, count_newlines(document)) - 1;
    }
    job_damaged(reading->job, NULL, &err);
    if (!cut_short)
        salvage(reading, document);
}

static void read_unusual_passage(struct yaml_reading *reading, const struct passage *passage,
                                 uint64_t line)
{
    if (passage->too_large) {
        struct error err = {0};
        fail_at_line(&err, line, "a remark is larger than the limit of %d MiB",
                     (int)(YAML_MAX_PASSAGE / MIB));
        job_damaged(reading->job, NULL, &err);
        return;
    }
    for (struct bytes rest = tidy(reading, passage->text), document; rest.size;) {
        const char *start = rest.data;
        bool ended = take_document(&rest, &document);
        // Files joined end to end have a byte-order mark in the middle.
        document = bytes_skip_bom(document);
        size_t whole_size = (size_t)(document.data - start) + document.size;
        skip_filler(&document);
        line += count_newlines((struct bytes){start, whole_size - document.size});
        bool cut_short = passage->ends_file && !ended && reading->saw_end_line &&
                         bytes_starts_with(document, BYTES("-"));
        if (cut_short || (document.size && !bytes_equal(bytes_trim(document), BYTES("---"))))
            read_document(reading, document, line, cut_short);
        line += count_newlines(document) + ended;
        reading->saw_end_line |= ended;
    }
}

static bool read_usual_passage(struct yaml_reading *reading, const struct passage *passage)
{
    struct bytes text = passage->text;
    if (passage->too_large || !bytes_ends_with(text, END_LINE) ||
        !yaml_scanner_read(&reading->scanner, (struct bytes){text.data, text.size - END_LINE.size}))
        return false;
    reading->saw_end_line = true;
    reading->job->rows++;
    return true;
}

static bool read_yaml(struct job *job, struct error *err)
{
    struct yaml_reading reading = {.job = job};
    struct yaml_splitter splitter;
    bool opened = yaml_splitter_open(&splitter, job, err);
    for (struct passage passage; opened && yaml_splitter_next(&splitter, &passage, err);) {
        if (!read_usual_passage(&reading, &passage))
            read_unusual_passage(&reading, &passage, yaml_splitter_line(&splitter, &passage));
        if (yaml_scanner_size(&reading.scanner) > BATCH_LIMIT)
            send_batch(&reading);
    }
    yaml_splitter_close(&splitter);
    send_batch(&reading);
    buffer_free(&reading.tidied);
    return !error_is_set(err);
}

static bool holds_record_start(struct bytes text)
{
    return bytes_find(text, BYTES("\n--- "));
}

const struct reader remarks_yaml_reader = {.read = read_yaml,
                                           .holds_record_start = holds_record_start};
