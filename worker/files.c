#include "worker/files.h"

#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/wire/stamp.h"

#include <limits.h>
#include <unistd.h>

// Any failure only means that the coordinator must be asked.
static int open_shared(const struct files *files, const char *path, uint64_t *size)
{
    if (!files->roots->folders.count)
        return -1;
    struct arena arena = {0};
    int fd = roots_open(files->roots, path_join(&arena, bytes_of(files->folder), bytes_of(path)),
                        size, &(struct error){0});
    arena_free(&arena);
    return fd;
}

static int hand_over(const struct fetched *copy, bool complete)
{
    if (!complete && copy->fd >= 0)
        close(copy->fd);
    return complete ? copy->fd : -1;
}

// Spares the file's other parts the same work.
static void keep_if_whole(struct files *files, const struct input *input, struct extent extent,
                          int fd)
{
    if (input->parts == 1 || extent.end - extent.start != input->size)
        return;
    files_close(files);
    files->kept_path = memory_printf("%s", input->path);
    files->kept_fd = dup(fd);
}

static int fetch_input(struct files *files, const struct input *input, struct error *err)
{
    struct fetched copy = {.fd = -1};
    struct extent extent = extent_of(input), missing = extent;
    bool ok;
    while (
        (ok = fetch_range(files->link, input->path, missing, &copy, &files->fetched_bytes, err)) &&
        copy.size == input->size && extent_grow(&extent, input, copy.fd))
        missing = (struct extent){missing.end, extent.end};
    if (ok && copy.size == input->size)
        keep_if_whole(files, input, extent, copy.fd);
    return hand_over(&copy, ok);
}

// Another machine may well have another build at the same path, even with the same sizes and times.
static bool is_true_copy(struct files *files, const struct input *input, int fd)
{
    if (file_modified(fd) != input->modified)
        return false;
    struct extent extent = extent_of(input);
    while (extent_grow(&extent, input, fd))
        continue;
    if (!fetch_is_needless(files->link, input->path, extent, fd, input->size))
        return false;
    keep_if_whole(files, input, extent, fd);
    return true;
}

int files_open_input(struct files *files, const struct input *input, struct error *err)
{
    uint64_t size = 0;
    if (files->link->channel == CHANNEL_LOCAL || files->offered)
        return files_open_companion(files, input->path, &size, err);
    uint64_t stamp = cursor_uint(&files->stamps, sizeof stamp);
    if (files->kept_path && strcmp(files->kept_path, input->path) == 0)
        return dup(files->kept_fd);
    int fd = open_shared(files, input->path, &size);
    if (fd >= 0 && size == input->size &&
        (stamp_of_open(fd) == stamp || is_true_copy(files, input, fd)))
        return fd;
    if (fd >= 0)
        close(fd);
    return fetch_input(files, input, err);
}

void files_expect(const struct files *files, const struct input *input)
{
    // For less, asking costs more than it can save. For more, the kernel reads ahead by itself.
    const uint64_t least = 64 * KIB, most = 2 * MIB;
    if (files->link->channel == CHANNEL_LOCAL && input->size >= least && input->parts == 1)
        file_expect(input->path, 0, most);
}

int files_open_companion(struct files *files, const char *path, uint64_t *size, struct error *err)
{
    // A name in a damaged file may be too long even for a message, and opens nothing.
    if (files->link->channel == CHANNEL_LOCAL || strlen(path) >= PATH_MAX)
        return file_open(path, size, err);
    if (files->offered)
        return roots_open(files->roots, path, size, err);
    int fd = open_shared(files, path, size);
    if (fd >= 0 && fetch_is_needless(files->link, path, (struct extent){0, *size}, fd, *size))
        return fd;
    if (fd >= 0)
        close(fd);
    struct fetched copy = {.fd = -1};
    bool ok = fetch_range(files->link, path, (struct extent){0, UINT64_MAX}, &copy,
                          &files->fetched_bytes, err);
    *size = copy.size;
    return hand_over(&copy, ok);
}

void files_close(struct files *files)
{
    if (files->kept_path)
        close(files->kept_fd);
    free(files->kept_path);
    files->kept_path = NULL;
}
