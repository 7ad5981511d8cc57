#include "worker/object/coverage/origins.h"

#include "proto/base/hash.h"
#include "worker/object/dwarf/source_files.h"

void origins_reset(struct origins *origins, struct dwarf_unit *unit)
{
    origins->unit = unit;
    origins->abstracts.functions.count = origins->abstracts.variables.count = 0;
    origins->functions.count = origins->variables.count = 0;
    id_map_reset(&origins->function_ids);
    id_map_reset(&origins->variable_ids);
}

void origins_free(struct origins *origins)
{
    abstract_index_free(&origins->abstracts);
    id_map_free(&origins->function_ids);
    id_map_free(&origins->variable_ids);
    array_free(&origins->functions);
    array_free(&origins->variables);
}

static uint64_t key_of(const struct origins *origins, struct entry_place place)
{
    return place.offset << 1 | (place.file != origins->unit->file);
}

// Where missing variables are sought. llvm-dwarfdump takes any reference for an offset in the
// section, which a unit's own references are only in the first unit.
static struct entry_place pattern_of(const struct origins *origins, struct dwarf_value reference)
{
    if (origins->llvm_compatible)
        return (struct entry_place){origins->unit->file, reference.number};
    return dwarf_reference(origins->unit, reference);
}

static struct source_file declaring_file(struct declaration declared, struct error *err)
{
    struct dwarf_unit *unit = declared.file_unit;
    if (!unit)
        return (struct source_file){BYTES(""), 0};
    return dwarf_source_file(unit->details->skeleton ? unit->details->skeleton : unit,
                             declared.file, err);
}

// llvm-dwarfdump looks a file up in the table of the unit where it started, not where the
// declaration stands, and finds none for a split unit.
static uint64_t identity_of(const struct origins *origins, struct dwarf_unit *start,
                            struct declaration declared, struct error *err)
{
    uint64_t file = 0;
    if (!origins->llvm_compatible)
        file = declaring_file(declared, err).name_hash;
    else if (declared.file_unit)
        file = dwarf_source_file(start, declared.file, err).name_hash;
    return hash_mix(hash_mix(hash_bytes(declared.name), file), declared.line);
}

static HOT_PATH uint32_t function_of(struct origins *origins, struct declaration declared,
                                     struct error *err)
{
    bool is_new;
    uint32_t id =
        tally_function(origins->tally, identity_of(origins, origins->unit, declared, err), &is_new);
    if (is_new && !origins->totals_only) {
        struct location_function *row = &origins->tally->functions.items[id].row;
        row->name = declared.name;
        row->file = declaring_file(declared, err).path;
        row->line = declared.line;
        dwarf_file_spend(origins->unit->file, row->file.size, err);
    }
    return id;
}

static struct declaration declaration_at(struct origins *origins, struct entry_place place,
                                         struct error *err)
{
    struct dwarf_entry entry;
    return dwarf_declaration(dwarf_follow(origins->unit, place, &entry, err), &entry, err);
}

static uint32_t number_function(struct origins *origins, uint64_t key)
{
    struct id_map *ids = &origins->function_ids;
    uint32_t *id = &origins->recent[(key >> 1) % COUNT_OF(origins->recent)];
    if (*id >= ids->keys.count || ids->keys.items[*id] != key)
        *id = id_map_add(ids, key);
    return *id;
}

static uint32_t count_instance(struct origins *origins, struct dwarf_value reference,
                               struct error *err)
{
    struct entry_place place = dwarf_reference(origins->unit, reference);
    uint32_t id = number_function(origins, key_of(origins, place));
    if (id == origins->functions.count) {
        uint32_t function = function_of(origins, declaration_at(origins, place, err), err);
        array_push(&origins->functions,
                   (struct origin_function){.function = function,
                                            .pattern = pattern_of(origins, reference),
                                            .first_variable = (uint32_t)origins->variables.count});
    }
    struct origin_function *function = &origins->functions.items[id];
    function->instances++;
    function->next_variable = function->first_variable;
    return id;
}

uint32_t origins_function(struct origins *origins, const struct dwarf_entry *entry,
                          uint32_t *origin, struct error *err)
{
    const uint8_t *has = entry->classes;
    if (has[FIELD_ORIGIN]) {
        *origin = count_instance(origins, entry_value(entry, FIELD_ORIGIN), err);
        if (!(has[FIELD_NAME] | has[FIELD_LINKAGE_NAME] | has[FIELD_DECL_FILE] |
              has[FIELD_DECL_LINE] | has[FIELD_SPECIFICATION]))
            return origins->functions.items[*origin].function;
    }
    return function_of(origins, dwarf_declaration(origins->unit, entry, err), err);
}

// llvm-dwarfdump takes such a function for an instance unless it has already met the origin.
void origins_abstract_clone(struct origins *origins, const struct dwarf_entry *entry,
                            struct error *err)
{
    struct dwarf_value reference = entry_value(entry, FIELD_ORIGIN);
    if (origins->llvm_compatible && !abstract_index_find(&origins->abstracts, reference.number))
        count_instance(origins, reference, err);
}

