#include "proto/model/profile/sample_segment.h"

#include "proto/base/number.h"
#include "proto/model/profile/profile_names.h"

enum { SMALLEST_FRAME = 3, SMALLEST_METADATA = 10, FIELD = sizeof(uint32_t) };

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

static void end_function(struct sample_segment *segment)
{
    struct buffer *out = &segment->functions;
    if (!segment->entries_at)
        return;
    for (size_t i = 0; i < FIELD; i++)
        out->data[segment->entries_at - FIELD + i] = (char)(segment->entry_count >> 8 * i);
    buffer_add_uleb(out, segment->metadata_count);
    buffer_add(out, buffer_bytes(&segment->metadata));
    segment->entries_at = segment->metadata.size = 0;
    segment->entry_count = segment->metadata_count = 0;
}

void sample_key_encode(const struct sample_frames *key, struct buffer *out)
{
    buffer_add_uleb(out, key->count);
    for (size_t i = 0; i < key->count; i++) {
        buffer_add_uleb(out, key->items[i].name);
        buffer_add_uleb(out, key->items[i].offset);
        buffer_add_uleb(out, key->items[i].discriminator);
    }
}

void sample_segment_begin_function(struct sample_segment *segment, const struct sample_frames *key)
{
    end_function(segment);
    struct buffer *out = &segment->functions;
    segment->function_at = out->size;
    sample_key_encode(key, out);
    buffer_add_little_endian(out, 0, FIELD);
    segment->entries_at = out->size;
    segment->function_count++;
}

void sample_segment_cancel_function(struct sample_segment *segment)
{
    end_function(segment);
    segment->functions.size = segment->function_at;
    segment->function_count--;
}

void sample_segment_add_metadata(struct sample_segment *segment, uint32_t node, uint64_t checksum,
                                 uint32_t stamp)
{
    buffer_add_uleb(&segment->metadata, node);
    word_store(buffer_reserve(&segment->metadata, sizeof checksum), checksum);
    segment->metadata.size += sizeof checksum;
    buffer_add_uleb(&segment->metadata, stamp & ~(uint32_t)STAMP_APART);
    segment->metadata_count++;
}

struct bytes sample_segment_finish(struct sample_segment *segment)
{
    end_function(segment);
    struct buffer *out = &segment->functions;
    uint64_t size = out->size;
    buffer_add_repeated(out, '\0', SAMPLE_PADDING);
    buffer_add_uleb(out, segment->traits);
    buffer_add_uleb(out, segment->name_count);
    buffer_add(out, buffer_bytes(&segment->names));
    buffer_add_uleb(out, segment->symbol_count);
    buffer_add(out, buffer_bytes(&segment->symbols));
    buffer_add_little_endian(out, size, sizeof size);
    return buffer_bytes(out);
}

void sample_segment_free(struct sample_segment *segment)
{
    buffer_free(&segment->names);
    buffer_free(&segment->symbols);
    buffer_free(&segment->functions);
    buffer_free(&segment->metadata);
}

struct cursor sample_segment_split(struct cursor *c)
{
    struct cursor last = *c;
    last.pos = c->end -= number_min(cursor_left(c), sizeof(uint64_t));
    struct cursor functions = cursor_slice(c, cursor_uint(&last, sizeof(uint64_t)));
    cursor_bytes(c, SAMPLE_PADDING);
    if (!cursor_ok(c))
        functions.end = functions.pos;
    return functions;
}

static inline uint32_t decode_name(struct cursor *c, const struct sample_decoding *decoding)
{
    uint64_t index = cursor_uleb(c);
    return index < decoding->name_count ? decoding->name_ids[index]
                                        : (uint32_t)cursor_fail(c, "a name is out of range");
}

