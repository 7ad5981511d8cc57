#include "worker/profile/sample_binary.h"

#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "proto/base/interner.h"
#include "proto/model/profile/sample_format.h"
#include "worker/profile/profile_limits.h"
#include "worker/profile/sample_overflow.h"

#include <inttypes.h>

// The fewest bytes that each can take.
enum { SMALLEST_FRAME = 3, SMALLEST_CUTOFF = 3, SMALLEST_RECORD = 4 };

enum { SUMMARY_FIELDS = 5, WINDOW_SIZE = 256 * 1024 };

#define NAME_PAST_TABLE "a name index is past the table of names"
#define TOO_DEEP "inlined deeper than the limit of 1000"

// Metadata is a tree of its own, beside the functions. A node's is found by its way from the root.
struct metadata_key {
    uint32_t parent; // METADATA_ROOT for a function
    uint32_t name;   // or context
    uint64_t location;
};

struct metadata {
    uint64_t checksum;
    uint32_t attributes;
};

#define METADATA_ROOT UINT32_MAX
#define METADATA_NONE (UINT32_MAX - 1)

struct section {
    uint64_t type, flags, offset, size;
};

struct parser {
    const struct sample_file *file;
    struct buffer fetched;
    struct sample_segment *segment;
    struct sample_overflow overflow;
    uint64_t summary_flags;
    struct sample_frames frames;  // of all contexts
    ARRAY(size_t) context_starts; // into frames
    struct interner metadata_keys;
    ARRAY(struct metadata) metadata;
};

static void skip_summary(struct cursor *c)
{
    for (size_t i = 0; i < SUMMARY_FIELDS; i++)
        cursor_uleb(c);
    for (size_t left = cursor_count(c, SMALLEST_CUTOFF) * SMALLEST_CUTOFF; left; left--)
        cursor_uleb(c);
}

static void read_names(struct parser *parser, struct cursor *c, uint64_t flags)
{
    if (parser->segment->name_count)
        cursor_fail(c, "there is a second table of names");
    for (size_t left = cursor_count(c, 1); left && cursor_ok(c); left--) {
        if (flags & NAMES_FIXED_WIDTH)
            sample_segment_add_guid(parser->segment, cursor_uint(c, sizeof(uint64_t)));
        else if (flags & NAMES_ARE_GUIDS)
            sample_segment_add_guid(parser->segment, cursor_uleb(c));
        else
            sample_segment_add_name(parser->segment, cursor_string(c));
    }
}

static uint32_t read_name(const struct parser *parser, struct cursor *c)
{
    uint64_t index = cursor_uleb(c);
    return (uint32_t)(index < parser->segment->name_count ? index
                                                          : cursor_fail(c, NAME_PAST_TABLE));
}

static uint64_t read_location(struct cursor *c)
{
    uint64_t offset = cursor_uleb(c);
    if (offset > SAMPLE_MAX_OFFSET)
        offset = cursor_fail(c, "a line offset is over 65535");
    return sample_location((uint32_t)offset, cursor_uleb32(c));
}

static void read_contexts(struct parser *parser, struct cursor *c)
{
    for (size_t left = cursor_count(c, 1); left && cursor_ok(c); left--) {
        array_push(&parser->context_starts, parser->frames.count);
        size_t frames = cursor_count(c, SMALLEST_FRAME);
        if (!frames)
            cursor_fail(c, "a context is empty");
        for (; frames; frames--) {
            struct sample_frame frame = {.name = read_name(parser, c)};
            uint32_t offset = cursor_uleb32(c), discriminator = cursor_uleb32(c);
            if (frames > 1)
                frame = (struct sample_frame){frame.name, offset, discriminator};
            array_push(&parser->frames, frame);
        }
    }
}

static bool has_contexts(const struct parser *parser)
{
    return parser->summary_flags & SUMMARY_CONTEXTS;
}

static uint32_t read_key(const struct parser *parser, struct cursor *c)
{
    return has_contexts(parser) ? (uint32_t)cursor_below(c, parser->context_starts.count)
                                : read_name(parser, c);
}

static bool check_depth(struct cursor *c, uint32_t depth)
{
    if (depth > SAMPLE_MAX_INLINING)
        cursor_fail(c, TOO_DEEP);
    return cursor_ok(c);
}

