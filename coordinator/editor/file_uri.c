#include "coordinator/editor/file_uri.h"

#include "proto/base/path.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

const char *file_uri_path(struct bytes uri, struct arena *arena)
{
    if (bytes_starts_with(uri, BYTES("file://localhost/")))
        uri = bytes_after(uri, strlen("file://localhost"));
    else if (bytes_starts_with(uri, BYTES("file://")))
        uri = bytes_after(uri, strlen("file://"));
    else if (bytes_starts_with(uri, BYTES("file:")))
        uri = bytes_after(uri, strlen("file:"));
    else
        return NULL;
    char *path = arena_alloc(arena, uri.size + 1, 1), *end = path;
    for (size_t i = 0; i < uri.size; i++, end++) {
        *end = uri.data[i];
        if (*end == '%' && i + 2 < uri.size && isxdigit((unsigned char)uri.data[i + 1]) &&
            isxdigit((unsigned char)uri.data[i + 2])) {
            *end = (char)strtol((char[]){uri.data[i + 1], uri.data[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
    }
    return *path == '/' && path + strlen(path) == end ? path : NULL;
}

struct bytes file_uri_of(const char *path, struct arena *arena)
{
    struct buffer uri = {0};
    buffer_add_text(&uri, "file://");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        buffer_printf(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    struct bytes copy = arena_copy(arena, buffer_bytes(&uri));
    buffer_free(&uri);
    return copy;
}

const char *file_real_path(const char *path, struct arena *arena)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return arena_copy(arena, bytes_of(resolved)).data;
    struct buffer tidy = {0};
    path_tidy(bytes_of(path), &tidy);
    path = arena_copy(arena, buffer_bytes(&tidy)).data;
    buffer_free(&tidy);
    return path;
}
