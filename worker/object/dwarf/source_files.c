#include "worker/object/dwarf/source_files.h"

#include "proto/base/hash.h"
#include "proto/base/path.h"
#include "worker/object/dwarf/constants.h"
#include "worker/object/dwarf/value.h"

#include <inttypes.h>

struct source_files {
    size_t count;
    struct source_file items[];
};

struct header_reader {
    struct dwarf_unit *unit;
    struct cursor c;
    struct dwarf_format format;
    struct bytes crate_folder; // see crate_folder_of
    ARRAY(struct bytes) folders;
    ARRAY(struct source_file) files;
};

static bool is_crate(struct bytes unit_name)
{
    return bytes_find(unit_name, BYTES(".rs/@/"));
}

// Rust's paths stay, as its remarks' do: crate_folder_of has its own rule for them.
static struct bytes name_in_reports(const struct dwarf_unit *unit, struct bytes path,
                                    struct error *err)
{
    const struct dwarf_unit *linked = unit->details->skeleton ? unit->details->skeleton : unit;
    const struct surroundings *surroundings = linked->file->surroundings;
    if (!surroundings || !surroundings->checkout.size ||
        is_crate(dwarf_root_string(unit, FIELD_NAME, err)))
        return path;
    return surroundings_source(surroundings, dwarf_root_string(unit, FIELD_COMP_DIR, err), path,
                               &unit->file->arena);
}

struct bytes dwarf_unit_name(const struct dwarf_unit *unit, struct error *err)
{
    return name_in_reports(unit, dwarf_root_string(unit, FIELD_NAME, err), err);
}

// Folder 0 is the one that the compiler ran in, which it was not given as part of the path.
static void add_file(struct header_reader *reader, struct bytes name, uint64_t folder)
{
    struct dwarf_file *file = reader->unit->file;
    struct source_file source = {name, name.size ? hash_bytes(path_name(name)) : 0};
    if (folder && folder < reader->folders.count && reader->folders.items[folder].size &&
        dwarf_file_spend(file, 16 * reader->folders.items[folder].size, reader->c.err))
        source.path = bytes_of(path_join(&file->arena, reader->folders.items[folder], name));
    if (name.size && reader->crate_folder.size &&
        dwarf_file_spend(file, 16 * reader->crate_folder.size, reader->c.err))
        source.path = bytes_of(path_join(&file->arena, reader->crate_folder, source.path));
    source.path = name_in_reports(reader->unit, source.path, reader->c.err);
    array_push(&reader->files, source);
}

static void read_old_tables(struct header_reader *reader)
{
    struct cursor *c = &reader->c;
    array_push(&reader->folders, BYTES(""));
    for (struct bytes folder; (folder = cursor_string(c)).size;)
        array_push(&reader->folders, folder);
    add_file(reader, BYTES(""), 0); // files count from 1
    for (struct bytes name; (name = cursor_string(c)).size;) {
        add_file(reader, name, cursor_uleb(c));
        cursor_uleb(c); // time
        cursor_uleb(c); // size
    }
}

// From DWARF 5, each table starts with the kinds and forms of its columns.
static void read_table(struct header_reader *reader, bool of_files)
{
    struct cursor *c = &reader->c;
    struct {
        uint64_t kind;
        struct form form;
    } columns[UINT8_MAX];
    size_t column_count = cursor_uint(c, 1);
    for (size_t i = 0; i < column_count; i++) {
        columns[i].kind = cursor_uleb(c);
        columns[i].form = form_describe(cursor_uleb(c), reader->format);
    }
    for (size_t left = cursor_count(c, 1); left && cursor_ok(c); left--) {
        struct bytes name = BYTES("");
        uint64_t folder = 0;
        for (size_t i = 0; i < column_count; i++) {
            bool is_path = columns[i].kind == DW_LNCT_path;
            if (is_path && columns[i].form.encoding == ENCODING_STRING) {
                name = cursor_string(c);
                continue;
            }
            struct dwarf_value value = form_read(c, columns[i].form, reader->format);
            if (is_path && cursor_ok(c))
                name = dwarf_string(reader->unit, value, c->err);
            else if (columns[i].kind == DW_LNCT_directory_index)
                folder = value.number;
        }
        if (of_files)
            add_file(reader, name, folder);
        else
            array_push(&reader->folders, name);
    }
}

