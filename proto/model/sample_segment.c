#include "proto/model/sample_segment.h"

#include "proto/base/number.h"
#include "proto/model/profile_names.h"

enum {
    TAG_TYPE_MASK = 7,
    TAG_DISCRIMINATOR = 1 << 3,
    TAG_METADATA = 1 << 4,
    TAG_CLOSED_SHIFT = 5,
    TAG_CLOSED_FOLLOWS = 7,

    SMALLEST_FRAME = 3,
    SMALLEST_ENTRY = 3,
};

uint32_t sample_segment_add_guid(struct sample_segment *segment, uint64_t guid)
{
    profile_name_encode(BYTES(""), guid, &segment->names);
    return segment->name_count++;
}

uint32_t sample_segment_add_name(struct sample_segment *segment, struct bytes text)
{
    uint64_t guid;
    if (!text.size)
        return sample_segment_add_guid(segment, 0);
    if (text.data[0] >= '1' && text.data[0] <= '9' && bytes_to_uint(text, &guid))
        return sample_segment_add_guid(segment, guid);
    profile_name_encode(text, 0, &segment->names);
    return segment->name_count++;
}

void sample_segment_add_symbol(struct sample_segment *segment, struct bytes text)
{
    buffer_add_sized(&segment->symbols, text);
    segment->symbol_count++;
}

static inline void encode_entry(const struct sample_entry *entry, uint32_t closed,
                                struct buffer *out)
{
    enum sample_type type = sample_type_of(entry);
    uint32_t discriminator = sample_discriminator(entry);
    bool has_metadata = entry->checksum | entry->stamp;
    buffer_add_byte(out, (uint8_t)(type | (discriminator ? TAG_DISCRIMINATOR : 0) |
                                   (has_metadata ? TAG_METADATA : 0) |
                                   number_min(closed, TAG_CLOSED_FOLLOWS) << TAG_CLOSED_SHIFT));
    if (closed >= TAG_CLOSED_FOLLOWS)
        buffer_add_uleb(out, closed);
    buffer_add_uleb(out, sample_offset(entry));
    if (discriminator)
        buffer_add_uleb(out, discriminator);
    if (sample_type_has_name(type))
        buffer_add_uleb(out, entry->name);
    buffer_add_uleb(out, entry->count);
    if (has_metadata) {
        buffer_add_little_endian(out, entry->checksum, sizeof entry->checksum);
        buffer_add_uleb(out, entry->stamp & ~(uint32_t)STAMP_APART);
    }
}

void sample_segment_add_function(struct sample_segment *segment, const struct sample_frames *key,
                                 const struct sample_tree *tree)
{
    struct buffer *out = &segment->functions;
    buffer_add_uleb(out, key->count);
    for (size_t i = 0; i < key->count; i++) {
        buffer_add_uleb(out, key->items[i].name);
        buffer_add_uleb(out, key->items[i].offset);
        buffer_add_uleb(out, key->items[i].discriminator);
    }
    buffer_add_uleb(out, tree->count);
    uint32_t deepest = 0;
    for (size_t i = 0; i < tree->count; i++) {
        uint32_t depth = sample_depth(&tree->items[i]);
        encode_entry(&tree->items[i], deepest - depth, out);
        deepest = depth + 1;
    }
    segment->function_count++;
}

void sample_segment_encode(const struct sample_segment *segment, struct buffer *out)
{
    buffer_add_uleb(out, segment->traits);
    buffer_add_uleb(out, segment->name_count);
    buffer_add(out, buffer_bytes(&segment->names));
    buffer_add_uleb(out, segment->symbol_count);
    buffer_add(out, buffer_bytes(&segment->symbols));
    buffer_add(out, buffer_bytes(&segment->functions));
}

void sample_segment_free(struct sample_segment *segment)
{
    buffer_free(&segment->names);
    buffer_free(&segment->symbols);
    buffer_free(&segment->functions);
}

static inline uint32_t decode_name(struct cursor *c, const struct sample_decoding *decoding)
{
    uint64_t index = cursor_uleb(c);
    return index < decoding->name_count ? decoding->name_ids[index]
                                        : (uint32_t)cursor_fail(c, "a name is out of range");
}

