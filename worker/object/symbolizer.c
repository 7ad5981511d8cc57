// All addresses are looked up together: each unit that has any is read once, and no index is built.
#include "worker/object/symbolizer.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "worker/object/companions.h"
#include "worker/object/debug_files.h"
#include "worker/object/dwarf/entry.h"
#include "worker/object/dwarf/line_program.h"
#include "worker/object/dwarf/lists.h"
#include "worker/object/dwarf/source_files.h"
#include "worker/object/dwarf/value.h"
#include "worker/object/function_symbols.h"
#include "worker/object/unit_traits.h"

#include <elf.h>

struct search {
    struct symbolizer *out;
    struct code_place *places;
    struct sort_entry *order; // the places that are loaded, by address
    size_t count;
    struct function_symbols symbols;
    // Of the unit in hand, or its skeleton.
    const struct dwarf_unit **owners; // by index in `order`
    struct dwarf_unit *linked;
    struct id_map file_indexes;
    ARRAY(uint32_t) files; // by id in `file_indexes`
    bool by_clang;
    struct range_list ranges;
    struct error *err;
};

static size_t first_from(const struct search *search, uint64_t address)
{
    return COUNT_BEFORE(search->count, i, search->order[i].key < address);
}

static struct code_place *place_at(const struct search *search, size_t index)
{
    return &search->places[search->order[index].id];
}

static void find_addresses(struct search *search, struct elf_file *elf, size_t count)
{
    struct elf_segments segments = {0};
    elf_read_code_segments(elf, &segments, search->err);
    for (uint32_t id = 0; id < count; id++) {
        for (size_t i = 0; i < segments.count; i++) {
            uint64_t within = search->places[id].offset - segments.items[i].offset;
            if (within < segments.items[i].size) {
                search->order[search->count++] =
                    (struct sort_entry){segments.items[i].address + within, id};
                break;
            }
        }
    }
    sort_by_key(search->order, search->count);
    array_free(&segments);
}

static size_t leading_underscores(struct bytes name)
{
    size_t count = 0;
    while (count < name.size && name.data[count] == '_')
        count++;
    return count;
}

// Of several names for one address the best comes last: "malloc" and not "__libc_malloc".
static int compare_aliases(const struct function_symbol *a, const struct function_symbol *b)
{
    int order = number_compare(a->size, b->size);
    order =
        order ? order : number_compare(leading_underscores(b->name), leading_underscores(a->name));
    return order ? order : bytes_compare(b->name, a->name);
}

static void order_symbols(struct function_symbols *list)
{
    size_t count = list->symbols.count;
    struct function_symbol *symbols = memory_copy(list->symbols.items, count, sizeof *symbols);
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, symbols[id].address);
    for (size_t i = 0; i < count; i++) {
        struct function_symbol *at = &list->symbols.items[i], next = symbols[order[i].id];
        bool worse = i && at[-1].address == next.address && compare_aliases(&next, at - 1) < 0;
        *at = worse ? at[-1] : next;
        if (worse)
            at[-1] = next;
    }
    free(order);
    free(symbols);
}

// One without a size, as assembly code has, reaches to the next or to the end of its section.
static const struct function_symbol *symbol_at(const struct search *search,
                                               const struct elf_file *elf, uint64_t address)
{
    const struct function_symbol *symbols = search->symbols.symbols.items;
    size_t before = COUNT_BEFORE(search->symbols.symbols.count, i, symbols[i].address <= address);
    if (!before)
        return NULL;
    const struct function_symbol *symbol = &symbols[before - 1];
    const struct elf_section *section = &elf->sections.items[symbol->section];
    return (symbol->size ? address - symbol->address < symbol->size
                         : address - section->address < section->size)
               ? symbol
               : NULL;
}

// The name that the debug information has, where that is one of the symbol's aliases.
static struct bytes preferred_name(const struct search *search,
                                   const struct function_symbol *symbol, uint32_t scope)
{
    enum { MOST_ALIASES_TRIED = 256 };
    if (scope == SCOPE_NONE)
        return symbol->name;
    const struct code_scope *scopes = search->out->scopes.items;
    while (scopes[scope].call.scope != SCOPE_NONE)
        scope = scopes[scope].call.scope;
    struct bytes name = interner_get(search->out->strings, scopes[scope].function);
    size_t earlier =
        number_min((size_t)(symbol - search->symbols.symbols.items), MOST_ALIASES_TRIED);
    for (size_t back = 1; back <= earlier && (symbol - back)->address == symbol->address; back++)
        if (bytes_equal((symbol - back)->name, name))
            return name;
    return symbol->name;
}

