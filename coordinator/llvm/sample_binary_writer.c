// Lays out the binary and extbinary forms of a sample profile, as LLVM 22 does.
#include "coordinator/llvm/sample_encoder.h"
#include "coordinator/merge/reduce.h"
#include "proto/base/compression.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/model/profile/sample_format.h"

enum { ZLIB_SMALLEST = 9, WORD = 8 };

// In the order of the file. Its table of sections lists the offsets before the functions.
enum part {
    PART_SUMMARY,
    PART_NAMES,
    PART_CONTEXTS,
    PART_FUNCTIONS,
    PART_SYMBOLS,
    PART_OFFSETS,
    PART_METADATA,
    PART_COUNT
};

struct section {
    enum sample_section type;
    uint64_t flags;
    struct buffer content;
    bool is_encoders; // its content is not here, but the encoder's `part`
    enum encoded_part part;
    // Once it is compressed, these follow the content.
    struct parcels stored;
    struct buffer packed;
};

// The most of a compressed section that is held, if there is a work folder for the rest.
#define MOST_PACKED (1 * MIB)

static void add_start(enum sample_encoding encoding, struct buffer *out)
{
    buffer_add_uleb(out, SAMPLE_MAGIC | encoding);
    buffer_add_uleb(out, SAMPLE_FORMAT_VERSION);
}

static void add_summary(const struct count_summary *summary, struct buffer *out)
{
    const uint64_t fields[] = {summary->sum,    summary->largest,   summary->largest_entry,
                               summary->counts, summary->functions, SUMMARY_CUTOFFS};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_add_uleb(out, fields[i]);
    for (size_t i = 0; i < SUMMARY_CUTOFFS; i++) {
        buffer_add_uleb(out, summary->cutoffs[i].share);
        buffer_add_uleb(out, summary->cutoffs[i].smallest);
        buffer_add_uleb(out, summary->cutoffs[i].counts);
    }
}

static void add_names(const struct sample_encoder *encoder, bool as_hashes, struct buffer *out)
{
    const struct profile_names *names = encoder->output->names;
    buffer_add_uleb(out, encoder->listed.count);
    for (size_t i = 0; i < encoder->listed.count; i++) {
        if (as_hashes) {
            buffer_add_little_endian(out, profile_name_guid(names, encoder->listed.items[i]), WORD);
        } else {
            profile_name_print(names, encoder->listed.items[i], out);
            buffer_add_byte(out, '\0');
        }
    }
}

void sample_write_binary(const struct sample_output *output, struct output_file *file)
{
    struct sample_encoder encoder;
    sample_encoder_run(&encoder, output);
    struct buffer head = {0};
    add_start(ENCODING_BINARY, &head);
    add_summary(&encoder.summary, &head);
    add_names(&encoder, false, &head);
    output_file_write(file, buffer_bytes(&head));
    struct segment_sink sink = sample_file_sink(file);
    sample_encoder_pour(&encoder, ENCODED_FUNCTIONS, &sink);
    buffer_free(&head);
    sample_encoder_free(&encoder);
}

static struct section summary_section(const struct sample_encoder *encoder)
{
    const struct sample_output *output = encoder->output;
    const struct sample_profile *profile = output->profile;
    struct section section = {
        .type = SECTION_SUMMARY,
        .flags = (output->partial ? SUMMARY_PARTIAL : 0) |
                 (profile->kind & SAMPLE_CONTEXTS ? SUMMARY_CONTEXTS : 0) |
                 (profile->flow_sensitive ? SUMMARY_FLOW_SENSITIVE : 0) |
                 (profile->attributes & SAMPLE_SHOULD_BE_INLINED ? SUMMARY_PREINLINED : 0) |
                 (output->vtables ? SUMMARY_VTABLES : 0)};
    add_summary(&encoder->summary, &section.content);
    return section;
}

// Bare hashes sort first. Written as decimal text, as LLVM does, they would match no function.
static bool needs_hashes(const struct sample_encoder *encoder)
{
    return encoder->output->use_md5 ||
           (encoder->listed.count &&
            !profile_name_text(encoder->output->names, encoder->listed.items[0]).size);
}

