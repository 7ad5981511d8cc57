#include "coordinator/farm/machine_memory.h"

#include "proto/base/file.h"
#include "proto/base/memory.h"
#include "proto/base/number.h"
#include "proto/base/path.h"

#include <stdlib.h>
#include <unistd.h>

#define MOST_READ (64 * KIB)

// What a line of /proc/self/cgroup has before its group, and where that version keeps the limit.
static const struct {
    const char *mark, *mount, *file;
} versions[] = {
    {"::", "/sys/fs/cgroup", "memory.max"},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"},
};

// Leaves `text` empty if there is no such file. The kernel's files do not tell their size.
static void read_small_file(const char *path, struct buffer *text)
{
    uint64_t size;
    int fd = file_open(path, &size, &(struct error){0});
    if (fd < 0)
        return;
    file_read_rest(fd, MOST_READ, text, &(struct error){0});
    close(fd);
}

static uint64_t limit_of(size_t version, struct bytes group)
{
    char *path = memory_printf("%s%.*s/%s", versions[version].mount, BYTES_FORMAT(group),
                               versions[version].file);
    struct buffer text = {0};
    uint64_t limit;
    read_small_file(path, &text);
    if (!bytes_to_uint(bytes_trim(buffer_bytes(&text)), &limit))
        limit = UINT64_MAX;
    buffer_free(&text);
    free(path);
    struct bytes parent = path_folder(group);
    return parent.size < group.size ? number_min(limit, limit_of(version, parent)) : limit;
}

uint64_t machine_memory(void)
{
    uint64_t least = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    struct buffer groups = {0};
    read_small_file("/proc/self/cgroup", &groups);
    for (struct bytes rest = buffer_bytes(&groups), line; bytes_next_line(&rest, &line);) {
        for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
            const char *mark = bytes_find(line, bytes_of(versions[i].mark));
            if (mark)
                least = number_min(least, limit_of(i, bytes_between(mark + strlen(versions[i].mark),
                                                                    line.data + line.size)));
        }
    }
    buffer_free(&groups);
    return least;
}
