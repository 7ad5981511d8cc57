#include "worker/object/dwarf/abstracts.h"

#include "worker/object/dwarf/constants.h"
#include "worker/object/dwarf/entry.h"

void abstract_index_add(struct abstract_index *index, const struct dwarf_unit *unit,
                        struct cursor *c, const struct abbrev *abbrev, uint64_t offset)
{
    size_t first = index->variables.count;
    for (size_t depth = abbrev->has_children; depth && cursor_left(c);) {
        uint64_t child_offset = c->pos;
        const struct abbrev *child = entry_start(unit, c);
        if (!child) {
            depth--;
            continue;
        }
        entry_skip(unit, c, child);
        bool is_parameter = child->tag == DW_TAG_formal_parameter;
        if (is_parameter || child->tag == DW_TAG_variable)
            array_push(&index->variables, (struct abstract_variable){child_offset, is_parameter});
        if (child->tag == DW_TAG_lexical_block)
            depth += child->has_children;
        else if (child->has_children)
            entry_skip_children(unit, c, child);
    }
    if (index->variables.count > first)
        array_push(&index->functions,
                   (struct abstract_function){offset, first, index->variables.count - first});
}

const struct abstract_function *abstract_index_find(const struct abstract_index *index,
                                                    uint64_t offset)
{
    const struct abstract_function *first = index->functions.items;
    if (!index->functions.count)
        return NULL;
    for (size_t count = index->functions.count; count > 1; count -= count / 2)
        first += first[count / 2].offset <= offset ? count / 2 : 0;
    return first->offset == offset ? first : NULL;
}

void abstract_index_free(struct abstract_index *index)
{
    array_free(&index->functions);
    array_free(&index->variables);
}

static void *keep(struct arena *arena, const void *items, size_t count, size_t size)
{
    return count ? memcpy(arena_alloc(arena, count, size), items, count * size) : NULL;
}

const struct abstract_index *dwarf_unit_abstracts(struct dwarf_unit *unit)
{
    if (unit->details->abstracts)
        return unit->details->abstracts;
    struct abstract_index found = {0};
    struct error ignored = {0};
    struct cursor c = dwarf_unit_cursor(unit, unit->details->children, &ignored);
    while (cursor_left(&c)) {
        uint64_t offset = c.pos;
        const struct abbrev *abbrev = entry_start(unit, &c);
        if (!abbrev)
            continue;
        entry_skip(unit, &c, abbrev);
        if (abbrev->role == ROLE_ABSTRACT)
            abstract_index_add(&found, unit, &c, abbrev, offset);
        else if (abbrev->role == ROLE_IGNORED)
            entry_skip_children(unit, &c, abbrev);
    }
    struct arena *arena = &unit->file->arena;
    struct abstract_index *kept = keep(arena, &found, 1, sizeof found);
    kept->functions.items =
        keep(arena, found.functions.items, found.functions.count, sizeof *found.functions.items);
    kept->variables.items =
        keep(arena, found.variables.items, found.variables.count, sizeof *found.variables.items);
    abstract_index_free(&found);
    return unit->details->abstracts = kept;
}
