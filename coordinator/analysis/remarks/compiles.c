#include "coordinator/analysis/remarks/compiles.h"

#include "coordinator/analysis/remarks/frames.h"
#include "coordinator/merge/board.h"
#include "coordinator/names/compiled_file.h"
#include "coordinator/names/namesakes.h"
#include "coordinator/names/same_function.h"
#include "proto/base/path.h"
#include "proto/model/object/function_table.h"
#include "proto/model/object/location_rows.h"

// All that is said of one function's stem comes together, in this order.
enum saying { SAID_BUILT, SAID_EMITTED, SAID_IN_UNIT };

// One of the functions in a unit's own file.
struct suspect {
    struct bytes name; // NULL for none
    uint64_t line, place;
};

struct unit_check {
    bool any_reported;
    struct suspect unreported, moved; // the first of each kind
};

// Files go by their own names here, since remarks and DWARF may put different folders in front.
struct compile_check {
    const struct dataset *dataset;
    const struct remark_table *remarks;
    struct compiles *compiles;
    bool any_code;
    struct pile sayings;
    struct buffer record;
    struct id_map remarked;      // the files that have any remark
    struct id_map lacking_files; // that have a function which no object has
    ARRAY(struct bytes) lacking; // by id in `lacking_files`: one such function
    struct unit_check *units;    // by unit

    // Of the stem in hand.
    bool built;
    struct id_map seen;         // the identities of its code
    struct id_map emitted;      // the files that remarks have it in
    ARRAY(uint32_t) last_lines; // by id in `emitted`: the last line on which it starts
};

static uint64_t file_key(struct bytes path)
{
    return hash_bytes(path_name(path));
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
    const struct location_table *locations = dataset->tables[TABLE_LOCATIONS];
    *compiles = (struct compiles){0};
    if (!locations->units.count)
        return NULL;
    struct compile_check *check = memory_alloc(1, sizeof *check);
    *check = (struct compile_check){
        dataset, dataset->tables[TABLE_REMARKS], compiles,
        .sayings = {"nn", .depot = dataset->depot},
        .units = memory_zeroed(locations->units.count, sizeof *check->units)};
    for (size_t i = 0; i < check->remarks->files.count; i++)
        id_map_add(&check->remarked,
                   file_key(remark_string(check->remarks, check->remarks->files.items[i])));
    return check;
}

static struct buffer *begin_saying(struct compile_check *check, struct bytes name,
                                   enum saying saying)
{
    buffer_add_ulebs(&check->record, (uint64_t[]){hash_bytes(function_stem(name)), saying}, 2);
    return &check->record;
}

static void note_code(struct compile_check *check, struct bytes name, struct bytes path,
                      uint32_t line, uint64_t identity)
{
    check->any_code = true;
    struct buffer *record = begin_saying(check, name, SAID_EMITTED);
    buffer_add_ulebs(record, (uint64_t[]){identity, line}, 2);
    buffer_add_sized(record, path);
    buffer_add_sized(record, file_is_compiled_alone(path) ? name : BYTES(""));
    pile_add(&check->sayings, record);
}

void compiles_note_code(struct compile_check *check, struct bytes name, struct bytes path,
                        uint32_t line)
{
    note_code(check, name, path, line, check->sayings.count);
}

static void study_frames(struct compile_check *check)
{
    for (struct letters letters =
             board_letters(check->dataset->board, LETTER_EMITTED, survey_frames(check->remarks));
         letters_next(&letters);) {
        while (cursor_left(&letters.c)) {
            struct bytes name = cursor_sized(&letters.c), path = cursor_sized(&letters.c);
            uint32_t line = cursor_uleb32(&letters.c);
            note_code(check, name, path, line, cursor_uint(&letters.c, sizeof(uint64_t)));
        }
    }
}

static void note_objects(struct compile_check *check)
{
    const struct dataset *dataset = check->dataset;
    for (struct function_reader reader = {.table = dataset->tables[TABLE_FUNCTIONS]};
         function_reader_next(&reader);)
        for (size_t i = 0; i < reader.rows.count; i++)
            if (reader.rows.items[i].size)
                pile_add(&check->sayings, begin_saying(check, reader.rows.items->name, SAID_BUILT));
    const struct location_table *locations = dataset->tables[TABLE_LOCATIONS];
    struct location_rows *rows = location_rows_open(locations, RANKING_CODE);
    for (const struct location_row *row; (row = location_rows_next(rows));) {
        struct bytes path = file_names_path(dataset->files, locations->units.items[row->unit].name);
        if (!bytes_equal(path_name(row->file), path_name(path)))
            continue;
        struct buffer *record = begin_saying(check, row->name, SAID_IN_UNIT);
        buffer_add_ulebs(record, (uint64_t[]){row->unit, file_key(path), row->line, row->place}, 4);
        buffer_add_sized(record, row->name);
        pile_add(&check->sayings, record);
    }
    location_rows_close(rows);
}

