#include "worker/profile/sample_overflow.h"

#include "proto/model/profile/profile_names.h"

enum { PASSED_SEGMENT_SIZE = 4 << 20 };

static void take_names(struct sample_overflow *overflow, struct sample_segment *segment,
                       struct error *err)
{
    overflow->encoded_names = segment->names;
    overflow->symbols = segment->symbols;
    segment->names = segment->symbols = (struct buffer){0};
    struct cursor c = cursor_over(buffer_bytes(&overflow->encoded_names), err);
    listed_names_decode(&overflow->names, &c, segment->name_count);
    overflow->used = memory_zeroed(overflow->names.count, sizeof *overflow->used);
}

static void pass_some(struct sample_overflow *overflow, struct cursor *c, uint32_t traits)
{
    const struct listed_names *names = &overflow->names;
    const struct sample_decoding decoding = {traits, names->ids, names->count, .weight = 1};
    struct sample_rows rows = {names->texts, names->guids, .segment.traits = traits};
    struct sample_frames key = {0};
    struct sample_tree tree = {0};
    while (cursor_left(c) &&
           rows.segment.functions.size + rows.segment.names.size < PASSED_SEGMENT_SIZE &&
           sample_key_decode(c, &decoding, &key) &&
           sample_tree_decode(c, &decoding, &key, &tree, NULL))
        sample_rows_add(&rows, &key, &tree);
    sample_rows_mark_used(&rows, overflow->used);
    struct buffer out = {0};
    sample_rows_finish(&rows, &out);
    if (cursor_ok(c))
        overflow->sink->take(overflow->sink->context, buffer_bytes(&out));
    buffer_free(&out);
    array_free(&key);
    array_free(&tree);
}

void sample_overflow_pass(struct sample_overflow *overflow, struct sample_segment *segment,
                          struct error *err)
{
    if (!overflow->used)
        take_names(overflow, segment, err);
    overflow->size += segment->functions.size;
    struct cursor all = cursor_over(sample_segment_finish(segment), err);
    for (struct cursor c = sample_segment_split(&all); cursor_left(&c) && cursor_ok(&c);)
        pass_some(overflow, &c, segment->traits);
    segment->functions.size = 0;
}

void sample_overflow_finish(struct sample_overflow *overflow, struct sample_segment *segment,
                            struct error *err)
{
    if (!overflow->used)
        return;
    sample_overflow_pass(overflow, segment, err);
    segment->symbols = overflow->symbols;
    segment->name_count = 0;
    for (size_t i = 0; i < overflow->names.count; i++) {
        if (overflow->used[i])
            continue;
        profile_name_encode(overflow->names.texts[i], overflow->names.guids[i], &segment->names);
        segment->name_count++;
    }
    free(overflow->used);
    listed_names_free(&overflow->names);
    buffer_free(&overflow->encoded_names);
}