static void read_metadata(struct parser *parser, struct cursor *c, uint64_t flags,
                          struct metadata_key key, uint32_t depth)
{
    key.name = read_key(parser, c);
    struct metadata metadata = {.checksum = flags & METADATA_CHECKSUMS ? cursor_uleb(c) : 0};
    uint64_t attributes = flags & METADATA_ATTRIBUTES ? cursor_uleb(c) : 0;
    if (attributes > SAMPLE_ATTRIBUTE_MASK)
        cursor_fail(c, "an attribute is unknown");
    metadata.attributes = (uint32_t)attributes;
    uint32_t id = interner_add(&parser->metadata_keys, (struct bytes){(char *)&key, sizeof key});
    if (id == parser->metadata.count)
        array_push(&parser->metadata, metadata);
    size_t callees = has_contexts(parser) ? 0 : cursor_count(c, SMALLEST_RECORD);
    for (; callees && check_depth(c, depth + 1); callees--)
        read_metadata(parser, c, flags,
                      (struct metadata_key){.parent = id, .location = read_location(c)}, depth + 1);
}

// Gives a node its metadata, and returns that metadata's id.
static uint32_t add_metadata(struct parser *parser, uint32_t entry, struct metadata_key key)
{
    uint32_t id;
    if (!interner_find(&parser->metadata_keys, (struct bytes){(char *)&key, sizeof key}, &id))
        return METADATA_NONE;
    const struct metadata *metadata = &parser->metadata.items[id];
    sample_segment_add_metadata(parser->segment, entry, metadata->checksum, metadata->attributes);
    return id;
}

// The way through one function. It holds copies of the cursor's and the segment's positions, and no
// call is given its address, so that they stay in registers.
struct walk {
    struct cursor *c;
    const uint8_t *at, *end;
    struct sample_segment *segment;
    char *out, *out_end;
    uint32_t entries, names;
};

#define STEP __attribute__((always_inline)) static inline

// Has the cursor do what is rare.
#define BY_CURSOR(walk, call) \
    __extension__({ \
        (walk)->c->pos = (size_t)((walk)->at - (walk)->c->file); \
        uint64_t result_ = (call); \
        (walk)->at = (walk)->c->file + (walk)->c->pos; \
        result_; \
    })

// Near the end, a word that no short cut takes.
STEP uint64_t peek(const struct walk *walk)
{
    return (size_t)(walk->end - walk->at) >= sizeof(uint64_t) ? word_load(walk->at) : UINT64_MAX;
}

// Sizes vary too much to be predicted, so up to 4 bytes take no branch.
STEP uint64_t walk_number(struct walk *walk)
{
    uint32_t word = (uint32_t)peek(walk), ends = ~word & UINT32_C(0x80808080);
    if (!ends)
        return BY_CURSOR(walk, cursor_long_uleb(walk->c));
    walk->at += (size_t)__builtin_ctz(ends) / 8 + 1;
    word &= ends ^ (ends - 1);
    word = (word & UINT32_C(0x007F007F)) | (word >> 1 & UINT32_C(0x3F803F80));
    return (word & UINT16_MAX) | word >> 16 << 14;
}

// For a number that is nearly always small.
STEP uint64_t walk_count(struct walk *walk)
{
    return walk->at < walk->end && *walk->at < 0x80 ? *walk->at++
                                                    : BY_CURSOR(walk, cursor_long_uleb(walk->c));
}

STEP uint32_t walk_name(struct walk *walk)
{
    uint64_t index = walk_number(walk);
    return (uint32_t)(index < walk->names ? index
                                          : BY_CURSOR(walk, cursor_fail(walk->c, NAME_PAST_TABLE)));
}

STEP uint64_t walk_location(struct walk *walk)
{
    const uint8_t *start = walk->at;
    uint64_t word = peek(walk);
    if (!(word & 0x8080)) {
        walk->at += 2;
        return sample_location((uint8_t)word, (uint8_t)(word >> 8));
    }
    uint64_t offset = walk_number(walk), discriminator = walk_number(walk);
    if (offset <= SAMPLE_MAX_OFFSET && discriminator <= UINT32_MAX)
        return sample_location((uint32_t)offset, (uint32_t)discriminator);
    walk->at = start;
    return BY_CURSOR(walk, read_location(walk->c));
}

// Loops over a declared count end with the data, as no item is smaller than a byte.
STEP bool walk_on(struct walk *walk, uint64_t *left)
{
    if (*left && walk->at == walk->end)
        *left = BY_CURSOR(walk, cursor_fail(walk->c, "cut short inside a function"));
    return (*left)--;
}