static void read_header(struct header_reader *reader, const struct section *section)
{
    struct cursor *c = &reader->c;
    dwarf_read_length(c, &reader->format.offset_size);
    uint64_t version = cursor_uint(c, 2);
    if (version < 2 || version > 5)
        fail_at(c->err, c->pos, "line table version %" PRIu64 " is not one of 2 to 5", version);
    cursor_bytes(c, version >= 5 ? 2 : 0); // the sizes of an address and a segment
    uint64_t size = cursor_uint(c, reader->format.offset_size);
    section_need(section, c, size);
    *c = cursor_slice(c, size);
    if (!cursor_ok(c) || !dwarf_file_spend(reader->unit->file, 16 * size, c->err))
        return;
    cursor_bytes(c, version >= 4 ? 5 : 4);                 // how the line program counts
    cursor_bytes(c, number_max(cursor_uint(c, 1), 1) - 1); // its opcodes' lengths
    if (version >= 5) {
        read_table(reader, false);
        read_table(reader, true);
    } else {
        read_old_tables(reader);
    }
}

// Every crate has a "src/lib.rs". Cargo gives rustc the project's by a relative path, which stays;
// a dependency's is put under its own folder, as it is in the units of the crates that use it.
static struct bytes crate_folder_of(const struct dwarf_unit *unit, struct error *err)
{
    struct bytes name = dwarf_root_string(unit, FIELD_NAME, err);
    if (!is_crate(name))
        return BYTES("");
    struct bytes folder = dwarf_root_string(unit, FIELD_COMP_DIR, err);
    return name.data[0] == '/' || bytes_starts_with(folder, BYTES("/rustc/")) ? folder : BYTES("");
}

static const struct source_files *read_files(struct dwarf_unit *unit, uint64_t offset,
                                             struct error *err)
{
    const struct section *section = &unit->file->sections[DEBUG_LINE];
    struct header_reader reader = {.unit = unit,
                                   .c = section_at(section, offset, 32, err),
                                   .format = unit->format,
                                   .crate_folder = crate_folder_of(unit, err)};
    read_header(&reader, section);
    struct source_files *files = NULL;
    if (section_ok(section, err)) {
        files = arena_alloc(&unit->file->arena, 1,
                            sizeof *files + reader.files.count * sizeof *files->items);
        for (; files->count < reader.files.count; files->count++)
            files->items[files->count] = reader.files.items[files->count];
    }
    array_free(&reader.folders);
    array_free(&reader.files);
    return files;
}

// After dwz, many units share a table.
static SIDE_PATH const struct source_files *find_files(struct dwarf_unit *unit, struct error *err)
{
    struct dwarf_file *file = unit->file;
    struct dwarf_value table = entry_value(&unit->details->root, FIELD_STMT_LIST);
    if (!table.class || !file->sections[DEBUG_LINE].size || error_is_set(err))
        return NULL;
    uint32_t id = id_map_add(&file->line_table_offsets, table.number);
    if (id == file->line_tables.count)
        array_push(&file->line_tables, NULL);
    if (!file->line_tables.items[id])
        file->line_tables.items[id] = read_files(unit, table.number, err);
    return file->line_tables.items[id];
}

struct source_file dwarf_source_file(struct dwarf_unit *unit, uint64_t index, struct error *err)
{
    if (!unit->details->source_files)
        unit->details->source_files = find_files(unit, err);
    const struct source_files *files = unit->details->source_files;
    return files && index < files->count ? files->items[index] : (struct source_file){BYTES(""), 0};
}
