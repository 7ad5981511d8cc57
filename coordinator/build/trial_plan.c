#include "coordinator/build/trial_plan.h"

#include "coordinator/names/same_function.h"
#include "coordinator/names/short_name.h"
#include "coordinator/report/findings/wording.h"
#include "coordinator/sources/repository.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/model/object/function_table.h"

#include <ctype.h>
#include <limits.h>

// A finding may gather loops from all over a program. Its weightiest few are each tried alone.
enum { MOST_PLACES_TRIED = 3, LIGHTEST_SHARE = 10 };

enum { USUAL_TOP = 10 };

struct planning {
    struct trials *trials;
    const struct report *report;
    const struct steps *steps;
};

// NULL unless it is one of the checkout's own. A link is followed, so that no edit goes through
// one.
static const struct edited_file *open_source(struct trials *trials, struct bytes name)
{
    char resolved[PATH_MAX];
    const char *path =
        realpath(path_join(&trials->arena, bytes_of(trials->checkout), name), resolved)
            ? repository_relative(trials->checkout, resolved)
            : NULL;
    for (size_t i = 0; path && i < trials->files.count; i++)
        if (strcmp(trials->files.items[i]->path, path) == 0)
            return trials->files.items[i];
    struct buffer text = {0};
    struct edited_file *file = NULL;
    if (path && !strpbrk(path, "\t\n") && file_load(resolved, GIB, &text, &(struct error){0})) {
        file = arena_alloc(&trials->arena, 1, sizeof *file);
        *file = (struct edited_file){arena_copy(&trials->arena, bytes_of(path)).data,
                                     arena_copy(&trials->arena, buffer_bytes(&text))};
        array_push(&trials->files, file);
    }
    buffer_free(&text);
    return file;
}

// "ns::Box<int>::grow" is "grow".
static struct bytes name_in_source(struct bytes symbol, struct arena *arena)
{
    struct buffer name = {0};
    short_name_add(&name, function_stem(symbol));
    size_t start = 0, end = 0;
    for (size_t i = 0, depth = 0; i < name.size; i++) {
        char c = name.data[i];
        depth += (size_t)(c == '<' || c == '(' || c == '[') -
                 (depth && (c == '>' || c == ')' || c == ']'));
        if (!depth && (isalnum((uint8_t)c) || c == '_')) {
            start = end == i ? start : i;
            end = i + 1;
        }
    }
    struct bytes word =
        arena_copy(arena, (struct bytes){buffer_bytes(&name).data + start, end - start});
    buffer_free(&name);
    return word;
}

// Of static functions with one name, the one in `near`. Its line is 0 if there is no such one
// place.
static struct function find_definition(const struct planning *work, struct bytes name,
                                       struct bytes near)
{
    struct function_reader reader = {.table = work->report->dataset->tables[TABLE_FUNCTIONS]};
    const struct function *rows = function_reader_find(&reader, name = function_stem(name));
    struct function found = {0};
    size_t count = 0;
    bool is_near = false;
    for (size_t i = 0; rows && i < reader.rows.count && !is_near; i++) {
        found = rows[i].line ? rows[i] : found;
        count += rows[i].line > 0;
        is_near = rows[i].line && bytes_equal(rows[i].file, near);
    }
    function_reader_free(&reader);
    found.name = name;
    return is_near || count == 1 ? found : (struct function){0};
}

// Returns NULL, or else why it takes a person.
static const char *place_edit(const struct planning *work, struct trial *trial,
                              struct remedy_step step, const struct finding_place *place)
{
    struct arena *arena = &work->trials->arena;
    struct edit_target target = {.line = place->line, .column = place->column};
    struct bytes file = place->file;
    if (step.action != REMEDY_BEFORE_LOOP) {
        bool of_callee = step.action == REMEDY_ON_CALLEE || step.action == REMEDY_DROP_NOINLINE;
        struct function defined =
            find_definition(work, of_callee ? trial->callee : place->function, place->file);
        if (!defined.line)
            return "the build's debug information does not say where the function is defined";
        target =
            (struct edit_target){.line = defined.line, .name = name_in_source(defined.name, arena)};
        file = defined.file;
    }
    target.file = open_source(work->trials, file);
    if (!target.file)
        return arena_printf(arena, "%.*s is generated, or outside the checkout",
                            BYTES_FORMAT(file));
    const char *obstacle = edits_place(&trial->edits, step, target, arena);
    edits_settle(&trial->edits);
    return obstacle;
}

// That of the step which compiled the file; for a header, any of the build's.
static enum compiler compiler_for(const struct planning *work, struct bytes file)
{
    const struct steps *steps = work->steps;
    for (size_t i = 0; i < steps->notes.count; i++)
        for (size_t s = 0; s < steps->notes.items[i].sources.count; s++)
            if (bytes_equal(path_name(file),
                            path_name(bytes_of(steps->notes.items[i].sources.items[s]))))
                return compiler_of(steps->notes.items[i].program);
    if (bytes_ends_with(file, BYTES(".rs")))
        return COMPILER_RUSTC;
    return steps_program(steps, COMPILER_CLANG) ? COMPILER_CLANG
           : steps_program(steps, COMPILER_GCC) ? COMPILER_GCC
                                                : COMPILER_RUSTC;
}