STEP void add_entry(struct walk *walk, uint32_t depth, enum sample_type type, uint64_t location,
                    uint32_t name, uint64_t count)
{
    if (walk->out_end - walk->out < SAMPLE_PADDING) {
        struct buffer *functions = &walk->segment->functions;
        functions->size = (size_t)(walk->out - functions->data);
        walk->out = buffer_reserve(functions, SAMPLE_PADDING);
        walk->out_end = functions->data + functions->capacity;
    }
    walk->out = sample_entry_put(walk->out, depth, type, location, name, count);
    walk->entries++;
}

STEP void walk_named_counts(struct walk *walk, uint32_t depth, enum sample_type type,
                            uint64_t location)
{
    for (uint64_t left = walk_count(walk); walk_on(walk, &left);) {
        uint32_t name = walk_name(walk);
        add_entry(walk, depth, type, location, name, walk_number(walk));
    }
}

STEP void walk_body(struct walk *walk, uint32_t depth)
{
    // Most records are four bytes: three small numbers, and no call targets.
    uint64_t word = peek(walk);
    if (!(word & UINT32_C(0xFF808080))) {
        walk->at += SMALLEST_RECORD;
        add_entry(walk, depth, SAMPLE_BODY, sample_location((uint8_t)word, (uint8_t)(word >> 8)), 0,
                  (uint8_t)(word >> 16));
        return;
    }
    uint64_t location = walk_location(walk);
    add_entry(walk, depth, SAMPLE_BODY, location, 0, walk_number(walk));
    walk_named_counts(walk, depth + 1, SAMPLE_TARGET, 0);
}

// All of a function that follows its total. `metadata` is the root's.
static void read_children(struct parser *parser, struct cursor *c, uint32_t metadata)
{
    struct sample_segment *segment = parser->segment;
    struct buffer *functions = &segment->functions;
    struct walk walk = {c,
                        c->file + c->pos,
                        c->file + c->end,
                        segment,
                        functions->data + functions->size,
                        functions->data + functions->capacity,
                        segment->entry_count,
                        segment->name_count};
    bool has_vtables = parser->summary_flags & SUMMARY_VTABLES;
    struct {
        uint64_t callees; // that are still to come
        uint32_t metadata;
    } open[SAMPLE_MAX_INLINING + 2]; // by the depth of their children
    for (uint32_t depth = 1; depth;) {
        for (uint64_t left = walk_count(&walk); walk_on(&walk, &left);)
            walk_body(&walk, depth);
        open[depth].callees = walk_count(&walk);
        open[depth].metadata = metadata;
        for (; depth && !walk_on(&walk, &open[depth].callees); depth--)
            for (uint64_t left = has_vtables ? walk_count(&walk) : 0; walk_on(&walk, &left);)
                walk_named_counts(&walk, depth, SAMPLE_VTABLE, walk_location(&walk));
        if (depth > SAMPLE_MAX_INLINING)
            depth = (uint32_t)BY_CURSOR(&walk, cursor_fail(c, TOO_DEEP));
        if (!depth)
            break;
        struct metadata_key key = {open[depth].metadata, .location = walk_location(&walk)};
        key.name = walk_name(&walk);
        metadata =
            key.parent == METADATA_NONE ? METADATA_NONE : add_metadata(parser, walk.entries, key);
        add_entry(&walk, depth++, SAMPLE_NODE, key.location, key.name, walk_number(&walk));
    }
    c->pos = (size_t)(walk.at - c->file);
    functions->size = (size_t)(walk.out - functions->data);
    segment->entry_count = walk.entries;
}

static struct sample_frames context_at(const struct parser *parser, size_t index)
{
    size_t start = parser->context_starts.items[index];
    size_t end = index + 1 < parser->context_starts.count ? parser->context_starts.items[index + 1]
                                                          : parser->frames.count;
    return (struct sample_frames){parser->frames.items + start, end - start, 0};
}

static void read_function(struct parser *parser, struct cursor *c)
{
    uint64_t head = cursor_uleb(c);
    struct sample_frame alone = {.name = read_key(parser, c)};
    if (!cursor_ok(c))
        return;
    struct sample_frames key = has_contexts(parser) ? context_at(parser, alone.name)
                                                    : (struct sample_frames){&alone, 1, 0};
    sample_segment_begin_function(parser->segment, &key);
    sample_segment_add_entry(parser->segment, 0, SAMPLE_NODE, 0, array_last(&key)->name,
                             cursor_uleb(c));
    sample_segment_add_entry(parser->segment, 1, SAMPLE_HEAD, 0, 0, head);
    uint32_t metadata =
        add_metadata(parser, 0, (struct metadata_key){METADATA_ROOT, alone.name, 0});
    read_children(parser, c, has_contexts(parser) ? METADATA_NONE : metadata);
}

