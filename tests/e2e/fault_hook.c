// Preloaded by test_faults.py, to change a file at an exact moment of a run. The shell command
// FAULT_COMMAND runs once: after the head of the file FAULT_FILE has been read, or, if FAULT_MOMENT
// is "body", just before a longer read of it.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAGIC_SIZE = 4, HEAD_SIZE = 1024 };

static void strike(int fd, const char *moment)
{
    const char *path = getenv("FAULT_FILE"), *wanted = getenv("FAULT_MOMENT");
    const char *command = getenv("FAULT_COMMAND");
    struct stat opened, victim;
    if (path && wanted && command && strcmp(moment, wanted) == 0 && fstat(fd, &opened) == 0 &&
        stat(path, &victim) == 0 && opened.st_ino == victim.st_ino && mkdir("struck", 0777) == 0 &&
        system(command) != 0) // NOLINT(bugprone-command-processor): the test's own command
        abort();
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
ssize_t pread64(int fd, void *out, size_t size, off64_t offset)
{
    ssize_t (*real)(int, void *, size_t, off64_t) = dlsym(RTLD_NEXT, "pread64");
    if (size > HEAD_SIZE)
        strike(fd, "body");
    ssize_t got = real(fd, out, size, offset);
    if (size > MAGIC_SIZE)
        strike(fd, "head");
    return got;
}