static void hear_emitted(struct compile_check *check, struct cursor *c)
{
    size_t known = check->seen.keys.count;
    // A giant's later stretches may have more remarks on the same code.
    bool is_new = id_map_add(&check->seen, cursor_uleb(c)) == known;
    uint32_t line = cursor_uleb32(c);
    struct bytes path = cursor_sized(c), name = cursor_sized(c);
    if (!is_new || !path.size)
        return;
    uint32_t id = id_map_add(&check->emitted, file_key(path));
    if (id == check->last_lines.count)
        array_push(&check->last_lines, 0);
    check->last_lines.items[id] = number_max(check->last_lines.items[id], line ? line : UINT32_MAX);
    if (!file_is_compiled_alone(path) || check->built)
        return;
    id = id_map_add(&check->lacking_files, hash_bytes(path));
    if (id == check->lacking.count)
        array_push(&check->lacking, arena_copy(&check->compiles->arena, name));
    else if (bytes_compare(name, check->lacking.items[id]) < 0)
        check->lacking.items[id] = arena_copy(&check->compiles->arena, name);
}

static void hear_of_unit(struct compile_check *check, struct cursor *c)
{
    struct unit_check *unit = &check->units[cursor_uleb(c)];
    uint32_t id;
    bool reported = id_map_find(&check->emitted, cursor_uleb(c), &id);
    uint64_t line = cursor_uleb(c), place = cursor_uleb(c);
    unit->any_reported |= reported;
    if (reported && check->last_lines.items[id] >= line)
        return;
    struct suspect *first = reported ? &unit->moved : &unit->unreported;
    if (!first->name.data || line < first->line || (line == first->line && place < first->place))
        *first =
            (struct suspect){arena_copy(&check->compiles->arena, cursor_sized(c)), line, place};
}

static void hear_all(struct compile_check *check)
{
    pile_finish(&check->sayings);
    struct pile_reader *reader = pile_open(&check->sayings);
    uint64_t stem = 0;
    for (struct cursor *c; (c = pile_next(reader));) {
        uint64_t previous = stem;
        if ((stem = cursor_uleb(c)) != previous) {
            check->built = false;
            check->last_lines.count = 0;
            id_map_reset(&check->seen);
            id_map_reset(&check->emitted);
        }
        enum saying saying = (enum saying)cursor_uleb(c);
        check->built |= saying == SAID_BUILT;
        if (saying != SAID_BUILT)
            (saying == SAID_EMITTED ? hear_emitted : hear_of_unit)(check, c);
    }
    pile_close(reader);
}

static void set_stale(struct compile *compile, struct bytes function, const char *misfit)
{
    compile->fit = FIT_STALE;
    compile->function = function;
    compile->misfit = misfit;
}

static void check_fit(const struct compile_check *check, const struct unit_check *unit,
                      struct compile *compile)
{
    uint32_t id;
    if (unit->unreported.name.data && !unit->any_reported &&
        !id_map_find(&check->remarked, file_key(compile->path), &id))
        compile->fit = FIT_NO_REMARKS;
    else if (unit->unreported.name.data)
        set_stale(compile, unit->unreported.name,
                  "has code in the object, but no remark on that code");
    else if (unit->moved.name.data)
        set_stale(compile, unit->moved.name,
                  "starts on another line in the object than in the remarks");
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
    if (check->any_code)
        note_objects(check);
    hear_all(check);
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
            check_fit(check, &check->units[i], &compile);
            compiles->held++;
        }
        array_push(&compiles->rows, compile);
    }
    id_map_free(&check->emitted);
    array_free(&check->last_lines);
    id_map_free(&check->remarked);
    id_map_free(&check->lacking_files);
    array_free(&check->lacking);
    id_map_free(&check->seen);
    pile_free(&check->sayings);
    buffer_free(&check->record);
    free(check->units);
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
