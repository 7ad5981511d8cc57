#include "proto/model/object/probe_shards.h"

// With what a tally and its sheets take.
enum { WEIGHT_PER_BYTE = 12 };

static uint64_t weight(const void *table)
{
    return ((const struct probe_table *)table)->merged_bytes * WEIGHT_PER_BYTE;
}

// Most objects have none.
static uint64_t guess(const struct input *input)
{
    (void)input;
    return 0;
}

// The source, the descriptors, and each body's identity and number of probes.
static void encode_outline(const struct probe_file *file, struct buffer *out)
{
    object_source_encode(&file->source, out);
    probe_descriptors_encode(file, out);
    for (size_t i = 0; i < file->bodies.count; i++) {
        buffer_add_little_endian(out, file->bodies.items[i].identity, HASH_SIZE);
        buffer_add_uleb(out, file->bodies.items[i].probe_count);
    }
}

bool probe_outline_decode(struct cursor *c, const struct origin *origin, struct interner *strings,
                          struct probe_file *file)
{
    file->source = object_source_decode(c, origin, strings);
    probe_descriptors_decode(c, strings, file);
    while (cursor_left(c)) {
        struct probe_body body = {.section = BYTES(""), .identity = cursor_uint(c, HASH_SIZE)};
        body.probe_count = cursor_uleb32(c);
        array_push(&file->bodies, body);
    }
    return cursor_ok(c);
}

static bool split(struct bytes segment, uint32_t version, struct segment_cut *cut,
                  struct error *err)
{
    (void)version;
    struct interner strings = {0};
    struct probe_file file = {0};
    struct cursor c = cursor_over(segment, err), start = c;
    if (probe_file_decode(&c, &(struct origin){&(struct input){.path = ""}, .input_count = 1},
                          &strings, &file)) {
        file.source.whole_path = cursor_uleb(&start);
        uint64_t content = probe_file_content(&file);
        object_cut_begin(&cut->kept, MARK_OUTLINE, content);
        encode_outline(&file, &cut->kept);
        buffer_add(&cut->pieces[shard_of(content, cut->count)], segment);
    }
    probe_file_free(&file);
    interner_free(&strings);
    return cursor_ok(&c);
}

// For each file in order: its key, and the bodies that are not counted.
static void brief(void *opaque, struct buffer *out)
{
    struct probe_table *table = opaque;
    probe_table_order_files(table);
    table->shards = object_shards_new(table->files.count, PROBE_ORDER);
    for (size_t i = 0; i < table->files.count; i++) {
        const struct probe_file *file = &table->files.items[i];
        buffer_add_little_endian(out, object_cut_key(&file->source, file->content), HASH_SIZE);
        buffer_add_uleb(out, file->repeated_bodies);
        for (size_t body = 0; body < file->bodies.count; body++)
            if (!file->bodies.items[body].counted)
                buffer_add_uleb(out, body);
    }
}

// Files of one key are alike to the byte, and so is what is counted of them.
static void send(void *shard, struct cursor *briefing, const struct depot *depot)
{
    struct probe_table *table = shard;
    struct id_map keys = {0};
    uint32_t *files = memory_alloc(table->files.count, sizeof *files); // by id in `keys`
    for (uint32_t i = 0; i < table->files.count; i++) {
        struct probe_file *file = &table->files.items[i];
        if (!file->content)
            files[id_map_add(&keys, object_cut_key(&file->source, probe_file_content(file)))] = i;
        for (size_t body = 0; body < file->bodies.count; body++)
            file->bodies.items[body].counted = true;
    }
    struct buffer body = {0};
    for (uint32_t number = 0, id, left = (uint32_t)table->files.count;
         left && cursor_left(briefing); number++) {
        bool own = id_map_find(&keys, cursor_uint(briefing, HASH_SIZE), &id);
        struct probe_file *file = own ? &table->files.items[files[id]] : NULL;
        for (size_t repeats = cursor_count(briefing, 1); repeats; repeats--) {
            uint64_t repeat = cursor_uleb(briefing);
            if (file && repeat < file->bodies.count)
                file->bodies.items[repeat].counted = false;
        }
        if (!file)
            continue;
        left--;
        body.size = 0;
        probe_content_encode(file, &body);
        object_store_packed(depot, number, &file->source, buffer_bytes(&body));
        probe_tally_add_file(table->tally, file, number);
    }
    probe_tally_store(table->tally, depot);
    buffer_free(&body);
    id_map_free(&keys);
    free(files);
}

static void receive(void *opaque, const struct parcels *sent, const struct depot *depot)
{
    struct probe_table *table = opaque;
    struct buffer content = {0};
    struct cursor summary = object_shards_receive(table->shards, sent, depot, &content);
    probe_tally_add_summary(table->tally, &summary);
    buffer_free(&content);
}

const struct sharding probe_sharding = {
    .weight = weight,
    .most_weight_per_byte = WEIGHT_PER_BYTE,
    .guess = guess,
    .split = split,
    .brief = brief,
    .send = send,
    .receive = receive,
};