static bool same_change(const struct trial *a, const struct trial *b)
{
    if (a->verdict || b->verdict || a->remedy != b->remedy || a->edits.count != b->edits.count)
        return false;
    if (a->edits.count || !a->flags.count || !b->flags.count)
        return a->edits.count && a->edits.items->file == b->edits.items->file &&
               a->edits.items->offset == b->edits.items->offset;
    return !a->flags.items->file || strcmp(a->flags.items->file, b->flags.items->file) == 0;
}

static struct trial trial_about(const struct planning *work, const struct finding *finding,
                                const struct finding_place *place)
{
    struct arena *arena = &work->trials->arena;
    struct buffer title = {0};
    finding_add_title(&title, finding);
    struct trial trial = {finding->cause,
                          arena_copy(arena, buffer_bytes(&title)),
                          arena_copy(arena, place->function),
                          arena_copy(arena, finding->callee),
                          arena_copy(arena, place->file),
                          .line = place->line};
    buffer_free(&title);
    trial.places = trial_count_places(&trial, &work->report->findings);
    return trial;
}

// False if the remedy is not one for this compiler.
static bool add_trial(const struct planning *work, const struct finding *finding,
                      const struct finding_place *place, const struct remedy *remedy)
{
    enum compiler compiler = compiler_for(work, place->file);
    struct remedy_step step = compiler == COMPILER_CLANG ? remedy->clang : remedy->gcc;
    if (compiler == COMPILER_RUSTC || !step.action)
        return false;
    struct trial trial = trial_about(work, finding, place);
    trial.remedy = remedy->words;
    trial.caution = remedy->caution;
    trial.needs_profile = step.action == REMEDY_PROFILE;
    if (step.action == REMEDY_FLAG_FOR_FILE && !path_is_source(place->file))
        trial.detail = "the place is in a header, which no flag is for";
    else if (step.action <= REMEDY_PROFILE)
        array_push(&trial.flags,
                   (struct added_flag){
                       step.text, step.action == REMEDY_FLAG_FOR_FILE ? trial.file.data : NULL,
                       remedy->clang.action != REMEDY_NONE, remedy->gcc.action != REMEDY_NONE});
    else
        trial.detail = place_edit(work, &trial, step, place);
    trial.verdict = trial.detail ? TRIAL_NOT_AUTOMATIC : TRIAL_PENDING;
    for (size_t i = 0; i < work->trials->all.count; i++) {
        if (same_change(&trial, &work->trials->all.items[i])) {
            trial_free(&trial);
            return true;
        }
    }
    array_push(&work->trials->all, trial);
    return true;
}

static void plan_finding(const struct planning *work, const struct finding *finding)
{
    struct remedies remedies = remedies_of(finding->cause);
    size_t places = cause_of(finding->cause)->grouping == GROUP_ALL
                        ? number_min(finding->place_count, MOST_PLACES_TRIED)
                        : 1;
    bool any = false;
    for (size_t p = 0; p < places && finding->places[p].hotness >=
                                         number_divide_up(finding->places->hotness, LIGHTEST_SHARE);
         p++)
        for (size_t i = 0; i < MOST_REMEDIES && remedies.all[i]; i++)
            any |= add_trial(work, finding, &finding->places[p], remedies.all[i]);
    if (any)
        return;
    struct trial trial = trial_about(work, finding, finding->places);
    trial.verdict = TRIAL_NOT_AUTOMATIC;
    trial.detail = remedies.needs_person;
    array_push(&work->trials->all, trial);
}

// A flag acts on the whole program, so it may gain far more than its finding's lines cost.
static void plan_flags(const struct planning *work, const struct finding *finding)
{
    struct remedies remedies = remedies_of(finding->cause);
    for (size_t i = 0; i < MOST_REMEDIES && remedies.all[i]; i++)
        if (remedies.all[i]->clang.action == REMEDY_FLAG ||
            remedies.all[i]->clang.action == REMEDY_PROFILE)
            add_trial(work, finding, finding->places, remedies.all[i]);
}

void trials_plan(struct trials *trials, const struct report *report, const struct steps *steps,
                 struct optional_number top)
{
    const struct planning work = {trials, report, steps};
    for (size_t i = 0, left = top.given ? top.value : USUAL_TOP; i < report->findings.rows.count;
         i++) {
        const struct finding *finding = &report->findings.rows.items[i];
        if (cause_of(finding->cause)->area != AREA_SPEED || !finding->place_count)
            continue;
        if (left) {
            plan_finding(&work, finding);
            left--;
        } else if (!top.given) {
            plan_flags(&work, finding);
        }
    }
}

uint64_t trial_count_places(const struct trial *trial, const struct findings *findings)
{
    enum grouping grouping = cause_of(trial->cause)->grouping;
    uint64_t count = 0;
    for (size_t i = 0; i < findings->rows.count; i++) {
        const struct finding *finding = &findings->rows.items[i];
        bool same = grouping == GROUP_BY_CALLEE
                        ? bytes_equal(finding->callee, trial->callee)
                        : grouping == GROUP_ALL ||
                              bytes_equal(finding_first_place(finding).function, trial->function);
        count += finding->cause == trial->cause && same ? finding->count : 0;
    }
    return count;
}