static struct section names_section(const struct sample_encoder *encoder)
{
    struct section section = {.type = SECTION_NAMES};
    add_names(encoder, needs_hashes(encoder), &section.content);
    if (needs_hashes(encoder))
        section.flags = NAMES_ARE_GUIDS | NAMES_FIXED_WIDTH;
    else if (bytes_find(buffer_bytes(&section.content), BYTES(".__uniq.")))
        section.flags = NAMES_UNIQUE_SUFFIX;
    return section;
}

static struct section contexts_section(const struct sample_encoder *encoder)
{
    const struct sample_profile *profile = encoder->output->profile;
    struct section section = {.type = SECTION_CONTEXTS};
    size_t count = profile->kind & SAMPLE_CONTEXTS ? profile->functions.count : 0;
    buffer_add_uleb(&section.content, count);
    for (size_t rank = 0; rank < count; rank++) {
        const struct sample_frames *key = &profile->functions.items[encoder->by_key[rank]]->key;
        buffer_add_uleb(&section.content, key->count);
        for (size_t i = 0; i < key->count; i++) {
            buffer_add_uleb(&section.content, encoder->name_indexes[key->items[i].name]);
            buffer_add_uleb(&section.content, key->items[i].offset);
            buffer_add_uleb(&section.content, key->items[i].discriminator);
        }
    }
    return section;
}

static struct section symbols_section(const struct sample_encoder *encoder)
{
    const struct interner *symbols = &encoder->output->profile->symbols;
    struct section section = {.type = SECTION_SYMBOLS};
    for (uint32_t i = 0; i < interner_count(symbols); i++) {
        buffer_add(&section.content, interner_get(symbols, i));
        buffer_add_byte(&section.content, '\0');
    }
    return section;
}

static struct section offsets_section(const struct sample_encoder *encoder)
{
    const struct sample_profile *profile = encoder->output->profile;
    bool in_key_order = profile->kind & SAMPLE_CONTEXTS;
    struct section section = {.type = SECTION_OFFSETS,
                              .flags = in_key_order ? OFFSETS_IN_KEY_ORDER : 0};
    buffer_add_uleb(&section.content, profile->functions.count);
    for (size_t i = 0; i < profile->functions.count; i++) {
        size_t function = in_key_order ? encoder->by_key[i] : i;
        buffer_add_uleb(&section.content, encoder->key_indexes[function]);
        buffer_add_uleb(&section.content, encoder->offsets[function]);
    }
    return section;
}

static struct section metadata_section(const struct sample_encoder *encoder)
{
    return (struct section){.type = SECTION_METADATA,
                            .flags = (encoder->with_checksums ? METADATA_CHECKSUMS : 0) |
                                     (encoder->with_attributes ? METADATA_ATTRIBUTES : 0),
                            .is_encoders = true,
                            .part = ENCODED_METADATA};
}

static uint64_t section_size(const struct sample_encoder *encoder, const struct section *section)
{
    return section->is_encoders
               ? encoder->sizes[section->part]
               : section->content.size + parcels_size(&section->stored) + section->packed.size;
}

static const struct depot *depot_of(const struct sample_encoder *encoder)
{
    return encoder->output->shards ? encoder->output->shards->farm->depot : NULL;
}

static void pour_section(const struct sample_encoder *encoder, const struct section *section,
                         const struct segment_sink *sink)
{
    if (section->is_encoders)
        sample_encoder_pour(encoder, section->part, sink);
    sink->take(sink->context, buffer_bytes(&section->content));
    const struct depot *depot = depot_of(encoder);
    struct buffer loaded = {0};
    for (size_t i = 0; i < section->stored.all.count; i++)
        sink->take(sink->context, depot->load(depot, &section->stored.all.items[i], &loaded));
    buffer_free(&loaded);
    sink->take(sink->context, buffer_bytes(&section->packed));
}

static void section_free(struct section *section)
{
    buffer_free(&section->content);
    array_free(&section->stored.all);
    buffer_free(&section->packed);
}

