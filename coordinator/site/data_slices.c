// Who writes which slice, and what the coordinator is told of those that it did not.
#include "coordinator/site/data.h"

#include "proto/base/parallel.h"

void data_claim_remarks(struct site_data *data, const struct catalog *catalog)
{
    const uint32_t *starts = catalog->slice_starts.items;
    for (size_t i = 0; i + 1 < catalog->slice_starts.count; i++)
        if (starts[i] < starts[i + 1])
            data->slices.items[i] =
                (struct slice){SLICE_REMARKS, catalog, .first = starts[i], .end = starts[i + 1]};
}

static void claim_digest(struct site_data *data, size_t slice, const struct catalog *catalog,
                         struct digest digest)
{
    data->slices.items[slice] =
        (struct slice){SLICE_DIGEST, catalog, .digest = digest, .end = digest.bundles.count};
}

void data_claim_order_digests(struct site_data *data, const struct catalog *catalog)
{
    struct digest of_order[ORDER_COUNT];
    digests_of_orders(of_order, catalog);
    for (size_t order = 0; order < ORDER_COUNT; order++)
        claim_digest(data, data->plan.first_digest + order, catalog, of_order[order]);
}

void data_claim_file_digest(struct site_data *data, size_t index, const struct catalog *catalog)
{
    struct digest digest = digest_of_file(catalog, data->plan.digested_files.ids.items[index]);
    if (digest_pays(&digest, data->plan.grain))
        claim_digest(data, data->plan.first_digest + ORDER_COUNT + index, catalog, digest);
    else
        array_free(&digest.bundles);
}

struct running {
    struct site_data *data;
    uint64_t (*job)(struct site_data *data, size_t index);
};

static void run_job(void *context, size_t index)
{
    const struct running *running = context;
    running->data->stamp += running->job(running->data, index);
}

void data_run(struct site_data *data, uint64_t (*job)(struct site_data *, size_t), size_t count)
{
    parallel_for(count, data->threads, run_job, &(struct running){data, job});
}

static uint64_t write_slice(struct site_data *data, size_t index)
{
    struct slice *slice = &data->slices.items[index];
    if (!slice->catalog)
        return 0;
    slice->size = slice->end - slice->first;
    return (slice->sheet ? data_write_cells : data_write_remarks)(data, index);
}

void data_write_slices(struct site_data *data)
{
    data_run(data, write_slice, data->slices.count);
}

static void encode_slices(const struct site_data *data, struct buffer *out)
{
    for (size_t i = 0; i < data->slices.count; i++) {
        const struct slice *slice = &data->slices.items[i];
        if (!slice->catalog)
            continue;
        buffer_add_ulebs(out, (uint64_t[]){i, slice->size, slice->files.ids.count}, 3);
        for (size_t at = 0; at < slice->files.ids.count; at++)
            buffer_add_uleb(out, slice->files.ids.items[at]);
        remark_totals_encode(&slice->totals, out);
        buffer_add_byte(out, slice->signature != NULL);
        for (size_t at = 0; slice->signature && at < SIGNATURE_WORDS; at++)
            buffer_add_little_endian(out, slice->signature->words[at], sizeof(uint32_t));
    }
}

void data_send_slices(struct site_data *data)
{
    struct buffer letter = {0};
    data_write_slices(data);
    encode_slices(data, &letter);
    data->sink.depot->store(data->sink.depot, LETTER_SLICES, 0, buffer_bytes(&letter));
    buffer_free(&letter);
}

void data_decode_slices(struct site_data *data, struct cursor *c)
{
    while (cursor_left(c)) {
        size_t index = cursor_below(c, data->slices.count);
        struct slice *slice = &data->slices.items[index];
        slice->size = cursor_uleb32(c);
        for (size_t left = cursor_count(c, 1); left; left--) {
            uint32_t file = (uint32_t)cursor_below(c, data->catalog->files.count);
            if (cursor_ok(c))
                array_push(&slice->files.ids, file);
        }
        remark_totals_merge(&slice->totals, c);
        if (!cursor_below(c, 2))
            continue;
        slice->signature = slice->signature ? slice->signature : signature_new();
        for (size_t at = 0; at < SIGNATURE_WORDS; at++)
            slice->signature->words[at] = (uint32_t)cursor_uint(c, sizeof(uint32_t));
        data_put_signature_aside(data, index);
    }
}
