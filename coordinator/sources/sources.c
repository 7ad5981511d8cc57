#include "coordinator/sources/sources.h"

#include "coordinator/console/messages.h"
#include "coordinator/sources/compile_commands.h"
#include "coordinator/sources/source_guard.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>

// A header may be named from thousands of folders, and is in the first few or in none.
enum { MOST_FOLDERS_TRIED = 256 };

static const struct option options[] = {
    {"source-dir", 0, OPTION_LIST, offsetof(struct source_settings, folders), "DIR",
     "look for source files under DIR"},
    {"path-map", 0, OPTION_LIST, offsetof(struct source_settings, path_maps), "OLD=NEW",
     "look under NEW for source files that were compiled under OLD"},
};

const struct option_group source_options = {"Source files", options, COUNT_OF(options)};

struct source_finder {
    const struct source_settings *settings;
    struct text_list input_paths;
    const struct remark_table *remarks;
    const struct file_names *files;

    // Read by the first search that needs it: it may be large, and most builds do without.
    pthread_mutex_t commands_turn;
    struct compile_commands *commands;
};

struct search {
    struct source_finder *finder;
    struct buffer *content;
    enum source_status status; // the best so far
    const char *place;         // where that was
    struct interner tried;
    struct arena arena;
};

bool source_settings_check(const struct source_settings *settings, struct error *err)
{
    for (size_t i = 0; i < settings->path_maps.count; i++)
        if (!strchr(settings->path_maps.items[i], '='))
            return fail_with(err, "--path-map takes OLD=NEW, not '%s'",
                             settings->path_maps.items[i]);
    for (size_t i = 0; i < settings->folders.count; i++) {
        const char *folder = settings->folders.items[i];
        struct stat status;
        if (*folder && (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode)))
            return fail_with(err, "--source-dir: '%s' is not a folder", folder);
    }
    return true;
}

struct source_finder *source_finder_new(const struct source_settings *settings,
                                        struct text_list input_paths,
                                        const struct remark_table *remarks,
                                        const struct file_names *files)
{
    struct source_finder *finder = memory_alloc(1, sizeof *finder);
    *finder = (struct source_finder){
        .settings = settings, .input_paths = input_paths, .remarks = remarks, .files = files};
    pthread_mutex_init(&finder->commands_turn, NULL);
    return finder;
}

void source_finder_free(struct source_finder *finder)
{
    compile_commands_free(finder->commands);
    pthread_mutex_destroy(&finder->commands_turn);
    free(finder);
}

struct text_list source_finder_folders(const struct source_finder *finder)
{
    return finder->settings->folders;
}

struct text_list source_finder_inputs(const struct source_finder *finder)
{
    return finder->input_paths;
}

