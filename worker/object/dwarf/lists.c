#include "worker/object/dwarf/lists.h"

#include "worker/object/dwarf/constants.h"
#include "worker/object/dwarf/value.h"

// Room for an entry up to its expression, even if its numbers are padded.
enum { LONGEST_ENTRY = 64 };

struct list_reader {
    const struct dwarf_unit *unit;
    const struct section *section;
    struct cursor c;
    uint64_t start, base;
};

enum list_item { ITEM_END, ITEM_BASE, ITEM_RANGE, ITEM_RELATIVE_RANGE, ITEM_DEFAULT };

ALWAYS_INLINE struct list_reader list_open(const struct dwarf_unit *unit,
                                           const struct list_source *source,
                                           struct dwarf_value value, struct error *err)
{
    uint64_t offset = number_add(source->start, value.number);
    if (value.class == VALUE_LIST_INDEX) {
        size_t size = unit->format.offset_size;
        uint64_t slot = number_add(source->index_base, number_multiply(value.number, size));
        offset = number_add(source->index_base, section_word_at(source->section, slot, size, err));
    }
    return (struct list_reader){.unit = unit,
                                .section = source->section,
                                .c = section_at(source->section, offset, LONGEST_ENTRY, err),
                                .start = offset,
                                .base = unit->details->base_address};
}

ALWAYS_INLINE bool list_close(struct list_reader *list)
{
    return section_ok(list->section, list->c.err) &&
           dwarf_file_spend(list->unit->file, list->c.pos - list->start, list->c.err);
}

ALWAYS_INLINE uint64_t read_address(struct list_reader *list)
{
    return dwarf_read_word(&list->c, list->unit->format.address_size);
}

ALWAYS_INLINE uint64_t read_indexed_address(struct list_reader *list)
{
    uint64_t index = cursor_uleb(&list->c);
    return cursor_ok(&list->c) ? dwarf_address_at(list->unit, index, list->c.err) : 0;
}

ALWAYS_INLINE enum list_item read_pair(struct list_reader *list, struct address_range *range)
{
    range->low = read_address(list);
    range->high = read_address(list);
    if (range->low != list->unit->all_ones)
        return range->low || range->high ? ITEM_RELATIVE_RANGE : ITEM_END;
    list->base = range->high;
    return ITEM_BASE;
}

ALWAYS_INLINE enum list_item read_coded(struct list_reader *list, uint64_t kind,
                                        struct address_range *range)
{
    struct cursor *c = &list->c;
    if (kind == DW_LLE_offset_pair) {
        range->low = cursor_uleb(c);
        range->high = cursor_uleb(c);
        return ITEM_RELATIVE_RANGE;
    }
    switch (kind) {
    case DW_LLE_end_of_list:
        return ITEM_END;
    case DW_LLE_base_addressx:
        list->base = read_indexed_address(list);
        return ITEM_BASE;
    case DW_LLE_base_address:
        list->base = read_address(list);
        return ITEM_BASE;
    case DW_LLE_startx_endx:
        range->low = read_indexed_address(list);
        range->high = read_indexed_address(list);
        return ITEM_RANGE;
    case DW_LLE_startx_length:
        range->low = read_indexed_address(list);
        range->high =
            range->low + (list->unit->format.version < 5 ? cursor_uint(c, 4) : cursor_uleb(c));
        return ITEM_RANGE;
    case DW_LLE_start_end:
        range->low = read_address(list);
        range->high = read_address(list);
        return ITEM_RANGE;
    case DW_LLE_start_length:
        range->low = read_address(list);
        range->high = range->low + cursor_uleb(c);
        return ITEM_RANGE;
    case DW_LLE_default_location:
        return ITEM_DEFAULT;
    case DW_LLE_GNU_view_pair:
        cursor_uleb(c);
        cursor_uleb(c);
        return ITEM_BASE;
    default:
        c->pos--;
        cursor_fail(c, "a list has an entry of an unknown kind");
        return ITEM_END;
    }
}

static HOT_PATH bool read_range_list(const struct dwarf_unit *unit, struct dwarf_value value,
                                     struct range_list *out, struct error *err)
{
    struct list_reader list = list_open(unit, &unit->details->ranges, value, err);
    bool coded = unit->format.version >= 5;
    // Where all ones selects a base, linkers mark dropped code with one less.
    uint64_t dropped = unit->all_ones - !coded;
    for (struct address_range range = {0}; cursor_ok(&list.c);) {
        section_need(list.section, &list.c, LONGEST_ENTRY);
        uint64_t kind = coded ? cursor_uint(&list.c, 1) : 0;
        if (kind >= DW_LLE_default_location)
            kind = kind < DW_LLE_start_length ? kind + 1 : UINT8_MAX;
        enum list_item item = coded ? read_coded(&list, kind, &range) : read_pair(&list, &range);
        if (item == ITEM_END)
            break;
        uint64_t base = item == ITEM_RELATIVE_RANGE ? list.base : 0;
        if (item != ITEM_BASE && range.low != dropped && base != dropped)
            array_push(&out->ranges, (struct address_range){base + range.low, base + range.high});
    }
    return list_close(&list);
}

bool dwarf_read_ranges(const struct dwarf_unit *unit, const struct dwarf_entry *entry,
                       struct range_list *list, struct error *err)
{
    struct dwarf_value low = entry_value(entry, FIELD_LOW_PC);
    struct dwarf_value high = entry_value(entry, FIELD_HIGH_PC);
    if (value_is_address(low) && (high.class == VALUE_CONSTANT || value_is_address(high))) {
        struct address_range range = {.low = dwarf_address(unit, low, err)};
        range.high =
            high.class == VALUE_CONSTANT ? range.low + high.number : dwarf_address(unit, high, err);
        if (range.low != unit->all_ones)
            array_push(&list->ranges, range);
        return !error_is_set(err);
    }
    struct dwarf_value ranges = entry_value(entry, FIELD_RANGES);
    return !value_is_list(unit, ranges) || read_range_list(unit, ranges, list, err);
}

HOT_PATH bool dwarf_read_locations(const struct dwarf_unit *unit, struct dwarf_value value,
                                   struct location_list *out, struct error *err)
{
    out->locations.count = 0;
    out->has_default = false;
    struct list_reader list = list_open(unit, &unit->details->locations, value, err);
    struct cursor *c = &list.c;
    bool modern = unit->format.version >= 5, coded = modern || unit->file->split;
    for (struct address_range range = {0}; cursor_ok(c);) {
        section_need(list.section, c, LONGEST_ENTRY);
        enum list_item item =
            coded ? read_coded(&list, cursor_uint(c, 1), &range) : read_pair(&list, &range);
        if (item == ITEM_END)
            break;
        if (item == ITEM_BASE)
            continue;
        uint64_t size = modern ? entry_short_uleb(c) : cursor_uint(c, 2);
        section_need(list.section, c, size);
        if (size > cursor_left(c))
            size = cursor_fail(c, "cut short inside an expression");
        struct bytes expression = {(const char *)c->file + c->pos, size};
        c->pos += size;
        uint64_t base = item == ITEM_RELATIVE_RANGE ? list.base : 0;
        if (item == ITEM_DEFAULT)
            out->has_default = true;
        else
            array_push(&out->locations,
                       (struct location){{base + range.low, base + range.high}, expression});
    }
    return list_close(&list);
}
