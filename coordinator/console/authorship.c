// The manifest says which files are ours, but it can be out of date or missing: the user may have
// put another file in the place of one, and archives leave hidden files out. Then content decides.
#include "coordinator/console/authorship.h"

#include "coordinator/console/manifest.h"
#include "proto/base/file.h"
#include "proto/base/path.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_SIZE = 64 * 1024 };

// Text that every version has put near the start of such a file.
static const struct mark {
    const char *pattern, *text;
    const char *witness; // the file to look in, for those that have no mark of their own
} marks[] = {
    {"site/*", "</svg>optmill</a>", "index.html"},
    {RUN_FOLDER "*", "\x89optmill", SNAPSHOT_NAME},
    {"llvm-stats.json", "\x89optmill", SNAPSHOT_NAME},
    {SNAPSHOT_NAME, "\x89optmill", NULL},
    {"*.html", "</svg>optmill</a>", NULL},
    {"report.json", "{\n  \"schema\": 1,\n  \"problems\": [", NULL},
    {"diff.json", "{\n  \"schema\": 1,\n  \"verdict\": ", NULL},
    {"history.json", "{\n  \"schema\": 1,\n  \"nights\": [", NULL},
    {"try.json", "{\n  \"schema\": 1,\n  \"finished\": ", NULL},
    {"try.txt", "{\n  \"schema\": 1,\n  \"finished\": ", "try.json"},
    {"best.patch", "{\n  \"schema\": 1,\n  \"finished\": ", "try.json"},
    {"report.txt", "optmill report\n\n", NULL},
    {"diff.txt", " gained, ", NULL},
    {"history.txt", "  Lost  Gained  Changed  ", NULL},
    {"*.sarif", "\"name\": \"optmill\"", NULL},
    {"*.md", "## optmill: ", NULL},
    {"report.md", "## What to fix first\n", NULL},
};

static const struct mark *mark_of(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (fnmatch(marks[i].pattern, name, 0) == 0)
            return &marks[i];
    return NULL;
}

static bool has_text(int folder, const char *name, const char *text)
{
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
        return false;
    int fd = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    char *head = memory_alloc(HEAD_SIZE, 1);
    ssize_t size = read(fd, head, HEAD_SIZE);
    bool found = size > 0 && bytes_find((struct bytes){head, (size_t)size}, bytes_of(text));
    free(head);
    close(fd);
    return found;
}

static bool bears_a_mark(int folder, const char *name)
{
    for (const struct mark *mark = marks; mark < marks + COUNT_OF(marks); mark++)
        if (fnmatch(mark->pattern, name, 0) == 0 && has_text(folder, name, mark->text))
            return true;
    return false;
}

static bool is_listed(const struct authorship *authorship, const char *name)
{
    uint32_t id;
    return interner_find(&authorship->listed, bytes_of(name), &id);
}

static uint64_t modified(int folder, const char *name)
{
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 ? file_time(status.st_mtim) : 0;
}

void authorship_open(struct authorship *authorship, const char *path, int fd)
{
    *authorship = (struct authorship){.fd = fd, .listed_at = modified(fd, MANIFEST_NAME)};
    manifest_read(path, "", BYTES(""), &authorship->listed);
    manifest_read(path, RUN_FOLDER, BYTES(""), &authorship->listed);
}

bool authorship_is_ours(const struct authorship *authorship, const char *name)
{
    if (bytes_equal(path_name(bytes_of(name)), BYTES(MANIFEST_NAME)))
        return true;
    const struct mark *mark = mark_of(name);
    if (is_listed(authorship, name))
        return !mark || mark->witness || strcmp(name, SNAPSHOT_NAME) == 0 ||
               modified(authorship->fd, name) <= authorship->listed_at ||
               bears_a_mark(authorship->fd, name);
    if (!mark || !mark->witness)
        return bears_a_mark(authorship->fd, name);
    bool in_run = bytes_starts_with(bytes_of(name), BYTES(RUN_FOLDER));
    return !is_listed(authorship, in_run ? RUN_FOLDER MANIFEST_NAME : MANIFEST_NAME) &&
           has_text(authorship->fd, mark->witness, mark->text);
}

void authorship_close(struct authorship *authorship)
{
    interner_free(&authorship->listed);
}