static bool decode_key(struct cursor *c, const struct sample_decoding *decoding,
                       struct sample_frames *key)
{
    key->count = cursor_count(c, SMALLEST_FRAME);
    array_reserve(key, key->count);
    for (size_t i = 0; i < key->count; i++) {
        key->items[i].name = decode_name(c, decoding);
        key->items[i].offset = cursor_uleb32(c);
        key->items[i].discriminator = cursor_uleb32(c);
    }
    if (!key->count || (key->count > 1 && !(decoding->traits & SAMPLE_CONTEXTS)) ||
        array_last(key)->offset || array_last(key)->discriminator)
        cursor_fail(c, "a function's key is malformed");
    return cursor_ok(c);
}

static inline void decode_node(struct cursor *c, const struct sample_decoding *decoding,
                               uint32_t tag, struct sample_entry *node)
{
    node->stamp = decoding->position << STAMP_POSITION_SHIFT;
    if (tag & TAG_METADATA) {
        node->checksum = cursor_uint(c, sizeof node->checksum);
        node->stamp |=
            (uint32_t)cursor_below(c, 1 << STAMP_POSITION_SHIFT) & ~(uint32_t)STAMP_APART;
    }
    if (decoding->traits & SAMPLE_PROBES && !node->checksum)
        node->stamp |= STAMP_APART;
}

// The types that may stand below an entry of this type, as bits.
static inline uint32_t children_of(enum sample_type type)
{
    static const uint8_t children[TAG_TYPE_MASK + 1] = {
        [SAMPLE_BODY] = 1 << SAMPLE_TARGET,
        [SAMPLE_NODE] = 1 << SAMPLE_VTABLE | 1 << SAMPLE_BODY | 1 << SAMPLE_NODE,
    };
    return children[type];
}

// A root is a node of the key's name, without a location. It is followed by its head.
static bool decode_root(struct cursor *c, const struct sample_decoding *decoding, uint32_t name,
                        const struct sample_entry *root, struct sample_entry *head)
{
    if (root->key != sample_key(0, SAMPLE_NODE, 0) || root->name != name ||
        cursor_uint(c, 1) != SAMPLE_HEAD || cursor_uleb(c))
        return false;
    *head = (struct sample_entry){.key = sample_key(1, SAMPLE_HEAD, 0),
                                  .count = number_multiply(cursor_uleb(c), decoding->weight)};
    return true;
}

static bool decode_entries(struct cursor *c, const struct sample_decoding *decoding, uint32_t name,
                           struct sample_tree *tree)
{
    uint8_t allowed[SAMPLE_MAX_DEPTH + 2]; // by depth: the types that may stand there
    allowed[0] = 1 << SAMPLE_NODE;
    uint64_t deepest = 0;
    for (struct sample_entry *entry = tree->items, *end = entry + tree->count; entry < end;
         entry++) {
        uint32_t tag = (uint32_t)cursor_uint(c, 1);
        enum sample_type type = tag & TAG_TYPE_MASK;
        uint64_t closed = tag >> TAG_CLOSED_SHIFT;
        if (closed == TAG_CLOSED_FOLLOWS)
            closed = cursor_uleb(c);
        uint32_t depth = (uint32_t)(deepest - closed);
        if (closed > deepest || !(allowed[depth] >> type & 1))
            return false;
        uint32_t offset = (uint32_t)cursor_below(c, SAMPLE_MAX_OFFSET + 1);
        uint32_t discriminator = tag & TAG_DISCRIMINATOR ? cursor_uleb32(c) : 0;
        *entry = (struct sample_entry){
            .key = sample_key(depth, type, sample_location(offset, discriminator)),
            .name = sample_type_has_name(type) ? decode_name(c, decoding) : 0};
        entry->count = number_multiply(cursor_uleb(c), decoding->weight);
        allowed[depth + 1] = (uint8_t)children_of(type);
        deepest = depth + 1;
        if (type != SAMPLE_NODE)
            continue;
        decode_node(c, decoding, tag, entry);
        if (depth > SAMPLE_MAX_INLINING)
            return false;
        if (!depth) {
            if (entry + 1 == end || !decode_root(c, decoding, name, entry, entry + 1))
                return false;
            entry++;
            allowed[++deepest] = 0;
        }
    }
    return tree->count > 0;
}

bool sample_segment_next(struct cursor *c, const struct sample_decoding *decoding,
                         struct sample_frames *key, struct sample_tree *tree)
{
    if (!decode_key(c, decoding, key))
        return false;
    tree->count = cursor_count(c, SMALLEST_ENTRY);
    array_reserve(tree, tree->count);
    if (!decode_entries(c, decoding, array_last(key)->name, tree))
        cursor_fail(c, "a function's entries do not form a tree");
    return cursor_ok(c);
}
