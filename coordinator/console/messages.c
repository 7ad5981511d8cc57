#include "coordinator/console/messages.h"

#include "proto/base/file.h"
#include "proto/base/path.h"
#include "proto/base/utf8.h"
#include "proto/model/problem_table.h"

#include <errno.h>
#include <unistd.h>

// One write, so that lines from several threads and processes stay whole.
static void print_complaint(struct bytes text)
{
    struct buffer line = {0};
    buffer_add_text(&line, "optmill: ");
    utf8_add_printable(&line, text);
    buffer_add_byte(&line, '\n');
    file_write(STDERR_FILENO, buffer_bytes(&line), &(struct error){0});
    buffer_free(&line);
}

void complain_with(const char *format, va_list arguments)
{
    struct arena arena = {0};
    print_complaint(bytes_of(arena_vprintf(&arena, format, arguments)));
    arena_free(&arena);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
}

void complain_about(const char *path, const struct error *err)
{
    struct buffer text = {0};
    problem_describe(
        &(struct problem){path, err->what, SEVERITY_DAMAGED, err->place, err->position}, &text);
    print_complaint(buffer_bytes(&text));
    buffer_free(&text);
}

bool print_result(struct bytes text)
{
    struct error err = {0};
    if (file_write(STDOUT_FILENO, text, &err))
        return true;
    // A reader such as `head` that has seen enough needs no word.
    if (errno != EPIPE)
        complain_about("standard output", &err);
    return false;
}

void print_outcome(struct buffer *summary, const char *folder, const char *file,
                   struct arena *arena)
{
    buffer_add_text(summary, summary->size ? "\nWrote " : "Wrote ");
    utf8_add_printable(summary, bytes_of(path_join(arena, bytes_of(folder), bytes_of(file))));
    buffer_add_byte(summary, '\n');
    print_result(buffer_bytes(summary));
    buffer_free(summary);
}
