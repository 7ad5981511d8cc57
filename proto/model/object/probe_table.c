#include "proto/model/object/probe_table.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/object/probe_shards.h"

// The fewest bytes that each takes in a segment.
enum { DESCRIPTOR_SIZE = 17, BODY_SIZE = 3, FRAME_SIZE = 11, PROBE_SIZE = 5 };

void probe_file_free(struct probe_file *file)
{
    array_free(&file->descriptors);
    array_free(&file->bodies);
    array_free(&file->frames);
    array_free(&file->probes);
}

// Addresses are stored as differences from `last_address`.
static void encode_frame(const struct probe_file *file, const struct probe_frame *frame,
                         uint64_t *last_address, struct buffer *out)
{
    buffer_add_little_endian(out, frame->guid, HASH_SIZE);
    buffer_add_uleb(out, frame->depth);
    buffer_add_uleb(out, frame->call_index);
    buffer_add_uleb(out, frame->probe_count);
    for (size_t i = 0; i < frame->probe_count; i++) {
        const struct probe *probe = &file->probes.items[frame->first_probe + i];
        buffer_add_uleb(out, probe->index);
        buffer_add_uleb(out, probe->discriminator);
        buffer_add_uleb(out, probe->type);
        buffer_add_uleb(out, probe->attributes);
        buffer_add_sleb(out, (int64_t)(probe->address - *last_address));
        *last_address = probe->address;
    }
}

static void decode_probes(struct cursor *c, struct probe_file *file, struct probe_frame *frame)
{
    frame->first_probe = (uint32_t)file->probes.count;
    frame->probe_count = (uint32_t)cursor_count(c, PROBE_SIZE);
    for (size_t i = 0; i < frame->probe_count; i++) {
        struct probe probe = {.frame = (uint32_t)file->frames.count, .index = cursor_uleb32(c)};
        probe.discriminator = cursor_uleb32(c);
        probe.type = (uint8_t)cursor_below(c, PROBE_TYPE_LIMIT);
        probe.attributes = (uint8_t)cursor_below(c, PROBE_ATTRIBUTE_LIMIT);
        probe.address = file->probes.count ? array_last(&file->probes)->address : 0;
        probe.address += (uint64_t)cursor_sleb(c);
        array_push(&file->probes, probe);
    }
}

static void decode_frame(struct cursor *c, struct probe_file *file, bool root)
{
    struct probe_frame frame = {.guid = cursor_uint(c, HASH_SIZE)};
    uint32_t deepest = root ? 0 : array_last(&file->frames)->depth + 1;
    frame.depth = (uint32_t)cursor_below(c, number_min(deepest, PROBE_MAX_DEPTH) + 1);
    frame.call_index = cursor_uleb32(c);
    if (!root && !frame.depth)
        cursor_fail(c, "an inline tree has two roots");
    if (frame.depth && !root) {
        frame.parent = (uint32_t)file->frames.count - 1;
        while (file->frames.items[frame.parent].depth >= frame.depth)
            frame.parent = file->frames.items[frame.parent].parent;
    }
    decode_probes(c, file, &frame);
    array_push(&file->frames, frame);
}

// Leaves out the addresses, which linking changes.
static uint64_t body_identity(const struct probe_file *file, const struct probe_body *body)
{
    uint64_t hash = 0;
    for (size_t f = 0; f < body->frame_count; f++) {
        const struct probe_frame *frame = &file->frames.items[body->first_frame + f];
        hash = hash_mix(hash_mix(hash_mix(hash, frame->guid), frame->depth), frame->call_index);
        for (size_t i = 0; i < frame->probe_count; i++)
            hash = hash_mix(hash, file->probes.items[frame->first_probe + i].index);
    }
    return hash;
}

static void decode_body(struct cursor *c, struct probe_file *file, struct interner *strings)
{
    struct probe_body body = {.section = object_text_keep(strings, cursor_sized(c)),
                              .first_frame = (uint32_t)file->frames.count};
    size_t earlier_probes = file->probes.count;
    body.placed = cursor_below(c, 2);
    body.frame_count = (uint32_t)cursor_count(c, FRAME_SIZE);
    if (!body.frame_count)
        cursor_fail(c, "an inline tree has no root");
    for (size_t i = 0; i < body.frame_count; i++)
        decode_frame(c, file, i == 0);
    body.probe_count = (uint32_t)(file->probes.count - earlier_probes);
    body.identity = body_identity(file, &body);
    array_push(&file->bodies, body);
}

