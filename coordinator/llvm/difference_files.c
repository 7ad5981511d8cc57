#include "coordinator/llvm/difference_files.h"

#include "proto/base/file.h"
#include "proto/base/number.h"

#include <fcntl.h>
#include <unistd.h>

enum { WIDEST_FIELD = 64, NEW_FILE_MODE = 0666 };

#define PIECE_SIZE MIB

// The script formats a float, so "{}" gives "0.0". Returns false for a field that is not known.
static bool add_field(struct buffer *name, struct bytes field, size_t number)
{
    field = bytes_after(field, bytes_starts_with(field, BYTES("0")));
    if (!field.size || bytes_equal(field, BYTES(":")) || bytes_equal(field, BYTES(":g"))) {
        buffer_printf(name, field.size == 2 ? "%zu" : "%zu.0", number);
        return true;
    }
    const char *point = memchr(field.data, '.', field.size), *end = field.data + field.size - 1;
    uint64_t width = 0, precision;
    if (field.data[0] != ':' || !point || *end != 'f' ||
        (point > field.data + 1 && !bytes_to_uint(bytes_between(field.data + 1, point), &width)) ||
        !bytes_to_uint(bytes_between(point + 1, end), &precision) ||
        number_max(width, precision) > WIDEST_FIELD)
        return false;
    buffer_printf(name, field.data[1] == '0' ? "%0*.*f" : "%*.*f", (int)width, (int)precision,
                  (double)number);
    return true;
}

static bool add_file_name(struct buffer *name, const char *pattern, size_t number)
{
    for (const char *at = pattern; *at; at++) {
        bool brace = *at == '{' || *at == '}';
        if (!brace || at[1] == *at) {
            buffer_add_byte(name, (uint8_t)*at);
            at += brace;
            continue;
        }
        const char *end = strchr(at, '}');
        if (!end || end == at || !add_field(name, bytes_between(at + 1, end), number))
            return false;
        at = end;
    }
    return true;
}

bool difference_files_check(struct difference_files *files)
{
    struct buffer first = {0}, second = {0};
    bool valid =
        add_file_name(&first, files->pattern, 0) && add_file_name(&second, files->pattern, 1);
    if (bytes_equal(buffer_bytes(&first), buffer_bytes(&second)))
        files->per_file = SIZE_MAX;
    buffer_free(&first);
    buffer_free(&second);
    return valid;
}

bool difference_files_write(const struct difference_files *files, size_t number,
                            bool (*next)(void *context, struct buffer *out), void *context,
                            struct error *err)
{
    struct buffer name = {0}, content = {0};
    if (!next(context, &content))
        return false;
    add_file_name(&name, files->pattern, number);
    struct error cause = {0};
    int fd = open(buffer_text(&name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, NEW_FILE_MODE);
    bool ok = fd >= 0 || fail_with(&cause, "cannot create: %m"), more = true;
    for (size_t count = 1; ok && more && count < files->per_file; count++) {
        more = next(context, &content);
        if (content.size < PIECE_SIZE)
            continue;
        ok = file_write(fd, buffer_bytes(&content), &cause);
        content.size = 0;
    }
    ok = ok && file_write(fd, buffer_bytes(&content), &cause);
    if (fd >= 0 && close(fd) != 0)
        ok = fail_with(&cause, "cannot write: %m");
    if (!ok)
        fail_with(err, "%s: %s", buffer_text(&name), cause.what);
    buffer_free(&name);
    buffer_free(&content);
    return ok && more;
}