static struct bytes with_forward_slashes(struct arena *arena, struct bytes path)
{
    char *copy = arena_printf(arena, "%.*s", BYTES_FORMAT(path));
    for (char *slash = copy; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return bytes_of(copy);
}

static bool try_path(struct search *search, struct bytes folder, struct bytes name)
{
    const char *path = path_join(&search->arena, folder, name);
    uint32_t count = interner_count(&search->tried);
    if (interner_add(&search->tried, bytes_of(path)) < count)
        return false;
    enum source_status status = source_guard_read(path, search->content);
    if (status > search->status) {
        search->status = status;
        search->place = path;
    }
    return status == SOURCE_FOUND;
}

// What `map` makes of `path`; empty unless OLD is a whole number of its leading components.
static struct bytes apply_map(struct arena *arena, const char *map, struct bytes path)
{
    const char *equals = strchr(map, '=');
    if (!equals)
        return BYTES("");
    struct bytes old = with_forward_slashes(arena, bytes_between(map, equals));
    struct bytes rest = bytes_after(path, old.size);
    bool at_slash = bytes_starts_with(rest, BYTES("/"));
    bool whole = at_slash || !rest.size || !old.size || bytes_ends_with(old, BYTES("/"));
    if (!bytes_starts_with(path, old) || !whole)
        return BYTES("");
    return bytes_of(path_join(arena, bytes_of(equals + 1), bytes_after(rest, at_slash)));
}

static bool try_source_folders(struct search *search, struct bytes name)
{
    const struct text_list *folders = &search->finder->settings->folders;
    for (size_t i = 0; i < folders->count; i++)
        if (try_path(search, bytes_of(folders->items[i]), name))
            return true;
    return false;
}

static bool try_path_maps(struct search *search, struct bytes name)
{
    const struct text_list *maps = &search->finder->settings->path_maps;
    for (size_t i = 0; i < maps->count; i++) {
        struct bytes mapped = apply_map(&search->arena, maps->items[i], name);
        if (mapped.size &&
            (try_path(search, BYTES(""), mapped) || try_source_folders(search, mapped)))
            return true;
    }
    return false;
}

// The rows of remarks->sources that are about `name`.
static size_t find_remark_sources(const struct remark_table *remarks, struct bytes name,
                                  size_t *end)
{
    uint32_t file;
    *end = 0;
    if (!interner_find(&remarks->strings, name, &file))
        return 0;
    size_t low = COUNT_BEFORE(remarks->sources.count, i, remarks->sources.items[i].file < file);
    for (*end = low; *end < remarks->sources.count && *end - low < MOST_FOLDERS_TRIED; ++*end)
        if (remarks->sources.items[*end].file != file)
            break;
    return low;
}

static bool try_folder_and_parents(struct search *search, struct bytes folder, struct bytes name)
{
    char resolved[PATH_MAX];
    if (!realpath(folder.size ? folder.data : ".", resolved))
        return false;
    for (struct bytes at = bytes_of(resolved);; at = path_folder(at)) {
        if (try_path(search, at, name))
            return true;
        if (at.size == 1)
            return false;
    }
}

static bool try_remark_folders(struct search *search, struct bytes spelled, struct bytes name)
{
    const struct remark_table *remarks = search->finder->remarks;
    size_t end;
    for (size_t i = find_remark_sources(remarks, spelled, &end); i < end; i++)
        if (try_folder_and_parents(search, remark_string(remarks, remarks->sources.items[i].folder),
                                   name))
            return true;
    return false;
}

// For files that only objects or profiles name.
static bool try_input_folders(struct search *search, struct bytes name)
{
    const struct text_list *inputs = &search->finder->input_paths;
    for (size_t i = 0; i < inputs->count && i < MOST_FOLDERS_TRIED; i++)
        if (try_folder_and_parents(search, bytes_of(inputs->items[i]), name))
            return true;
    return false;
}

static const struct compile_commands *commands_of(struct source_finder *finder)
{
    pthread_mutex_lock(&finder->commands_turn);
    if (!finder->commands) {
        finder->commands = compile_commands_new();
        for (size_t i = 0; i < finder->input_paths.count; i++)
            compile_commands_seek(finder->commands, bytes_of(finder->input_paths.items[i]));
        for (size_t i = 0; i < finder->settings->folders.count; i++)
            compile_commands_seek(finder->commands, bytes_of(finder->settings->folders.items[i]));
        for (size_t i = 0; i < finder->remarks->sources.count; i++)
            compile_commands_seek(
                finder->commands,
                remark_string(finder->remarks, finder->remarks->sources.items[i].folder));
    }
    pthread_mutex_unlock(&finder->commands_turn);
    return finder->commands;
}

static bool try_compile_folder(struct search *search, struct bytes folder, struct bytes name)
{
    folder = with_forward_slashes(&search->arena, folder);
    return try_path_maps(search, bytes_of(path_join(&search->arena, folder, name))) ||
           try_path(search, folder, name);
}

static bool try_compile_commands(struct search *search, struct bytes spelled, struct bytes name)
{
    const struct compile_commands *commands = commands_of(search->finder);
    struct bytes own_folder;
    if (compile_commands_folder_of(commands, spelled, &own_folder) &&
        try_compile_folder(search, own_folder, name))
        return true;
    for (uint32_t i = 0; i < interner_count(&commands->folders) && i < MOST_FOLDERS_TRIED; i++)
        if (try_compile_folder(search, interner_get(&commands->folders, i), name))
            return true;
    return false;
}

// For a tree that has moved. A bare file name is too little to go by: the wrong source would be
// worse than none. So is "src/lib.rs", which every crate has.
static bool try_tails(struct search *search, struct bytes name)
{
    if (bytes_ends_with(name, BYTES(".rs")))
        return false;
    for (const char *slash; (slash = memchr(name.data, '/', name.size));) {
        name = bytes_after(name, (size_t)(slash + 1 - name.data));
        if ((path_name(name).size < name.size || search->finder->settings->folders_first) &&
            try_source_folders(search, name))
            return true;
    }
    return false;
}

static bool try_everywhere(struct search *search, struct bytes spelled, struct bytes name)
{
    if (try_path_maps(search, name))
        return true;
    if (bytes_starts_with(name, BYTES("/")))
        return (search->finder->settings->folders_first && try_tails(search, name)) ||
               try_path(search, BYTES(""), name) || try_tails(search, name);
    return try_source_folders(search, name) || try_remark_folders(search, spelled, name) ||
           try_path(search, BYTES(""), name) || try_compile_commands(search, spelled, name) ||
           try_input_folders(search, name) || try_tails(search, name);
}

static bool try_spelling(struct search *search, struct bytes name)
{
    if (!name.size || name.size >= PATH_MAX || memchr(name.data, '\0', name.size))
        return false;
    // A backslash is Windows' separator, or just a character in a name.
    return try_everywhere(search, name, with_forward_slashes(&search->arena, name)) ||
           (memchr(name.data, '\\', name.size) && try_everywhere(search, name, name));
}

static void search_run(struct search *search, struct bytes path)
{
    struct bytes spelled;
    for (uint32_t at = 0; file_names_next_spelling(search->finder->files, path, &at, &spelled);)
        if (try_spelling(search, spelled))
            return;
    try_spelling(search, path);
}

static void search_free(struct search *search)
{
    interner_free(&search->tried);
    arena_free(&search->arena);
}

enum source_status source_finder_read(struct source_finder *finder, struct bytes path,
                                      struct buffer *content)
{
    content->size = 0;
    struct search search = {.finder = finder, .content = content};
    search_run(&search, path);
    search_free(&search);
    return search.status;
}

const char *source_finder_fetch(struct source_finder *finder, struct bytes path,
                                struct buffer *content, struct arena *arena)
{
    content->size = 0;
    struct search search = {.finder = finder, .content = content};
    search_run(&search, path);
    char resolved[PATH_MAX];
    bool found = search.place && realpath(search.place, resolved);
    search_free(&search);
    return found ? arena_copy(arena, bytes_of(resolved)).data : NULL;
}

const char *source_finder_locate(struct source_finder *finder, struct bytes path,
                                 struct arena *arena)
{
    struct buffer content = {0};
    const char *place = source_finder_fetch(finder, path, &content, arena);
    buffer_free(&content);
    return place;
}

void source_tally_add(struct source_tally *tally, struct bytes name, enum source_status status)
{
    // No flag could find "<built-in>" or "<stdin>".
    if (bytes_starts_with(name, BYTES("<")) && bytes_ends_with(name, BYTES(">")))
        return;
    if (!tally->counts[status]++)
        tally->examples[status] = name;
}

bool source_tally_describe(const struct source_tally *tally, enum source_status status,
                           struct buffer *out)
{
    const size_t *counts = tally->counts;
    if (!counts[status])
        return false;
    buffer_printf(out, "%zu of %zu source files ", counts[status],
                  counts[SOURCE_MISSING] + counts[SOURCE_REFUSED] + counts[SOURCE_FOUND]);
    if (status == SOURCE_MISSING)
        buffer_printf(out,
                      "not found, such as '%.*s'; pass --source-dir DIR for the folder that the "
                      "compiler ran in, or --path-map OLD=NEW if the tree has moved",
                      BYTES_FORMAT(tally->examples[status]));
    else
        buffer_printf(out, "left out as unreadable, too large or not source code, such as '%.*s'",
                      BYTES_FORMAT(tally->examples[status]));
    return true;
}

void source_tally_complain(const struct source_tally *tally)
{
    for (enum source_status status = SOURCE_MISSING; status < SOURCE_FOUND; status++) {
        struct buffer sentence = {0};
        if (source_tally_describe(tally, status, &sentence))
            complain("%s", buffer_text(&sentence));
        buffer_free(&sentence);
    }
}
