#include "proto/base/file.h"

#include "proto/base/memory.h"
#include "proto/base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

uint64_t file_modified(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? file_time(status.st_mtim) : 0;
}

int file_open(const char *path, uint64_t *size, struct error *err)
{
    struct stat status;
    // Checked before opening too, since merely opening a device or a pipe has effects.
    bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    int fd = special ? -1 : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        *size = (uint64_t)status.st_size;
        return fd;
    }
    if (special || fd >= 0)
        fail_with(err, "not a regular file");
    else
        fail_with(err, "cannot open: %m");
    if (fd >= 0)
        close(fd);
    return -1;
}

bool file_read_at(int fd, uint64_t offset, void *out, size_t size, struct error *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fd, (char *)out + done, size - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            return fail_at(err, offset + done, "the file ends early: it is cut short, or shrank");
        else if (errno != EINTR)
            return fail_at(err, offset + done, "cannot read: %m");
    }
    return true;
}

bool file_refuse_size(const char *larger, uint64_t limit, struct error *err)
{
    uint64_t unit = limit >= GIB - 1 ? GIB : limit >= MIB ? MIB : KIB;
    return fail_with(err, "%s than the limit of %" PRIu64 " %ciB", larger,
                     number_divide_up(limit, unit),
                     unit == GIB   ? 'G'
                     : unit == MIB ? 'M'
                                   : 'K');
}

bool file_read_rest(int fd, uint64_t limit, struct buffer *out, struct error *err)
{
    for (uint64_t total = 0; total <= limit;) {
        ssize_t got = read(fd, buffer_reserve(out, 64 * KIB), 64 * KIB);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return fail_with(err, "cannot read: %m");
        if (got > 0) {
            out->size += (size_t)got;
            total += (uint64_t)got;
        }
    }
    return file_refuse_size("larger", limit, err);
}

bool file_load(const char *path, uint64_t limit, struct buffer *out, struct error *err)
{
    uint64_t size;
    int fd = file_open(path, &size, err);
    if (fd < 0)
        return false;
    bool ok = size <= limit ? file_read_at(fd, 0, buffer_reserve(out, size), size, err)
                            : file_refuse_size("larger", limit, err);
    out->size += ok ? size : 0;
    close(fd);
    return ok;
}

bool file_write(int fd, struct bytes content, struct error *err)
{
    while (content.size) {
        ssize_t written = write(fd, content.data, content.size);
        if (written >= 0)
            content = bytes_after(content, (size_t)written);
        else if (errno != EINTR)
            return fail_with(err, "cannot write: %m");
    }
    return true;
}

void file_expect(const char *path, uint64_t offset, uint64_t size)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    posix_fadvise(fd, (off_t)offset, (off_t)size, POSIX_FADV_WILLNEED);
    close(fd);
}

bool file_save(const char *path, struct bytes content, struct error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail_with(err, "cannot create: %m");
    bool ok = file_write(fd, content, err);
    return close(fd) == 0 ? ok : fail_with(err, "cannot write: %m");
}

bool file_reserve_descriptors(size_t count, struct error *err)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    size_t unused = 0;
    for (int fd = 0; unused < count && (rlim_t)fd < limit.rlim_max; fd++)
        unused += fcntl(fd, F_GETFD) < 0;
    return unused == count ||
           fail_with(err, "this run needs %zu open files, but may have only %ju; raise `ulimit -n`",
                     (size_t)limit.rlim_max + count - unused, (uintmax_t)limit.rlim_max);
}

bool file_make_folders(const char *path, struct error *err)
{
    char *partial = memory_printf("%s/", path);
    bool ok = true;
    for (char *slash = partial; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
            ok = fail_with(err, "cannot create the folder: %m");
        *slash = '/';
    }
    free(partial);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void file_remove_tree(const char *path)
{
    nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