static void find_symbols(struct search *search, struct elf_file *elf)
{
    function_symbols_read(elf, &search->symbols, search->err);
    order_symbols(&search->symbols);
    for (size_t i = 0; i < search->count; i++) {
        const struct function_symbol *symbol = symbol_at(search, elf, search->order[i].key);
        struct code_place *place = place_at(search, i);
        if (symbol)
            place->symbol = interner_add(search->out->strings,
                                         preferred_name(search, symbol, place->spot.scope));
    }
    array_free(&search->symbols.symbols);
}

// The linker's stubs, through which a program calls shared libraries, have no symbols.
static void name_stubs(struct search *search, const struct elf_file *elf)
{
    for (uint32_t i = 1; i < elf->sections.count; i++) {
        const struct elf_section *section = &elf->sections.items[i];
        if (!(section->flags & SHF_EXECINSTR) ||
            !bytes_equal(elf_section_name(elf, i, strlen(".plt"), &(struct error){0}),
                         BYTES(".plt")))
            continue;
        for (size_t at = first_from(search, section->address);
             at < search->count && search->order[at].key - section->address < section->size &&
             !place_at(search, at)->symbol;
             at++)
            place_at(search, at)->symbol = interner_add(search->out->strings, BYTES("[plt]"));
    }
}

// clang packs three numbers into one. The first has 5 or 12 bits, or is left out if it is 0.
static uint32_t base_discriminator(uint64_t packed)
{
    if (packed & 1)
        return 0;
    uint32_t low = packed >> 1 & 0x1F;
    return packed & 0x40 ? (packed >> 2 & 0xFE0) | low : low;
}

static struct source_spot spot_of(struct search *search, uint32_t scope, uint64_t file,
                                  uint64_t line, uint64_t discriminator)
{
    uint32_t id = id_map_add(&search->file_indexes, file);
    if (id == search->files.count)
        array_push(&search->files,
                   interner_add(search->out->strings,
                                dwarf_source_file(search->linked, file, search->err).path));
    return (struct source_spot){scope, search->files.items[id], (uint32_t)line,
                                search->by_clang ? base_discriminator(discriminator) : 0};
}

static uint32_t add_scope(struct search *search, struct dwarf_unit *unit,
                          const struct dwarf_entry *entry, uint32_t caller)
{
    struct declaration declared = dwarf_declaration(unit, entry, search->err);
    struct code_scope scope = {
        interner_add(search->out->strings, declared.name), declared.line, {.scope = SCOPE_NONE}};
    if (caller != SCOPE_NONE)
        scope.call = spot_of(search, caller, entry_value(entry, FIELD_CALL_FILE).number,
                             entry_value(entry, FIELD_CALL_LINE).number,
                             entry_value(entry, FIELD_CALL_DISCRIMINATOR).number);
    array_push(&search->out->scopes, scope);
    return (uint32_t)search->out->scopes.count - 1;
}

// Over the places within the ranges that were read last.
#define FOR_EACH_PLACE(search, at) \
    for (size_t range_ = 0; range_ < (search)->ranges.ranges.count; range_++) \
        for (size_t at = first_from(search, (search)->ranges.ranges.items[range_].low); \
             is_within(search, at, (search)->ranges.ranges.items[range_]); at++)

static bool is_within(const struct search *search, size_t at, struct address_range range)
{
    return at < search->count && range.low && search->order[at].key < range.high &&
           dwarf_file_spend(search->linked->file, 1, search->err);
}

static void read_ranges(struct search *search, const struct dwarf_unit *unit,
                        const struct dwarf_entry *entry)
{
    search->ranges.ranges.count = 0;
    dwarf_read_ranges(unit, entry, &search->ranges, search->err);
}

// Returns SCOPE_NONE if it holds none of the places.
static uint32_t enter_scope(struct search *search, struct dwarf_unit *unit,
                            const struct dwarf_entry *entry, uint32_t caller)
{
    uint32_t scope = SCOPE_NONE;
    read_ranges(search, unit, entry);
    FOR_EACH_PLACE(search, at)
    {
        if (search->owners[at] != search->linked)
            continue;
        if (scope == SCOPE_NONE)
            scope = add_scope(search, unit, entry, caller);
        place_at(search, at)->spot.scope = scope;
    }
    return scope;
}

