// What went wrong, and where. Code records an error; only a command prints it, adding the file.
// The first failure is kept, because later ones follow from it. Zero-initialise it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum error_place { ERROR_NO_PLACE, ERROR_AT_LINE, ERROR_AT_OFFSET };

struct error {
    enum error_place place;
    uint64_t position; // the line, from 1, or the byte offset
    char what[500];    // empty until something fails
};

static inline bool error_is_set(const struct error *err)
{
    return err->what[0] != '\0';
}

void error_record(struct error *err, enum error_place place, uint64_t position, const char *format,
                  ...) __attribute__((format(printf, 4, 5), cold));

static inline bool error_false(void)
{
    return false;
}

// Each takes a printf format and is false, so that a reader can `return fail_with(...)`. They are
// macros so that compilers and analysers see that too.
#define fail_with(err, ...) (error_record(err, ERROR_NO_PLACE, 0, __VA_ARGS__), error_false())
#define fail_at(err, offset, ...) \
    (error_record(err, ERROR_AT_OFFSET, offset, __VA_ARGS__), error_false())
#define fail_at_line(err, line, ...) \
    (error_record(err, ERROR_AT_LINE, line, __VA_ARGS__), error_false())