// `size` is that of all functions, and `c` may have just some. Returns where the first one starts
// that it could not read, which is left out.
static size_t read_functions(struct parser *parser, struct cursor *c, uint64_t size)
{
    struct sample_segment *segment = parser->segment;
    while (cursor_left(c)) {
        if (segment->functions.size > SAMPLE_SEGMENT_SIZE)
            sample_overflow_pass(&parser->overflow, segment, c->err);
        size_t start = c->pos, count = segment->function_count;
        read_function(parser, c);
        // A context is stored once and copied for each use, which must not outgrow the file.
        if (has_contexts(parser) && segment->function_count > parser->context_starts.count &&
            (parser->overflow.size + segment->functions.size) / SAMPLE_MAX_INLINING > size)
            cursor_fail(c, "contexts are repeated far too often");
        if (cursor_ok(c))
            continue;
        if (segment->function_count > count)
            sample_segment_cancel_function(segment);
        return start;
    }
    return c->pos;
}

static void read_content(struct parser *parser, struct cursor *c, const struct section *section)
{
    switch (section->type) {
    case SECTION_SUMMARY:
        parser->summary_flags = section->flags;
        skip_summary(c);
        break;
    case SECTION_NAMES:
        read_names(parser, c, section->flags);
        break;
    case SECTION_CONTEXTS:
        read_contexts(parser, c);
        break;
    case SECTION_METADATA:
        while (cursor_left(c) && cursor_ok(c))
            read_metadata(parser, c, section->flags, (struct metadata_key){.parent = METADATA_ROOT},
                          0);
        break;
    case SECTION_SYMBOLS:
        while (cursor_left(c))
            sample_segment_add_symbol(parser->segment, cursor_string(c));
        break;
    default:
        read_functions(parser, c, c->end);
    }
    cursor_finish(c);
}

static void read_packed(struct parser *parser, struct cursor *c, const struct section *section)
{
    uint64_t plain_size = cursor_uleb(c);
    struct bytes packed = cursor_sized(c);
    if (plain_size > PROFILE_MAX_SIZE)
        cursor_fail(c, "a section claims to unpack to more than the limit of 4 GiB");
    struct buffer plain = {0};
    struct error inner = {0};
    if (cursor_ok(c) && decompress(COMPRESSION_ZLIB, packed, plain_size, &plain, &inner)) {
        struct cursor unpacked = cursor_over(buffer_bytes(&plain), &inner);
        read_content(parser, &unpacked, section);
    }
    if (error_is_set(&inner))
        fail_at(c->err, 0, "in a compressed section: %s", inner.what);
    buffer_free(&plain);
}

// Offsets in it, and so in `err`, count from its start. It lasts until the next call.
static struct cursor fetch(struct parser *parser, uint64_t offset, uint64_t size, struct error *err)
{
    const struct sample_file *file = parser->file;
    if (offset + size <= file->held.size)
        return cursor_over((struct bytes){file->held.data + offset, size}, err);
    struct error cause = {0};
    char *room = buffer_reserve(&parser->fetched, size);
    if (!file_read_at(file->fd, offset, room, size, &cause))
        size = fail_at(err, 0, "%s", cause.what);
    return cursor_over((struct bytes){room, size}, err);
}

// A function that a window cuts short is read again from the next. Returns where the last started.
static uint64_t read_in_windows(struct parser *parser, const struct section *section,
                                struct error *err)
{
    for (uint64_t done = 0, size = WINDOW_SIZE;; *err = (struct error){0}) {
        bool is_last = size >= section->size - done;
        struct cursor c =
            fetch(parser, section->offset + done, is_last ? section->size - done : size, err);
        size_t used = read_functions(parser, &c, section->offset + section->size);
        if (is_last || !c.end)
            return section->offset + done;
        done += used;
        size = used ? size : 2 * size;
    }
}

