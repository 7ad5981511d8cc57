#include "worker/object/counter_variables.h"

#include "worker/object/companions.h"
#include "worker/object/debug_files.h"
#include "worker/object/dwarf/constants.h"
#include "worker/object/dwarf/value.h"

struct search {
    struct counter_map *map;
    struct arena *arena;
    struct error *err;
};

// 0 unless the expression starts with an address.
static uint64_t address_in(const struct dwarf_unit *unit, struct cursor expression)
{
    uint64_t operation = cursor_left(&expression) ? cursor_uint(&expression, 1) : 0;
    if (operation == DW_OP_addr)
        return dwarf_read_word(&expression, unit->format.address_size);
    if (operation == DW_OP_addrx || operation == DW_OP_GNU_addr_index)
        return dwarf_address_at(unit, cursor_uleb(&expression), expression.err);
    return 0;
}

static void read_annotations(const struct dwarf_unit *unit, struct cursor *c,
                             struct counted_function *function)
{
    for (const struct abbrev *abbrev; (abbrev = entry_start(unit, c));) {
        struct dwarf_entry entry;
        entry_read(unit, c, abbrev, &entry);
        entry_skip_children(unit, c, abbrev);
        if (abbrev->tag != DW_TAG_LLVM_annotation)
            continue;
        struct bytes key = dwarf_string(unit, entry_value(&entry, FIELD_NAME), c->err);
        struct dwarf_value value = entry_value(&entry, FIELD_CONST_VALUE);
        if (bytes_equal(key, BYTES("Function Name")))
            function->name = dwarf_string(unit, value, c->err);
        else if (bytes_equal(key, BYTES("CFG Hash")))
            function->hash = value.number;
        else if (bytes_equal(key, BYTES("Num Counters")))
            function->counter_count = value.number;
        else if (bytes_equal(key, BYTES("Num BitmapBits")))
            function->bitmap_bits = value.number;
    }
}

// A function's counters and its bitmap are two variables, one after the other.
static struct counted_function *function_for(struct search *search, struct counted_function part)
{
    struct counter_map *map = search->map;
    struct counted_function *last = map->functions.count ? array_last(&map->functions) : NULL;
    if (last && bytes_equal(last->name, part.name) &&
        !(part.counter_count ? last->counter_count : last->bitmap_bits))
        return last;
    array_push(&map->functions,
               (struct counted_function){.name = arena_copy(search->arena, part.name)});
    return array_last(&map->functions);
}

static void read_variable(struct search *search, const struct dwarf_unit *unit, struct cursor *c,
                          const struct abbrev *abbrev)
{
    struct cursor location = entry_block(unit, *c, abbrev, FIELD_LOCATION);
    struct counted_function part = {0};
    entry_skip(unit, c, abbrev);
    read_annotations(unit, c, &part);
    if (!part.name.size || (!part.counter_count && !part.bitmap_bits))
        return;
    struct counted_function *function = function_for(search, part);
    if (part.counter_count) {
        function->hash = part.hash;
        function->counter_count = part.counter_count;
        function->address = address_in(unit, location);
    } else {
        function->bitmap_bits = part.bitmap_bits;
        function->bitmap_address = address_in(unit, location);
    }
}

static void read_entries(struct search *search, const struct dwarf_unit *unit)
{
    struct cursor c = dwarf_unit_cursor(unit, unit->details->children, search->err);
    while (cursor_left(&c) && cursor_ok(&c)) {
        const struct abbrev *abbrev = entry_start(unit, &c);
        if (abbrev && abbrev->tag == DW_TAG_variable && abbrev->has_children)
            read_variable(search, unit, &c, abbrev);
        else if (abbrev)
            entry_skip(unit, &c, abbrev);
    }
    dwarf_unit_ok(unit, search->err);
}

// A unit that is missing would leave its functions out of the profile without a word.
static void read_unit(struct search *search, struct debug_files *others, struct dwarf_unit *unit)
{
    if (!dwarf_unit_open(unit, NULL, search->err))
        return;
    const struct dwarf_unit *whole = unit->details->root.classes[FIELD_DWO_NAME]
                                         ? debug_files_find_split(others, unit, search->err).unit
                                         : unit;
    if (whole) {
        read_entries(search, whole);
        return;
    }
    struct bytes name = dwarf_root_string(unit, FIELD_DWO_NAME, search->err);
    fail_with(search->err, "its split debug information, %.*s, is missing or out of date",
              BYTES_FORMAT(name));
}

void counter_variables_read(struct counter_map *map, struct job *job, struct object_file *file,
                            struct arena *arena, struct error *err)
{
    struct object_file separate = {0}, *debug = file;
    if (!object_file_has(file, ".debug_info") &&
        companion_find_debug_file(job, file, &separate, &(struct bytes){0}, err))
        debug = &separate;
    struct search search = {map, arena, err};
    struct dwarf_file dwarf = {0};
    struct debug_files others = {.job = job, .file = file};
    if (object_file_has(debug, ".debug_info") &&
        dwarf_file_open(&dwarf, debug, false, SECTIONS_APART, err)) {
        debug_files_open_supplement(&others, debug, &dwarf, &(struct bytes){0}, err);
        if (!error_is_set(err))
            *err = dwarf.unit_list_error;
        for (size_t i = 0; i < dwarf.units.count && !error_is_set(err); i++) {
            read_unit(&search, &others, &dwarf.units.items[i]);
            job_progress(job, 0);
        }
    }
    debug_files_close(&others);
    dwarf_file_close(&dwarf);
    object_file_close(&separate);
}
