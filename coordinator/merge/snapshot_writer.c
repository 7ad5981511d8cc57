#include "coordinator/merge/snapshot_writer.h"

#include "coordinator/merge/board.h"
#include "coordinator/merge/partition.h"
#include "coordinator/merge/partition_guide.h"
#include "coordinator/merge/snapshot_format.h"
#include "proto/base/compression.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/model/object/location_table.h"
#include "proto/model/object/probe_rows.h"
#include "proto/wire/claim.h"
#include "proto/wire/pack.h"

#include <pthread.h>

enum { LONGEST_LABEL = 120 };

// Some parts that follow one another, and their entries in the index and in the guide.
struct packed_parts {
    struct buffer content, entries, guide_entry;
};

struct job {
    enum table_id table;
    size_t segment; // or partition; the one after the plan's last has the sources
    bool done;
    struct packed_parts parts;
};

struct snapshot_writer {
    const struct dataset *dataset;
    struct snapshot_sink sink;
    struct partition_plan plan;
    ARRAY(struct job) jobs;

    pthread_mutex_t lock; // guards `done` and all below
    size_t next;          // the first job that has not gone out
    uint64_t size;
    struct buffer index;
    struct guide guide;
};

static void add_part(struct packed_parts *parts, const char *name, uint32_t version,
                     uint64_t plain_size, struct bytes frame, struct bytes label)
{
    struct buffer body = {0};
    pack_array(&body, 4);
    pack_text(&body, name);
    pack_uint(&body, version);
    pack_uint(&body, plain_size);
    pack_binary(&body, frame);
    uint64_t checksum = hash_bytes(buffer_bytes(&body));
    buffer_add_little_endian(&parts->content, body.size, SNAPSHOT_NUMBER_SIZE);
    buffer_add_little_endian(&parts->content, checksum, SNAPSHOT_NUMBER_SIZE);
    buffer_add(&parts->content, buffer_bytes(&body));

    buffer_add_sized(&parts->entries, bytes_of(name));
    buffer_add_uleb(&parts->entries, body.size);
    buffer_add_little_endian(&parts->entries, checksum, SNAPSHOT_NUMBER_SIZE);
    buffer_add_sized(&parts->entries,
                     (struct bytes){label.data, number_min(label.size, LONGEST_LABEL)});
    buffer_free(&body);
}

static void pack_part(struct packed_parts *parts, const char *name, uint32_t version,
                      struct bytes plain, struct bytes label)
{
    struct buffer frame = {0};
    compress_zstd(plain, &frame);
    add_part(parts, name, version, plain.size, buffer_bytes(&frame), label);
    buffer_free(&frame);
}

static void packed_parts_free(struct packed_parts *parts)
{
    buffer_free(&parts->content);
    buffer_free(&parts->entries);
    buffer_free(&parts->guide_entry);
}

static void send_parts(struct snapshot_writer *writer, struct packed_parts *parts)
{
    writer->sink.append(writer->sink.context, buffer_bytes(&parts->content));
    writer->size += parts->content.size;
    buffer_add(&writer->index, buffer_bytes(&parts->entries));
    packed_parts_free(parts);
}

struct snapshot_writer *snapshot_writer_new(const struct dataset *dataset,
                                            struct snapshot_sink sink)
{
    struct snapshot_writer *writer = memory_zeroed(1, sizeof *writer);
    writer->dataset = dataset;
    writer->sink = sink;
    pthread_mutex_init(&writer->lock, NULL);
    partition_plan_build(&writer->plan, dataset->tables[TABLE_REMARKS], dataset->blocks);
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        size_t count =
            id == TABLE_REMARKS
                ? partition_plan_count(&writer->plan) + (dataset->census[CENSUS_ROWS] > 0)
                : table_type_of(id)->segment_count(dataset->as_read->tables[id]);
        for (size_t i = 0; i < count; i++)
            array_push(&writer->jobs, (struct job){.table = id, .segment = i});
    }
    struct packed_parts head = {0};
    buffer_add(&head.content, SNAPSHOT_MAGIC);
    buffer_add_little_endian(&head.content, SNAPSHOT_VERSION, SNAPSHOT_VERSION_SIZE);
    send_parts(writer, &head);
    return writer;
}

size_t snapshot_writer_job_count(const struct snapshot_writer *writer)
{
    return writer->jobs.count;
}

static void pack_partition(const struct partition_rows *rows, struct packed_parts *parts)
{
    const struct table_type *type = table_type_of(TABLE_REMARKS);
    struct buffer plain = {0}, joins = {0};
    partition_encode(rows, &plain, &joins);
    guide_entry_encode(rows, &parts->guide_entry);
    struct bytes label =
        rows->count ? remark_string(rows->table, rows->table->rows.items[rows->ids[0]].function)
                    : BYTES("");
    pack_part(parts, type->name, type->version, buffer_bytes(&plain), label);
    if (joins.size)
        pack_part(parts, PART_JOINS, 1, buffer_bytes(&joins), label);
    buffer_free(&plain);
    buffer_free(&joins);
}

