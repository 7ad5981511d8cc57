#include "proto/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_record(struct error *err, enum error_place place, uint64_t position, const char *format,
                  ...)
{
    if (error_is_set(err))
        return;
    err->place = place;
    err->position = position;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->what, sizeof err->what, format, arguments);
    va_end(arguments);
}
