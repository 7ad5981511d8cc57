#include "proto/base/path.h"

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
    return arena_printf(arena, "%.*s%s%.*s", BYTES_FORMAT(folder),
                        bytes_ends_with(folder, BYTES("/")) ? "" : "/", BYTES_FORMAT(name));
}
