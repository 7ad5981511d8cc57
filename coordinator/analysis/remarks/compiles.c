#include "coordinator/analysis/remarks/compiles.h"

#include "coordinator/analysis/remarks/frames.h"
#include "coordinator/merge/board.h"
#include "coordinator/names/compiled_file.h"
#include "coordinator/names/namesakes.h"
#include "coordinator/names/same_function.h"
#include "proto/base/path.h"
#include "proto/model/object/function_table.h"

// Files go by their own names here, since remarks and DWARF may put different folders in front.
struct compile_check {
    const struct dataset *dataset;
    const struct remark_table *remarks;
    struct compiles *compiles;
    bool any_code;
    struct id_map built;         // the objects' functions
    struct id_map emitted;       // by function_key, of the remarks
    ARRAY(uint32_t) last_lines;  // by id in `emitted`: the last line on which it starts
    struct id_map remarked;      // the files that have any remark
    struct id_map lacking_files; // that have a function which no object has
    ARRAY(struct bytes) lacking; // by id in `lacking_files`: one such function
};

static uint64_t file_key(struct bytes path)
{
    return hash_bytes(path_name(path));
}

static uint64_t function_key(struct bytes name, struct bytes path)
{
    return hash_mix(hash_bytes(function_stem(name)), file_key(path));
}

// For each function that became machine code: its name, path and line, and a key for the first two.
static struct buffer survey_frames(const struct remark_table *remarks)
{
    struct buffer survey = {0};
    struct remark_selection all = selection_of_all(remarks);
    struct frames frames;
    frames_build(&frames, &all);
    for (size_t i = 0; i < frames.rows.count; i++) {
        const struct frame *frame = &frames.rows.items[i];
        buffer_add_sized(&survey, remark_string(remarks, frame->function));
        buffer_add_sized(&survey, frame->place.file == REMARK_NO_FILE
                                      ? BYTES("")
                                      : remark_string(remarks, frame->place.file));
        buffer_add_uleb(&survey, frame->place.line);
        buffer_add_little_endian(
            &survey,
            hash_mix(remark_key(remarks, frame->function),
                     remark_place_key(remarks, (struct remark_place){.file = frame->place.file})),
            sizeof(uint64_t));
    }
    frames_free(&frames);
    return survey;
}

void compiles_send(const struct dataset *dataset)
{
    const struct location_table *locations = dataset->tables[TABLE_LOCATIONS];
    if (!board_announce_number(dataset->board, NEWS_HAS_OBJECTS, locations->units.count > 0) ||
        !board_listens(dataset->board))
        return;
    struct buffer survey = survey_frames(dataset->tables[TABLE_REMARKS]);
    board_send(dataset->board, LETTER_EMITTED, buffer_bytes(&survey));
    buffer_free(&survey);
}

struct compile_check *compiles_begin(struct compiles *compiles, const struct dataset *dataset)
{
    const struct function_table *functions = dataset->tables[TABLE_FUNCTIONS];
    *compiles = (struct compiles){0};
    if (!((const struct location_table *)dataset->tables[TABLE_LOCATIONS])->units.count)
        return NULL;
    struct compile_check *check = memory_alloc(1, sizeof *check);
    *check = (struct compile_check){dataset, dataset->tables[TABLE_REMARKS], .compiles = compiles};
    for (size_t i = 0; i < functions->rows.count; i++)
        if (functions->rows.items[i].size)
            id_map_add(&check->built, hash_bytes(function_stem(functions->rows.items[i].name)));
    for (size_t i = 0; i < check->remarks->files.count; i++)
        id_map_add(&check->remarked,
                   file_key(remark_string(check->remarks, check->remarks->files.items[i])));
    return check;
}

void compiles_note_code(struct compile_check *check, struct bytes name, struct bytes path,
                        uint32_t line)
{
    check->any_code = true;
    if (!path.size)
        return;
    uint32_t id = id_map_add(&check->emitted, function_key(name, path)), known;
    if (id == check->last_lines.count)
        array_push(&check->last_lines, 0);
    check->last_lines.items[id] = number_max(check->last_lines.items[id], line ? line : UINT32_MAX);
    if (!file_is_compiled_alone(path) ||
        id_map_find(&check->built, hash_bytes(function_stem(name)), &known))
        return;
    id = id_map_add(&check->lacking_files, hash_bytes(path));
    if (id == check->lacking.count)
        array_push(&check->lacking, arena_copy(&check->compiles->arena, name));
    else if (bytes_compare(name, check->lacking.items[id]) < 0)
        check->lacking.items[id] = arena_copy(&check->compiles->arena, name);
}