struct packing {
    struct compressor *compressor;
    const struct depot *depot; // or NULL
    struct section section;
};

static void pack(void *context, struct bytes plain)
{
    struct packing *packing = context;
    struct buffer *packed = &packing->section.packed;
    compressor_add(packing->compressor, plain, packed);
    if (!packing->depot || packed->size < MOST_PACKED)
        return;
    array_push(&packing->section.stored.all,
               packing->depot->store(packing->depot, 0, 0, buffer_bytes(packed)));
    packed->size = 0;
}

struct layout {
    const struct sample_encoder *encoder;
    struct section *sections;
};

static void compress_section(void *context, size_t part)
{
    const struct layout *layout = context;
    struct section *plain = &layout->sections[part];
    plain->flags |= SECTION_COMPRESSED;
    uint64_t sizes[2] = {section_size(layout->encoder, plain)};
    if (!sizes[0])
        return;
    struct packing packing = {compressor_new(ZLIB_SMALLEST),
                              depot_of(layout->encoder),
                              {.type = plain->type, .flags = plain->flags}};
    pour_section(layout->encoder, plain, &(struct segment_sink){pack, &packing});
    compressor_finish(packing.compressor, &packing.section.packed);
    sizes[1] = section_size(layout->encoder, &packing.section);
    buffer_add_ulebs(&packing.section.content, sizes, COUNT_OF(sizes));
    section_free(plain);
    *plain = packing.section;
}

static void write_table(const struct sample_encoder *encoder, const struct section *sections,
                        struct output_file *file)
{
    static const enum part table_order[PART_COUNT] = {PART_SUMMARY, PART_NAMES,     PART_CONTEXTS,
                                                      PART_OFFSETS, PART_FUNCTIONS, PART_SYMBOLS,
                                                      PART_METADATA};
    struct buffer head = {0};
    add_start(ENCODING_EXTENDED, &head);
    buffer_add_little_endian(&head, PART_COUNT, WORD);
    uint64_t starts[PART_COUNT + 1] = {head.size + PART_COUNT * SAMPLE_SECTION_ENTRY_SIZE};
    for (size_t part = 0; part < PART_COUNT; part++)
        starts[part + 1] = starts[part] + section_size(encoder, &sections[part]);
    for (size_t i = 0; i < PART_COUNT; i++) {
        enum part part = table_order[i];
        buffer_add_little_endian(&head, sections[part].type, WORD);
        buffer_add_little_endian(&head, sections[part].flags, WORD);
        buffer_add_little_endian(&head, starts[part], WORD);
        buffer_add_little_endian(&head, starts[part + 1] - starts[part], WORD);
    }
    output_file_write(file, buffer_bytes(&head));
    buffer_free(&head);
}

bool sample_write_extbinary(const struct sample_output *output, struct output_file *file)
{
    struct sample_encoder encoder;
    sample_encoder_run(&encoder, output);
    struct section sections[PART_COUNT] = {
        [PART_SUMMARY] = summary_section(&encoder),
        [PART_NAMES] = names_section(&encoder),
        [PART_CONTEXTS] = contexts_section(&encoder),
        [PART_FUNCTIONS] = {SECTION_FUNCTIONS, .is_encoders = true, .part = ENCODED_FUNCTIONS},
        [PART_SYMBOLS] = symbols_section(&encoder),
        [PART_OFFSETS] = offsets_section(&encoder),
        [PART_METADATA] = metadata_section(&encoder),
    };
    // Only one thread may load from a depot.
    if (output->compress)
        parallel_for(PART_COUNT, output->shards ? 1 : output->threads, compress_section,
                     &(struct layout){&encoder, sections});
    write_table(&encoder, sections, file);
    struct segment_sink sink = sample_file_sink(file);
    for (size_t part = 0; part < PART_COUNT; part++) {
        pour_section(&encoder, &sections[part], &sink);
        section_free(&sections[part]);
    }
    bool hashed = needs_hashes(&encoder);
    sample_encoder_free(&encoder);
    return hashed;
}
