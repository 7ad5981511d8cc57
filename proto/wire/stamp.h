// Tells whether two machines have the very same file, and not one that looks like it.
#pragma once

#include "proto/base/file.h"
#include "proto/base/hash.h"

#include <sys/stat.h>

// A copy may keep size and modification time, but gets its own inode and change time. The device
// is left out, since each machine numbers its mounts in its own way.
static inline uint64_t stamp_of(const struct stat *status)
{
    uint64_t stamp = hash_mix(hash_mix(0, status->st_ino), (uint64_t)status->st_size);
    return hash_mix(hash_mix(stamp, file_time(status->st_mtim)), file_time(status->st_ctim));
}

static inline uint64_t stamp_of_open(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? stamp_of(&status) : 0;
}

// What is compared of a copy: one range of its bytes, and the size of the whole.
static inline uint64_t stamp_digest(struct bytes range, uint64_t file_size)
{
    return hash_mix(hash_bytes(range), file_size);
}
