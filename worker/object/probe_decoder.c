#include "worker/object/probe_decoder.h"

#include "proto/base/hash.h"

enum { KIND_IS_DELTA = 0x80, KIND_ATTRIBUTE_SHIFT = 4, SHORTEST_PROBE = 3, SHORTEST_CALLEE = 11 };

#define NO_SYMBOL UINT32_MAX

// The symbols of one name, as a list. Static functions may share a name; their records and their
// symbols then come in the same order.
struct namesakes {
    uint32_t current, last;
    bool used;
};

// The state of one section. Clang 14 starts with a true address and chains all later records to
// it; later versions start each record anew from a symbol.
struct record_reader {
    struct probe_decoder *decoder;
    struct probe_file *file;
    struct cursor c;
    uint32_t code;
    bool chained;
    uint64_t chain_end;

    // Of the current top-level record. Addresses count from 0 until it gives a true one.
    uint64_t address;
    size_t first_probe, relative_end;
    bool anchored, placed;
};

static uint64_t symbol_key(const struct probe_decoder *decoder, uint64_t guid, uint32_t section)
{
    return decoder->elf->relocatable && section ? hash_mix(guid, section) : guid;
}

static void add_namesake(struct probe_decoder *decoder, uint64_t key, uint32_t symbol, bool linked)
{
    uint32_t id = id_map_add(&decoder->hashes, key);
    if (id == decoder->namesakes.count) {
        array_push(&decoder->namesakes, (struct namesakes){symbol, symbol, false});
    } else if (linked) {
        decoder->next_namesakes[decoder->namesakes.items[id].last] = symbol;
        decoder->namesakes.items[id].last = symbol;
    }
}

void probe_decoder_open(struct probe_decoder *decoder, struct probe_file *file,
                        struct elf_file *elf, const struct function_symbols *symbols)
{
    *decoder = (struct probe_decoder){.file = file, .elf = elf, .symbols = symbols};
    decoder->next_namesakes = memory_alloc(symbols->symbols.count, sizeof *decoder->next_namesakes);
    for (uint32_t i = 0; i < symbols->symbols.count; i++) {
        const struct function_symbol *symbol = &symbols->symbols.items[i];
        uint64_t guid = hash_md5_low(symbol->name);
        decoder->next_namesakes[i] = NO_SYMBOL;
        add_namesake(decoder, symbol_key(decoder, guid, symbol->section), i, true);
        if (elf->relocatable)
            add_namesake(decoder, guid, i, false);
    }
    for (uint32_t i = 1; elf->relocatable && i < elf->sections.count; i++)
        if (elf->sections.items[i].base)
            array_push(&decoder->code_sections, i);
}

void probe_decoder_close(struct probe_decoder *decoder)
{
    id_map_free(&decoder->hashes);
    array_free(&decoder->namesakes);
    array_free(&decoder->code_sections);
    free(decoder->next_namesakes);
}

// With `advance`, takes the next symbol of that name if an earlier record had this one.
static const struct function_symbol *find_symbol(const struct record_reader *r, uint64_t guid,
                                                 bool advance)
{
    struct probe_decoder *decoder = r->decoder;
    uint32_t id;
    if (!id_map_find(&decoder->hashes, symbol_key(decoder, guid, r->code), &id) &&
        !id_map_find(&decoder->hashes, guid, &id))
        return NULL;
    struct namesakes *list = &decoder->namesakes.items[id];
    if (advance && list->used && decoder->next_namesakes[list->current] != NO_SYMBOL)
        list->current = decoder->next_namesakes[list->current];
    list->used |= advance;
    return &decoder->symbols->symbols.items[list->current];
}

static void anchor(struct record_reader *r, uint64_t address, bool known)
{
    if (!r->anchored)
        r->relative_end = r->file->probes.count;
    r->anchored = true;
    r->placed &= known;
    r->address = address;
}

static void read_probe(struct record_reader *r, uint32_t frame)
{
    struct cursor *c = &r->c;
    struct probe probe = {.frame = frame, .index = cursor_uleb32(c)};
    uint64_t kind = cursor_uint(c, 1);
    probe.type = kind % PROBE_TYPE_LIMIT;
    probe.attributes = (kind >> KIND_ATTRIBUTE_SHIFT) % PROBE_ATTRIBUTE_LIMIT;
    bool sentinel = probe.attributes & PROBE_SENTINEL;
    if (kind & KIND_IS_DELTA) {
        r->address += (uint64_t)cursor_sleb(c);
    } else if (sentinel) {
        const struct function_symbol *symbol = find_symbol(r, cursor_uint(c, 8), false);
        anchor(r, symbol ? symbol->address : 0, symbol);
        r->chained = false;
    } else {
        anchor(r, cursor_uint(c, r->decoder->elf->wide ? 8 : 4), true);
        r->chained = true;
    }
    if (probe.attributes & PROBE_HAS_DISCRIMINATOR)
        probe.discriminator = cursor_uleb32(c);
    probe.address = r->address;
    if (!sentinel)
        array_push(&r->file->probes, probe);
}

