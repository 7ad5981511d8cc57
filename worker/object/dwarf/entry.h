// Reads the entries of an open unit. After an error every call does nothing, and entry_start gives
// NULL; ask dwarf_unit_ok at the end.
#pragma once

#include "proto/base/word.h"
#include "worker/object/dwarf/unit.h"

// For a number that says where the next entry is. A branch on its length lets the processor run
// ahead, which cursor_uleb does not.
ALWAYS_INLINE uint64_t entry_short_uleb(struct cursor *c)
{
    if (cursor_left(c) && c->file[c->pos] < 0x80)
        return c->file[c->pos++];
    if (cursor_left(c) < 2 || c->file[c->pos + 1] >= 0x80)
        return cursor_long_uleb(c);
    c->pos += 2;
    return (c->file[c->pos - 2] & 0x7FU) | (uint64_t)c->file[c->pos - 1] << 7;
}

// Reads an entry's code. NULL for the entry that ends a list of children, and at the unit's end.
ALWAYS_INLINE const struct abbrev *entry_start(const struct dwarf_unit *unit, struct cursor *c)
{
    uint64_t code = cursor_left(c) ? entry_short_uleb(c) : 0;
    if (!code)
        return NULL;
    const struct abbrev *abbrev = abbrev_find(unit->details->abbrevs, code);
    if (!abbrev)
        cursor_fail(c, "an entry has an unknown abbreviation code");
    return abbrev;
}

ALWAYS_INLINE void entry_pass_over(struct cursor *c, uint64_t size)
{
    if (size > cursor_left(c))
        cursor_fail(c, "cut short inside an entry");
    else
        c->pos += size;
}

// For any form. `entry` is NULL when skipping.
void entry_take_step(const struct dwarf_unit *unit, struct cursor *c, const struct step *step,
                     struct dwarf_entry *entry);

ALWAYS_INLINE void entry_take_steps(const struct dwarf_unit *unit, struct cursor *c,
                                    const struct step_list *list, struct dwarf_entry *entry)
{
    for (const struct step *step = list->steps, *end = step + list->count; step < end; step++) {
        entry_pass_over(c, step->gap);
        struct form form = step->form;
        uint64_t number = step->constant;
        if (form.encoding == ENCODING_ULEB) {
            number = entry_short_uleb(c);
        } else if (form.encoding == ENCODING_BLOCK && !form.size) {
            entry_pass_over(c, entry_short_uleb(c));
        } else if (form.encoding != ENCODING_FIXED || form.size) {
            entry_take_step(unit, c, step, entry);
            continue;
        }
        if (entry)
            entry->numbers[step->field] = number;
    }
    entry_pass_over(c, list->tail);
}

// After an error the entry has no fields.
ALWAYS_INLINE void entry_read(const struct dwarf_unit *unit, struct cursor *c,
                              const struct abbrev *abbrev, struct dwarf_entry *entry)
{
    entry->abbrev = abbrev;
    entry->edges[0] = c->file + c->pos;
    memcpy(entry->classes, abbrev->classes, sizeof entry->classes);
    entry_take_steps(unit, c, &abbrev->read, entry);
    entry->edges[1] = c->file + c->pos;
    if (!cursor_ok(c))
        memset(entry->classes, 0, sizeof entry->classes);
}

// The bytes of a field whose value is a block, or else none. `c` is at the entry's attributes.
struct cursor entry_block(const struct dwarf_unit *unit, struct cursor c,
                          const struct abbrev *abbrev, enum dwarf_field field);

// Passes over an entry's attributes.
ALWAYS_INLINE void entry_skip(const struct dwarf_unit *unit, struct cursor *c,
                              const struct abbrev *abbrev)
{
    entry_take_steps(unit, c, &abbrev->skip, NULL);
}

// Passes over a run of entries of this kind, and the ends of their lists, with no branch that
// depends on which is which. Stops at depth 0 or `limit`, and returns the depth. It may stop early.
ALWAYS_INLINE size_t entry_hop(const struct dwarf_unit *unit, struct cursor *c, enum hop_kind kind,
                               size_t depth, size_t limit)
{
    const struct abbrev_table *table = unit->details->abbrevs;
    size_t pos = c->pos;
    while (depth - 1 < limit - 1 && c->end - pos >= 2 + UINT8_MAX) {
        size_t first = c->file[pos], more = first >> 7;
        size_t code = (first & 0x7F) | ((size_t)c->file[pos + 1] << 7 & -more);
        if (code >= table->hop_count || !(table->hops[code].kinds & kind))
            break;
        pos += 1 + more + table->hops[code].size;
        depth += (size_t)table->hops[code].depth;
    }
    c->pos = pos;
    return depth;
}

// Passes over the children, if any, of the entry whose attributes were just read.
void entry_skip_children(const struct dwarf_unit *unit, struct cursor *c,
                         const struct abbrev *abbrev);

ALWAYS_INLINE struct dwarf_value entry_value(const struct dwarf_entry *entry,
                                             enum dwarf_field field)
{
    enum value_class class = entry->classes[field];
    if (!class)
        return (struct dwarf_value){0};
    struct field_place place = entry->abbrev->places[field];
    if (!place.size)
        return (struct dwarf_value){class, entry->numbers[field]};
    // The word that ends with the field lies in the unit, whose header is longer than a word.
    uint64_t word = word_load(entry->edges[place.edge] + place.distance - sizeof word);
    return (struct dwarf_value){class, word >> (64 - 8 * place.size)};
}
