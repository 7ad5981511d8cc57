#include "worker/object/dwarf/entry.h"

static inline void pass_over(struct cursor *c, uint64_t size)
{
    if (size > cursor_left(c))
        cursor_fail(c, "cut short inside an entry");
    else
        c->pos += size;
}

// The common forms are read here, and the rest by form_read.
static inline __attribute__((always_inline)) void take_steps(const struct dwarf_unit *unit,
                                                             struct cursor *c,
                                                             const struct step_list *list,
                                                             struct dwarf_entry *entry)
{
    for (const struct step *step = list->steps; step < list->steps + list->count; step++) {
        pass_over(c, step->gap);
        struct form form = step->form;
        uint64_t number = 0;
        if (form.encoding == ENCODING_FIXED && form.size <= 8 && cursor_left(c) >= 8 &&
            !c->big_endian) {
            // One load and a mask serve every size, with no branch to mispredict.
            struct cursor ahead = {c->file + c->pos, 0, 8, false, c->err};
            uint64_t above = UINT64_MAX << 4 * form.size << 4 * form.size;
            number = cursor_uint(&ahead, 8) & ~above;
            c->pos += form.size;
        } else if (form.encoding == ENCODING_ULEB) {
            number = cursor_uleb(c);
        } else if (form.encoding == ENCODING_BLOCK && !form.size) {
            pass_over(c, cursor_uleb(c));
        } else {
            struct dwarf_value value = form_read(c, form, unit->format);
            number = value.number;
            if (entry)
                entry->classes[step->field] = value.class;
        }
        if (entry)
            entry->numbers[step->field] = number | step->constant;
    }
    pass_over(c, list->tail);
}

void entry_read(const struct dwarf_unit *unit, struct cursor *c, const struct abbrev *abbrev,
                struct dwarf_entry *entry)
{
    entry->abbrev = abbrev;
    memcpy(entry->classes, abbrev->classes, sizeof entry->classes);
    take_steps(unit, c, &abbrev->read, entry);
}

struct cursor entry_block(const struct dwarf_unit *unit, struct cursor c,
                          const struct abbrev *abbrev, enum dwarf_field field)
{
    for (uint32_t i = 0; i < abbrev->read.count; i++) {
        const struct step *step = &abbrev->read.steps[i];
        pass_over(&c, step->gap);
        if (step->field == field && step->form.encoding == ENCODING_BLOCK)
            return cursor_slice(&c, step->form.size ? cursor_uint(&c, step->form.size)
                                                    : cursor_uleb(&c));
        form_read(&c, step->form, unit->format);
    }
    return cursor_slice(&c, 0);
}

void entry_skip_steps(const struct dwarf_unit *unit, struct cursor *c, const struct abbrev *abbrev)
{
    take_steps(unit, c, &abbrev->skip, NULL);
}

void entry_skip_children(const struct dwarf_unit *unit, struct cursor *c,
                         const struct abbrev *abbrev)
{
    for (size_t depth = abbrev->has_children; depth && cursor_left(c);) {
        const struct abbrev *child = entry_start(unit, c);
        if (child) {
            entry_skip(unit, c, child);
            depth += child->has_children;
        } else {
            depth--;
        }
    }
}