// A function's entry may lie within another's, as that of a lambda does for GCC.
static void find_scopes(struct search *search, struct dwarf_unit *unit)
{
    if (!unit->details->root.abbrev->has_children)
        return;
    ARRAY(uint32_t) open = {0}; // the scope at each level
    array_push(&open, SCOPE_NONE);
    struct cursor c = dwarf_unit_cursor(unit, unit->details->children, search->err);
    while (open.count && cursor_left(&c) && cursor_ok(&c)) {
        const struct abbrev *abbrev = entry_start(unit, &c);
        if (!abbrev) {
            open.count--;
            continue;
        }
        uint32_t scope = *array_last(&open);
        if (abbrev->role == ROLE_FUNCTION || (abbrev->role == ROLE_INLINED && scope != SCOPE_NONE &&
                                              open.count < SYMBOLIZER_MOST_NESTING)) {
            struct dwarf_entry entry;
            entry_read(unit, &c, abbrev, &entry);
            scope = enter_scope(search, unit, &entry,
                                abbrev->role == ROLE_INLINED ? scope : SCOPE_NONE);
        } else {
            entry_skip(unit, &c, abbrev);
        }
        if (abbrev->has_children)
            array_push(&open, scope);
    }
    array_free(&open);
    dwarf_unit_ok(unit, search->err);
}

static void take_row(void *context, const struct line_row *row)
{
    struct search *search = context;
    for (size_t at = first_from(search, row->low);
         is_within(search, at, (struct address_range){row->low, row->high}); at++) {
        struct source_spot *spot = &place_at(search, at)->spot;
        if (search->owners[at] == search->linked)
            *spot = spot_of(search, spot->scope, row->file, row->line, row->discriminator);
    }
}

// Where units claim the same code, as they do a shared inline function's, the first has it.
static void search_unit(struct search *search, struct debug_files *others, struct dwarf_unit *unit)
{
    if (!dwarf_unit_open(unit, NULL, search->err))
        return;
    bool any = false;
    search->linked = unit;
    read_ranges(search, unit, &unit->details->root);
    FOR_EACH_PLACE(search, at)
    {
        any |= !search->owners[at];
        search->owners[at] = search->owners[at] ? search->owners[at] : unit;
    }
    if (!any)
        return;
    id_map_reset(&search->file_indexes);
    search->files.count = 0;
    struct dwarf_unit *split = unit->details->root.classes[FIELD_DWO_NAME]
                                   ? debug_files_find_split(others, unit, search->err).unit
                                   : NULL;
    search->by_clang = unit_traits_of(split ? split : unit, true, search->err) & UNIT_BY_CLANG;
    find_scopes(search, split ? split : unit);
    dwarf_read_lines(unit, take_row, search, search->err);
}

// Damage to one unit costs only that.
static void search_dwarf(struct search *search, struct job *job, struct object_file *file,
                         struct object_file *debug)
{
    struct dwarf_file dwarf;
    struct debug_files others = {.job = job, .file = file};
    struct error *err = search->err;
    if (dwarf_file_open(&dwarf, debug, false, SECTIONS_APART, err)) {
        dwarf.surroundings = &job->surroundings;
        dwarf.work_left += DWARF_REREAD_LIMIT * search->count;
        debug_files_open_supplement(&others, debug, &dwarf, &(struct bytes){0}, err);
        if (!error_is_set(err))
            *err = dwarf.unit_list_error;
        for (size_t i = 0; i < dwarf.units.count && dwarf.work_left; i++) {
            struct error damage = {0};
            search->err = &damage;
            search_unit(search, &others, &dwarf.units.items[i]);
            if (!error_is_set(err))
                *err = damage;
            job_progress(job, 0);
        }
        search->err = err;
    }
    debug_files_close(&others);
    dwarf_file_close(&dwarf);
}

void symbolize(struct symbolizer *symbolizer, struct job *job, struct object_file *file,
               struct code_place *places, size_t count, struct error *err)
{
    struct error damage = {0};
    struct search search = {.out = symbolizer,
                            .places = places,
                            .order = sort_entries_new(count),
                            .owners = memory_zeroed(count, sizeof(const struct dwarf_unit *)),
                            .err = &damage};
    for (size_t i = 0; i < count; i++)
        places[i] = (struct code_place){places[i].offset, .spot.scope = SCOPE_NONE};
    find_addresses(&search, &file->elf, count);

    struct object_file separate = {0}, *debug = file;
    if (!object_file_has(file, ".debug_info") &&
        companion_find_debug_file(job, file, &separate, &(struct bytes){0}, &(struct error){0}))
        debug = &separate;
    if (!symbolizer->symbols_only && object_file_has(debug, ".debug_info") &&
        !error_is_set(&damage))
        search_dwarf(&search, job, file, debug);
    search.err = err;
    find_symbols(&search, debug->elf.symbol_table ? &debug->elf : &file->elf);
    name_stubs(&search, &file->elf);
    if (error_is_set(&damage))
        *err = damage;

    object_file_close(&separate);
    id_map_free(&search.file_indexes);
    array_free(&search.files);
    array_free(&search.ranges.ranges);
    free(search.owners);
    free(search.order);
}