bool sample_key_decode(struct cursor *c, const struct sample_decoding *decoding,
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

// What the entries so far leave open at one depth.
struct level {
    uint64_t last_key;
    uint32_t last_name;
    uint32_t allowed; // the types that may stand there, as bits
};

// Of a type: those that may stand below it, as bits.
static const uint8_t children_of[1 << (KEY_DEPTH_SHIFT - KEY_TYPE_SHIFT)] = {
    [SAMPLE_BODY] = 1 << SAMPLE_TARGET,
    [SAMPLE_NODE] = 1 << SAMPLE_VTABLE | 1 << SAMPLE_BODY | 1 << SAMPLE_NODE,
};

// Fills in all but the name and the stamp. Returns what follows the entry.
static inline const uint8_t *decode_entry(const uint8_t *at, struct sample_entry *entry,
                                          uint32_t *name_index)
{
    static const uint64_t count_masks[] = {0, UINT16_MAX, UINT32_MAX, UINT64_MAX};
    uint64_t word = word_load(at);
    uint32_t head = (uint32_t)word, code = head >> HEAD_COUNT_CODE_SHIFT;
    uint32_t discriminated = head >> HEAD_DISCRIMINATOR_SHIFT & 1;
    head &= ~(3U << HEAD_COUNT_CODE_SHIFT | 1U << HEAD_DISCRIMINATOR_SHIFT);
    entry->key = (uint64_t)head << 32 | (word >> 32 & -discriminated);
    uint32_t named = sample_type_has_name(sample_type_of(entry));
    at += FIELD + FIELD * discriminated;
    *name_index = (uint32_t)word_load(at) & -named;
    at += FIELD * named;
    entry->count = word_load(at) & count_masks[code];
    entry->checksum = 0;
    return at + sample_count_width(code);
}

// The root is a node of the key's name, without a location, and is followed by its head.
static bool decode_root(struct cursor *c, const struct sample_decoding *decoding, uint32_t name,
                        struct sample_entry *root)
{
    for (size_t i = 0; i < 2; i++) {
        uint32_t index;
        size_t end = (size_t)(decode_entry(c->file + c->pos, &root[i], &index) - c->file);
        if (end > c->end || index >= decoding->name_count)
            return false;
        c->pos = end;
        root[i].name = i ? 0 : decoding->name_ids[index];
        root[i].stamp = 0;
    }
    return root[0].key == sample_key(0, SAMPLE_NODE, 0) && root[0].name == name &&
           root[1].key == sample_key(1, SAMPLE_HEAD, 0);
}

// Sets `*sorted` if keys and names alone show every entry to be in order.
static bool decode_below_root(struct cursor *c, const struct sample_decoding *decoding,
                              uint32_t stamp, struct sample_tree *tree, bool *sorted)
{
    struct level levels[SAMPLE_MAX_DEPTH + 2];
    levels[0] = (struct level){0};
    levels[1] = (struct level){.allowed = children_of[SAMPLE_NODE]};
    const uint8_t *at = c->file + c->pos, *end = c->file + c->end;
    const uint32_t *name_ids = decoding->name_ids;
    size_t name_count = decoding->name_count;
    uint32_t deepest = 1;
    bool ascending = true;
    const struct sample_tree *ahead = decoding->wanted_next.count ? &decoding->wanted_next : tree;
    const struct sample_entry *wanted = ahead->items, *wanted_end = wanted + ahead->count;
    for (struct sample_entry *out = tree->items + 2, *last = tree->items + tree->count; out < last;
         out++) {
        struct sample_entry entry;
        uint32_t index;
        __builtin_prefetch(wanted += wanted < wanted_end);
        at = decode_entry(at, &entry, &index);
        uint32_t depth = sample_depth(&entry);
        enum sample_type type = sample_type_of(&entry);
        uint32_t is_node = type == SAMPLE_NODE;
        if (at > end || index >= name_count || depth > deepest ||
            !(levels[depth].allowed >> type & 1) || (depth > SAMPLE_MAX_INLINING && is_node))
            return false;
        entry.name = name_ids[index] & -(uint32_t)sample_type_has_name(type);
        if (levels[depth].last_key >= entry.key)
            ascending &=
                levels[depth].last_key == entry.key && levels[depth].last_name < entry.name;
        levels[depth].last_key = entry.key;
        levels[depth].last_name = entry.name;
        deepest = depth + 1;
        levels[deepest] = (struct level){.allowed = children_of[type]};
        entry.stamp = stamp & -is_node;
        *out = entry;
    }
    c->pos = (size_t)(at - c->file);
    *sorted = ascending;
    return true;
}

static void decode_metadata(struct cursor *c, uint32_t traits, uint32_t stamp,
                            struct sample_tree *tree)
{
    for (size_t left = cursor_count(c, SMALLEST_METADATA); left; left--) {
        struct sample_entry *node = &tree->items[cursor_below(c, tree->count)];
        if (sample_type_of(node) != SAMPLE_NODE) {
            cursor_fail(c, "metadata is not a function's");
            return;
        }
        node->checksum = cursor_uint(c, sizeof node->checksum);
        if (node->checksum && !(traits & SAMPLE_PROBES))
            cursor_fail(c, "a profile without probes has a checksum");
        uint32_t own = traits & SAMPLE_PLACED
                           ? cursor_uleb32(c)
                           : (uint32_t)cursor_below(c, 1 << STAMP_POSITION_SHIFT);
        node->stamp = (own & ~(uint32_t)STAMP_APART) |
                      (node->checksum ? stamp & ~(uint32_t)STAMP_APART : stamp);
    }
}

bool sample_tree_decode(struct cursor *c, const struct sample_decoding *decoding,
                        const struct sample_frames *key, struct sample_tree *tree,
                        struct sample_scratch *scratch)
{
    uint32_t stamp = decoding->position << STAMP_POSITION_SHIFT |
                     (decoding->traits & SAMPLE_PROBES ? STAMP_APART : 0);
    tree->count = cursor_uint(c, FIELD);
    bool sorted = false, fits = tree->count >= 2 && tree->count <= cursor_left(c) / FIELD;
    if (!fits ||
        !decode_root(c, decoding, array_last(key)->name, array_reserve(tree, tree->count)) ||
        !decode_below_root(c, decoding, stamp, tree, &sorted))
        return cursor_fail(c, "a function's entries do not form a tree");
    tree->items[0].stamp = stamp;
    decode_metadata(c, decoding->traits, stamp, tree);
    for (size_t i = 0; decoding->weight != 1 && i < tree->count; i++)
        tree->items[i].count = number_multiply(tree->items[i].count, decoding->weight);
    if (!sorted && scratch)
        sample_tree_sort(tree, scratch);
    return cursor_ok(c);
}
