#include "worker/object/relocation.h"

#include "worker/object/relocation_kinds.h"

#include <inttypes.h>
#include <stdio.h>

struct relocation {
    uint64_t offset, symbol, type, addend;
};

struct relocator {
    struct elf_file *elf;
    struct section *target;
    enum section_layout layout;
    bool addend_in_place;
    struct error *err;

    // Runs of relocations share their kind and their symbol.
    const struct relocation_kind *kind;
    uint64_t symbol, symbol_address;
};

static bool look_up_kind(struct relocator *r, struct relocation relocation)
{
    r->kind = relocation_kind_find(r->elf->machine, relocation.type);
    if (r->kind)
        return true;
    r->elf->unsupported = true;
    return fail_in(r->target, r->err, relocation.offset,
                   "unknown relocation type %" PRIu64 " for machine %u", relocation.type,
                   r->elf->machine);
}

static bool look_up_symbol(struct relocator *r, struct relocation relocation)
{
    struct elf_symbol symbol;
    if (!elf_symbol_at(r->elf, relocation.symbol, &symbol))
        return fail_in(r->target, r->err, relocation.offset,
                       "a relocation's symbol is not in the symbol table");
    r->symbol = relocation.symbol;
    r->symbol_address = symbol.value;
    if (r->layout == SECTIONS_APART)
        r->symbol_address += r->elf->sections.items[symbol.section].base;
    return true;
}

static uint64_t combine(const struct relocator *r, uint64_t old, uint64_t value)
{
    if (r->kind->action == RELOCATION_SUBTRACT)
        return old - value;
    return r->kind->action == RELOCATION_ADD || r->addend_in_place ? old + value : value;
}

// The number keeps its length. A pair's first half may not fit; the difference does.
static void patch_uleb(const struct relocator *r, struct cursor *c, uint64_t value)
{
    size_t start = c->pos;
    value = combine(r, cursor_uleb(c), value);
    for (size_t i = start; cursor_ok(c) && i < c->pos; i++, value >>= 7)
        r->target->data[i] = (uint8_t)((value & 0x7F) | (i + 1 < c->pos ? 0x80 : 0));
}

static inline void patch_bytes(const struct relocator *r, struct cursor *c, size_t width,
                               uint64_t value)
{
    uint8_t *field = r->target->data + c->pos;
    value = combine(r, cursor_uint(c, width), value);
    if (!cursor_ok(c))
        return;
    if (c->big_endian)
        value = __builtin_bswap64(value) >> (64 - 8 * width);
#pragma GCC unroll 8
    for (size_t i = 0; i < width; i++)
        field[i] = (uint8_t)(value >> 8 * i);
}

static inline __attribute__((always_inline)) bool apply(struct relocator *r,
                                                        struct relocation relocation)
{
    if (r->kind->type != relocation.type && !look_up_kind(r, relocation))
        return false;
    if (r->kind->action == RELOCATION_IGNORE)
        return true;
    if (r->symbol != relocation.symbol && !look_up_symbol(r, relocation))
        return false;
    const struct section *target = r->target;
    if (relocation.offset >= target->size)
        return fail_in(target, r->err, relocation.offset, "a relocation points past the end");
    struct cursor c = {target->data, relocation.offset, target->size, target->big_endian, r->err};
    uint64_t value = r->symbol_address + relocation.addend;
    if (r->kind->bits == 32) {
        patch_bytes(r, &c, 4, value);
    } else if (r->kind->bits == 64) {
        patch_bytes(r, &c, 8, value);
    } else if (r->kind->bits == RELOCATION_ULEB) {
        c.end = number_min(c.end, c.pos + 16);
        patch_uleb(r, &c, value);
    } else if (r->kind->bits == 6) {
        uint8_t *field = target->data + c.pos;
        *field = (uint8_t)((*field & 0xC0) | (combine(r, *field, value) & 0x3F));
    } else {
        patch_bytes(r, &c, r->kind->bits / 8, value);
    }
    return section_ok(target, r->err);
}

