#include "proto/base/roots.h"

#include "proto/base/file.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool roots_add(struct roots *roots, const char *folder, struct error *err)
{
    struct stat status;
    char *real = realpath(folder, NULL);
    if (!real)
        return fail_with(err, "%s: %m", folder);
    array_push(&roots->folders, real);
    return (stat(real, &status) == 0 && S_ISDIR(status.st_mode)) ||
           fail_with(err, "%s: not a folder", folder);
}

void roots_free(struct roots *roots)
{
    for (size_t i = 0; i < roots->folders.count; i++)
        free(roots->folders.items[i]);
    array_free(&roots->folders);
}

static bool is_under_a_root(const struct roots *roots, const char *real)
{
    for (size_t i = 0; i < roots->folders.count; i++) {
        struct bytes root = bytes_of(roots->folders.items[i]);
        if (bytes_starts_with(bytes_of(real), root) &&
            (root.size == 1 || real[root.size] == '/' || !real[root.size]))
            return true;
    }
    return false;
}

bool roots_hold(const struct roots *roots, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) && is_under_a_root(roots, real);
}

int roots_open(const struct roots *roots, const char *path, uint64_t *size, struct error *err)
{
    char real[PATH_MAX], descriptor[40];
    if (!realpath(path, real)) {
        fail_with(err, "cannot open: %m");
        return -1;
    }
    if (is_under_a_root(roots, real)) {
        int fd = file_open(real, size, err);
        // A link may have been swapped in meanwhile.
        snprintf(descriptor, sizeof descriptor, "/proc/self/fd/%d", fd);
        if (fd < 0 || roots_hold(roots, descriptor))
            return fd;
        close(fd);
    }
    fail_with(err, "it lies outside the worker's roots (--root)");
    return -1;
}
