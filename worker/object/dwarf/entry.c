#include "worker/object/dwarf/entry.h"

SIDE_PATH void entry_take_step(const struct dwarf_unit *unit, struct cursor *c,
                               const struct step *step, struct dwarf_entry *entry)
{
    struct dwarf_value value = form_read(c, step->form, unit->format);
    if (entry) {
        entry->classes[step->field] = value.class;
        entry->numbers[step->field] = value.number | step->constant;
    }
}

struct cursor entry_block(const struct dwarf_unit *unit, struct cursor c,
                          const struct abbrev *abbrev, enum dwarf_field field)
{
    for (uint32_t i = 0; i < abbrev->read.count; i++) {
        const struct step *step = &abbrev->read.steps[i];
        entry_pass_over(&c, step->gap);
        if (step->field == field && step->form.encoding == ENCODING_BLOCK)
            return cursor_slice(&c, step->form.size ? cursor_uint(&c, step->form.size)
                                                    : cursor_uleb(&c));
        form_read(&c, step->form, unit->format);
    }
    return cursor_slice(&c, 0);
}

void entry_skip_children(const struct dwarf_unit *unit, struct cursor *c,
                         const struct abbrev *abbrev)
{
    for (size_t depth = abbrev->has_children;
         (depth = entry_hop(unit, c, HOP_FIXED, depth, SIZE_MAX)) && cursor_left(c);) {
        const struct abbrev *child = entry_start(unit, c);
        if (child) {
            entry_skip(unit, c, child);
            depth += child->has_children;
        } else {
            depth--;
        }
    }
}
