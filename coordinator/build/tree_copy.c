#include "coordinator/build/tree_copy.h"

#include "coordinator/build/compile_line.h"
#include "coordinator/sources/repository.h"
#include "proto/base/file.h"
#include "proto/base/number.h"

#include <dirent.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool copy_content(int from, int to)
{
    if (ioctl(to, FICLONE, from) == 0)
        return true;
    ssize_t sent;
    while ((sent = sendfile(to, from, NULL, GIB)) > 0)
        continue;
    return sent == 0;
}

bool file_copy(const char *from, const char *to, struct error *err)
{
    struct stat status;
    int in = file_open(from, &(uint64_t){0}, err);
    if (in < 0)
        return false;
    unlink(to);
    int out =
        fstat(in, &status) == 0 ? open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    if (out < 0 || !copy_content(in, out) || fchmod(out, status.st_mode & ACCESSPERMS) != 0 ||
        futimens(out, (struct timespec[]){status.st_atim, status.st_mtim}) != 0)
        fail_with(err, "cannot copy: %m");
    if (out >= 0)
        close(out);
    close(in);
    return !error_is_set(err);
}

static void copy_link(const struct tree_copy *copy, const char *from, const char *to,
                      struct error *err)
{
    char target[PATH_MAX] = "";
    if (readlink(from, target, sizeof target - 1) < 0) {
        fail_with(err, "cannot read the link: %m");
        return;
    }
    const char *inside = !copy->seen_as ? NULL
                         : strcmp(target, copy->from) == 0
                             ? ""
                             : repository_relative(copy->from, target);
    char *moved = inside ? memory_printf("%s/%s", copy->seen_as, inside) : NULL;
    if (symlink(moved ? moved : target, to) != 0)
        fail_with(err, "cannot copy the link: %m");
    free(moved);
}

static void note_if_configured(struct tree_copy *copy, const FTSENT *entry)
{
    static const char *const names[] = {"CMakeCache.txt", "build.ninja", "config.status"};
    for (size_t i = 0; copy->seen_as && !copy->configured && i < COUNT_OF(names); i++) {
        struct buffer text = {0};
        if (strcmp(entry->fts_name, names[i]) == 0 &&
            file_load(entry->fts_path, GIB, &text, &(struct error){0}) &&
            bytes_find(buffer_bytes(&text), bytes_of(copy->from)))
            copy->configured = memory_printf("%s", entry->fts_path);
        buffer_free(&text);
    }
}

static void remove_strangers(const char *from, const char *to)
{
    DIR *folder = opendir(to);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char *original = memory_printf("%s/%s", from, entry->d_name),
             *path = memory_printf("%s/%s", to, entry->d_name);
        if (lstat(original, &(struct stat){0}) != 0)
            file_remove_tree(path);
        free(original);
        free(path);
    }
    if (folder)
        closedir(folder);
}

// Sockets, devices and what the user may not read are of no use to the user's build either.
static void copy_entry(struct tree_copy *copy, const FTSENT *entry, const char *to,
                       struct error *err)
{
    const struct stat *status = entry->fts_statp;
    struct stat old;
    bool exists = lstat(to, &old) == 0;
    if (entry->fts_info == FTS_D && exists && S_ISDIR(old.st_mode)) {
        remove_strangers(entry->fts_path, to);
        return;
    }
    if (entry->fts_info == FTS_DP) {
        utimensat(AT_FDCWD, to, (struct timespec[]){status->st_atim, status->st_mtim}, 0);
        return;
    }
    if (entry->fts_info == FTS_F && exists && S_ISREG(old.st_mode) &&
        old.st_size == status->st_size && file_time(old.st_mtim) == file_time(status->st_mtim))
        return;
    if (exists)
        file_remove_tree(to);
    if (entry->fts_info == FTS_D && mkdir(to, (status->st_mode & ACCESSPERMS) | S_IRWXU) != 0) {
        fail_with(err, "cannot copy the folder: %m");
    } else if (entry->fts_info == FTS_SL || entry->fts_info == FTS_SLNONE) {
        copy_link(copy, entry->fts_path, to, err);
    } else if (entry->fts_info == FTS_F && access(entry->fts_path, R_OK) == 0) {
        note_if_configured(copy, entry);
        file_copy(entry->fts_path, to, err);
    }
}

static FTS *open_tree(const char *folder)
{
    return memory_checked(
        fts_open((char *const[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
}

bool tree_copy_run(struct tree_copy *copy, struct error *err)
{
    FTS *tree = open_tree(copy->from);
    for (FTSENT *entry; !error_is_set(err) && (entry = fts_read(tree));) {
        if (copy->left_out && strcmp(entry->fts_path, copy->left_out) == 0) {
            fts_set(tree, entry, FTS_SKIP);
            continue;
        }
        char *to = memory_printf("%s%s", copy->to, entry->fts_path + strlen(copy->from));
        struct error cause = {0};
        // Or Ctrl-C could remove the copy while it still grows.
        interrupt_hold(copy->interrupt);
        copy_entry(copy, entry, to, &cause);
        interrupt_release(copy->interrupt);
        if (error_is_set(&cause))
            fail_with(err, "%s: %s", entry->fts_path, cause.what);
        free(to);
    }
    fts_close(tree);
    return !error_is_set(err);
}

void tree_outdate(const char *folder)
{
    enum { A_DAY = 24 * 60 * 60 }; // some tools take 0 for a missing file
    const struct timespec long_ago[] = {{.tv_sec = A_DAY}, {.tv_sec = A_DAY}};
    struct timespec now[2];
    // The clock of the file system is coarser, and could give a source its object's time.
    clock_gettime(CLOCK_REALTIME, now);
    now[1] = now[0];
    FTS *tree = open_tree(folder);
    for (const FTSENT *entry; (entry = fts_read(tree));) {
        struct bytes name = bytes_of(entry->fts_name);
        bool is_object = bytes_ends_with(name, BYTES(".o")) || bytes_ends_with(name, BYTES(".lo"));
        if (entry->fts_info == FTS_F && (is_object || path_is_source(name)))
            utimensat(AT_FDCWD, entry->fts_path, is_object ? long_ago : now, 0);
    }
    fts_close(tree);
}
