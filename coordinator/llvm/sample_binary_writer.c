// Lays out the binary and extbinary forms of a sample profile, as LLVM 22 does.
#include "coordinator/llvm/sample_encoder.h"
#include "proto/base/compression.h"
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
};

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
    for (size_t run = 0; run < encoder.run_count; run++)
        output_file_write(file, buffer_bytes(&encoder.runs[run].functions));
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

// Unless it is to be compressed, the content stays in the encoder's runs.
static struct section functions_section(const struct sample_encoder *encoder)
{
    struct section section = {.type = SECTION_FUNCTIONS};
    for (size_t run = 0; encoder->output->compress && run < encoder->run_count; run++) {
        buffer_add(&section.content, buffer_bytes(&encoder->runs[run].functions));
        buffer_free(&encoder->runs[run].functions);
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
    struct section section = {.type = SECTION_METADATA,
                              .flags = (encoder->with_checksums ? METADATA_CHECKSUMS : 0) |
                                       (encoder->with_attributes ? METADATA_ATTRIBUTES : 0)};
    for (size_t run = 0; run < encoder->run_count; run++)
        buffer_add(&section.content, buffer_bytes(&encoder->runs[run].metadata));
    return section;
}

static void compress_section(void *context, size_t part)
{
    struct section *section = (struct section *)context + part;
    section->flags |= SECTION_COMPRESSED;
    size_t plain_size = section->content.size;
    if (!plain_size)
        return;
    struct buffer packed = {0};
    compress_zlib(buffer_bytes(&section->content), ZLIB_SMALLEST, &packed);
    section->content.size = 0;
    buffer_add_uleb(&section->content, plain_size);
    buffer_add_sized(&section->content, buffer_bytes(&packed));
    buffer_free(&packed);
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
    for (size_t part = 0; part < PART_COUNT; part++) {
        starts[part + 1] = starts[part] + sections[part].content.size;
        for (size_t run = 0; part == PART_FUNCTIONS && run < encoder->run_count; run++)
            starts[part + 1] += encoder->runs[run].functions.size;
    }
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
        [PART_FUNCTIONS] = functions_section(&encoder),
        [PART_SYMBOLS] = symbols_section(&encoder),
        [PART_OFFSETS] = offsets_section(&encoder),
        [PART_METADATA] = metadata_section(&encoder),
    };
    if (output->compress)
        parallel_for(PART_COUNT, output->threads, compress_section, sections);
    write_table(&encoder, sections, file);
    for (size_t part = 0; part < PART_COUNT; part++) {
        output_file_write(file, buffer_bytes(&sections[part].content));
        buffer_free(&sections[part].content);
        for (size_t run = 0; part == PART_FUNCTIONS && run < encoder.run_count; run++)
            output_file_write(file, buffer_bytes(&encoder.runs[run].functions));
    }
    bool hashed = needs_hashes(&encoder);
    sample_encoder_free(&encoder);
    return hashed;
}
