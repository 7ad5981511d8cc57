// Also the other side of job.h: what a reader says becomes records of the result.
#include "worker/task.h"

#include "proto/model/problem_table.h"
#include "proto/model/remarks/remark_segment.h"
#include "worker/memo.h"
#include "worker/readers.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

// A file of rubbish should not fill the report.
enum { MAX_DAMAGES_PER_INPUT = 100 };

struct job_output {
    const struct task_host *host;
    size_t input, input_count; // what records now refer to
    uint64_t bytes_read, damages;
    struct buffer scratch;
    struct memo memo;
};

static void send_record(struct job_output *output, struct record record)
{
    record.input = output->input;
    record.input_count = output->input_count;
    memo_add_record(&output->memo, record);
    const struct depot *depot = output->host->depot;
    if (depot && record.type == RECORD_SEGMENT && record.input_count == 1 &&
        output->host->spilling & TABLE_BIT(record.table)) {
        struct parcel parcel = depot->store(depot, 0, 0, record.segment);
        // If the folder is full, the coordinator finds that out too.
        if (!error_is_set(depot->err))
            record = (struct record){RECORD_SPILLED, record.input, .table = record.table,
                                     .parcel = parcel};
    }
    output->scratch.size = 0;
    record_encode_head(&record, &output->scratch);
    output->host->write(output->host->context, buffer_bytes(&output->scratch));
    output->host->write(output->host->context, record.segment);
}

static void emit_with_checkout_paths(struct job *job, struct bytes encoded)
{
    struct remark_segment segment = {0};
    struct buffer renamed = {0};
    struct arena arena = {0};
    remark_segment_decode(encoded, &segment, &(struct error){0});
    bool *is_file = remark_segment_find_files(&segment);
    for (size_t i = 0; i < segment.strings.count; i++)
        if (is_file[i])
            segment.strings.items[i] = surroundings_source(
                &job->surroundings, job->surroundings.folder, segment.strings.items[i], &arena);
    remark_segment_encode(&segment, &renamed);
    send_record(job->output, (struct record){.type = RECORD_SEGMENT,
                                             .table = TABLE_REMARKS,
                                             .segment = buffer_bytes(&renamed)});
    free(is_file);
    arena_free(&arena);
    buffer_free(&renamed);
    remark_segment_free(&segment);
}

void job_emit(struct job *job, enum table_id table, struct bytes segment)
{
    if (table == TABLE_REMARKS && job->surroundings.checkout.size)
        emit_with_checkout_paths(job, segment);
    else
        send_record(job->output,
                    (struct record){.type = RECORD_SEGMENT, .table = table, .segment = segment});
}

static void emit_problem(struct job *job, const char *member, enum severity severity,
                         const struct error *err)
{
    // The damage may be the disk's or the network's, and gone tomorrow.
    if (severity == SEVERITY_DAMAGED)
        job->output->memo.recording = false;
    struct buffer segment = {0};
    problem_encode(member ? arena_printf(&job->arena, "(%s)", member) : "", severity, err,
                   &segment);
    job_emit(job, TABLE_PROBLEMS, buffer_bytes(&segment));
    buffer_free(&segment);
}

void job_damaged(struct job *job, const char *member, const struct error *err)
{
    if (member || ++job->output->damages <= MAX_DAMAGES_PER_INPUT)
        emit_problem(job, member, SEVERITY_DAMAGED, err);
}

void job_skipped(struct job *job, const char *member, const char *format, ...)
{
    struct error reason = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.what, sizeof reason.what, format, arguments);
    va_end(arguments);
    emit_problem(job, member, SEVERITY_SKIPPED, &reason);
}

void job_pass_over(struct job *job)
{
    send_record(job->output, (struct record){.type = RECORD_PASSED_OVER});
}

void job_progress(struct job *job, uint64_t bytes)
{
    struct job_output *output = job->output;
    output->bytes_read += bytes;
    output->host->progress(output->host->context, output->bytes_read);
}

