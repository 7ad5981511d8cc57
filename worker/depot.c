#include "worker/depot.h"

#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/wire/parcel_file.h"

#define MOST_GATHERED (256 * KIB)
#define LEAST_READ_AHEAD (16 * KIB)

static void fetch_chunk(struct worker_depot *own, struct message request, struct buffer *content,
                        struct error *err)
{
    struct message data;
    link_send(own->link, request);
    if (!link_await(own->link, MESSAGE_DATA, &data)) {
        fail_with(err, "the coordinator is gone");
    } else if (data.text.size) {
        fail_with(err, "%s", data.text.data);
    } else {
        own->fetched_bytes += data.content.size;
        decompress(COMPRESSION_ZSTD, data.content, CHUNK_SIZE, content, err);
    }
}

static void fetch(struct worker_depot *own, const struct parcel *parcel, struct buffer *content,
                  struct error *err)
{
    struct buffer name = {0};
    buffer_add_decimal(&name, parcel->file);
    for (uint64_t at = 0; at < parcel->size && !error_is_set(err); at += CHUNK_SIZE)
        fetch_chunk(own,
                    (struct message){.type = MESSAGE_FETCH,
                                     .path = buffer_bytes(&name),
                                     .offset = parcel->offset + at,
                                     .size = number_min(parcel->size - at, CHUNK_SIZE)},
                    content, err);
    buffer_free(&name);
}

// A task's inputs lie in many files, and a disk serves them sooner if it is asked for all at once.
static void read_ahead(struct worker_depot *own)
{
    for (size_t i = 0; own->folder && own->expected && i < own->expected->all.count; i++) {
        const struct parcel *parcel = &own->expected->all.items[i];
        if (parcel->size < LEAST_READ_AHEAD)
            continue;
        char *path = parcel_file_path(own->folder, parcel->file);
        file_expect(path, parcel->offset, parcel->size);
        free(path);
    }
    own->expected = NULL;
}

static struct bytes load(const struct depot *depot, const struct parcel *parcel,
                         struct buffer *content)
{
    struct worker_depot *own = depot->context;
    read_ahead(own);
    content->size = 0;
    own->link->steps++;
    own->loaded_bytes += parcel->size;
    // A network file system may not show yet what another machine has written.
    if (!own->folder || !parcel_file_read(own->folder, parcel, content, &(struct error){0}))
        fetch(own, parcel, content, depot->err);
    return parcel_checked(parcel, content, depot->err);
}

static void send_to_coordinator(struct link *link, struct bytes content)
{
    struct buffer packed = {0};
    for (; content.size; content = bytes_after(content, CHUNK_SIZE), packed.size = 0) {
        compress_zstd((struct bytes){content.data, number_min(content.size, CHUNK_SIZE)}, &packed);
        link_send_on_credit(
            link, (struct message){.type = MESSAGE_STORE, .content = buffer_bytes(&packed)});
    }
    buffer_free(&packed);
}

static void write_out(const struct worker_depot *own, struct bytes content, struct error *err)
{
    if (own->folder)
        parcel_file_append(own->folder, own->link->attempt, content, err);
    else
        send_to_coordinator(own->link, content);
}

void worker_depot_flush(struct worker_depot *own, struct error *err)
{
    if (own->gathered.size && !error_is_set(err))
        write_out(own, buffer_bytes(&own->gathered), err);
    own->gathered.size = 0;
}

static struct parcel store(const struct depot *depot, uint32_t port, uint32_t key,
                           struct bytes content)
{
    struct worker_depot *own = depot->context;
    if (error_is_set(depot->err))
        return (struct parcel){0};
    own->link->steps++;
    if (own->gathered.size + content.size > MOST_GATHERED)
        worker_depot_flush(own, depot->err);
    if (own->gathers && content.size && content.size <= MOST_GATHERED)
        buffer_add(&own->gathered, content);
    else
        write_out(own, content, depot->err);
    array_push(&own->stored.all,
               parcel_at(own->link->attempt, &own->file_size, port, key, content));
    return *array_last(&own->stored.all);
}

struct depot worker_depot_open(struct worker_depot *own, struct error *err)
{
    own->file_size = own->loaded_bytes = own->fetched_bytes = 0;
    return (struct depot){load, store, own, .err = err};
}

void worker_depot_close(struct worker_depot *own)
{
    array_free(&own->stored.all);
    buffer_free(&own->gathered);
    own->gathers = false;
    own->expected = NULL;
}
