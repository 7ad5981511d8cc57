#include "coordinator/sources/review_paths.h"

#include "coordinator/sources/repository.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/compile/trace_table.h"
#include "proto/model/object/function_table.h"

#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// The working folder may be anything, such as a home folder.
enum { MOST_ENTRIES_LISTED = 1000 * 1000 };

static uint32_t add_name(struct review_paths *review, struct bytes name)
{
    uint32_t id = interner_add(&review->names, name);
    if (id == review->known.count)
        array_push(&review->known, (struct sought_file){0});
    return id;
}

static const char *place_of(struct review_paths *review, uint32_t id)
{
    struct sought_file *file = &review->known.items[id];
    if (!file->is_sought)
        file->place =
            source_finder_locate(review->finder, interner_get(&review->names, id), &review->arena);
    file->is_sought = true;
    return file->place;
}

static const char *resolve(struct arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_copy(arena, bytes_of(resolved)).data : NULL;
}

// Makes `folder` the root if it holds a source file. The first one tried is the root otherwise.
static bool try_root(struct review_paths *review, const char *folder)
{
    bool holds = false;
    for (uint32_t id = 0; folder && !holds && id < review->known.count; id++)
        holds = place_of(review, id) && repository_relative(folder, place_of(review, id));
    if (holds || !review->root)
        review->root = folder;
    return holds;
}

// One root serves all files: a submodule or a fetched library has a .git too, but is not what is
// being reviewed.
static void choose_root(struct review_paths *review)
{
    struct arena *arena = &review->arena;
    struct text_list folders = source_finder_folders(review->finder);
    struct text_list inputs = source_finder_inputs(review->finder);
    for (size_t i = 0; i < folders.count; i++)
        if (try_root(review, repository_root_of(arena, folders.items[i])))
            return;
    if ((inputs.count && try_root(review, repository_root_of(arena, inputs.items[0]))) ||
        try_root(review, repository_root_of(arena, ".")))
        return;
    for (uint32_t id = 0; !review->root && id < review->known.count; id++)
        if (place_of(review, id))
            review->root = repository_root_of(arena, place_of(review, id));
    if (review->root)
        return;
    for (size_t i = 0; i < folders.count; i++)
        if (try_root(review, resolve(arena, folders.items[i])))
            return;
    try_root(review, resolve(arena, "."));
}

void review_paths_open(struct review_paths *review, struct source_finder *finder,
                       const void *const tables[TABLE_COUNT])
{
    *review = (struct review_paths){.finder = finder};
    const struct remark_table *remarks = tables[TABLE_REMARKS];
    const struct function_table *functions = tables[TABLE_FUNCTIONS];
    const struct trace_table *traces = tables[TABLE_TRACES];
    for (size_t i = 0; i < remarks->files.count; i++)
        add_name(review, remark_string(remarks, remarks->files.items[i]));
    for (size_t i = 0; i < functions->paths.count; i++)
        add_name(review, functions->paths.items[i]);
    for (size_t i = 0; i < traces->traces.count; i++)
        add_name(review, trace_string(traces, traces->traces.items[i].source));
    choose_root(review);
    review->root = review->root ? review->root : "."; // the working folder may be gone
}

void review_paths_close(struct review_paths *review)
{
    interner_free(&review->names);
    array_free(&review->known);
    array_free(&review->files);
    arena_free(&review->arena);
}

// By last component, and then the shortest first.
static int compare_files(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct bytes *a = left, *b = right;
    int order = bytes_compare(path_name(*a), path_name(*b));
    return order ? order : number_compare(a->size, b->size);
}

// Hidden folders and other checkouts, such as the base of a pull request, are left out.
static void list_files(struct review_paths *review)
{
    struct arena *arena = &review->arena;
    char *roots[] = {(char *)review->root, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    FTSENT *entry;
    for (size_t count = 0; walk && count < MOST_ENTRIES_LISTED && (entry = fts_read(walk));
         count++) {
        const char *path = repository_relative(review->root, entry->fts_path);
        if (!entry->fts_level || !path)
            continue;
        if (entry->fts_info == FTS_F || entry->fts_info == FTS_NSOK)
            array_push(&review->files, arena_copy(arena, bytes_of(path)));
        else if (entry->fts_name[0] == '.' ||
                 access(path_join(arena, bytes_of(entry->fts_path), BYTES(".git")), F_OK) == 0)
            fts_set(walk, entry, FTS_SKIP);
    }
    if (walk)
        fts_close(walk);
    sort_items(review->files.items, review->files.count, sizeof(struct bytes), compare_files, NULL);
    review->is_listed = true;
}

// For a compiler that ran in a folder of which the build says nothing, as with `make -C`.
// "base/src/a.c" is taken for a copy of "src/a.c", but "lib/a.c" leaves the matter open.
static bool find_by_ending(struct review_paths *review, struct bytes name, struct bytes *path)
{
    if (!review->is_listed)
        list_files(review);
    const struct bytes *files = review->files.items, last = path_name(name), *found = NULL;
    size_t count = review->files.count;
    for (size_t i = COUNT_BEFORE(count, at, bytes_compare(path_name(files[at]), last) < 0);
         i < count && bytes_equal(path_name(files[i]), last); i++) {
        if (files[i].size < name.size || !path_may_equal(name, files[i]))
            continue;
        if (found && !path_may_equal(*found, files[i]))
            return false;
        found = found ? found : &files[i];
    }
    if (found)
        *path = *found;
    return found != NULL;
}

// False, and still with a path, unless the file is there under the root.
static bool find_path(struct review_paths *review, uint32_t id, struct bytes *path)
{
    const char *place = place_of(review, id);
    *path = place ? bytes_of(place) : interner_get(&review->names, id);
    if (bytes_starts_with(*path, BYTES("/"))) {
        const char *inside = repository_relative(review->root, path->data);
        *path = inside ? bytes_of(inside) : *path;
        return place && inside;
    }
    while (bytes_starts_with(*path, BYTES("../")) && path->size > strlen("../"))
        *path = bytes_after(*path, strlen("../"));
    return path->size && find_by_ending(review, *path, path);
}

struct bytes review_path_of(struct review_paths *review, struct bytes name)
{
    struct bytes path;
    find_path(review, add_name(review, name), &path);
    return path;
}

struct bytes review_path_of_project(struct review_paths *review)
{
    static const char *const build_files[] = {"CMakeLists.txt", "meson.build", "Cargo.toml",
                                              "configure.ac",   "Makefile",    "README.md"};
    struct arena *arena = &review->arena;
    struct text_list inputs = source_finder_inputs(review->finder);
    const char *build = inputs.count ? resolve(arena, inputs.items[0]) : NULL;
    struct bytes root = bytes_of(review->root), path, generated = {0};
    for (uint32_t id = 0; id < review->known.count; id++) {
        if (!find_path(review, id, &path))
            continue;
        // What lies among the inputs may be generated, and so in no commit.
        if (!build || !repository_relative(build, path_join(arena, root, path)))
            return path;
        generated = generated.size ? generated : path;
    }
    for (size_t i = 0; i < COUNT_OF(build_files); i++)
        if (access(path_join(arena, root, bytes_of(build_files[i])), F_OK) == 0)
            return bytes_of(build_files[i]);
    return generated.size ? generated : BYTES(".");
}
