#include "coordinator/merge/work_folder.h"

#include "proto/base/file.h"
#include "proto/wire/parcel_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

// Above the number of any attempt. Runs have a file of their own, which is never dropped.
#define FILE_OF_RUNS ((uint64_t)1 << 40)
#define FIRST_OWN_FILE (FILE_OF_RUNS + 1)

// Renaming it first keeps a worker that is still busy from adding a file.
static void remove_folder(void *context)
{
    const struct work_folder *work = context;
    if (!work->path)
        return;
    char *doomed = memory_printf("%s.old", work->path);
    file_remove_tree(rename(work->path, doomed) == 0 ? doomed : work->path);
    free(doomed);
}

static bool make_folder(struct work_folder *work)
{
    struct error cause = {0};
    char *parent = file_make_folders(work->parent, &cause) ? realpath(work->parent, NULL) : NULL;
    char *path = parent ? memory_printf("%s/optmill-work-XXXXXX", parent) : NULL;
    interrupt_hold(work->interrupt);
    if (path && mkdtemp(path)) {
        work->path = path;
    } else {
        fail_with(&cause, "cannot make a folder in it: %m");
        fail_with(&work->err, "%s: %s (--work-dir)", work->parent, cause.what);
        free(path);
    }
    interrupt_release(work->interrupt);
    free(parent);
    return work->path;
}

static struct parcel store(const struct depot *depot, uint32_t port, uint32_t key,
                           struct bytes content)
{
    struct work_folder *work = depot->context;
    struct parcel parcel = {0};
    pthread_mutex_lock(&work->lock);
    uint64_t file = port == PORT_RUN ? FILE_OF_RUNS : work->file;
    if (!error_is_set(&work->err) && (work->path || make_folder(work)) &&
        parcel_file_append(work->path, file, content, &work->err))
        parcel = parcel_at(file, port == PORT_RUN ? &work->size_of_runs : &work->file_size, port,
                           key, content);
    pthread_mutex_unlock(&work->lock);
    return parcel;
}

static struct bytes load(const struct depot *depot, const struct parcel *parcel,
                         struct buffer *content)
{
    struct work_folder *work = depot->context;
    struct error err = {0};
    content->size = 0;
    if (depot_ok(depot) && parcel->size)
        parcel_file_read(work->path, parcel, content, &err);
    struct bytes loaded = depot_ok(depot) ? parcel_checked(parcel, content, &err) : BYTES("");
    if (error_is_set(&err)) {
        pthread_mutex_lock(&work->lock);
        fail_with(depot->err, "%s", err.what);
        pthread_mutex_unlock(&work->lock);
    }
    return loaded;
}

// Others may still need the rest of their files. Where holes cannot be made, the room stays taken.
static void discard(const struct depot *depot, const struct parcels *parcels)
{
    const struct work_folder *work = depot->context;
    const struct parcel *all = parcels->all.items;
    for (size_t first = 0, end; work->path && first < parcels->all.count; first = end) {
        uint64_t size = all[first].size;
        for (end = first + 1; end < parcels->all.count && all[end].file == all[first].file &&
                              all[end].offset == all[first].offset + size;)
            size += all[end++].size;
        char *path = parcel_file_path(work->path, all[first].file);
        int fd = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
        if (fd >= 0) {
            fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)all[first].offset,
                      (off_t)size);
            close(fd);
        }
        free(path);
    }
}

void work_folder_open(struct work_folder *work, const char *parent, struct interrupt *interrupt)
{
    // /tmp is often memory.
    const char *usual = getenv("TMPDIR");
    *work = (struct work_folder){
        .parent = parent            ? parent
                  : usual && *usual ? usual
                                    : "/var/tmp",
        .interrupt = interrupt,
        .file = FIRST_OWN_FILE,
        .depot = {load, store, work, &work->err, discard, .room = UINT64_MAX},
    };
    pthread_mutex_init(&work->lock, NULL);
    interrupt_hold(interrupt);
    interrupt_add_undo(interrupt, remove_folder, work);
    interrupt_release(interrupt);
}

static void *sweep(void *context)
{
    struct work_folder *work = context;
    pthread_mutex_lock(&work->lock);
    while (work->doomed.count) {
        uint64_t file = work->doomed.items[--work->doomed.count];
        pthread_mutex_unlock(&work->lock);
        work_folder_remove_file(work, file);
        pthread_mutex_lock(&work->lock);
    }
    work->sweeps = false;
    pthread_mutex_unlock(&work->lock);
    return NULL;
}

static void wait_for_sweeper(struct work_folder *work)
{
    if (work->has_sweeper)
        pthread_join(work->sweeper, NULL);
    work->has_sweeper = false;
}

void work_folder_empty(struct work_folder *work)
{
    sweep(work);
    wait_for_sweeper(work);
    array_free(&work->doomed);
    interrupt_hold(work->interrupt);
    remove_folder(work);
    interrupt_release(work->interrupt);
}

void work_folder_close(struct work_folder *work)
{
    work_folder_empty(work);
    interrupt_hold(work->interrupt);
    interrupt_forget_undo(work->interrupt, work);
    interrupt_release(work->interrupt);
    pthread_mutex_destroy(&work->lock);
    free(work->path);
    work->path = NULL;
}

void work_folder_begin_file(struct work_folder *work)
{
    work->file++;
    work->file_size = 0;
}

void work_folder_remove_file(struct work_folder *work, uint64_t file)
{
    if (!work->path)
        return;
    char *path = parcel_file_path(work->path, file);
    unlink(path);
    free(path);
}

void work_folder_drop(struct work_folder *work, const struct parcels *parcels)
{
    pthread_mutex_lock(&work->lock);
    for (size_t i = 0; i < parcels->all.count; i++) {
        uint64_t file = parcels->all.items[i].file;
        if (!i || file != parcels->all.items[i - 1].file)
            array_push(&work->doomed, file);
        if (file == work->file)
            work_folder_begin_file(work);
    }
    if (work->doomed.count && !work->sweeps) {
        wait_for_sweeper(work);
        work->sweeps = work->has_sweeper = pthread_create(&work->sweeper, NULL, sweep, work) == 0;
    }
    pthread_mutex_unlock(&work->lock);
}
