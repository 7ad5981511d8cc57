#include "coordinator/sources/repository.h"

#include "proto/base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

const char *repository_root_of(struct arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return NULL;
    for (struct bytes at = bytes_of(resolved);; at = path_folder(at)) {
        if (access(path_join(arena, at, BYTES(".git")), F_OK) == 0)
            return arena_copy(arena, at).data;
        if (at.size == 1)
            return NULL;
    }
}

const char *repository_relative(const char *root, const char *path)
{
    size_t size = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(path, root, size) == 0 && path[size] == '/' ? path + size + 1 : NULL;
}
