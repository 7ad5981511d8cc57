// A cache in a folder. An entry is the file XX/NAME, put there by a rename, so runs share the
// folder without locks. Its modification time says when it was last used.
#include "proto/cache/store.h"

#include "proto/base/array.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    SUBFOLDERS = 256,
    DISK_BLOCK = 4096,
    TRIMS_PER_FILLING = 16,
    UNFINISHED_LIFE_SECONDS = 60 * 60,
};

#define UNFINISHED ".unfinished-"

static uint64_t size_on_disk(uint64_t size)
{
    return number_divide_up(size, DISK_BLOCK) * DISK_BLOCK;
}

bool folder_get(struct store *store, const char *name, struct buffer *out, struct error *err)
{
    char *path = memory_printf("%s/%.2s/%s", store->address->path, name, name);
    struct error fault = {0};
    bool found = file_load(path, ENTRY_MAX_SIZE, out, &fault);
    if (found)
        utimensat(AT_FDCWD, path, NULL, 0);
    else if (errno != ENOENT)
        *err = fault;
    free(path);
    return found;
}

bool folder_put(struct store *store, const char *name, struct bytes entry, struct error *err)
{
    uint64_t unique = 0;
    if (getrandom(&unique, sizeof unique, 0) < 0)
        return fail_with(err, "cannot get a random number: %m");
    struct arena arena = {0};
    const char *folder = arena_printf(&arena, "%s/%.2s", store->address->path, name);
    const char *path = arena_printf(&arena, "%s/%s", folder, name);
    const char *unfinished = arena_printf(&arena, "%s" UNFINISHED "%" PRIx64, path, unique);
    bool ok = (access(folder, F_OK) == 0 || file_make_folders(folder, err)) &&
              file_save(unfinished, entry, err) &&
              (rename(unfinished, path) == 0 || fail_with(err, "cannot rename: %m"));
    if (!ok)
        unlink(unfinished);
    arena_free(&arena);
    store->written += size_on_disk(entry.size);
    if (store->written > store->size_limit / TRIMS_PER_FILLING) {
        folder_trim(store->address->path, store->size_limit);
        store->written = 0;
    }
    return ok;
}

struct stored {
    const char *path;
    uint64_t size, used;
};

struct survey {
    ARRAY(struct stored) entries;
    uint64_t total;
    struct arena arena;
};

// Files with other names than ours are never touched.
static void survey_subfolder(struct survey *survey, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    int fd = dirfd(folder);
    time_t now = time(NULL);
    for (const struct dirent *file; fd >= 0 && (file = readdir(folder));) {
        struct stat status;
        if (strspn(file->d_name, "0123456789abcdef") != ENTRY_NAME_SIZE ||
            fstatat(fd, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        struct bytes suffix = bytes_of(file->d_name + ENTRY_NAME_SIZE);
        if (suffix.size && !bytes_starts_with(suffix, BYTES(UNFINISHED)))
            continue;
        if (now - status.st_mtime > (suffix.size ? UNFINISHED_LIFE_SECONDS : ENTRY_LIFE_SECONDS)) {
            unlinkat(fd, file->d_name, 0);
        } else if (!suffix.size) {
            array_push(&survey->entries,
                       (struct stored){arena_printf(&survey->arena, "%s/%s", path, file->d_name),
                                       size_on_disk((uint64_t)status.st_size),
                                       file_time(status.st_mtim)});
            survey->total += array_last(&survey->entries)->size;
        }
    }
    closedir(folder);
}

void folder_trim(const char *folder, uint64_t size_limit)
{
    struct survey survey = {0};
    for (unsigned i = 0; i < SUBFOLDERS; i++)
        survey_subfolder(&survey, arena_printf(&survey.arena, "%s/%02x", folder, i));
    size_t count = survey.total > size_limit ? survey.entries.count : 0;
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, survey.entries.items[id].used);
    for (size_t i = 0; i < count && survey.total > size_limit; i++) {
        const struct stored *oldest = &survey.entries.items[order[i].id];
        unlink(oldest->path);
        survey.total -= oldest->size;
    }
    free(order);
    array_free(&survey.entries);
    arena_free(&survey.arena);
}
