#include "proto/base/path.h"

#include "proto/base/utf8.h"

struct bytes path_name(struct bytes path)
{
    const char *slash = path.size ? memrchr(path.data, '/', path.size) : NULL;
    return slash ? bytes_between(slash + 1, path.data + path.size) : path;
}

struct bytes path_folder(struct bytes path)
{
    size_t size = path.size - path_name(path).size;
    if (!size)
        return BYTES(".");
    return (struct bytes){path.data, size > 1 ? size - 1 : 1};
}

const char *path_join(struct arena *arena, struct bytes folder, struct bytes name)
{
    if (!folder.size || bytes_starts_with(name, BYTES("/")))
        return arena_copy(arena, name).data;
    if (bytes_ends_with(folder, BYTES("/")))
        folder.size--;
    char *path = arena_alloc_aligned(arena, folder.size + name.size + 2, 1);
    char *end = mempcpy(path, folder.data, folder.size);
    *end++ = '/';
    if (name.size)
        end = mempcpy(end, name.data, name.size);
    *end = '\0';
    return path;
}

static bool is_ending_of(struct bytes ending, struct bytes path)
{
    while (bytes_starts_with(ending, BYTES("../")))
        ending = bytes_after(ending, strlen("../"));
    return bytes_ends_with(path, ending) &&
           (path.size == ending.size || path.data[path.size - ending.size - 1] == '/');
}

bool path_may_equal(struct bytes a, struct bytes b)
{
    return is_ending_of(a, b) || is_ending_of(b, a);
}

void path_tidy(struct bytes path, struct buffer *out)
{
    struct buffer scratch = {0};
    path = utf8_repaired(path, &scratch);
    size_t start = out->size, removable = 0;
    bool absolute = bytes_starts_with(path, BYTES("/"));
    while (path.size) {
        const char *slash = memchr(path.data, '/', path.size);
        struct bytes part = slash ? bytes_between(path.data, slash) : path;
        path = bytes_after(path, part.size + 1);
        bool up = bytes_equal(part, BYTES(".."));
        if (up && removable) {
            removable--;
            const char *parent = memrchr(out->data + start, '/', out->size - start);
            out->size = parent ? (size_t)(parent - out->data) : start;
        } else if (part.size && !bytes_equal(part, BYTES("."))) {
            if (absolute || out->size > start)
                buffer_add_byte(out, '/');
            buffer_add(out, part);
            removable += !up;
        }
    }
    if (out->size == start)
        buffer_add_byte(out, absolute ? '/' : '.');
    buffer_free(&scratch);
}