void probe_descriptors_encode(const struct probe_file *file, struct buffer *segment)
{
    buffer_add_uleb(segment, file->descriptors.count);
    for (size_t i = 0; i < file->descriptors.count; i++) {
        const struct probe_descriptor *descriptor = &file->descriptors.items[i];
        buffer_add_little_endian(segment, descriptor->guid, HASH_SIZE);
        buffer_add_little_endian(segment, descriptor->checksum, HASH_SIZE);
        buffer_add_sized(segment, descriptor->name);
    }
}

void probe_content_encode(const struct probe_file *file, struct buffer *segment)
{
    probe_descriptors_encode(file, segment);
    buffer_add_uleb(segment, file->bodies.count);
    uint64_t last_address = 0;
    for (size_t i = 0; i < file->bodies.count; i++) {
        const struct probe_body *body = &file->bodies.items[i];
        buffer_add_sized(segment, body->section);
        buffer_add_uleb(segment, body->placed);
        buffer_add_uleb(segment, body->frame_count);
        for (size_t f = 0; f < body->frame_count; f++)
            encode_frame(file, &file->frames.items[body->first_frame + f], &last_address, segment);
    }
}

void probe_file_encode(const struct probe_file *file, struct buffer *segment)
{
    object_source_encode(&file->source, segment);
    probe_content_encode(file, segment);
}

uint64_t probe_file_content(const struct probe_file *file)
{
    if (file->content)
        return file->content;
    struct buffer content = {0};
    probe_content_encode(file, &content);
    uint64_t hash = hash_bytes(buffer_bytes(&content)) | 1;
    buffer_free(&content);
    return hash;
}

void probe_descriptors_decode(struct cursor *c, struct interner *strings, struct probe_file *file)
{
    for (size_t left = cursor_count(c, DESCRIPTOR_SIZE); left; left--) {
        struct probe_descriptor descriptor = {.guid = cursor_uint(c, HASH_SIZE)};
        descriptor.checksum = cursor_uint(c, HASH_SIZE);
        descriptor.name = object_text_keep(strings, cursor_sized(c));
        array_push(&file->descriptors, descriptor);
    }
}

bool probe_file_decode(struct cursor *c, const struct origin *origin, struct interner *strings,
                       struct probe_file *file)
{
    file->source = object_source_decode(c, origin, strings);
    probe_descriptors_decode(c, strings, file);
    for (size_t left = cursor_count(c, BODY_SIZE); left && cursor_ok(c); left--)
        decode_body(c, file, strings);
    return cursor_finish(c);
}

// Every object repeats those of its headers.
static void take_descriptors(struct probe_table *table, struct probe_file *file)
{
    for (size_t i = 0; i < file->descriptors.count; i++) {
        const struct probe_descriptor *descriptor = &file->descriptors.items[i];
        uint64_t key = hash_mix(hash_mix(hash_mix(0, descriptor->guid), descriptor->checksum),
                                (uintptr_t)descriptor->name.data);
        if (id_map_add(&table->descriptor_keys, key) == table->descriptors.count)
            array_push(&table->descriptors, *descriptor);
    }
    if (file->content)
        array_free(&file->descriptors);
}

static bool merge(void *opaque, struct bytes segment, const struct origin *origin,
                  struct error *err)
{
    struct probe_table *table = opaque;
    struct cursor c = cursor_over(segment, err);
    struct probe_file file = {0};
    bool is_outline = object_cut_open(&c, origin, &file.content);
    file.content |= is_outline;
    table->merged_bytes += segment.size;
    if (!(is_outline ? probe_outline_decode : probe_file_decode)(&c, origin, &table->strings,
                                                                 &file)) {
        probe_file_free(&file);
        return false;
    }
    take_descriptors(table, &file);
    array_push(&table->files, file);
    return true;
}

