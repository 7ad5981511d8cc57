#include "coordinator/llvm/sample_shard_jobs.h"

struct shard_job {
    const struct depot *depot;
    size_t parcel_size;
    struct sample_table *table;
    ARRAY(uint64_t) guids;        // of the names, as the shard listed them
    ARRAY(uint32_t) name_indexes; // likewise
    ARRAY(uint32_t) key_indexes;  // of the picked functions
    struct sample_profile picked;
    struct sample_output output;
};

static void take_names(struct shard_job *job, struct cursor *listed, struct cursor *brief)
{
    struct profile_names *names = &job->table->names;
    struct profile_name_list list;
    profile_name_list_decode(&list, listed);
    size_t count = list.count;
    uint32_t *ids = profile_names_take(names, &list);
    for (size_t i = 0; i < count; i++) {
        array_push(&job->guids, profile_name_guid(names, ids[i]));
        array_push(&job->name_indexes, cursor_uleb32(brief));
        struct bytes text = cursor_sized(brief);
        if (text.size)
            profile_names_add(names, text);
    }
    free(ids);
}

static void take_rows(struct shard_job *job, const struct parcels *inputs, struct buffer *content)
{
    const struct input input = {.path = "", .kind = INPUT_SNAPSHOT, .weight = 1};
    for (size_t i = 0; i < inputs->all.count; i++)
        if (inputs->all.items[i].port == SHARD_ROWS)
            sample_table_type.merge(job->table,
                                    job->depot->load(job->depot, &inputs->all.items[i], content),
                                    &(struct origin){&input, .input_count = 1}, job->depot->err);
    sample_table_type.finish(job->table, 1);
}

// With the coordinator's texts, the functions are in the order that they have there.
static void take_picks(struct shard_job *job, struct cursor *brief)
{
    const struct sample_profile *all = &job->table->profiles[job->picked.kind];
    for (size_t i = 0; i < all->functions.count; i++) {
        uint32_t pick = cursor_uleb32(brief);
        if (!pick)
            continue;
        array_push(&job->picked.functions, all->functions.items[i]);
        array_push(&job->key_indexes, pick - 1);
    }
}

static uint32_t id_of_listed(const struct shard_job *job, size_t listed)
{
    return profile_names_find(&job->table->names,
                              &(struct hashed_name){.hash = job->guids.items[listed]});
}

static void survey(const struct shard_job *job)
{
    struct sample_encoder encoder;
    sample_encoder_init(&encoder, &job->output);
    sample_encoder_survey(&encoder);
    struct buffer out = {0};
    for (size_t i = 0; i < job->guids.count; i++)
        buffer_add_byte(&out, (uint8_t)encoder.name_indexes[id_of_listed(job, i)]);
    count_summary_encode(&encoder.summary, &out);
    job->depot->store(job->depot, SAMPLE_PORT_SURVEY, 0, buffer_bytes(&out));
    buffer_free(&out);
    sample_encoder_free(&encoder);
}

// Moves the record of a function to the parcel in hand, which is stored when it is full.
static void add_record(const struct shard_job *job, size_t function, enum sample_job_port port,
                       struct buffer *record, struct buffer *parcel)
{
    buffer_add_sized(parcel, buffer_bytes(record));
    record->size = 0;
    if (parcel->size < job->parcel_size && function + 1 < job->picked.functions.count)
        return;
    job->depot->store(job->depot, port, 0, buffer_bytes(parcel));
    buffer_free(parcel);
}

static void print(const struct shard_job *job)
{
    struct buffer text = {0}, parcel = {0};
    bool whole = true;
    for (size_t i = 0; i < job->picked.functions.count; i++) {
        whole &= sample_print_functions(&job->output, i, i + 1, &text);
        add_record(job, i, SAMPLE_PORT_FUNCTIONS, &text, &parcel);
    }
    if (!whole)
        job->depot->store(job->depot, SAMPLE_PORT_LOST, 0, BYTES(""));
    buffer_free(&text);
}

static void encode(const struct shard_job *job)
{
    struct sample_encoder encoder;
    sample_encoder_init(&encoder, &job->output);
    for (size_t i = 0; i < job->guids.count; i++)
        encoder.name_indexes[id_of_listed(job, i)] = job->name_indexes.items[i];
    struct encoded_run run = {0}, parcels = {0};
    struct buffer sizes = {0}, parcel_of_sizes = {0};
    for (size_t i = 0; i < job->picked.functions.count; i++) {
        encoder.key_indexes[i] = job->key_indexes.items[i];
        sample_encode_functions(&encoder, i, i + 1, &run);
        for (size_t part = 0; part < ENCODED_PART_COUNT; part++) {
            buffer_add_uleb(&sizes, run.parts[part].size);
            add_record(job, i, SAMPLE_PORT_FUNCTIONS + part, &run.parts[part],
                       &parcels.parts[part]);
        }
        add_record(job, i, SAMPLE_PORT_SIZES, &sizes, &parcel_of_sizes);
    }
    for (size_t part = 0; part < ENCODED_PART_COUNT; part++)
        buffer_free(&run.parts[part]);
    buffer_free(&sizes);
    sample_encoder_free(&encoder);
}

void sample_shards_run_job(struct reduction *task)
{
    static void (*const jobs[SAMPLE_JOB_COUNT])(const struct shard_job *) = {survey, print, encode};
    struct shard_job job = {&task->depot, .table = sample_table_type.create()};
    size_t which = cursor_below(&task->terms, SAMPLE_JOB_COUNT);
    job.picked.kind = (uint32_t)cursor_below(&task->terms, SAMPLE_KIND_COUNT);
    job.picked.attributes = cursor_uleb32(&task->terms);
    job.output = (struct sample_output){&job.table->names, &job.picked, .threads = 1,
                                        .vtables = cursor_below(&task->terms, 2)};
    job.parcel_size = cursor_uleb32(&task->terms);

    struct buffer briefing = {0}, content = {0};
    struct cursor brief = reduction_open(task, SAMPLE_PORT_BRIEF, &briefing);
    struct cursor listed = reduction_open(task, SHARD_NAMES, &content);
    take_names(&job, &listed, &brief);
    take_rows(&job, &task->inputs, &content);
    buffer_free(&content);
    take_picks(&job, &brief);
    if (cursor_finish(&brief))
        jobs[which](&job);

    buffer_free(&briefing);
    array_free(&job.guids);
    array_free(&job.name_indexes);
    array_free(&job.key_indexes);
    array_free(&job.picked.functions);
    sample_table_type.destroy(job.table);
}
