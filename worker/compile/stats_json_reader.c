// Reads what -save-stats writes: flat JSON objects, perhaps several back to back.
#include "proto/base/json_reader.h"
#include "proto/base/path.h"
#include "worker/compile/stat_collector.h"

struct stats_reading {
    struct stat_collector collector;
    struct json_reader json;
    struct buffer key;
    uint64_t pairs;
    struct error foreign; // the first member that LLVM would not write
};

static bool read_object(struct stats_reading *reading)
{
    struct json_reader *json = &reading->json;
    if (!json_read_enter(json, JSON_OBJECT))
        return fail_with(&reading->foreign, "statistics must be a JSON object");
    for (struct bytes key, number; json_read_key(json, &key);) {
        reading->key.size = 0;
        buffer_add(&reading->key, key);
        key = buffer_bytes(&reading->key);
        // Where the text is cut, its last number may be too.
        if (json_read_text(json, JSON_NUMBER, &number) && !json_read_is_cut(json) &&
            stat_collector_add_pair(&reading->collector, key, number))
            reading->pairs++;
        else if (!error_is_set(json->err) && !json_read_is_cut(json))
            error_record(&reading->foreign, ERROR_NO_PLACE, 0,
                         "\"%.*s\" is neither a counter nor a timer, or its value does not fit",
                         BYTES_FORMAT(key));
        if (!reading->pairs && error_is_set(&reading->foreign))
            return false;
    }
    stat_collector_end_object(&reading->collector);
    return true;
}

static bool is_named_stats(const struct job *job)
{
    return bytes_find(path_name(bytes_of(job->input->path)), BYTES(".stats"));
}

static bool read_input(struct job *job, struct error *err)
{
    struct stream stream;
    if (stream_open(&stream, job->fd, job->input->size, err)) {
        struct stats_reading reading = {.collector.job = job};
        json_reader_open(&reading.json, &stream, err);
        for (uint64_t reported = 0; json_read_item(&reading.json) && read_object(&reading);) {
            job_progress(job, stream.offset - reported);
            reported = stream.offset;
        }
        if (error_is_set(&reading.foreign) && (!reading.pairs || !is_named_stats(job))) {
            *err = (struct error){0};
            job_pass_over(job);
        } else {
            stat_collector_send(&reading.collector);
            if (!error_is_set(err))
                *err = reading.foreign;
        }
        json_reader_close(&reading.json);
        stat_collector_free(&reading.collector);
        buffer_free(&reading.key);
    }
    stream_close(&stream);
    return !error_is_set(err);
}

const struct reader stats_json_reader = {.read = read_input};
