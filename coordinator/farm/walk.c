#include "coordinator/farm/walk.h"

#include "coordinator/console/manifest.h"
#include "coordinator/merge/snapshot.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

#include <dirent.h>
#include <sys/stat.h>

struct listing {
    ARRAY(const char *) files;
    ARRAY(const char *) folders;
    bool has_manifest, has_snapshot, has_summary;
};

struct visit {
    const char *path;
    size_t parent; // the first visit is its own
};

struct visits {
    struct visit *items;
    size_t count, capacity;
};

static bool is_folder(const struct walk *walk, const char *path, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN && entry->d_type != DT_LNK)
        return entry->d_type == DT_DIR;
    if (walk->follows_links && (!walk->roots || roots_hold(walk->roots, path)))
        return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    return entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// Whether links have led back to a folder on the way to this one.
static bool is_a_loop(const struct visits *visits, size_t at)
{
    struct stat here, above;
    if (stat(visits->items[at].path, &here) != 0)
        return false;
    while (at) {
        at = visits->items[at].parent;
        if (stat(visits->items[at].path, &above) == 0 && above.st_dev == here.st_dev &&
            above.st_ino == here.st_ino)
            return true;
    }
    return false;
}

static bool is_never_searched(const char *name)
{
    static const char *const names[] = {
        ".", "..", ".git", ".hg", ".svn", STAGING_NAME,
        // CMake's probes, which it compiles with the project's flags
        "CompilerIdC", "CompilerIdCXX"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static void list_folder(struct walk *walk, const char *path, struct listing *listing)
{
    DIR *folder = opendir(path);
    if (!folder) {
        struct error err = {0};
        fail_with(&err, "cannot list the folder: %m");
        table_set_add_problem(walk->merged, path, SEVERITY_DAMAGED, &err);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (is_never_searched(name))
            continue;
        const char *child = path_join(walk->arena, bytes_of(path), bytes_of(name));
        if (is_folder(walk, child, entry))
            array_push(&listing->folders, child);
        else
            array_push(&listing->files, child);
        listing->has_manifest |=
            strcmp(name, MANIFEST_NAME) == 0 && (!walk->roots || roots_hold(walk->roots, child));
        listing->has_snapshot |= strcmp(name, SNAPSHOT_NAME) == 0;
        listing->has_summary |= strcmp(name, "report.json") == 0;
    }
    closedir(folder);
}

static int compare_paths(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// A large report has tens of thousands of files here, and listing them takes longer than a
// question.
#define DATA_FOLDER "site/data/"

static void note_report_files(struct walk *walk, const char *folder)
{
    struct interner names = {0};
    manifest_read(folder, "", BYTES(DATA_FOLDER), &names);
    for (uint32_t i = 0; i < interner_count(&names); i++)
        interner_add(&walk->report_files,
                     bytes_of(path_join(walk->arena, bytes_of(folder), interner_get(&names, i))));
    interner_free(&names);
}

static void add_files(struct walk *walk, const struct listing *listing, bool on_top, bool is_report)
{
    for (size_t i = 0; i < listing->files.count; i++) {
        struct bytes path = bytes_of(listing->files.items[i]);
        uint32_t id;
        if ((!is_report && !interner_find(&walk->report_files, path, &id)) ||
            bytes_equal(path_name(path), BYTES(SNAPSHOT_NAME)))
            array_push(&walk->files, (struct walked_file){path.data, on_top});
    }
}

void walk_folder(struct walk *walk, const char *path)
{
    struct visits visits = {0};
    ARRAY(size_t) pending = {0};
    array_push(&visits, (struct visit){path, 0});
    array_push(&pending, 0);
    for (bool on_top = true; pending.count; on_top = false) {
        size_t at = pending.items[--pending.count];
        if (walk->follows_links && is_a_loop(&visits, at))
            continue;
        const char *folder = visits.items[at].path;
        struct listing listing = {0};
        list_folder(walk, folder, &listing);
        if (!walk->directory_order) {
            sort_items(listing.files.items, listing.files.count, sizeof(char *), compare_paths,
                       NULL);
            sort_items(listing.folders.items, listing.folders.count, sizeof(char *), compare_paths,
                       NULL);
        }
        if (listing.has_manifest)
            note_report_files(walk, folder);
        // CI servers leave hidden files out of what they archive.
        bool is_report = !listing.has_manifest && listing.has_snapshot && listing.has_summary;
        add_files(walk, &listing, on_top, is_report);
        for (size_t i = listing.folders.count; !is_report && i--;) {
            uint32_t id;
            if (interner_find(&walk->report_files, bytes_of(listing.folders.items[i]), &id))
                continue;
            array_push(&pending, visits.count);
            array_push(&visits, (struct visit){listing.folders.items[i], at});
        }
        array_free(&listing.files);
        array_free(&listing.folders);
    }
    array_free(&pending);
    array_free(&visits);
}

void walk_free(struct walk *walk)
{
    array_free(&walk->files);
    interner_free(&walk->report_files);
}
