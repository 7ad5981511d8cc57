#include "coordinator/llvm/probe_listing.h"

#include "coordinator/names/demangle.h"
#include "coordinator/names/probe_names.h"
#include "coordinator/names/same_function.h"
#include "coordinator/print/json_writer.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/base/utf8.h"

#include <inttypes.h>

enum { PIECE_SIZE = 256 * 1024 };

struct listed_probe {
    const struct probe *probe;
    const struct probe_body *body;
};

struct printer {
    struct probe_listing *listing;
    struct id_map functions; // the GUIDs that the filter names
    struct buffer out, scratch;
    struct json_writer json;
    bool ok;

    // Of the current file.
    const struct probe_file *file;
    ARRAY(struct listed_probe) probes;
    struct id_map needed; // GUIDs
    struct arena arena;
};

// Also takes the name as its source spells it: without ".__uniq.N", demangled, with or without
// its parameters.
static bool is_called(struct bytes name, struct bytes wanted, struct buffer *scratch)
{
    if (bytes_equal(name, wanted))
        return true;
    name = function_stem(name);
    scratch->size = 0;
    demangle(name, scratch);
    struct bytes readable = buffer_bytes(scratch);
    return bytes_equal(name, wanted) ||
           (bytes_starts_with(readable, wanted) &&
            (readable.size == wanted.size || readable.data[wanted.size] == '('));
}

static void choose_functions(struct printer *p)
{
    const struct probe_listing *listing = p->listing;
    for (size_t i = 0; i < listing->function_count; i++) {
        const char *wanted = listing->functions[i];
        char *end;
        uint64_t guid = strtoull(wanted, &end, strncmp(wanted, "0x", 2) == 0 ? 16 : 10);
        if (*wanted && !*end)
            id_map_add(&p->functions, guid);
        for (size_t d = 0; d < listing->table->descriptors.count; d++) {
            const struct probe_descriptor *descriptor = &listing->table->descriptors.items[d];
            if (is_called(descriptor->name, bytes_of(wanted), &p->scratch))
                id_map_add(&p->functions, descriptor->guid);
        }
    }
}

static bool holds(const struct id_map *map, uint64_t key)
{
    uint32_t id;
    return id_map_find(map, key, &id);
}

static bool address_passes(const struct probe_listing *listing, struct listed_probe row)
{
    for (size_t i = 0; row.body->placed && i < listing->address_count; i++)
        if (row.probe->address >= listing->addresses[i][0] &&
            row.probe->address <= listing->addresses[i][1])
            return true;
    return !listing->address_count;
}

static void choose_probes_of(struct printer *p, const struct probe_body *body)
{
    const struct probe_frame *frames = p->file->frames.items;
    for (uint32_t f = body->first_frame; f < body->first_frame + body->frame_count; f++) {
        size_t before = p->probes.count;
        if (p->listing->function_count && !holds(&p->functions, frames[f].guid))
            continue;
        for (size_t i = 0; i < frames[f].probe_count; i++) {
            struct listed_probe row = {&p->file->probes.items[frames[f].first_probe + i], body};
            if (address_passes(p->listing, row))
                array_push(&p->probes, row);
        }
        if (p->probes.count > before)
            id_map_add(&p->needed, frames[f].guid);
    }
}

// By place; probes at one address keep the file's order.
static int compare_probes(const void *left, const void *right, void *context)
{
    (void)context;
    const struct listed_probe *a = left, *b = right;
    int order = number_compare(b->body->placed, a->body->placed);
    if (!order && a->body->section.data != b->body->section.data)
        order = bytes_compare(a->body->section, b->body->section);
    if (!order && a->body->placed)
        order = number_compare(a->probe->address, b->probe->address);
    return order ? order : (a->probe > b->probe) - (a->probe < b->probe);
}

static bool descriptor_passes(const struct printer *p, const struct probe_descriptor *descriptor)
{
    if (p->listing->address_count)
        return holds(&p->needed, descriptor->guid);
    return !p->listing->function_count || holds(&p->functions, descriptor->guid);
}

static void add_descriptor(struct printer *p, const struct probe_descriptor *descriptor)
{
    if (p->listing->json) {
        json_begin_object(&p->json, NULL);
        json_bytes(&p->json, "name", descriptor->name);
        json_uint(&p->json, "guid", descriptor->guid);
        json_uint(&p->json, "checksum", descriptor->checksum);
        json_end_object(&p->json);
    } else {
        buffer_printf(&p->out, "GUID: %" PRIu64 " Name: ", descriptor->guid);
        utf8_add_printable(&p->out, descriptor->name);
        buffer_printf(&p->out, "\nHash: %" PRIu64 "\n", descriptor->checksum);
    }
}

static void add_json_function(struct printer *p, uint64_t guid)
{
    const struct probe_descriptor *descriptor = probe_table_find(p->listing->table, guid);
    if (descriptor)
        json_bytes(&p->json, "function", descriptor->name);
    else
        json_null(&p->json, "function");
    json_uint(&p->json, "guid", guid);
}

