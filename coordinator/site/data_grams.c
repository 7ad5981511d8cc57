// The slices' signatures, cut across: a part has the same few words of each. All of them may be
// more than memory holds, so they wait in a pile, cut into *stripes* of some parts each.
#include "coordinator/site/data.h"

#include "proto/base/parallel.h"

enum { WORDS_PER_SHARD = 8192 }; // at most, unless there are more slices than that

size_t data_gram_shards(const struct site_data *data)
{
    size_t shards = 1;
    while (shards < SIGNATURE_WORDS &&
           SIGNATURE_WORDS / shards * data->plan.searched_slices > WORDS_PER_SHARD)
        shards *= 2;
    return data->catalog->indexed ? shards : 0;
}

static size_t count_stripes(const struct site_data *data)
{
    const struct depot *depot = data->signatures.depot;
    uint64_t size = data->plan.searched_slices * sizeof(struct signature);
    return number_min(number_round_down(depot ? 2 * size / (depot->room + 1) : 1),
                      data_gram_shards(data));
}

void data_put_signature_aside(struct site_data *data, size_t slice)
{
    struct signature *signature = data->slices.items[slice].signature;
    size_t stripes = signature && slice < data->plan.searched_slices ? count_stripes(data) : 0;
    struct buffer record = {0};
    for (size_t stripe = 0; stripe < stripes; stripe++) {
        size_t size = sizeof signature->words / stripes;
        buffer_add_ulebs(&record, (uint64_t[]){stripe, slice}, 2);
        buffer_add(&record, (struct bytes){(const char *)signature->words + stripe * size, size});
        pile_add(&data->signatures, &record);
    }
    buffer_free(&record);
    free(signature);
    data->slices.items[slice].signature = NULL;
}

struct stripe {
    struct site_data *data;
    size_t number, parts, width;
    uint32_t *words; // `width` for each slice
    _Atomic uint64_t hash;
};

static void write_part(void *context, size_t index)
{
    struct stripe *stripe = context;
    struct part part = {0};
    size_t words = stripe->width / stripe->parts;
    size_t slices = stripe->data->plan.searched_slices;
    for (size_t slice = 0; slice < slices; slice++) {
        const uint32_t *first = &stripe->words[slice * stripe->width + index * words];
        if (slice + PREFETCH_DISTANCE < slices) {
            __builtin_prefetch(first + PREFETCH_DISTANCE * stripe->width);
            __builtin_prefetch(first + PREFETCH_DISTANCE * stripe->width + words - 1);
        }
        signature_write(first, words, &part);
    }
    stripe->hash +=
        part_write(&part, stripe->data->sink, "grams", stripe->number * stripe->parts + index);
}

uint64_t data_write_grams(struct site_data *data)
{
    size_t stripes = count_stripes(data);
    if (!stripes)
        return 0;
    for (size_t slice = 0; slice < data->plan.searched_slices; slice++)
        data_put_signature_aside(data, slice);
    pile_finish(&data->signatures);
    struct stripe stripe = {data, .parts = data_gram_shards(data) / stripes,
                            .width = SIGNATURE_WORDS / stripes};
    size_t size = stripe.width * sizeof *stripe.words;
    struct pile_reader *reader = pile_open(&data->signatures);
    struct cursor *c = pile_next(reader);
    for (; stripe.number < stripes; stripe.number++) {
        stripe.words = memory_zeroed(data->plan.searched_slices, size);
        for (size_t left = data->signatures.count / stripes; left && c; left--) {
            cursor_uleb(c);
            uint32_t *words = &stripe.words[cursor_uleb(c) * stripe.width];
            memcpy(words, cursor_bytes(c, size).data, size);
            c = pile_next(reader);
        }
        parallel_for(stripe.parts, data->threads, write_part, &stripe);
        free(stripe.words);
    }
    pile_close(reader);
    pile_free(&data->signatures);
    return stripe.hash;
}