static int compare_files(const void *left, const void *right, void *context)
{
    (void)context;
    const struct probe_file *a = left, *b = right;
    int order = object_source_compare(&a->source, &b->source);
    return order ? order : number_compare(probe_file_content(a), probe_file_content(b));
}

static int compare_descriptors(const void *left, const void *right, void *context)
{
    (void)context;
    const struct probe_descriptor *a = left, *b = right;
    int order = number_compare(a->guid, b->guid);
    if (!order)
        order = number_compare(a->checksum, b->checksum);
    return order ? order : bytes_compare(a->name, b->name);
}

static void count_file(struct probe_table *table, struct probe_file *file,
                       struct object_repeats *repeats)
{
    for (size_t i = 0; i < file->bodies.count; i++) {
        struct probe_body *body = &file->bodies.items[i];
        struct bytes first = object_repeats_check(repeats, &file->source, body->identity);
        body->counted = !first.size;
        if (!body->counted && !file->repeated_bodies++)
            file->repeat_of = first;
        table->probe_count += body->counted ? body->probe_count : 0;
    }
}

void probe_table_order_files(struct probe_table *table)
{
    sort_items(table->files.items, table->files.count, sizeof *table->files.items, compare_files,
               NULL);
    struct object_repeats repeats = {0};
    for (size_t i = 0; i < table->files.count; i++)
        count_file(table, &table->files.items[i], &repeats);
    object_repeats_free(&repeats);
}

// No reader makes them, and without shards they have no probes.
static void drop_outlines(struct probe_table *table)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->files.count; i++) {
        if (table->files.items[i].content)
            probe_file_free(&table->files.items[i]);
        else
            table->files.items[kept++] = table->files.items[i];
    }
    table->files.count = kept;
}

static void finish(void *opaque, unsigned threads)
{
    (void)threads;
    struct probe_table *table = opaque;
    if (!table->shards) {
        drop_outlines(table);
        probe_table_order_files(table);
        for (uint32_t i = 0; i < table->files.count; i++)
            probe_tally_add_file(table->tally, &table->files.items[i], i);
    }
    object_shards_finish(table->shards);
    if (table->shards)
        probe_tally_count_distinct(table->tally, table->shards);
    id_map_free(&table->descriptor_keys);
    sort_items(table->descriptors.items, table->descriptors.count, sizeof *table->descriptors.items,
               compare_descriptors, NULL);
}

const struct probe_descriptor *probe_table_find(const struct probe_table *table, uint64_t guid)
{
    size_t low = COUNT_BEFORE(table->descriptors.count, i, table->descriptors.items[i].guid < guid);
    if (low == table->descriptors.count || table->descriptors.items[low].guid != guid)
        return NULL;
    return &table->descriptors.items[low];
}

size_t probe_inline_chain(const struct probe_file *file, uint32_t frame,
                          const struct probe_frame *chain[PROBE_MAX_DEPTH])
{
    const struct probe_frame *frames = file->frames.items;
    for (const struct probe_frame *at = &frames[frame]; at->depth; at = &frames[at->parent])
        chain[at->depth - 1] = at;
    return frames[frame].depth;
}

static size_t segment_count(const void *opaque)
{
    const struct probe_table *table = opaque;
    return table->files.count;
}

static void encode(const void *opaque, size_t segment, struct buffer *out)
{
    const struct probe_table *table = opaque;
    if (table->shards)
        object_shards_encode(table->shards, segment, out);
    else
        probe_file_encode(&table->files.items[segment], out);
}

static void *create(void)
{
    struct probe_table *table = memory_zeroed(1, sizeof *table);
    table->tally = memory_zeroed(1, sizeof *table->tally);
    return table;
}

static void destroy(void *opaque)
{
    struct probe_table *table = opaque;
    for (size_t i = 0; i < table->files.count; i++)
        probe_file_free(&table->files.items[i]);
    array_free(&table->files);
    array_free(&table->descriptors);
    id_map_free(&table->descriptor_keys);
    probe_tally_free(table->tally);
    free(table->tally);
    object_shards_free(table->shards);
    interner_free(&table->strings);
    free(table);
}

const struct table_type probe_table_type = {
    .name = "probes",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
    .sharding = &probe_sharding,
};
