#include "proto/cache/address.h"

#include "proto/base/number.h"
#include "proto/base/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { REDIS_PORT = 6379 };

#define DEFAULT_SIZE (5 * GIB)
#define DATABASE_KEY BYTES("?db=")

static const char *unescape(struct bytes text, struct arena *arena)
{
    char *plain = arena_alloc(arena, text.size + 1, 1), *out = plain;
    for (size_t i = 0; i < text.size; i++) {
        const char *at = text.data + i;
        if (*at == '%' && i + 2 < text.size && isxdigit((uint8_t)at[1]) &&
            isxdigit((uint8_t)at[2])) {
            *out++ = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            i += 2;
        } else {
            *out++ = *at;
        }
    }
    return *plain ? plain : NULL;
}

static void add_escaped(struct buffer *out, const char *text)
{
    for (; text && *text; text++)
        buffer_printf(out, isalnum((uint8_t)*text) ? "%c" : "%%%02X", (uint8_t)*text);
}

// Returns what follows them. As for redis-cli, a lone word is the password.
static const char *parse_credentials(struct cache_address *address, const char *text,
                                     struct arena *arena)
{
    const char *at = *text == '/' ? NULL : strrchr(text, '@');
    if (!at)
        return text;
    const char *colon = memchr(text, ':', (size_t)(at - text));
    address->user = colon ? unescape(bytes_between(text, colon), arena) : NULL;
    address->password = unescape(bytes_between(colon ? colon + 1 : text, at), arena);
    return at + 1;
}

static bool parse_socket(struct cache_address *address, struct bytes rest, struct arena *arena)
{
    const char *query = bytes_find(rest, DATABASE_KEY);
    address->path = arena_copy(arena, query ? bytes_between(rest.data, query) : rest).data;
    address->shown = arena_printf(arena, "unix://%s", address->path);
    return *address->path == '/' && !strchr(address->path, '?') &&
           (!query || bytes_to_uint(bytes_of(query + DATABASE_KEY.size), &address->database));
}

static bool parse_host(struct cache_address *address, const char *rest, struct arena *arena)
{
    const char *end = strchrnul(rest, '/');
    bool bracketed = *rest == '[';
    const char *host_end = bracketed ? strchrnul(rest, ']') : rest + strcspn(rest, ":/?");
    if (bracketed && host_end >= end)
        return false;
    const char *port = host_end + bracketed;
    address->host = arena_copy(arena, bytes_between(rest + bracketed, host_end)).data;
    address->port = REDIS_PORT;
    address->shown = arena_printf(arena, "redis://%.*s", (int)(end - rest), rest);
    return *address->host &&
           (port == end ||
            (*port == ':' && bytes_to_uint(bytes_between(port + 1, end), &address->port))) &&
           address->port <= UINT16_MAX &&
           (!*end || !end[1] || bytes_to_uint(bytes_of(end + 1), &address->database));
}

bool cache_address_parse(struct cache_address *address, const char *text, struct arena *arena,
                         struct error *err)
{
    *address = (struct cache_address){0};
    const char *scheme_end = strstr(text, "://");
    if (scheme_end) {
        struct bytes scheme = bytes_between(text, scheme_end);
        const char *rest = parse_credentials(address, scheme_end + 3, arena);
        if (bytes_equal(scheme, BYTES("rediss")))
            return fail_with(err, "--cache cannot speak TLS; use a tunnel such as stunnel");
        address->is_redis =
            (bytes_equal(scheme, BYTES("redis")) || bytes_equal(scheme, BYTES("unix"))) &&
            (*rest == '/' ? parse_socket(address, bytes_of(rest), arena)
                          : *text == 'r' && parse_host(address, rest, arena));
    } else if (!bytes_starts_with(bytes_of(text), BYTES("redis:"))) {
        struct stat status;
        address->shown = address->path = arena_copy(arena, bytes_of(text)).data;
        address->is_redis = stat(text, &status) == 0 && S_ISSOCK(status.st_mode);
    }
    if (address->is_redis && !address->password)
        address->password = getenv("OPTMILL_REDIS_PASSWORD");
    return (scheme_end ? address->is_redis : address->path && *text) ||
           fail_with(err, "--cache takes a folder, redis://[USER:PASSWORD@]HOST[:PORT][/DB] or "
                          "unix://[USER:PASSWORD@]/PATH[?db=DB]");
}

const char *cache_address_export(const struct cache_address *address, bool with_password,
                                 const char *working_folder, struct arena *arena)
{
    const char *path =
        address->path ? path_join(arena, bytes_of(working_folder), bytes_of(address->path)) : NULL;
    if (!address->is_redis)
        return path;
    struct buffer text = {0};
    buffer_add_text(&text, "redis://");
    add_escaped(&text, address->user);
    buffer_add_byte(&text, ':');
    add_escaped(&text, with_password ? address->password : NULL);
    if (path)
        buffer_printf(&text, "@%s?db=", path);
    else
        buffer_printf(&text, "@%s/", address->shown + strlen("redis://"));
    buffer_add_decimal(&text, address->database);
    const char *exported = arena_copy(arena, buffer_bytes(&text)).data;
    buffer_free(&text);
    return exported;
}

bool cache_size_parse(const char *text, uint64_t *size, struct error *err)
{
    *size = DEFAULT_SIZE;
    return !text || bytes_to_size(bytes_of(text), size) ||
           fail_with(err, "--cache-size takes a size such as 500M or 20G");
}
