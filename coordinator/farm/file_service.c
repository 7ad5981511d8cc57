#include "coordinator/farm/file_service.h"

#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/wire/object_format.h"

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

struct message file_service_answer(struct file_service *service, const struct message *fetch,
                                   const struct input *inputs, size_t count)
{
    struct message data = {.type = MESSAGE_DATA};
    service->fault = (struct error){0};
    service->plain.size = service->packed.size = 0;
    int fd = file_open(fetch->path.data, &data.size, &service->fault);
    if (fd >= 0) {
        data.modified = file_modified(fd);
        size_t size = number_min(number_min(fetch->size, CHUNK_SIZE),
                                 data.size - number_min(fetch->offset, data.size));
        char *plain = buffer_reserve(&service->plain, size);
        // Of any other file a reader would learn only that it is no object, as it does from zeros.
        if (!may_be_sent(fd, data.size, fetch->path.data, inputs, count))
            memset(plain, 0, size);
        else if (!file_read_at(fd, fetch->offset, plain, size, &service->fault))
            size = 0;
        compress_zstd((struct bytes){plain, size}, &service->packed);
        close(fd);
    }
    data.text = bytes_of(service->fault.what);
    data.content = buffer_bytes(&service->packed);
    return data;
}

void file_service_free(struct file_service *service)
{
    buffer_free(&service->plain);
    buffer_free(&service->packed);
}
