#include "worker/fetch.h"

#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/wire/stamp.h"

#include <fcntl.h>
#include <unistd.h>

static bool create_copy(struct fetched *copy, const struct message *data, struct error *fault)
{
    const char *folder = getenv("TMPDIR");
    char *path = memory_printf("%s/optmill-XXXXXX", folder && *folder ? folder : "/tmp");
    *copy = (struct fetched){mkostemp(path, O_CLOEXEC), data->size, data->modified};
    bool ok = (copy->fd >= 0 && unlink(path) == 0 && ftruncate(copy->fd, (off_t)copy->size) == 0) ||
              fail_with(fault, "cannot create %s: %m", path);
    free(path);
    return ok;
}

// Faults here are not the file's.
static void store_chunk(struct link *link, struct fetched *copy, const struct message *data,
                        struct extent wanted, struct buffer *plain)
{
    struct error fault = {0}, why = {0};
    uint64_t end = number_min(wanted.end, data->size);
    plain->size = 0;
    if ((copy->fd >= 0 || create_copy(copy, data, &fault)) &&
        decompress(COMPRESSION_ZSTD, data->content, CHUNK_SIZE, plain, &fault) &&
        (plain->size == end - number_min(wanted.start, end) ||
         fail_with(&fault, "the coordinator sent another range")) &&
        (lseek(copy->fd, (off_t)wanted.start, SEEK_SET) >= 0 || fail_with(&fault, "%m")) &&
        file_write(copy->fd, buffer_bytes(plain), &fault))
        return;
    fail_with(&why, "cannot keep a fetched file in TMPDIR: %s", fault.what);
    link_fail(link, &why);
}

static struct extent chunk_at(uint64_t start, struct extent range)
{
    return (struct extent){start, number_min(start + CHUNK_SIZE, range.end)};
}

bool fetch_range(struct link *link, const char *path, struct extent range, struct fetched *copy,
                 uint64_t *travelled, struct error *err)
{
    struct buffer plain = {0};
    struct error refusal = {0};
    // Requests are the credit: the coordinator sends nothing unasked. The first goes alone, since
    // its answer tells the size.
    uint64_t asked = range.start, answered = range.start;
    for (bool first = true; link->state == LINK_OPEN;) {
        while (first || (copy->fd >= 0 && !error_is_set(&refusal) &&
                         asked < number_min(range.end, copy->size) &&
                         asked - answered < (uint64_t)CREDIT_WINDOW * CHUNK_SIZE)) {
            link_send(link, (struct message){.type = MESSAGE_FETCH,
                                             .path = bytes_of(path),
                                             .offset = asked,
                                             .size = chunk_at(asked, range).end - asked});
            asked += CHUNK_SIZE;
            first = false;
        }
        struct message data;
        if (answered == asked)
            break;
        if (!link_receive(link, LINK_WAIT_MS, &data) || data.type != MESSAGE_DATA)
            continue;
        *travelled += data.content.size;
        if (data.text.size)
            fail_with(&refusal, "%s", data.text.data);
        else if (copy->fd >= 0 && (data.size != copy->size || data.modified != copy->modified))
            fail_with(&refusal, "the file changed during the run: is the build still writing it?");
        else
            store_chunk(link, copy, &data, chunk_at(answered, range), &plain);
        answered += CHUNK_SIZE;
    }
    buffer_free(&plain);
    if (link->state != LINK_OPEN)
        return fail_with(err, "the coordinator is gone");
    return !error_is_set(&refusal) || fail_with(err, "%s", refusal.what);
}

bool fetch_is_needless(struct link *link, const char *path, struct extent range, int fd,
                       uint64_t size)
{
    struct buffer own = {0};
    struct message check = {
        .type = MESSAGE_CHECK, .path = bytes_of(path), .stamp = stamp_of_open(fd)};
    struct message answer;
    bool same;
    // A chunk at a time, so that a large file does not hold the coordinator up.
    do {
        check.offset = range.start;
        check.size = chunk_at(range.start, range).end - range.start;
        range.start += check.size;
        link_send(link, check);
        same = link_await(link, MESSAGE_DIGEST, &answer);
        if (!same || answer.stamp == check.stamp)
            break;
        char *bytes = buffer_reserve(&own, check.size);
        same = file_read_at(fd, check.offset, bytes, check.size, &(struct error){0}) &&
               answer.digest == stamp_digest((struct bytes){bytes, check.size}, size);
    } while (same && range.start < range.end);
    buffer_free(&own);
    return same;
}
