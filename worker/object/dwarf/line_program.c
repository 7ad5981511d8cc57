#include "worker/object/dwarf/line_program.h"

#include "worker/object/dwarf/constants.h"
#include "worker/object/dwarf/entry.h"

enum { LARGEST_OPCODE = 255 };

struct machine {
    struct cursor c;
    uint64_t instruction_size, line_range, first_special;
    int64_t line_base;
    struct bytes operand_counts; // of the opcodes from 1 on
    uint64_t all_ones;
    struct line_row next, open; // the registers, and the row whose end is not yet known
    bool in_sequence, dropped;
    void (*take)(void *context, const struct line_row *row);
    void *context;
};

static void add_row(struct machine *m)
{
    // A linker puts 0 or a tombstone in place of the address of what it drops.
    if (!m->in_sequence)
        m->dropped = !m->next.low || m->next.low >= m->all_ones - 1;
    m->open.high = m->next.low;
    if (m->in_sequence && !m->dropped && m->open.low < m->open.high)
        m->take(m->context, &m->open);
    m->in_sequence = true;
    m->open = m->next;
    m->next.discriminator = 0;
}

static void start_sequence(struct machine *m)
{
    m->next = (struct line_row){.file = 1, .line = 1};
    m->in_sequence = false;
}

static void run_extended(struct machine *m)
{
    struct cursor operands = cursor_slice(&m->c, cursor_uleb(&m->c));
    uint64_t opcode = cursor_left(&operands) ? cursor_uint(&operands, 1) : 0;
    if (opcode == DW_LNE_end_sequence) {
        add_row(m);
        start_sequence(m);
    } else if (opcode == DW_LNE_set_address) {
        m->next.low = cursor_uint(&operands, number_min(cursor_left(&operands), 8));
    } else if (opcode == DW_LNE_set_discriminator) {
        m->next.discriminator = (uint32_t)cursor_uleb(&operands);
    }
}

static void run_standard(struct machine *m, uint64_t opcode)
{
    struct cursor *c = &m->c;
    switch (opcode) {
    case DW_LNS_extended:
        run_extended(m);
        break;
    case DW_LNS_copy:
        add_row(m);
        break;
    case DW_LNS_advance_pc:
        m->next.low += cursor_uleb(c) * m->instruction_size;
        break;
    case DW_LNS_advance_line:
        m->next.line += (uint32_t)cursor_sleb(c);
        break;
    case DW_LNS_set_file:
        m->next.file = cursor_uleb(c);
        break;
    case DW_LNS_const_add_pc:
        m->next.low += (LARGEST_OPCODE - m->first_special) / m->line_range * m->instruction_size;
        break;
    case DW_LNS_fixed_advance_pc:
        m->next.low += cursor_uint(c, 2);
        break;
    default:
        for (unsigned left = (uint8_t)m->operand_counts.data[opcode - 1]; left; left--)
            cursor_uleb(c);
    }
}

// Leaves the cursor at the program.
static bool read_header(struct machine *m, const struct section *section)
{
    struct cursor *c = &m->c;
    uint8_t offset_size;
    uint64_t length = dwarf_read_length(c, &offset_size);
    section_need(section, c, length);
    *c = cursor_slice(c, length);
    uint64_t version = cursor_uint(c, 2);
    cursor_bytes(c, version >= 5 ? 2 : 0); // the sizes of an address and a segment
    struct cursor header = cursor_slice(c, cursor_uint(c, offset_size));
    m->instruction_size = cursor_uint(&header, 1);
    cursor_bytes(&header, version >= 4 ? 2 : 1); // operations in an instruction; is_stmt
    m->line_base = (int64_t)(cursor_uint(&header, 1) ^ 0x80) - 0x80;
    m->line_range = cursor_uint(&header, 1);
    m->first_special = cursor_uint(&header, 1);
    if (!m->line_range || !m->first_special)
        return fail_at(c->err, header.pos, "a line table has no opcodes or no range of lines");
    m->operand_counts = cursor_bytes(&header, m->first_special - 1);
    return cursor_ok(c);
}

bool dwarf_read_lines(const struct dwarf_unit *unit,
                      void (*take)(void *context, const struct line_row *row), void *context,
                      struct error *err)
{
    const struct section *section = &unit->file->sections[DEBUG_LINE];
    struct dwarf_value start = entry_value(&unit->details->root, FIELD_STMT_LIST);
    if (!start.class || !section->size)
        return true;
    struct machine m = {.c = section_at(section, start.number, 32, err),
                        .all_ones = unit->all_ones,
                        .take = take,
                        .context = context};
    if (!read_header(&m, section) || !dwarf_file_spend(unit->file, cursor_left(&m.c), err))
        return section_ok(section, err);
    for (start_sequence(&m); cursor_left(&m.c) && cursor_ok(&m.c);) {
        uint64_t opcode = cursor_uint(&m.c, 1);
        if (opcode < m.first_special) {
            run_standard(&m, opcode);
            continue;
        }
        uint32_t step = (uint32_t)(opcode - m.first_special), range = (uint32_t)m.line_range;
        m.next.low += step / range * m.instruction_size;
        m.next.line += (uint32_t)m.line_base + step % range;
        add_row(&m);
    }
    return section_ok(section, err);
}
