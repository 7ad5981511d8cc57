#include "coordinator/farm/file_service.h"

#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/wire/object_format.h"
#include "proto/wire/stamp.h"

#include <unistd.h>

// A worker names its own companion files, and could name any. All real ones hold compiled code.
static bool may_be_sent(int fd, uint64_t size, const char *path, const struct input *inputs,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(inputs[i].path, path) == 0)
            return true;
    char magic[OBJECT_MAGIC_SIZE];
    struct bytes head = {magic, number_min(size, sizeof magic)};
    return file_read_at(fd, 0, magic, head.size, &(struct error){0}) &&
           object_format_of(head) != FORMAT_UNKNOWN;
}

// Valid until the next call.
static struct bytes read_range(struct file_service *service, int fd, uint64_t file_size,
                               const struct message *request, bool may_be_read)
{
    size_t size = number_min(number_min(request->size, CHUNK_SIZE),
                             file_size - number_min(request->offset, file_size));
    char *plain = buffer_reserve(&service->plain, size);
    // Of any other file a reader would learn only that it is no object, as it does from zeros.
    if (!may_be_read)
        memset(plain, 0, size);
    else if (!file_read_at(fd, request->offset, plain, size, &service->fault))
        size = 0;
    return (struct bytes){plain, size};
}

struct message file_service_answer(struct file_service *service, const struct message *request,
                                   const struct input *inputs, size_t count)
{
    bool is_check = request->type == MESSAGE_CHECK;
    struct message answer = {.type = is_check ? MESSAGE_DIGEST : MESSAGE_DATA};
    service->fault = (struct error){0};
    service->packed.size = 0;
    int fd = file_open(request->path.data, &answer.size, &service->fault);
    if (fd >= 0) {
        answer.modified = file_modified(fd);
        answer.stamp = stamp_of_open(fd);
        if (!is_check || answer.stamp != request->stamp) {
            struct bytes range =
                read_range(service, fd, answer.size, request,
                           may_be_sent(fd, answer.size, request->path.data, inputs, count));
            if (is_check)
                answer.digest = stamp_digest(range, answer.size);
            else
                compress_zstd(range, &service->packed);
        }
        close(fd);
    }
    answer.text = bytes_of(service->fault.what);
    answer.content = buffer_bytes(&service->packed);
    return answer;
}

void file_service_free(struct file_service *service)
{
    buffer_free(&service->plain);
    buffer_free(&service->packed);
}