int job_open_companion(struct job *job, const char *path, uint64_t *size, struct error *err)
{
    struct error fault = {0};
    int fd = files_open_companion(job->output->host->files, path, size, &fault);
    memo_add_companion(&job->output->memo, path, fd, &fault);
    if (fd < 0)
        fail_with(err, "%s", fault.what);
    return fd;
}

// The parts of a file would no longer fit together.
static bool has_its_size(const struct job *job, struct error *err)
{
    uint64_t size = (uint64_t)lseek(job->fd, 0, SEEK_END);
    return size == job->input->size ||
           fail_with(err, "the file %s during the run: is the build still writing it?",
                     size < job->input->size ? "shrank" : "grew");
}

static bool open_input(struct job *job, struct error *err)
{
    job->fd = files_open_input(job->output->host->files, job->input, err);
    return job->fd >= 0 && has_its_size(job, err);
}

static bool replay_from_cache(struct job *job)
{
    struct bytes records;
    uint64_t rows;
    if (!job->output->host->cache ||
        !memo_recall(&job->output->memo, job->input, job->fd, &records, &rows))
        return false;
    struct error checked = {0};
    struct cursor c = cursor_over(records, &checked);
    for (struct record record; record_decode(&c, 1, &record);)
        send_record(job->output, record);
    job->rows += rows;
    return true;
}

// `err` says why, if the input could not be opened.
static void read_input(struct job *job, struct error *err)
{
    struct job_output *output = job->output;
    job->lines = output->damages = 0;
    if (error_is_set(err) || !reader_for(job->input->kind)->read(job, err) ||
        !has_its_size(job, err))
        emit_problem(job, NULL, SEVERITY_DAMAGED, err);
    if (output->damages > MAX_DAMAGES_PER_INPUT) {
        struct error rest = {0};
        fail_with(&rest, "damaged in %" PRIu64 " more places than are listed",
                  output->damages - MAX_DAMAGES_PER_INPUT);
        emit_problem(job, NULL, SEVERITY_DAMAGED, &rest);
    }
    if (job->input->parts > 1)
        send_record(output, (struct record){.type = RECORD_LINES, .lines = job->lines});
    arena_free(&job->arena);
}

static void flush_group(struct job *job)
{
    const struct reader *reader = reader_for(job->input->kind);
    job->output->input -= job->index_in_group;
    job->output->input_count = job->index_in_group + 1;
    if (reader->flush)
        reader->flush(job);
    arena_free(&job->arena);
    job->group = NULL;
}

static void serve_input(struct job *job, bool ends_group, struct telemetry *telemetry)
{
    struct error err = {0};
    uint64_t rows_before = job->rows;
    if (open_input(job, &err) && replay_from_cache(job)) {
        telemetry->cache_hits++;
    } else {
        telemetry->cache_misses += job->output->host->cache != NULL;
        read_input(job, &err);
        if (ends_group)
            flush_group(job);
        memo_keep(&job->output->memo, job->fd, job->rows - rows_before);
    }
    if (job->fd >= 0)
        close(job->fd);
}

void task_run(const struct input *inputs, size_t count, const struct task_host *host,
              struct telemetry *telemetry)
{
    struct job_output output = {.host = host, .memo = {.cache = host->cache, .files = host->files}};
    struct job job = {.output = &output};
    for (size_t i = 1; i < count && !host->cache; i++)
        files_expect(host->files, &inputs[i]);
    for (size_t i = 0, group_start = 0; i < count; i++) {
        if (host->files->link->state != LINK_OPEN)
            count = i + 1;
        output.input = i;
        output.input_count = 1;
        job.input = &inputs[i];
        job.surroundings = surroundings_decode(inputs[i].surroundings);
        job.index_in_group = (uint32_t)(i - group_start);
        // An entry is about one input, so that it serves however inputs are batched.
        bool ends_group = host->cache || i + 1 == count || inputs[i + 1].kind != inputs[i].kind;
        serve_input(&job, ends_group, telemetry);
        output.bytes_read = telemetry->bytes += input_part_size(job.input);
        job_progress(&job, 0);
        if (ends_group)
            group_start = i + 1;
    }
    telemetry->rows += job.rows;
    memo_free(&output.memo);
    buffer_free(&output.scratch);
}