static void read_record(struct record_reader *r, struct probe_frame frame)
{
    struct cursor *c = &r->c;
    if (frame.depth > PROBE_MAX_DEPTH) {
        cursor_fail(c, "inlined functions nest deeper than the limit of 1000");
        return;
    }
    uint32_t id = (uint32_t)r->file->frames.count;
    frame.guid = cursor_uint(c, 8);
    frame.first_probe = (uint32_t)r->file->probes.count;
    size_t probes = cursor_count(c, SHORTEST_PROBE), callees = cursor_count(c, SHORTEST_CALLEE);
    while (probes-- && cursor_ok(c))
        read_probe(r, id);
    frame.probe_count = (uint32_t)r->file->probes.count - frame.first_probe;
    array_push(&r->file->frames, frame);
    while (callees-- && cursor_ok(c))
        read_record(r, (struct probe_frame){
                           .depth = frame.depth + 1, .parent = id, .call_index = cursor_uleb32(c)});
}

static size_t count_inside(const struct record_reader *r, uint64_t start,
                           const struct function_symbol *symbol)
{
    size_t count = 0;
    for (size_t i = r->first_probe; i < r->relative_end; i++)
        count += start + r->file->probes.items[i].address - symbol->address <= symbol->size;
    return count;
}

// Where the record's first differences count from. In a program that mixes objects of both kinds,
// the chain ends at a record that fits its function's symbol but not the chain.
static uint64_t find_start(struct record_reader *r, uint64_t guid, bool was_chained)
{
    const struct function_symbol *symbol = find_symbol(r, guid, true);
    if (was_chained &&
        (!symbol || count_inside(r, r->chain_end, symbol) ||
         count_inside(r, symbol->address, symbol) < r->relative_end - r->first_probe))
        return r->chain_end;
    r->chained &= r->anchored;
    r->placed &= symbol != NULL;
    return symbol ? symbol->address : 0;
}

// Turns an object's addresses back into offsets in their section.
static struct bytes leave_base(struct record_reader *r)
{
    const struct probe_decoder *decoder = r->decoder;
    const struct elf_section *sections = decoder->elf->sections.items;
    struct probe_file *file = r->file;
    uint32_t index = r->code;
    if (r->placed && decoder->code_sections.count && r->first_probe < file->probes.count) {
        const uint32_t *found = decoder->code_sections.items;
        uint64_t address = file->probes.items[r->first_probe].address;
        for (size_t count = decoder->code_sections.count; count > 1; count -= count / 2)
            found += sections[found[count / 2]].base <= address ? count / 2 : 0;
        index = *found;
        for (size_t i = r->first_probe; i < file->probes.count; i++)
            file->probes.items[i].address -= sections[index].base;
    }
    if (!decoder->elf->relocatable || !index)
        return BYTES("");
    return elf_section_name(decoder->elf, index, PROBE_SECTION_NAME_LIMIT, r->c.err);
}

static void read_body(struct record_reader *r)
{
    struct probe_file *file = r->file;
    struct probe_body body = {.first_frame = (uint32_t)file->frames.count};
    bool was_chained = r->chained;
    r->address = 0;
    r->first_probe = file->probes.count;
    r->anchored = false;
    r->placed = true;
    read_record(r, (struct probe_frame){0});
    if (!cursor_ok(&r->c)) {
        file->frames.count = body.first_frame;
        file->probes.count = r->first_probe;
        return;
    }
    if (!r->anchored)
        r->relative_end = file->probes.count;
    if (!r->anchored || r->relative_end > r->first_probe) {
        uint64_t start = find_start(r, file->frames.items[body.first_frame].guid, was_chained);
        for (size_t i = r->first_probe; i < r->relative_end; i++)
            file->probes.items[i].address += start;
        r->address += r->anchored ? 0 : start;
    }
    r->chain_end = r->address;
    body.frame_count = (uint32_t)file->frames.count - body.first_frame;
    body.placed = r->placed;
    body.section = leave_base(r);
    array_push(&file->bodies, body);
}

bool probe_decode_records(struct probe_decoder *decoder, const struct section *section,
                          uint32_t code, struct error *err)
{
    struct record_reader r = {.decoder = decoder,
                              .file = decoder->file,
                              .c = section_at(section, 0, section->size, err),
                              .code = code < decoder->elf->sections.count ? code : 0};
    while (cursor_left(&r.c) && cursor_ok(&r.c))
        read_body(&r);
    return section_ok(section, err);
}

bool probe_decode_descriptors(struct probe_file *file, const struct section *section,
                              struct error *err)
{
    for (struct cursor c = section_at(section, 0, section->size, err); cursor_left(&c);) {
        struct probe_descriptor descriptor = {.guid = cursor_uint(&c, 8)};
        descriptor.checksum = cursor_uint(&c, 8);
        descriptor.name = cursor_sized(&c);
        if (cursor_ok(&c))
            array_push(&file->descriptors, descriptor);
    }
    return section_ok(section, err);
}