static inline __attribute__((always_inline)) struct relocation
read_relocation(const struct relocator *r, const uint8_t *record, size_t width)
{
    struct cursor c = {record, 0, 3 * width, r->elf->big_endian, r->err};
    struct relocation relocation = {.offset = cursor_uint(&c, width)};
    uint64_t info = cursor_uint(&c, width);
    relocation.addend = r->addend_in_place ? 0 : cursor_uint(&c, width);
    relocation.symbol = width == 8 ? ELF64_R_SYM(info) : ELF32_R_SYM(info);
    relocation.type = width == 8 ? ELF64_R_TYPE(info) : ELF32_R_TYPE(info);
    // 64-bit MIPS has a 32-bit symbol and then four single bytes, the type last.
    if (width == 8 && r->elf->machine == EM_MIPS) {
        relocation.symbol = c.big_endian ? info >> 32 : info & UINT32_MAX;
        relocation.type = c.big_endian ? info & 0xFF : info >> 56;
    }
    return relocation;
}

// The table is often larger than its target, so it passes through a buffer that stays in cache.
static bool apply_table(struct relocator *r, const struct section *table)
{
    uint8_t chunk[2048 * sizeof(Elf64_Rela)];
    size_t record_size = (r->elf->wide ? 8 : 4) * (r->addend_in_place ? 2 : 3);
    if (table->size % record_size)
        return fail_in(table, r->err, table->size, "cut short inside a relocation");
    for (uint64_t done = 0; done < table->size; done += sizeof chunk) {
        size_t size = number_min(sizeof chunk, table->size - done);
        if (!image_copy(table->image, table->start + done, chunk, size, r->err))
            return false;
        for (const uint8_t *record = chunk; record < chunk + size; record += record_size)
            if (!apply(r, r->elf->wide ? read_relocation(r, record, 8)
                                       : read_relocation(r, record, 4)))
                return false;
    }
    return true;
}

// Each record holds differences from the one before; its low bits say which follow.
static bool apply_compact(struct relocator *r, const struct section *table)
{
    struct cursor c = section_at(table, 0, table->size, r->err);
    uint64_t header = cursor_uleb(&c);
    r->addend_in_place = !(header & 4);
    unsigned flag_bits = r->addend_in_place ? 2 : 3;
    struct relocation relocation = {0};
    for (uint64_t left = header >> 3; left; left--) {
        uint64_t first = cursor_uint(&c, 1);
        uint64_t step = (first & 0x7F) >> flag_bits;
        if (first & 0x80)
            step += cursor_uleb(&c) << (7 - flag_bits);
        relocation.offset += step << (header & 3);
        relocation.offset &= r->elf->wide ? UINT64_MAX : UINT32_MAX;
        if (first & 1)
            relocation.symbol = (uint32_t)(relocation.symbol + (uint64_t)cursor_sleb(&c));
        if (first & 2)
            relocation.type = (uint32_t)(relocation.type + (uint64_t)cursor_sleb(&c));
        if (first & 4 && !r->addend_in_place)
            relocation.addend += (uint64_t)cursor_sleb(&c);
        if (!section_ok(table, r->err) || !apply(r, relocation))
            return false;
    }
    return section_ok(table, r->err);
}

bool elf_relocated_section(struct elf_file *elf, uint32_t index, const char *name,
                           enum section_layout layout, struct section *out, struct error *err)
{
    if (!elf_unpacked_section(elf, index, name, out, err))
        return false;
    uint32_t table_index = elf->sections.items[index].relocations;
    if (!table_index)
        return true;
    uint32_t type = elf->sections.items[table_index].type;
    char table_name[64];
    snprintf(table_name, sizeof table_name, "%s%s",
             type == SHT_RELA ? ".rela" : (type == SHT_REL ? ".rel" : ".crel"), name);
    struct section table;
    if (!elf_load_symbols(elf, err) ||
        !elf_stored_section(elf, table_index, table_name, &table, err) ||
        (out->image && !image_load(out->image, out->start, out->size, err)))
        return false;
    out->image = NULL;
    struct relocator r = {.elf = elf,
                          .target = out,
                          .layout = layout,
                          .addend_in_place = type == SHT_REL,
                          .err = err,
                          .kind = relocation_kind_find(elf->machine, 0)};
    return type == SHT_RELA || type == SHT_REL ? apply_table(&r, &table)
                                               : apply_compact(&r, &table);
}
