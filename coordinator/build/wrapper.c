#include "coordinator/build/wrapper.h"

#include "coordinator/build/steps.h"
#include "coordinator/build/tree_copy.h"
#include "coordinator/build/wrapper_terms.h"
#include "coordinator/console/messages.h"
#include "proto/base/file.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/path.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, FIRST_CLANG_TO_PLACE_TRACES = 16 };

struct wrapping {
    struct arena arena;
    const char *program;
    char *const *argv;
    enum compiler compiler;
    struct compile_line line;
    struct text_list added;
    char folder[PATH_MAX]; // the working one
    const char *step;      // its folder; NULL if nothing is kept
};

#define ADD(work, ...) \
    text_list_add(&(work)->arena, &(work)->added, arena_printf(&(work)->arena, __VA_ARGS__))

static bool strips(const char *word)
{
    return !strcmp(word, "-s") || !strcmp(word, "-Wl,-s") || !strcmp(word, "-Wl,-S") ||
           !strcmp(word, "-Wl,--strip-all") || !strcmp(word, "-Wl,--strip-debug");
}

// What is added comes last, and so overrides; but before a "--".
static char *const *whole_command(struct wrapping *work)
{
    struct text_list words = {0};
    char *const *word = work->argv;
    for (; *word && strcmp(*word, "--") != 0; word++)
        if (!work->step || !strips(*word) || (word > work->argv && word[-1][1] == 'X'))
            text_list_add(&work->arena, &words, *word);
    for (size_t i = 0; i < work->added.count; i++)
        text_list_add(&work->arena, &words, work->added.items[i]);
    for (; *word; word++)
        text_list_add(&work->arena, &words, *word);
    text_list_add(&work->arena, &words, NULL);
    return (char *const *)words.items;
}

static int become_compiler(struct wrapping *work)
{
    unsetenv(WRAPPER_PROGRAM);
    execv(work->program, whole_command(work));
    complain("cannot run %s: %m", work->program);
    return CANNOT_RUN;
}

// One command of clang's may compile several files, or one for several targets, each in a process
// of its own. So the names of the remarks and the trace are given to those.
static int wrap_compiler_proper(struct wrapping *work)
{
    const char *prefix = getenv(WRAPPER_STEP_PREFIX),
               *source = compile_line_value(&work->line, "-main-file-name");
    if (!prefix || !source || compile_line_has_start(&work->line, "-emit-pch"))
        return become_compiler(work);
    const char *first = bytes_ends_with(bytes_of(prefix), BYTES("-"))
                            ? arena_printf(&work->arena, "%s%s", prefix, source)
                            : prefix;
    const char *name = first;
    for (unsigned number = 2; access(arena_printf(&work->arena, "%s.opt.yaml", name), F_OK) == 0;
         number++)
        name = arena_printf(&work->arena, "%s-%u", first, number);
    ADD(work, "-opt-record-file");
    ADD(work, "%s.opt.yaml", name);
    ADD(work, "-opt-record-format");
    ADD(work, "yaml");
    const char *resources = compile_line_value(&work->line, "-resource-dir");
    if (resources &&
        strtoul(path_name(bytes_of(resources)).data, NULL, 10) >= FIRST_CLANG_TO_PLACE_TRACES)
        ADD(work, "-ftime-trace=%s.json", name);
    return become_compiler(work);
}

// A probe's verdict must be the one that it gives without optmill.
static bool is_probe(const struct wrapping *work)
{
    static const char *const marks[] = {
        "/conftest.",   "/CMakeFiles/CMakeTmp", "/CMakeFiles/CMakeScratch/",
        "CompilerId.c", "/_CMakeLTOTest-",      "/meson-private/"};
    const char *first = work->line.sources.count ? work->line.sources.items[0] : "";
    char *paths = memory_printf("%s/%s %s", work->folder, first,
                                work->line.outputs.count ? work->line.outputs.items[0] : "");
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        found |= strstr(paths, marks[i]) != NULL;
    free(paths);
    return found;
}