static void add_json_probe(struct printer *p, struct listed_probe row)
{
    const struct probe_frame *frames = p->file->frames.items, *chain[PROBE_MAX_DEPTH];
    json_begin_object(&p->json, NULL);
    add_json_function(p, frames[row.probe->frame].guid);
    json_uint(&p->json, "index", row.probe->index);
    json_text(&p->json, "type", probe_type_name(row.probe->type));
    json_uint(&p->json, "attributes", row.probe->attributes);
    json_uint(&p->json, "discriminator", row.probe->discriminator);
    if (row.body->section.size)
        json_bytes(&p->json, "section", row.body->section);
    if (row.body->placed)
        json_uint(&p->json, "address", row.probe->address);
    else
        json_null(&p->json, "address");
    json_begin_array(&p->json, "inline_stack");
    for (size_t i = 0, n = probe_inline_chain(p->file, row.probe->frame, chain); i < n; i++) {
        json_begin_object(&p->json, NULL);
        add_json_function(p, frames[chain[i]->parent].guid);
        json_uint(&p->json, "index", chain[i]->call_index);
        json_end_object(&p->json);
    }
    json_end_array(&p->json);
    json_end_object(&p->json);
}

// Its place, and then the words of llvm-profgen.
static void add_text_probe(struct printer *p, struct listed_probe row)
{
    const struct probe *probe = row.probe;
    const struct probe_frame *frame = &p->file->frames.items[probe->frame];
    struct buffer *line = &p->scratch;
    line->size = 0;
    if (row.body->section.size)
        buffer_printf(line, "%.*s+", BYTES_FORMAT(row.body->section));
    buffer_printf(line, row.body->placed ? "0x%" PRIx64 : "?", probe->address);
    utf8_add_printable(&p->out, buffer_bytes(line));
    buffer_add_text(&p->out, " [Probe]:\tFUNC: ");

    line->size = 0;
    buffer_add(line, probe_function_name(p->listing->table, frame->guid, &p->arena));
    buffer_printf(line, " Index: %" PRIu32 "  ", probe->index);
    if (probe->discriminator)
        buffer_printf(line, "Discriminator: %" PRIu32 "  ", probe->discriminator);
    buffer_printf(line, "Type: %s", probe_type_name(probe->type));
    if (probe->attributes & PROBE_RESERVED)
        buffer_printf(line, "  Attributes: %u", probe->attributes);
    buffer_add_text(line, frame->depth ? "  Inlined: @ " : "");
    probe_add_inline_stack(p->listing->table, p->file, probe->frame, false, line);
    utf8_add_printable(&p->out, buffer_bytes(line));
    buffer_add_byte(&p->out, '\n');
}

static void print_piece(struct printer *p, size_t least)
{
    if (p->out.size < least)
        return;
    p->ok = p->ok && p->listing->print(buffer_bytes(&p->out));
    p->out.size = 0;
}

static void add_file(struct printer *p)
{
    const struct probe_file *file = p->file;
    bool json = p->listing->json;
    if (json) {
        json_begin_object(&p->json, NULL);
        json_bytes(&p->json, "path", file->source.path);
        json_begin_array(&p->json, "descriptors");
    } else if (p->listing->table->files.count > 1) {
        utf8_add_printable(&p->out, file->source.path);
        buffer_add_text(&p->out, ":\n");
    }
    struct id_map shown = {0};
    for (size_t i = 0; i < file->descriptors.count && p->ok; i++) {
        const struct probe_descriptor *descriptor = &file->descriptors.items[i];
        size_t known = shown.keys.count;
        if (descriptor_passes(p, descriptor) &&
            id_map_add(&shown, hash_mix(descriptor->guid, descriptor->checksum)) == known)
            add_descriptor(p, descriptor);
        print_piece(p, PIECE_SIZE);
    }
    p->listing->listed += shown.keys.count + p->probes.count;
    id_map_free(&shown);
    if (json) {
        json_end_array(&p->json);
        json_begin_array(&p->json, "probes");
    }
    for (size_t i = 0; i < p->probes.count && p->ok; i++) {
        (json ? add_json_probe : add_text_probe)(p, p->probes.items[i]);
        print_piece(p, PIECE_SIZE);
    }
    if (json) {
        json_end_array(&p->json);
        json_end_object(&p->json);
    }
}

bool probe_listing_print(struct probe_listing *listing)
{
    struct printer p = {.listing = listing, .ok = true};
    choose_functions(&p);
    json_open(&p.json, &p.out, JSON_INDENTED);
    if (listing->json) {
        json_begin_object(&p.json, NULL);
        json_begin_array(&p.json, "files");
    }
    for (size_t i = 0; i < listing->table->files.count; i++) {
        p.file = &listing->table->files.items[i];
        p.probes.count = 0;
        for (size_t body = 0; body < p.file->bodies.count; body++)
            choose_probes_of(&p, &p.file->bodies.items[body]);
        sort_items(p.probes.items, p.probes.count, sizeof *p.probes.items, compare_probes, NULL);
        add_file(&p);
        id_map_free(&p.needed);
        arena_free(&p.arena);
    }
    if (listing->json) {
        json_end_array(&p.json);
        json_end_object(&p.json);
    }
    json_close(&p.json);
    print_piece(&p, 0);
    id_map_free(&p.functions);
    array_free(&p.probes);
    buffer_free(&p.out);
    buffer_free(&p.scratch);
    return p.ok;
}