void snapshot_send_partitions(const struct dataset *dataset)
{
    if (!board_listens(dataset->board))
        return;
    struct partition_plan plan;
    struct buffer letter = {0};
    partition_plan_build(&plan, dataset->tables[TABLE_REMARKS], dataset->blocks);
    for (size_t i = 0; i < partition_plan_count(&plan); i++) {
        struct partition_rows rows = partition_plan_rows(&plan, i);
        struct packed_parts parts = {0};
        pack_partition(&rows, &parts);
        buffer_add_sized(&letter, buffer_bytes(&parts.content));
        buffer_add_sized(&letter, buffer_bytes(&parts.entries));
        buffer_add_sized(&letter, buffer_bytes(&parts.guide_entry));
        packed_parts_free(&parts);
    }
    board_send(dataset->board, LETTER_SNAPSHOT, buffer_bytes(&letter));
    buffer_free(&letter);
    partition_plan_free(&plan);
}

static bool has_sources(const struct snapshot_writer *writer, const struct job *job)
{
    return job->table == TABLE_REMARKS && job->segment == partition_plan_count(&writer->plan);
}

// NULL if the table holds its own rows.
static struct object_shards *shards_of(const struct dataset *dataset, enum table_id id)
{
    const struct location_table *locations = dataset->tables[TABLE_LOCATIONS];
    const struct probe_table *probes = dataset->tables[TABLE_PROBES];
    return id == TABLE_LOCATIONS ? locations->shards : id == TABLE_PROBES ? probes->shards : NULL;
}

static void pack_job(const struct snapshot_writer *writer, struct job *job)
{
    const struct table_type *type = table_type_of(job->table);
    if (job->table == TABLE_REMARKS) {
        struct partition_rows rows = has_sources(writer, job)
                                         ? (struct partition_rows){.table = writer->plan.table}
                                         : partition_plan_rows(&writer->plan, job->segment);
        pack_partition(&rows, &job->parts);
        return;
    }
    struct object_shards *shards = shards_of(writer->dataset->as_read, job->table);
    struct buffer content = {0};
    if (shards) {
        uint64_t size;
        struct bytes frame = object_shards_packed(shards, job->segment, &content, &size);
        add_part(&job->parts, type->name, type->version, size, frame, BYTES(""));
    } else {
        type->encode(writer->dataset->as_read->tables[job->table], job->segment, &content);
        pack_part(&job->parts, type->name, type->version, buffer_bytes(&content), BYTES(""));
    }
    buffer_free(&content);
}

static void send_partition(struct snapshot_writer *writer, struct packed_parts *parts)
{
    struct board *board = writer->dataset->board;
    struct cursor entry = cursor_over(buffer_bytes(&parts->guide_entry),
                                      board ? board_depot(board)->err : &(struct error){0});
    guide_add(&writer->guide, &entry);
    send_parts(writer, parts);
}

static void send_guide(struct snapshot_writer *writer)
{
    struct buffer plain = {0};
    for (size_t i = 0; i < guide_part_count(&writer->guide); i++, plain.size = 0) {
        struct packed_parts parts = {0};
        const char *label = guide_encode_part(&writer->guide, i, &plain);
        pack_part(&parts, PART_GUIDE, GUIDE_VERSION, buffer_bytes(&plain), bytes_of(label));
        send_parts(writer, &parts);
    }
    buffer_free(&plain);
    guide_free(&writer->guide);
}

static void forward_partitions(struct snapshot_writer *writer)
{
    for (struct letters letters =
             board_letters(writer->dataset->board, LETTER_SNAPSHOT, (struct buffer){0});
         letters_next(&letters);) {
        while (cursor_left(&letters.c)) {
            struct packed_parts parts = {0};
            buffer_add(&parts.content, cursor_sized(&letters.c));
            buffer_add(&parts.entries, cursor_sized(&letters.c));
            buffer_add(&parts.guide_entry, cursor_sized(&letters.c));
            send_partition(writer, &parts);
        }
    }
}

static void send_job(struct snapshot_writer *writer, struct job *job)
{
    if (has_sources(writer, job))
        forward_partitions(writer);
    if (job->table == TABLE_REMARKS)
        send_partition(writer, &job->parts);
    else
        send_parts(writer, &job->parts);
    if (has_sources(writer, job))
        send_guide(writer);
}

void snapshot_writer_run(struct snapshot_writer *writer, size_t job)
{
    pack_job(writer, &writer->jobs.items[job]);
    pthread_mutex_lock(&writer->lock);
    writer->jobs.items[job].done = true;
    while (writer->next < writer->jobs.count && writer->jobs.items[writer->next].done)
        send_job(writer, &writer->jobs.items[writer->next++]);
    pthread_mutex_unlock(&writer->lock);
}

static void run_job(void *writer, size_t job)
{
    snapshot_writer_run(writer, job);
}

void snapshot_writer_run_all(struct snapshot_writer *writer, unsigned threads)
{
    parallel_for(writer->jobs.count, threads, run_job, writer);
}

void snapshot_writer_finish(struct snapshot_writer *writer)
{
    struct packed_parts end = {0};
    pack_part(&end, PART_INDEX, 1, buffer_bytes(&writer->index), BYTES(""));
    buffer_add_little_endian(&end.content, writer->size, SNAPSHOT_NUMBER_SIZE);
    send_parts(writer, &end);
    partition_plan_free(&writer->plan);
    pthread_mutex_destroy(&writer->lock);
    array_free(&writer->jobs);
    buffer_free(&writer->index);
    free(writer);
}