static void study_frames(struct compile_check *check)
{
    struct id_map seen = {0};
    for (struct letters letters =
             board_letters(check->dataset->board, LETTER_EMITTED, survey_frames(check->remarks));
         letters_next(&letters);) {
        while (cursor_left(&letters.c)) {
            struct bytes name = cursor_sized(&letters.c), path = cursor_sized(&letters.c);
            uint32_t line = cursor_uleb32(&letters.c);
            size_t known = seen.keys.count;
            // A giant's later stretches may have more remarks on the same code.
            if (id_map_add(&seen, cursor_uint(&letters.c, sizeof(uint64_t))) == known)
                compiles_note_code(check, name, path, line);
        }
    }
    id_map_free(&seen);
}

static void set_stale(struct compile *compile, struct bytes function, const char *misfit)
{
    compile->fit = FIT_STALE;
    compile->function = function;
    compile->misfit = misfit;
}

static void check_fit(const struct compile_check *check, struct compile *compile)
{
    const struct location_unit *unit = compile->unit;
    const struct location_function *unreported = NULL, *moved = NULL;
    size_t reported = 0;
    uint32_t id;
    for (const struct location_function *function = unit->functions;
         function < unit->functions + unit->function_count; function++) {
        if (!function->copies || !function->line ||
            !bytes_equal(path_name(function->file), path_name(compile->path)))
            continue;
        bool found =
            id_map_find(&check->emitted, function_key(function->name, function->file), &id);
        reported += found;
        if (!found && (!unreported || function->line < unreported->line))
            unreported = function;
        if (found && check->last_lines.items[id] < function->line &&
            (!moved || function->line < moved->line))
            moved = function;
    }
    if (unreported && !reported && !id_map_find(&check->remarked, file_key(compile->path), &id))
        compile->fit = FIT_NO_REMARKS;
    else if (unreported)
        set_stale(compile, unreported->name, "has code in the object, but no remark on that code");
    else if (moved)
        set_stale(compile, moved->name, "starts on another line in the object than in the remarks");
    else if (id_map_find(&check->lacking_files, hash_bytes(compile->path), &id))
        set_stale(compile, check->lacking.items[id],
                  "has remarks on its code, but no code in the object");
}

static unsigned traits_of(const struct provenance_table *provenance, struct bytes unit)
{
    unsigned traits = 0;
    for (size_t end, i = provenance_find(provenance, FACT_UNIT, unit, &end); i < end; i++)
        traits |= (unsigned)provenance->rows.items[i].number;
    return traits;
}

void compiles_finish(struct compile_check *check)
{
    if (!check)
        return;
    const struct dataset *dataset = check->dataset;
    const struct location_table *locations = dataset->tables[TABLE_LOCATIONS];
    struct compiles *compiles = check->compiles;
    for (size_t i = 0; i < locations->units.count; i++) {
        const struct location_unit *unit = &locations->units.items[i];
        struct compile compile = {unit, file_names_path(dataset->files, unit->name),
                                  .traits =
                                      traits_of(dataset->tables[TABLE_PROVENANCE], unit->name)};
        if (!unit->counted)
            continue;
        // A program also holds what others compiled, such as the C library, and lacks what the
        // linker dropped.
        if (check->any_code && compile.traits & UNIT_BY_CLANG &&
            unit->source.role != OBJECT_LINKED && file_is_compiled_alone(compile.path)) {
            check_fit(check, &compile);
            compiles->held++;
        }
        array_push(&compiles->rows, compile);
    }
    id_map_free(&check->emitted);
    array_free(&check->last_lines);
    id_map_free(&check->remarked);
    id_map_free(&check->lacking_files);
    array_free(&check->lacking);
    id_map_free(&check->built);
    free(check);
}

void compiles_check(struct compiles *compiles, const struct dataset *dataset)
{
    struct compile_check *check = compiles_begin(compiles, dataset);
    if (check && dataset->census[CENSUS_HOT] < dataset->census[CENSUS_ROWS])
        study_frames(check);
    compiles_finish(check);
}

void compiles_free(struct compiles *compiles)
{
    array_free(&compiles->rows);
    arena_free(&compiles->arena);
}
