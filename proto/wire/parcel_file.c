#include "proto/wire/parcel_file.h"

#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "proto/base/hash.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

char *parcel_file_path(const char *folder, uint64_t file)
{
    return memory_printf("%s/%" PRIu64, folder, file);
}

bool parcel_file_append(const char *folder, uint64_t file, struct bytes content, struct error *err)
{
    char *path = parcel_file_path(folder, file);
    struct error cause = {0};
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd >= 0)
        file_write(fd, content, &cause);
    // A network file system tells only now that it is full.
    if (fd < 0 || close(fd) != 0)
        fail_with(&cause, "cannot write: %m");
    if (error_is_set(&cause))
        fail_with(err, "%s: %s (--work-dir)", path, cause.what);
    free(path);
    return !error_is_set(&cause);
}

bool parcel_file_read(const char *folder, const struct parcel *parcel, struct buffer *content,
                      struct error *err)
{
    char *path = parcel_file_path(folder, parcel->file);
    struct error cause = {0};
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        fail_with(&cause, "cannot open: %m");
    else if (file_read_at(fd, parcel->offset, buffer_reserve(content, parcel->size), parcel->size,
                          &cause))
        content->size += parcel->size;
    if (fd >= 0)
        close(fd);
    if (error_is_set(&cause))
        fail_with(err, "%s: %s", path, cause.what);
    free(path);
    return !error_is_set(&cause);
}

struct parcel parcel_at(uint64_t file, uint64_t *size, uint32_t port, uint32_t key,
                        struct bytes content)
{
    *size += content.size;
    return (struct parcel){
        port, key, file, *size - content.size, content.size, .checksum = hash_bytes(content)};
}

struct bytes parcel_checked(const struct parcel *parcel, struct buffer *content, struct error *err)
{
    if (parcel->packed_from) {
        struct buffer packed = *content;
        *content = (struct buffer){0};
        buffer_reserve(content, parcel->packed_from);
        decompress(COMPRESSION_ZSTD, buffer_bytes(&packed), parcel->packed_from, content,
                   &(struct error){0});
        buffer_free(&packed);
    }
    if (!error_is_set(err) && hash_bytes(buffer_bytes(content)) != parcel->checksum)
        fail_with(err, "the work folder's file %" PRIu64 " is damaged", parcel->file);
    return error_is_set(err) ? BYTES("") : buffer_bytes(content);
}
