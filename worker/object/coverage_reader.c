// Walks a worker's share of a file's compile units, following skeletons to their split units.
#include "proto/base/hash.h"
#include "proto/model/object/function_table.h"
#include "worker/object/coverage/walk.h"
#include "worker/object/debug_files.h"
#include "worker/object/dwarf/constants.h"
#include "worker/object/dwarf/imports.h"
#include "worker/object/dwarf/source_files.h"
#include "worker/object/dwarf/value.h"
#include "worker/object/reading.h"
#include "worker/object/unit_traits.h"

// Each worker would have to unpack all of a compressed file, so few share one.
enum { MOST_PARTS_IF_COMPRESSED = 2 };

struct coverage_reader {
    struct reading *reading;
    struct job *job;
    uint32_t options;
    struct dwarf_file dwarf;
    struct debug_files others;
    struct walker *walker;
    struct buffer segment;
};

static void emit_functions(struct coverage_reader *reader, const struct tally *tally)
{
    bool has_symbols = reader->reading->debug->elf.symbol_table;
    reader->segment.size = 0;
    for (size_t i = 0; i < tally->functions.count; i++) {
        const struct function_tally *function = &tally->functions.items[i];
        struct function_fact fact = {.name = function->row.name,
                                     .file = function->row.file,
                                     .line = function->row.line,
                                     .symbol_size = has_symbols ? 0 : function->largest_size,
                                     .dwarf_size = function->largest_size};
        if (fact.name.size)
            function_fact_encode(&fact, &reader->segment);
    }
    if (reader->segment.size)
        job_emit(reader->job, TABLE_FUNCTIONS, buffer_bytes(&reader->segment));
}

static void emit_traits(struct coverage_reader *reader, const struct dwarf_unit *unit,
                        const struct location_unit *row)
{
    struct fact fact = {FACT_UNIT, row->name, BYTES(""),
                        unit_traits_of(unit, row->totals.code_size > 0, &(struct error){0})};
    reader->segment.size = 0;
    fact_encode(&fact, &reader->segment);
    if (fact.number)
        job_emit(reader->job, TABLE_PROVENANCE, buffer_bytes(&reader->segment));
}

// One source file may be compiled in several ways, so the content is part of a unit's identity.
// Not so for Mach-O, where dsymutil leaves out whatever the linker dropped.
static void identify(const struct coverage_reader *reader, const struct dwarf_unit *unit,
                     uint64_t content, struct location_unit *row, struct error *err)
{
    row->name = dwarf_unit_name(unit, err);
    uint64_t hash = hash_bytes(row->name);
    hash = hash_mix(hash, hash_bytes(dwarf_root_string(unit, FIELD_COMP_DIR, err)));
    hash = hash_mix(hash, hash_bytes(dwarf_root_string(unit, FIELD_PRODUCER, err)));
    hash = hash_mix(hash, unit->format.version << 8 | unit->format.address_size);
    const struct object_file *file = reader->reading->debug;
    row->identity = file->is_macho ? hash_mix(hash, file->macho.processor)
                                   : hash_mix(hash_mix(hash, file->elf.machine), content);
}

// `offset` gives the unit its place among those of the file.
static void measure_unit(struct coverage_reader *reader, struct dwarf_unit *unit, uint64_t offset,
                         struct error *err)
{
    const struct tally *tally = walker_measure(reader->walker, unit, err);
    if (!tally)
        return;
    struct location_unit row = {.source = reader->reading->source,
                                .offset = offset,
                                .llvm_compatible = reader->options & OBJECT_LLVM_COMPATIBLE};
    struct error naming = {0};
    identify(reader, unit, tally_totals(tally, &row), &row, &naming);
    if (!error_is_set(err))
        *err = naming;
    bool partial = unit->details->root.abbrev->tag == DW_TAG_partial_unit;
    if (partial && !row.totals.unique_variables && tally->functions.count == 1)
        return;
    if (partial) // it has no name to tell it by
        row.identity = hash_mix(row.identity, hash_mix(unit->offset, unit->end));

    struct arena arena = {0};
    if (!(reader->options & OBJECT_TOTALS_ONLY)) {
        tally_functions(tally, &row, &arena);
        emit_functions(reader, tally);
        emit_traits(reader, unit, &row);
    }
    if (reader->dwarf.units.count > 1 || reader->dwarf.supplement)
        tally_sets(tally, &row, &arena);
    reader->segment.size = 0;
    location_unit_encode(&row, &reader->segment);
    job_emit(reader->job, TABLE_LOCATIONS, buffer_bytes(&reader->segment));
    reader->job->rows += tally->entries;
    arena_free(&arena);
}

static void measure_split_unit(struct coverage_reader *reader, struct dwarf_unit *skeleton,
                               struct error *err)
{
    struct split_unit found = debug_files_find_split(&reader->others, skeleton, err);
    if (found.unit) {
        measure_unit(reader, found.unit, skeleton->offset, err);
        debug_file_blame(found.path, err);
    } else if (!error_is_set(err)) {
        struct bytes name = dwarf_root_string(skeleton, FIELD_DWO_NAME, err);
        job_skipped(reader->job, reader->reading->member, "the split debug file %.*s %s",
                    BYTES_FORMAT(name), found.stale ? "is from another compilation" : "is missing");
    }
}

