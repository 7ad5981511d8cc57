#include "coordinator/editor/reported_file.h"

#include "coordinator/sources/checkout.h"
#include "coordinator/sources/repository.h"
#include "proto/base/file.h"
#include "proto/base/hash.h"
#include "proto/base/path.h"

#include <sys/stat.h>

// A build may have thousands of files called "mod.rs". Past this many, only likely ones are sought.
enum { MOST_UNLIKELY_SOUGHT = 32 };

struct seeking {
    const struct served_report *report;
    const char *path, *real_path;
    const char *in_repository, *in_workspace; // the end of real_path, or NULL
    size_t unlikely_sought;
    struct buffer own, other; // the texts on disk
    struct arena arena;
};

enum likeness { UNLIKE, MAY_BE_SAME, SAME };

static const struct fact *recorded_source(const struct served_report *report, struct bytes name)
{
    return provenance_sole(report->tables.tables[TABLE_PROVENANCE], FACT_SOURCE, name);
}

// For a report from another machine, or from a copy of the checkout.
static bool may_have_moved(const struct seeking *seeking, struct bytes name)
{
    if (seeking->report->root && !seeking->in_workspace)
        return false;
    if (name.data[0] != '/')
        return path_may_equal(name, bytes_of(seeking->real_path));
    const char *end = seeking->in_workspace ? seeking->in_workspace : seeking->in_repository;
    return end && path_may_equal(name, bytes_of(end));
}

static enum likeness likeness_of(struct seeking *seeking, struct bytes name)
{
    if (bytes_equal(name, bytes_of(seeking->real_path)) ||
        bytes_equal(name, bytes_of(seeking->path)))
        return SAME;
    const struct fact *fact = recorded_source(seeking->report, name);
    struct git_file file;
    if (fact && seeking->in_repository && git_file_parse(fact->text, &file) &&
        (seeking->in_workspace || !seeking->report->root) &&
        bytes_equal(file.path, bytes_of(seeking->in_repository)))
        return SAME;
    bool may_be = may_have_moved(seeking, name);
    if (!may_be && !path_may_equal(name, bytes_of(seeking->real_path)) &&
        seeking->unlikely_sought++ >= MOST_UNLIKELY_SOUGHT)
        return UNLIKE;
    const char *place =
        source_finder_fetch(seeking->report->finder, name, &seeking->other, &seeking->arena);
    if (place && strcmp(place, seeking->real_path) == 0)
        return SAME;
    bool is_other =
        place && !bytes_equal(buffer_bytes(&seeking->other), buffer_bytes(&seeking->own));
    return may_be && !is_other ? MAY_BE_SAME : UNLIKE;
}

static size_t shared_ending(struct bytes a, struct bytes b)
{
    size_t size = 0, folders = 0;
    for (; size < a.size && size < b.size && a.data[a.size - size - 1] == b.data[b.size - size - 1];
         size++)
        folders += a.data[a.size - size - 1] == '/';
    return folders + (size == a.size);
}

// Of "/ci/a.c" and "/ci/lib/a.c", the first is "a.c" in the workspace, and the second "lib/a.c".
static bool is_better_guess(struct bytes name, struct bytes best, struct bytes path)
{
    size_t shared = shared_ending(name, path), best_shared = shared_ending(best, path);
    return !best.size || shared > best_shared || (shared == best_shared && name.size < best.size);
}

void reported_file_find(struct reported_file *file, const struct served_report *report,
                        const char *path, const char *real_path)
{
    struct seeking seeking = {report, path, .real_path = real_path};
    const char *repository = repository_root_of(&seeking.arena, real_path);
    seeking.in_repository = repository ? repository_relative(repository, real_path) : NULL;
    seeking.in_workspace = report->root ? repository_relative(report->root, real_path) : NULL;
    file_load(real_path, LARGEST_TEXT, &seeking.own, &(struct error){0});
    struct bytes shown_name = path_name(bytes_of(path)), real_name = path_name(bytes_of(real_path));
    struct bytes guess = BYTES("");
    uint32_t guessed = 0;
    file->paths.count = 0;
    for (uint32_t id = 0; id < interner_count(&report->paths); id++) {
        struct bytes name = interner_get(&report->paths, id);
        if (!bytes_equal(path_name(name), shown_name) && !bytes_equal(path_name(name), real_name))
            continue;
        enum likeness likeness = likeness_of(&seeking, name);
        if (likeness == SAME) {
            array_push(&file->paths, id);
        } else if (likeness == MAY_BE_SAME && is_better_guess(name, guess, bytes_of(real_path))) {
            guess = name;
            guessed = id;
        }
    }
    if (!file->paths.count && guess.size)
        array_push(&file->paths, guessed);
    buffer_free(&seeking.own);
    buffer_free(&seeking.other);
    arena_free(&seeking.arena);
}

bool reported_file_has(const struct reported_file *file, uint32_t path)
{
    for (size_t i = 0; i < file->paths.count; i++)
        if (file->paths.items[i] == path)
            return true;
    return false;
}

static bool set_if_recorded(struct text *text, struct bytes content, const struct fact *fact)
{
    bool is_recorded = hash_bytes(content) == fact->number;
    if (is_recorded)
        text_set(text, content);
    return is_recorded;
}

static bool read_recorded(const struct fact *fact, const char *real_path, struct bytes shown,
                          struct text *text)
{
    if (text_line_count(text) && hash_bytes(buffer_bytes(&text->content)) == fact->number)
        return true;
    struct arena arena = {0};
    struct buffer content = {0};
    struct git_file file;
    const char *repository = repository_root_of(&arena, real_path);
    file_load(real_path, LARGEST_TEXT, &content, &(struct error){0});
    bool found =
        set_if_recorded(text, buffer_bytes(&content), fact) || set_if_recorded(text, shown, fact) ||
        (repository && git_file_parse(fact->text, &file) && git_read(repository, file, &content) &&
         set_if_recorded(text, buffer_bytes(&content), fact));
    buffer_free(&content);
    arena_free(&arena);
    return found;
}

// Without a hash, a file is trusted if it is no newer than the report.
static bool read_unrecorded(uint64_t written, const char *real_path, struct bytes shown,
                            struct text *text)
{
    struct stat status;
    if (stat(real_path, &status) != 0) {
        text_set(text, shown);
        return true;
    }
    struct buffer content = {0};
    bool found = file_time(status.st_mtim) <= written &&
                 file_load(real_path, LARGEST_TEXT, &content, &(struct error){0});
    text_set(text, buffer_bytes(&content));
    buffer_free(&content);
    return found;
}

bool reported_file_read(const struct reported_file *file, const struct served_report *report,
                        const char *real_path, struct bytes shown, struct text *text)
{
    for (size_t i = 0; i < file->paths.count; i++) {
        const struct fact *fact =
            recorded_source(report, interner_get(&report->paths, file->paths.items[i]));
        if (fact)
            return read_recorded(fact, real_path, shown, text);
    }
    return read_unrecorded(report->written, real_path, shown, text);
}
