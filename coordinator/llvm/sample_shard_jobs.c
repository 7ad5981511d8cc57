#include "coordinator/llvm/sample_shard_jobs.h"

#include "proto/base/number.h"

// The parcels of all shards together take this part of the memory.
enum { PARTS_FOR_PARCELS = 16 };
#define LARGEST_PARCEL (256 * KIB)

static size_t shard_count(const struct sample_output *output)
{
    return output->shards->sent.count;
}

static const struct depot *depot_of(const struct sample_output *output)
{
    return output->shards->farm->depot;
}

static size_t shard_of_function(const struct sample_output *output,
                                const struct sample_function *function)
{
    return shard_of(profile_name_guid(output->names, sample_function_name(function)),
                    shard_count(output));
}

// The names borrow from `content`. The caller frees them.
static struct profile_name_list load_names(const struct sample_output *output, size_t shard,
                                           struct buffer *content)
{
    const struct depot *depot = depot_of(output);
    const struct parcel *parcel = &output->shards->sent.items[shard].all.items[SHARD_NAMES];
    struct cursor c = cursor_over(depot->load(depot, parcel, content), depot->err);
    struct profile_name_list names;
    profile_name_list_decode(&names, &c);
    return names;
}

// Another shard, or an object, may know the text of a name that this one has as a hash.
static void brief_on_names(const struct sample_output *output, size_t shard,
                           const uint32_t *name_indexes, struct buffer *out)
{
    struct buffer content = {0};
    struct profile_name_list names = load_names(output, shard, &content);
    for (size_t i = 0; i < names.count; i++) {
        uint32_t id = profile_names_find(output->names, &names.items[i]);
        struct bytes text = profile_name_text(output->names, id);
        buffer_add_uleb(out, name_indexes ? name_indexes[id] : 0);
        buffer_add_sized(out, bytes_equal(text, names.items[i].text) ? BYTES("") : text);
    }
    free(names.items);
    buffer_free(&content);
}

// By shard. The caller frees them.
static struct buffer *list_picks(const struct sample_output *output, const uint32_t *key_indexes)
{
    const struct sample_profile *all = output->unfiltered, *picked = output->profile;
    struct buffer *picks = memory_zeroed(shard_count(output), sizeof *picks);
    for (size_t i = 0, next = 0; i < all->functions.count; i++) {
        const struct sample_function *function = all->functions.items[i];
        bool is_picked =
            next < picked->functions.count && picked->functions.items[next] == function;
        buffer_add_uleb(&picks[shard_of_function(output, function)],
                        is_picked + (is_picked && key_indexes ? (uint64_t)key_indexes[next] : 0));
        next += is_picked;
    }
    return picks;
}

// `encoder` is NULL unless it has numbered the names and keys.
static struct reduce_order *run_job(const struct sample_output *output, enum sample_job job,
                                    const struct sample_encoder *encoder)
{
    const struct reduce_farm *farm = output->shards->farm;
    size_t count = shard_count(output);
    const uint64_t terms[] = {job, output->profile->kind, output->profile->attributes,
                              output->vtables,
                              number_min(farm->memory / PARTS_FOR_PARCELS / count, LARGEST_PARCEL)};
    struct reduce_order *orders = memory_zeroed(count, sizeof *orders);
    struct buffer *picks = list_picks(output, encoder ? encoder->key_indexes : NULL), brief = {0};
    for (size_t i = 0; i < count; i++, brief.size = 0) {
        const struct parcels *sent = &output->shards->sent.items[i];
        brief_on_names(output, i, encoder ? encoder->name_indexes : NULL, &brief);
        buffer_add(&brief, buffer_bytes(&picks[i]));
        buffer_free(&picks[i]);
        buffer_add_ulebs(&orders[i].terms, terms, COUNT_OF(terms));
        array_append(&orders[i].inputs.all, sent->all.items, sent->all.count);
        array_push(&orders[i].inputs.all,
                   farm->depot->store(farm->depot, SAMPLE_PORT_BRIEF, 0, buffer_bytes(&brief)));
    }
    free(picks);
    buffer_free(&brief);
    farm->run(farm, "write-samples", orders, count);
    return orders;
}