static void read_unit(struct coverage_reader *reader, struct dwarf_unit *unit)
{
    struct error err = {0};
    if (dwarf_unit_open(unit, NULL, &err)) {
        // Clang's references to modules look like skeletons, but have no code.
        const uint8_t *has = unit->details->root.classes;
        bool module = has[FIELD_NAME] && !has[FIELD_LOW_PC] && !has[FIELD_ADDR_BASE];
        if (!has[FIELD_DWO_NAME])
            measure_unit(reader, unit, unit->offset, &err);
        else if (!module)
            measure_split_unit(reader, unit, &err);
    }
    if (error_is_set(&err))
        job_damaged(reader->job, reader->reading->member, &err);
}

// A unit belongs to the part that holds its middle.
static void read_share(struct coverage_reader *reader)
{
    const struct reading *reading = reader->reading;
    uint64_t size = reader->dwarf.sections[DEBUG_INFO].size;
    uint64_t share = number_divide_up(size, reading->parts);
    for (size_t i = 0; i < reader->dwarf.units.count && reader->dwarf.work_left; i++) {
        struct dwarf_unit *unit = &reader->dwarf.units.items[i];
        if ((unit->offset + (unit->end - unit->offset) / 2) / share != reading->part)
            continue;
        read_unit(reader, unit);
        if (!reading->member && size <= reading->file->image.size)
            job_progress(reader->job, unit->end - unit->offset);
    }
}

static void read_imports(struct coverage_reader *reader)
{
    struct dwarf_file *supplement = reader->dwarf.supplement;
    bool *imported = dwarf_find_imports(&reader->dwarf);
    struct error err = supplement->unit_list_error;
    for (size_t i = 0; i < supplement->units.count && !error_is_set(&err); i++) {
        struct dwarf_unit *unit = &supplement->units.items[i];
        if (imported[i] && dwarf_unit_open(unit, NULL, &err))
            measure_unit(reader, unit, reader->dwarf.sections[DEBUG_INFO].size + unit->offset,
                         &err);
    }
    debug_file_blame(reader->others.supplement.object.path, &err);
    if (error_is_set(&err))
        job_damaged(reader->job, reader->reading->member, &err);
    free(imported);
}

// llvm-dwarfdump goes without it, and so cannot tell the variables that it names apart.
static void open_supplement(struct coverage_reader *reader)
{
    struct reading *reading = reader->reading;
    struct error err = {0};
    struct bytes sought;
    if (reader->options & OBJECT_LLVM_COMPATIBLE)
        return;
    debug_files_open_supplement(&reader->others, reading->debug, &reader->dwarf, &sought, &err);
    if (error_is_set(&err))
        job_damaged(reader->job, reading->member, &err);
    else if (sought.size && !reader->dwarf.supplement)
        job_skipped(reader->job, reading->member,
                    "the dwz file %.*s is missing or from another build, so some variables are "
                    "not counted",
                    BYTES_FORMAT(sought));
}

static bool is_supplement(struct coverage_reader *reader)
{
    struct error ignored = {0};
    if (!reader->dwarf.units.count || !reader->reading->debug->relocatable)
        return false;
    struct dwarf_unit *last = array_last(&reader->dwarf.units);
    return dwarf_unit_open(last, NULL, &ignored) &&
           last->details->root.abbrev->tag == DW_TAG_partial_unit;
}

static void read_units(struct coverage_reader *reader)
{
    struct reading *reading = reader->reading;
    if (error_is_set(&reader->dwarf.unit_list_error))
        job_damaged(reader->job, reading->member, &reader->dwarf.unit_list_error);
    else if (!reader->dwarf.units.count)
        job_skipped(reader->job, reading->member, "its debug information holds only types");
    if (!(reader->options & OBJECT_LLVM_COMPATIBLE) && is_supplement(reader)) {
        job_skipped(reader->job, reading->member,
                    "a dwz file, which is read through the programs that share it");
        return;
    }
    // As `ld -r` leaves it.
    if (reader->dwarf.units.count > 1)
        reading->source.role = OBJECT_LINKED;
    open_supplement(reader);
    reader->walker = walker_new(reader->options);
    read_share(reader);
    if (reader->dwarf.supplement && reading->part == 0)
        read_imports(reader);
    walker_free(reader->walker);
}

void read_coverage(struct reading *reading)
{
    struct elf_file *elf = &reading->debug->elf;
    if (elf_is_compressed(elf, elf_find_section(elf, BYTES(".debug_info"))))
        reading->parts = (uint32_t)number_min(reading->parts, MOST_PARTS_IF_COMPRESSED);
    if (reading->part >= reading->parts)
        return;
    struct coverage_reader reader = {.reading = reading,
                                     .job = reading->job,
                                     .options = reading->job->input->options,
                                     .others = {reading->job, .file = reading->file}};
    enum section_layout layout =
        reader.options & OBJECT_LLVM_COMPATIBLE ? SECTIONS_AT_ZERO : SECTIONS_APART;
    struct error err = {0};
    if (dwarf_file_open(&reader.dwarf, reading->debug, false, layout, &err)) {
        reader.dwarf.surroundings = &reader.job->surroundings;
        read_units(&reader);
    } else {
        reading_report(reading, reading->debug, &err);
    }
    debug_files_close(&reader.others);
    dwarf_file_close(&reader.dwarf);
    buffer_free(&reader.segment);
}
