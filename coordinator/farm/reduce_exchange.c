// What the coordinator does for a reduce task. It opens no parcel: for a worker that cannot reach
// the work folder, it only passes bytes on.
#include "coordinator/farm/dispatcher.h"

#include "proto/base/compression.h"
#include "proto/wire/parcel_file.h"

static bool is_input(const struct reduce_order *order, uint64_t file)
{
    for (size_t i = 0; i < order->inputs.all.count; i++)
        if (order->inputs.all.items[i].file == file)
            return true;
    return false;
}

void reduce_answer_fetch(struct dispatcher *dispatcher, struct peer *peer,
                         const struct message *fetch, struct error *err)
{
    uint64_t file;
    if (!bytes_to_uint(fetch->path, &file) ||
        !is_input(&dispatcher->stage.orders[peer->task], file)) {
        fail_with(err, "a worker asks for a file that is not its task's");
        return;
    }
    char *path = parcel_file_path(dispatcher->request->work->path, file);
    struct message request = *fetch;
    request.path = bytes_of(path);
    peer_send(dispatcher, peer,
              file_service_answer(&dispatcher->files, &request, &(struct input){.path = path}, 1));
    free(path);
}

void reduce_store(struct dispatcher *dispatcher, const struct peer *peer, struct bytes packed,
                  struct error *err)
{
    struct buffer *plain = &dispatcher->scratch;
    plain->size = 0;
    if (decompress(COMPRESSION_ZSTD, packed, CHUNK_SIZE, plain, err))
        parcel_file_append(dispatcher->request->work->path, peer->attempt, buffer_bytes(plain),
                           dispatcher->stage.err);
}

static bool decode_outputs(struct cursor *c, uint64_t attempt, struct parcels *outputs)
{
    parcels_decode(c, outputs);
    for (size_t i = 0; i < outputs->all.count; i++)
        if (outputs->all.items[i].file != attempt)
            fail_with(c->err, "a result names another attempt's file");
    return cursor_ok(c);
}

static void accept_outputs(struct dispatcher *dispatcher, const struct peer *peer,
                           const struct telemetry *telemetry, struct parcels *outputs)
{
    struct scheduler *scheduler = &dispatcher->scheduler;
    if (!scheduler_complete(scheduler, peer->task, dispatcher->now_us - peer->start_us)) {
        work_folder_remove_file(dispatcher->request->work, peer->attempt);
        return;
    }
    struct telemetry logged = *telemetry;
    for (size_t i = 0; i < outputs->all.count; i++)
        logged.result_bytes += outputs->all.items[i].size;
    run_log_add_reduce(dispatcher->request->log, peer->logged, dispatcher->stage.reducer,
                       &scheduler->inputs[peer->task], peer->start_wall_us, &logged);
    dispatcher->bytes_done += scheduler->tasks.items[peer->task].bytes;
    dispatcher->stage.orders[peer->task].outputs = *outputs;
    *outputs = (struct parcels){0};
}

void reduce_complete(struct dispatcher *dispatcher, struct peer *peer,
                     const struct telemetry *telemetry, struct error *err)
{
    struct cursor c = cursor_over(buffer_bytes(&peer->result), err);
    struct bytes failure = cursor_sized(&c);
    struct parcels outputs = {0};
    if (failure.size)
        peer_fail_task(dispatcher, peer, BLAME_LOCAL, arena_copy(&dispatcher->arena, failure).data);
    else if (decode_outputs(&c, peer->attempt, &outputs))
        accept_outputs(dispatcher, peer, telemetry, &outputs);
    array_free(&outputs.all);
    if (!cursor_ok(&c))
        return;
    struct buffer result = peer_release(dispatcher, peer);
    buffer_free(&result);
    peer_assign(dispatcher, peer);
}