// One shard's records at one port.
struct records {
    size_t next; // of its parcels
    struct buffer content;
    struct cursor c;
};

static struct bytes next_record(struct records *records, const struct parcels *parcels,
                                uint32_t port, const struct depot *depot)
{
    for (; !cursor_left(&records->c) && records->next < parcels->all.count; records->next++)
        if (parcels->all.items[records->next].port == port)
            records->c = cursor_over(
                depot->load(depot, &parcels->all.items[records->next], &records->content),
                depot->err);
    if (cursor_left(&records->c))
        return cursor_sized(&records->c);
    fail_with(depot->err, "a worker wrote too few of its functions");
    return BYTES("");
}

void sample_shards_pour(const struct sample_output *output, const struct reduce_order *orders,
                        enum sample_job_port port, const struct segment_sink *sink)
{
    const struct depot *depot = depot_of(output);
    struct records *records = memory_zeroed(shard_count(output), sizeof *records);
    struct buffer joined = {0};
    for (size_t i = 0, count = output->profile->functions.count; i < count && depot_ok(depot);
         i++) {
        size_t shard = shard_of_function(output, output->profile->functions.items[i]);
        buffer_add(&joined, next_record(&records[shard], &orders[shard].outputs, port, depot));
        if (joined.size >= LARGEST_PARCEL || i + 1 == count) {
            sink->take(sink->context, buffer_bytes(&joined));
            joined.size = 0;
        }
    }
    for (size_t i = 0; i < shard_count(output); i++)
        buffer_free(&records[i].content);
    free(records);
    buffer_free(&joined);
}

void sample_shards_survey(struct sample_encoder *encoder)
{
    const struct sample_output *output = encoder->output;
    struct reduce_order *orders = run_job(output, SAMPLE_JOB_SURVEY, NULL);
    struct buffer listed = {0}, content = {0};
    for (size_t shard = 0; shard < shard_count(output) && depot_ok(depot_of(output)); shard++) {
        struct profile_name_list names = load_names(output, shard, &listed);
        struct reduction result = {.inputs = orders[shard].outputs, .depot = *depot_of(output)};
        struct cursor c = reduction_open(&result, SAMPLE_PORT_SURVEY, &content);
        for (size_t i = 0; i < names.count; i++)
            if (cursor_uint(&c, 1))
                encoder->name_indexes[profile_names_find(output->names, &names.items[i])] = 1;
        count_summary_add_encoded(&encoder->summary, &c);
        free(names.items);
    }
    buffer_free(&listed);
    buffer_free(&content);
    reduce_orders_free(orders, shard_count(output));
}

bool sample_shards_print(const struct sample_output *output, const struct segment_sink *sink)
{
    struct reduce_order *orders = run_job(output, SAMPLE_JOB_PRINT, NULL);
    sample_shards_pour(output, orders, SAMPLE_PORT_FUNCTIONS, sink);
    bool lost = false;
    for (size_t i = 0; i < shard_count(output); i++)
        for (size_t at = 0; at < orders[i].outputs.all.count; at++)
            lost |= orders[i].outputs.all.items[at].port == SAMPLE_PORT_LOST;
    reduce_orders_free(orders, shard_count(output));
    return !lost;
}

static void append(void *buffer, struct bytes more)
{
    buffer_add(buffer, more);
}

void sample_shards_encode(struct sample_encoder *encoder)
{
    const struct sample_output *output = encoder->output;
    encoder->orders = run_job(output, SAMPLE_JOB_ENCODE, encoder);
    struct buffer sizes = {0};
    sample_shards_pour(output, encoder->orders, SAMPLE_PORT_SIZES,
                       &(struct segment_sink){append, &sizes});
    struct cursor c = cursor_over(buffer_bytes(&sizes), depot_of(output)->err);
    for (size_t i = 0; i < output->profile->functions.count; i++) {
        encoder->offsets[i] = encoder->sizes[ENCODED_FUNCTIONS];
        for (size_t part = 0; part < ENCODED_PART_COUNT; part++)
            encoder->sizes[part] += cursor_uleb(&c);
    }
    buffer_free(&sizes);
}
