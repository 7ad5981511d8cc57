// The slices' signatures, cut across: a part has the same few words of each.
#include "coordinator/site/data.h"

enum { WORDS_PER_SHARD = 8192 }; // at most, unless there are more slices than that

size_t data_gram_shards(const struct site_data *data)
{
    size_t shards = 1;
    while (shards < SIGNATURE_WORDS &&
           SIGNATURE_WORDS / shards * data->plan.searched_slices > WORDS_PER_SHARD)
        shards *= 2;
    return data->catalog->indexed ? shards : 0;
}

uint64_t data_write_grams(struct site_data *data, size_t index)
{
    struct part part = {0};
    size_t words = SIGNATURE_WORDS / number_max(1, data_gram_shards(data));
    for (size_t slice = 0; slice < data->plan.searched_slices; slice++)
        signature_write(data->slices.items[slice].signature, index * words, (index + 1) * words,
                        &part);
    return part_write(&part, data->sink, "grams", index);
}
