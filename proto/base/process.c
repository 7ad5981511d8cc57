#include "proto/base/process.h"

#include "proto/base/file.h"
#include "proto/base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define LARGEST_OUTPUT (4 * GIB)

static bool start(const char *const *words, int input, int output, bool quiet, pid_t *pid,
                  struct error *err)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (quiet)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int failure =
        *words ? posix_spawnp(pid, *words, &actions, &attributes, (char *const *)words, environ)
               : ENOENT;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return !failure || fail_with(err, "%s", strerror(failure));
}

// The input waits in a file, so neither side can block the other.
bool process_run(const char *const *words, struct bytes input, bool quiet, struct buffer *out,
                 struct error *err)
{
    int waiting = memfd_create("input", MFD_CLOEXEC), ends[2];
    if (waiting < 0 || !file_write(waiting, input, err) || lseek(waiting, 0, SEEK_SET) != 0 ||
        pipe2(ends, O_CLOEXEC) != 0) {
        fail_with(err, "%m");
        if (waiting >= 0)
            close(waiting);
        return false;
    }
    pid_t pid = 0;
    bool started = start(words, waiting, ends[1], quiet, &pid, err);
    close(waiting);
    close(ends[1]);
    if (started)
        file_read_rest(ends[0], LARGEST_OUTPUT, out, err);
    close(ends[0]);
    int status = 0;
    if (started)
        waitpid(pid, &status, 0);
    return !error_is_set(err) && status == 0;
}