static bool compiles(const struct wrapping *work, const char *source)
{
    struct stat wanted, given;
    for (size_t i = 0; i < work->line.sources.count; i++)
        if (stat(source, &wanted) == 0 && stat(work->line.sources.items[i], &given) == 0 &&
            wanted.st_dev == given.st_dev && wanted.st_ino == given.st_ino)
            return true;
    return false;
}

static void add_asked_flags(struct wrapping *work)
{
    static const char *const variables[COMPILER_COUNT] = {[COMPILER_GCC] = WRAPPER_GCC_FLAGS,
                                                          [COMPILER_CLANG] = WRAPPER_CLANG_FLAGS,
                                                          [COMPILER_RUSTC] = WRAPPER_RUSTC_FLAGS};
    const char *flags = getenv(variables[work->compiler]), *map = getenv(WRAPPER_PATH_MAP);
    struct bytes rest = bytes_of(flags ? flags : "");
    for (struct bytes flag; bytes_next_line(&rest, &flag);) {
        const char *tab = bytes_find(flag, BYTES("\t"));
        if (tab &&
            !compiles(work,
                      arena_copy(&work->arena, bytes_between(tab + 1, flag.data + flag.size)).data))
            continue;
        ADD(work, "%.*s", BYTES_FORMAT(tab ? bytes_between(flag.data, tab) : flag));
        work->line.lto |= bytes_starts_with(flag, BYTES("-flto"));
    }
    if (map && work->compiler != COMPILER_RUSTC)
        ADD(work, "-fmacro-prefix-map=%s", map);
    if (work->compiler == COMPILER_CLANG)
        ADD(work, "-Qunused-arguments");
}

static void add_for_clang(struct wrapping *work)
{
    struct bytes output = bytes_of(work->line.outputs.items[0]);
    bool one_object = !work->line.links && work->line.sources.count == 1;
    struct bytes name = one_object ? path_stem(output) : path_name(output);
    setenv(WRAPPER_STEP_PREFIX,
           arena_printf(&work->arena, "%s/%.*s%s", work->step, BYTES_FORMAT(name),
                        one_object ? "" : "-"),
           true);
    setenv(WRAPPER_PARENT, arena_printf(&work->arena, "%d", (int)getpid()), true);
    ADD(work, "-g");
    ADD(work, "-fno-integrated-cc1");
    // clang shortens a path by what it shares with this folder's, and remarks lose that part.
    ADD(work, "-fdebug-compilation-dir=/.%s", work->folder);
    if (work->line.links && work->line.lto) {
        ADD(work, "-fsave-optimization-record");
        ADD(work, "-foptimization-record-file=%s/%.*s", work->step, BYTES_FORMAT(name));
    }
}

