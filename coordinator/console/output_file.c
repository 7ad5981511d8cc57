#include "coordinator/console/output_file.h"

#include "coordinator/console/interrupt.h"
#include "coordinator/console/messages.h"
#include "proto/base/array.h"
#include "proto/base/file.h"
#include "proto/base/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666 };

static void remove_draft(void *draft)
{
    unlink(draft);
}

bool output_file_open(struct output_file *file, const char *path, struct interrupt *interrupt)
{
    *file = (struct output_file){.path = "standard output", .fd = STDOUT_FILENO};
    if (!path || strcmp(path, "-") == 0)
        return true;
    file->path = path;
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        file->draft = memory_printf("%s.%ld.tmp", path, (long)getpid());
    if (file->draft && interrupt) {
        file->interrupt = interrupt;
        interrupt_hold(interrupt);
        interrupt_add_undo(interrupt, remove_draft, file->draft);
        interrupt_release(interrupt);
    }
    file->fd = open(file->draft ? file->draft : path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC,
                    NEW_FILE_MODE);
    return file->fd >= 0 || fail_with(&file->err, "cannot write: %s", strerror(errno));
}

void output_file_write(struct output_file *file, struct bytes content)
{
    if (!error_is_set(&file->err))
        file_write(file->fd, content, &file->err);
}

struct pieces {
    struct output_file *file;
    void (*make)(void *context, size_t piece, struct buffer *out);
    void *context;

    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    size_t turn;
    ARRAY(struct buffer) spare; // reused, as fresh memory costs more than filling it
};

static void write_piece(void *context, size_t piece)
{
    struct pieces *pieces = context;
    pthread_mutex_lock(&pieces->lock);
    struct buffer out =
        pieces->spare.count ? pieces->spare.items[--pieces->spare.count] : (struct buffer){0};
    pthread_mutex_unlock(&pieces->lock);

    out.size = 0;
    pieces->make(pieces->context, piece, &out);

    pthread_mutex_lock(&pieces->lock);
    while (pieces->turn != piece)
        pthread_cond_wait(&pieces->turn_passed, &pieces->lock);
    output_file_write(pieces->file, buffer_bytes(&out));
    array_push(&pieces->spare, out);
    pieces->turn++;
    pthread_cond_broadcast(&pieces->turn_passed);
    pthread_mutex_unlock(&pieces->lock);
}

void output_file_write_pieces(struct output_file *file, size_t count, unsigned threads,
                              void (*make)(void *context, size_t piece, struct buffer *out),
                              void *context)
{
    struct pieces pieces = {.file = file,
                            .make = make,
                            .context = context,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .turn_passed = PTHREAD_COND_INITIALIZER};
    parallel_for(count, threads, write_piece, &pieces);
    for (size_t i = 0; i < pieces.spare.count; i++)
        buffer_free(&pieces.spare.items[i]);
    array_free(&pieces.spare);
}

bool output_file_close(struct output_file *file)
{
    if (file->fd >= 0 && file->fd != STDOUT_FILENO && close(file->fd) != 0)
        fail_with(&file->err, "cannot write: %s", strerror(errno));
    if (file->draft && !error_is_set(&file->err) && rename(file->draft, file->path) != 0)
        fail_with(&file->err, "cannot write: %s", strerror(errno));
    bool ok = !error_is_set(&file->err);
    if (!ok && file->draft)
        unlink(file->draft);
    if (!ok)
        complain_about(file->path, &file->err);
    if (file->interrupt) {
        interrupt_hold(file->interrupt);
        interrupt_forget_undo(file->interrupt, file->draft);
        interrupt_release(file->interrupt);
    }
    free(file->draft);
    return ok;
}

bool output_file_save(const char *path, struct bytes content)
{
    struct output_file file;
    output_file_open(&file, path, NULL);
    output_file_write(&file, content);
    return output_file_close(&file);
}
