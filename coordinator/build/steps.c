#include "coordinator/build/steps.h"

#include "proto/base/cursor.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/path.h"

#include <dirent.h>
#include <unistd.h>

#define NOTE_NAME "step.note"

bool step_save(const char *step, const char *program, const char *folder,
               const struct compile_line *line, struct error *err)
{
    struct arena arena = {0};
    struct buffer note = {0};
    buffer_add_ulebs(&note, (uint64_t[]){line->optimizes, line->links}, 2);
    buffer_add_sized(&note, bytes_of(program));
    buffer_add_sized(&note, bytes_of(folder));
    buffer_add_sized(
        &note, bytes_of(path_join(&arena, bytes_of(folder), bytes_of(line->outputs.items[0]))));
    for (size_t i = 0; i < line->sources.count; i++)
        buffer_add_sized(
            &note, bytes_of(path_join(&arena, bytes_of(folder), bytes_of(line->sources.items[i]))));
    file_save(arena_printf(&arena, "%s/" NOTE_NAME, step), buffer_bytes(&note), err);
    buffer_free(&note);
    arena_free(&arena);
    return !error_is_set(err);
}

static bool read_note(struct steps *steps, const char *step, struct step_note *note)
{
    struct arena *arena = &steps->arena;
    struct error err = {0};
    struct buffer stored = {0};
    file_load(arena_printf(arena, "%s/" NOTE_NAME, step), 256 * MIB, &stored, &err);
    struct cursor c = cursor_over(buffer_bytes(&stored), &err);
    *note = (struct step_note){.optimizes = cursor_uleb(&c)};
    note->links = cursor_uleb(&c);
    note->program = arena_copy(arena, cursor_sized(&c)).data;
    note->folder = arena_copy(arena, cursor_sized(&c)).data;
    note->output = arena_copy(arena, cursor_sized(&c)).data;
    while (cursor_left(&c))
        text_list_add(arena, &note->sources, arena_copy(arena, cursor_sized(&c)).data);
    buffer_free(&stored);
    return cursor_ok(&c);
}

static bool is_there(struct steps *steps, const char *path)
{
    return access(surroundings_file(&steps->tree, path, &steps->arena), F_OK) == 0;
}

void steps_load(struct steps *steps, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; free(entries[i++])) {
        if (entries[i]->d_name[0] == '.')
            continue;
        const char *step = arena_printf(&steps->arena, "%s/%s", folder, entries[i]->d_name);
        struct step_note note;
        if (!read_note(steps, step, &note) ||
            !(is_there(steps, note.output) ||
              (note.sources.count && is_there(steps, note.sources.items[0])))) {
            file_remove_tree(step);
            continue;
        }
        interner_add(&steps->folders, bytes_of(step));
        array_push(&steps->notes, note);
        steps->compiles += note.sources.count;
        steps->optimized += note.optimizes ? note.sources.count : 0;
    }
    if (count >= 0)
        free(entries);
}

void steps_free(struct steps *steps)
{
    interner_free(&steps->folders);
    array_free(&steps->notes);
    arena_free(&steps->arena);
}

const char *steps_program(const struct steps *steps, enum compiler compiler)
{
    for (size_t i = 0; i < steps->notes.count; i++)
        if (steps->notes.items[i].sources.count &&
            compiler_of(steps->notes.items[i].program) == compiler)
            return steps->notes.items[i].program;
    return NULL;
}

// A step's files are shown as if they lay beside its output, as they would without optmill.
void steps_describe(const void *context, struct input *input, struct surroundings *surroundings,
                    struct arena *arena)
{
    const struct steps *steps = context;
    struct bytes path = bytes_of(input->path);
    uint32_t id;
    bool in_step = interner_find(&steps->folders, path_folder(path), &id);
    if (!in_step && input->kind != INPUT_PERF && input->kind != INPUT_INSTR_PROFILE &&
        input->kind != INPUT_SAMPLE_PROFILE)
        return;
    surroundings->checkout = steps->tree.checkout;
    surroundings->copy = steps->tree.copy;
    input->shown = path_name(path).data;
    if (!in_step)
        return;
    const struct step_note *note = &steps->notes.items[id];
    struct bytes output = bytes_of(note->output);
    if (steps->outputs && bytes_starts_with(output, bytes_of(steps->outputs)))
        output = bytes_after(output, strlen(steps->outputs));
    const char *beside = path_join(arena, path_folder(output), path_name(path));
    input->shown = surroundings_source(&steps->tree, BYTES(""), bytes_of(beside), arena).data;
    // Crates have their own rule for paths.
    if (compiler_of(note->program) != COMPILER_RUSTC || input->kind == INPUT_OBJECT)
        surroundings->folder = bytes_of(note->folder);
    else
        *surroundings = (struct surroundings){0};
}