static void read_section(struct parser *parser, const struct section *section, struct error *err)
{
    if (section->type == SECTION_METADATA && section->flags & METADATA_CHECKSUMS)
        parser->segment->traits |= SAMPLE_PROBES;
    if (!section->size)
        return;
    bool packed = section->flags & SECTION_COMPRESSED;
    uint64_t start = section->offset;
    struct error inner = {0};
    if (section->type == SECTION_FUNCTIONS && !packed) {
        start = read_in_windows(parser, section, &inner);
    } else {
        struct cursor c = fetch(parser, section->offset, section->size, &inner);
        (packed ? read_packed : read_content)(parser, &c, section);
    }
    buffer_free(&parser->fetched);
    if (error_is_set(&inner))
        fail_at(err, start + inner.position, "%s", inner.what);
}

static struct section next_section(struct cursor *table)
{
    struct section section = {.type = cursor_uint(table, sizeof(uint64_t))};
    section.flags = cursor_uint(table, sizeof(uint64_t));
    section.offset = cursor_uint(table, sizeof(uint64_t));
    section.size = cursor_uint(table, sizeof(uint64_t));
    return section;
}

static void check_sections(struct cursor table, uint64_t file_size, uint64_t *unknown_section)
{
    uint64_t total = 0;
    while (cursor_left(&table)) {
        struct section section = next_section(&table);
        total = number_add(total, section.size);
        if (total > file_size || number_add(section.offset, section.size) > file_size)
            cursor_fail(&table,
                        "the sections are larger than the file: it is cut short or damaged");
        if (section.size && section.type > SECTION_CONTEXTS && section.type != SECTION_FUNCTIONS)
            *unknown_section = section.type;
    }
}

static void read_extended(struct parser *parser, struct cursor *c, uint64_t *unknown_section)
{
    // Each needs those before it. The table of offsets is only for readers that skip.
    static const enum sample_section order[] = {SECTION_SUMMARY,  SECTION_NAMES,
                                                SECTION_CONTEXTS, SECTION_METADATA,
                                                SECTION_SYMBOLS,  SECTION_FUNCTIONS};
    uint64_t count = cursor_uint(c, sizeof count);
    struct cursor table = cursor_slice(c, number_multiply(count, SAMPLE_SECTION_ENTRY_SIZE));
    check_sections(table, parser->file->size, unknown_section);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (order[i] == SECTION_FUNCTIONS)
            parser->segment->traits |=
                (has_contexts(parser) ? SAMPLE_CONTEXTS : 0) |
                (parser->summary_flags & SUMMARY_FLOW_SENSITIVE ? SAMPLE_FLOW_SENSITIVE
                                                                : SAMPLE_SILENT_ON_FLOW);
        for (struct cursor entries = table; cursor_left(&entries) && cursor_ok(c);) {
            struct section section = next_section(&entries);
            if (section.type == order[i])
                read_section(parser, &section, c->err);
        }
    }
}

bool sample_binary_has_sections(struct bytes head)
{
    struct error err = {0};
    struct cursor c = cursor_over(head, &err);
    return cursor_uleb(&c) == (SAMPLE_MAGIC | ENCODING_EXTENDED);
}

bool sample_binary_parse(const struct sample_file *file, struct sample_segment *segment,
                         const struct segment_sink *overflow, uint64_t *unknown_section,
                         struct error *err)
{
    struct cursor c = cursor_over(file->held, err);
    uint64_t encoding = cursor_uleb(&c) - SAMPLE_MAGIC;
    if (encoding == ENCODING_COMPACT)
        return fail_at(err, 0,
                       "the compact binary encoding is not supported: convert it with "
                       "llvm-profdata-14 merge --sample --extbinary");
    if (encoding != ENCODING_BINARY && encoding != ENCODING_EXTENDED)
        return fail_at(err, 0, "the encoding of this sample profile is unknown");
    size_t version_at = c.pos;
    uint64_t version = cursor_uleb(&c);
    if (version != SAMPLE_FORMAT_VERSION)
        return fail_at(err, version_at, "sample profile version %" PRIu64 " is not supported",
                       version);

    struct parser parser = {file, .segment = segment, .overflow.sink = overflow};
    if (encoding == ENCODING_EXTENDED) {
        read_extended(&parser, &c, unknown_section);
    } else {
        skip_summary(&c);
        read_names(&parser, &c, 0);
        read_functions(&parser, &c, c.end);
    }
    sample_overflow_finish(&parser.overflow, segment, err);
    array_free(&parser.frames);
    array_free(&parser.context_starts);
    interner_free(&parser.metadata_keys);
    array_free(&parser.metadata);
    return cursor_ok(&c);
}