// With these, GCC reads or writes files of the project's own where it would put its records.
static bool has_side_files(const struct compile_line *line)
{
    static const char *const flags[] = {
        "-fprofile-",    "--coverage",  "-ftest-coverage", "-fbranch-probabilities",
        "-gsplit-dwarf", "-save-temps", "-fstack-usage",   "-dumpdir",
        "-dumpbase"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        found |= compile_line_has_start(line, flags[i]);
    return found;
}

static bool leaves_records_in_place(const struct wrapping *work)
{
    return has_side_files(&work->line) ||
           has_side_files(&(struct compile_line){.words = work->added});
}

static void add_for_rustc(struct wrapping *work)
{
    setenv("RUSTC_BOOTSTRAP", "1", false); // a stable compiler then takes -Z
    ADD(work, "-Cremark=all");
    ADD(work, "-Zremark-dir=%s", work->step);
    ADD(work, "-Cdebuginfo=2");
    ADD(work, "-Cstrip=none");
}

static void keep_file(struct wrapping *work, const char *path)
{
    struct error err = {0};
    const char *kept = path_join(&work->arena, bytes_of(work->step), path_name(bytes_of(path)));
    if (access(path, F_OK) == 0 && !file_copy(path, kept, &err))
        complain_about(kept, &err);
}

// "x.o" from "a.c" has "x.c.opt-record.json.gz" beside it, and the program "x" has "x-a.c.opt...".
static void take_records(struct wrapping *work)
{
    const struct compile_line *line = &work->line;
    for (size_t i = 0; i < line->sources.count; i++) {
        struct bytes output = bytes_of(line->outputs.items[number_min(i, line->outputs.count - 1)]);
        struct bytes source = path_name(bytes_of(line->sources.items[i])), stem = path_stem(output);
        const char *path =
            line->links && !(line->sources.count == 1 && bytes_equal(stem, path_stem(source)))
                ? arena_printf(&work->arena, "%s-%s.opt-record.json.gz",
                               strcmp(output.data, "a.out") ? output.data : "a", source.data)
                : arena_printf(&work->arena, "%.*s%s.opt-record.json.gz",
                               (int)(stem.data + stem.size - output.data), output.data,
                               source.data + path_stem(source).size);
        keep_file(work, path);
        unlink(path);
    }
}

// The same command, run again, replaces its step.
static bool begin_step(struct wrapping *work, const char *steps)
{
    uint64_t hash = hash_bytes(bytes_of(work->folder));
    for (size_t i = 0; i < work->line.words.count; i++)
        hash = hash_mix(hash, hash_bytes(bytes_of(work->line.words.items[i])));
    work->step = arena_printf(&work->arena, "%s/%016" PRIx64, steps, hash);
    struct error err = {0};
    file_remove_tree(work->step);
    if (!file_make_folders(work->step, &err))
        complain_about(work->step, &err);
    return !error_is_set(&err);
}

static int run_step(struct wrapping *work)
{
    bool in_place = work->compiler == COMPILER_GCC && leaves_records_in_place(work);
    if (work->compiler == COMPILER_CLANG) {
        add_for_clang(work);
    } else if (work->compiler == COMPILER_RUSTC) {
        add_for_rustc(work);
    } else {
        ADD(work, "-g");
        ADD(work, "-fsave-optimization-record");
        if (!in_place) {
            ADD(work, "-dumpdir");
            ADD(work, "%s/", work->step);
        }
    }
    if (work->compiler != COMPILER_CLANG)
        unsetenv(WRAPPER_PROGRAM);
    pid_t child;
    int status,
        failure = posix_spawn(&child, work->program, NULL, NULL, whole_command(work), environ);
    if (failure || waitpid(child, &status, 0) < 0) {
        complain("cannot run %s: %s", work->program, strerror(failure ? failure : errno));
        return CANNOT_RUN;
    }
    if (in_place)
        take_records(work);
    if (status) {
        file_remove_tree(work->step);
        return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    for (size_t i = 0; i < work->line.outputs.count; i++)
        keep_file(work, work->line.outputs.items[i]);
    struct error err = {0};
    if (!step_save(work->step, work->program, work->folder, &work->line, &err))
        complain_about(work->step, &err);
    return error_is_set(&err);
}

static int wrap(struct wrapping *work)
{
    work->line = compile_line_parse(work->compiler, work->argv + 1, ".", &work->arena);
    if (work->line.words.count && strcmp(work->line.words.items[0], "-cc1") == 0)
        return wrap_compiler_proper(work);
    if (!work->line.makes_code || !work->line.outputs.count ||
        !getcwd(work->folder, sizeof work->folder) || is_probe(work))
        return become_compiler(work);
    add_asked_flags(work);
    const char *steps = getenv(WRAPPER_STEPS);
    if (!steps)
        return become_compiler(work);
    return begin_step(work, steps) ? run_step(work) : CANNOT_RUN;
}

int wrapper_run(char *const *words)
{
    if (!words[0] || !words[1])
        return CANNOT_RUN;
    struct wrapping work = {
        .program = words[0], .argv = words + 1, .compiler = compiler_of(words[0])};
    int status = wrap(&work);
    arena_free(&work.arena);
    return status;
}