static uint32_t row_of(struct origins *origins, struct declaration declared,
                       enum location_group group, uint32_t function, struct error *err)
{
    if (origins->totals_only || function == TALLY_GLOBALS)
        return TALLY_NO_ROW;
    struct location_variable variable = {
        .name = declared.name,
        .file = origins->tally->functions.items[function].row.file,
        .line = declared.line,
        .group = group,
    };
    // One without a line, such as `this`, is shown at its function's.
    struct bytes file = declared.line ? declaring_file(declared, err).path : BYTES("");
    if (file.size && file.data != variable.file.data &&
        dwarf_file_spend(origins->unit->file, file.size, err) && !bytes_equal(file, variable.file))
        variable.file = file;
    return tally_row(origins->tally, function, variable);
}

// The origin's declaration, or else the entry's own. Sets `unit` to the one that holds it.
static struct declaration variable_declaration(struct origins *origins,
                                               const struct dwarf_entry *entry,
                                               struct dwarf_unit **unit, struct error *err)
{
    struct entry_place place = dwarf_reference(origins->unit, entry_value(entry, FIELD_ORIGIN));
    struct dwarf_entry origin;
    struct dwarf_unit *other = dwarf_follow(origins->unit, place, &origin, err);
    *unit = other ? other : origins->unit;
    return dwarf_declaration(*unit, other ? &origin : entry, err);
}

static uint64_t variable_key(const struct origins *origins, uint64_t owner,
                             struct entry_place place)
{
    return owner << 32 ^ key_of(origins, place);
}

static uint32_t number_variable(struct origins *origins, struct dwarf_value reference,
                                uint32_t function, uint32_t origin)
{
    struct id_map *ids = &origins->variable_ids;
    if (origin == NO_ORIGIN)
        return id_map_add(
            ids, variable_key(origins, ~function, dwarf_reference(origins->unit, reference)));
    uint64_t key = variable_key(origins, origin, pattern_of(origins, reference));
    uint32_t *next = &origins->functions.items[origin].next_variable;
    uint32_t id =
        *next < ids->keys.count && ids->keys.items[*next] == key ? *next : id_map_add(ids, key);
    *next = id + 1;
    return id;
}

struct origin_variable *origins_variable(struct origins *origins, const struct dwarf_entry *entry,
                                         enum location_group group, uint32_t function,
                                         uint32_t origin, struct origin_variable *own,
                                         struct error *err)
{
    struct origin_variable *variable = own;
    struct dwarf_value reference = entry_value(entry, FIELD_ORIGIN);
    if (reference.class) {
        uint32_t id = number_variable(origins, reference, function, origin);
        if (id < origins->variables.count)
            return &origins->variables.items[id];
        array_push(&origins->variables, (struct origin_variable){0});
        variable = array_last(&origins->variables);
    }
    struct dwarf_unit *unit;
    struct declaration declared = variable_declaration(origins, entry, &unit, err);
    *variable = (struct origin_variable){.name_hash = hash_bytes(declared.name),
                                         .row = row_of(origins, declared, group, function, err)};
    return variable;
}

uint64_t origins_global(struct origins *origins, const struct dwarf_entry *entry, struct error *err)
{
    struct dwarf_unit *unit;
    struct declaration declared = variable_declaration(origins, entry, &unit, err);
    return identity_of(origins, unit, declared, err);
}

static void tally_missing_of(struct origins *origins, uint32_t origin, struct error *err)
{
    struct origin_function function = origins->functions.items[origin];
    struct dwarf_unit *unit = dwarf_unit_of(origins->unit, function.pattern, err);
    if (!unit)
        return;
    const struct abstract_index *index =
        unit == origins->unit ? &origins->abstracts : dwarf_unit_abstracts(unit);
    const struct abstract_function *abstract = abstract_index_find(index, function.pattern.offset);
    if (!abstract || !dwarf_file_spend(origins->unit->file, abstract->variable_count, err))
        return;
    for (size_t i = 0; i < abstract->variable_count; i++) {
        struct abstract_variable variable = index->variables.items[abstract->first_variable + i];
        struct entry_place place = {unit->file, variable.offset};
        enum location_group group = variable.is_parameter ? LOCATION_PARAMS : LOCATION_LOCALS;
        struct origin_variable seen = {.row = TALLY_NO_ROW};
        uint32_t id;
        if (id_map_find(&origins->variable_ids, variable_key(origins, origin, place), &id))
            seen = origins->variables.items[id];
        else if (!origins->totals_only)
            seen.row =
                row_of(origins, declaration_at(origins, place, err), group, function.function, err);
        if (seen.located < function.instances)
            tally_missing(origins->tally, seen.row, group, function.instances - seen.located);
    }
}

HOT_PATH bool origins_tally_missing(struct origins *origins, struct error *err)
{
    for (uint32_t i = 0; i < origins->functions.count && !error_is_set(err); i++)
        tally_missing_of(origins, i, err);
    return !error_is_set(err);
}
