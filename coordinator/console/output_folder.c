#include "coordinator/console/output_folder.h"

#include "coordinator/console/authorship.h"
#include "coordinator/console/interrupt.h"
#include "coordinator/console/manifest.h"
#include "coordinator/console/messages.h"
#include "proto/base/file.h"
#include "proto/base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES_NAMED = 10 };

struct output_folder {
    const char *path, *staging;
    int fd, staging_fd;
    bool created; // by this run
    struct interrupt *interrupt;

    pthread_mutex_t lock; // guards all below, and is held while a file is created
    struct interner written;
    struct arena arena;
    const char *failed_name;
    struct error failure;
};

static void discard(struct output_folder *folder)
{
    file_remove_tree(folder->staging);
    if (folder->created)
        rmdir(folder->path);
}

// The lock is kept, so that no thread creates another file.
static void discard_on_signal(void *context)
{
    struct output_folder *folder = context;
    pthread_mutex_lock(&folder->lock);
    discard(folder);
}

static bool take_folder(struct output_folder *folder, struct error *err)
{
    folder->created = access(folder->path, F_OK) != 0;
    if (!*folder->path || !file_make_folders(folder->path, err))
        return fail_with(err, "the output folder needs a name");
    folder->fd = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->fd < 0)
        return fail_with(err, "cannot use it as the output folder: %m");
    if (flock(folder->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail_with(err, "another optmill is writing to this folder");
    // What a killed run left.
    file_remove_tree(folder->staging);
    if (mkdir(folder->staging, 0777) == 0)
        folder->staging_fd = open(folder->staging, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder->staging_fd >= 0 || fail_with(err, "cannot write in the folder: %m");
}

struct output_folder *output_folder_open(const char *path, struct interrupt *interrupt)
{
    struct output_folder *folder = memory_alloc(1, sizeof *folder);
    *folder = (struct output_folder){.fd = -1, .staging_fd = -1, .interrupt = interrupt};
    folder->path = arena_copy(&folder->arena, bytes_of(path)).data;
    folder->staging = path_join(&folder->arena, bytes_of(path), BYTES(STAGING_NAME));
    pthread_mutex_init(&folder->lock, NULL);
    struct error err = {0};
    interrupt_hold(interrupt);
    bool taken = take_folder(folder, &err);
    if (taken)
        interrupt_add_undo(interrupt, discard_on_signal, folder);
    interrupt_release(interrupt);
    if (taken)
        return folder;
    complain_about(path, &err);
    output_folder_close(folder);
    return NULL;
}

const char *output_folder_staged(const struct output_folder *folder, const char *name,
                                 struct arena *arena)
{
    return path_join(arena, bytes_of(folder->staging), bytes_of(name));
}

static void make_parents(int fd, const char *name)
{
    char *partial = memory_printf("%s", name);
    for (char *slash = partial; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdirat(fd, partial, 0777);
    }
    free(partial);
}

static void note_failure(struct output_folder *folder, const char *name, const struct error *err)
{
    if (folder->failed_name)
        return;
    folder->failed_name = path_join(&folder->arena, bytes_of(folder->path), bytes_of(name));
    folder->failure = *err;
}

static void store(struct output_folder *folder, const char *name, struct bytes content, int mode)
{
    struct error err = {0};
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | mode;
    pthread_mutex_lock(&folder->lock);
    interner_add(&folder->written, bytes_of(name));
    int fd = openat(folder->staging_fd, name, flags, 0666);
    if (fd < 0 && errno == ENOENT) {
        make_parents(folder->staging_fd, name);
        fd = openat(folder->staging_fd, name, flags, 0666);
    }
    if (fd < 0)
        fail_with(&err, "cannot create: %m");
    pthread_mutex_unlock(&folder->lock);

    if (fd >= 0) {
        file_write(fd, content, &err);
        if (close(fd) != 0)
            fail_with(&err, "cannot write: %m");
    }
    if (error_is_set(&err)) {
        pthread_mutex_lock(&folder->lock);
        note_failure(folder, name, &err);
        pthread_mutex_unlock(&folder->lock);
    }
}

void output_folder_write(struct output_folder *folder, const char *name, struct bytes content)
{
    store(folder, name, content, O_TRUNC);
}

void output_folder_append(struct output_folder *folder, const char *name, struct bytes content)
{
    store(folder, name, content, O_APPEND);
}

static void write_manifests(struct output_folder *folder)
{
    free(interner_sort(&folder->written));
    struct buffer top = {0}, run = {0};
    manifest_encode(&folder->written, "", &top);
    manifest_encode(&folder->written, RUN_FOLDER, &run);
    output_folder_write(folder, MANIFEST_NAME, buffer_bytes(&top));
    if (run.size)
        output_folder_write(folder, RUN_FOLDER MANIFEST_NAME, buffer_bytes(&run));
    buffer_free(&top);
    buffer_free(&run);
    free(interner_sort(&folder->written));
}

// Whether `name` is a folder in which earlier runs wrote every file.
static bool holds_only(struct output_folder *folder, const char *name, const struct interner *ours)
{
    ARRAY(const char *) pending = {0};
    array_push(&pending, name);
    bool only = true;
    while (only && pending.count) {
        const char *parent = pending.items[--pending.count];
        int fd = openat(folder->fd, parent, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        DIR *listing = fd >= 0 ? fdopendir(fd) : NULL;
        only = listing != NULL;
        for (const struct dirent *entry; listing && (entry = readdir(listing));) {
            const char *child =
                path_join(&folder->arena, bytes_of(parent), bytes_of(entry->d_name));
            uint32_t id;
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
                !interner_find(ours, bytes_of(child), &id))
                array_push(&pending, child);
        }
        if (listing)
            closedir(listing);
    }
    array_free(&pending);
    return only;
}

// Unlike a rename over a file, this does not make the file system write it out first.
static bool exchange(const struct output_folder *folder, const char *name)
{
    return renameat2(folder->staging_fd, name, folder->fd, name, RENAME_EXCHANGE) == 0;
}

static bool move_folder_whole(struct output_folder *folder, const char *name,
                              const struct interner *earlier)
{
    return renameat(folder->staging_fd, name, folder->fd, name) == 0 ||
           (holds_only(folder, name, earlier) && exchange(folder, name));
}

static void move_file(struct output_folder *folder, const char *name)
{
    make_parents(folder->fd, name);
    struct error err = {0};
    if (!exchange(folder, name) && renameat(folder->staging_fd, name, folder->fd, name) != 0) {
        fail_with(&err, "cannot replace: %m");
        note_failure(folder, name, &err);
    }
}

// A folder moves in one step, unless the user keeps files of their own in it.
static void move_into_place(struct output_folder *folder, const struct interner *earlier)
{
    struct bytes top = BYTES("");
    bool top_moved = false;
    for (uint32_t i = interner_count(&folder->written); i--;) {
        const char *name = interner_get(&folder->written, i).data, *slash = strchr(name, '/');
        if (slash && !bytes_equal(top, bytes_between(name, slash))) {
            top = arena_copy(&folder->arena, bytes_between(name, slash));
            top_moved = move_folder_whole(folder, top.data, earlier);
        }
        if (!slash || !top_moved)
            move_file(folder, name);
    }
}

// Found out later, this would leave half of each report.
static void check_folders_are_writable(struct output_folder *folder)
{
    struct bytes parent = BYTES(".");
    for (uint32_t i = 0; i < interner_count(&folder->written); i++) {
        struct bytes name = interner_get(&folder->written, i);
        if (bytes_equal(parent, path_folder(name)))
            continue;
        parent = arena_copy(&folder->arena, path_folder(name));
        if (faccessat(folder->fd, parent.data, W_OK | X_OK, AT_EACCESS) != 0 && errno != ENOENT) {
            struct error err = {0};
            fail_with(&err, "cannot write in the folder: %m");
            note_failure(folder, parent.data, &err);
        }
    }
}

// False, after a complaint about each, if files of the user's would be replaced.
static bool check_nothing_is_in_the_way(struct output_folder *folder,
                                        const struct authorship *earlier)
{
    size_t foreign = 0;
    for (uint32_t i = 0; i < interner_count(&folder->written); i++) {
        const char *name = interner_get(&folder->written, i).data;
        struct stat status;
        bool exists = fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
        if (exists ? S_ISDIR(status.st_mode) : errno == ENOTDIR) {
            struct error err = {0};
            fail_with(&err, "cannot create: something that optmill did not write is in the way");
            note_failure(folder, name, &err);
        } else if (exists && !authorship_is_ours(earlier, name) && foreign++ < MOST_FILES_NAMED) {
            complain("%s: optmill did not write this file, and will not replace it",
                     path_join(&folder->arena, bytes_of(folder->path), bytes_of(name)));
        }
    }
    if (foreign)
        complain("nothing was written; move %zu file%s away, or give -o another folder", foreign,
                 foreign == 1 ? "" : "s");
    return !foreign;
}

// A snapshot stays: it may be the only copy of a night's data.
static void remove_leftovers(struct output_folder *folder, const struct authorship *earlier)
{
    for (uint32_t i = 0, id; i < interner_count(&earlier->listed); i++) {
        struct bytes name = interner_get(&earlier->listed, i);
        if (interner_find(&folder->written, name, &id) || bytes_equal(name, BYTES(SNAPSHOT_NAME)) ||
            !authorship_is_ours(earlier, name.data))
            continue;
        for (int flag = 0; unlinkat(folder->fd, name.data, flag) == 0 && strchr(name.data, '/');
             flag = AT_REMOVEDIR)
            name = arena_copy(&folder->arena, path_folder(name));
    }
}

bool output_folder_commit(struct output_folder *folder)
{
    write_manifests(folder);
    struct authorship earlier;
    authorship_open(&earlier, folder->path, folder->fd);
    bool clear = check_nothing_is_in_the_way(folder, &earlier);
    check_folders_are_writable(folder);
    if (clear && !folder->failed_name) {
        interrupt_hold(folder->interrupt);
        move_into_place(folder, &earlier.listed);
        remove_leftovers(folder, &earlier);
        interrupt_release(folder->interrupt);
    }
    authorship_close(&earlier);
    if (folder->failed_name)
        complain_about(folder->failed_name, &folder->failure);
    return clear && !folder->failed_name;
}

void output_folder_close(struct output_folder *folder)
{
    if (!folder)
        return;
    interrupt_hold(folder->interrupt);
    interrupt_forget_undo(folder->interrupt, folder);
    if (folder->staging_fd >= 0) {
        close(folder->staging_fd);
        discard(folder);
    }
    interrupt_release(folder->interrupt);
    if (folder->fd >= 0)
        close(folder->fd);
    pthread_mutex_destroy(&folder->lock);
    interner_free(&folder->written);
    arena_free(&folder->arena);
    free(folder);
}
