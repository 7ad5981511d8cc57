#include "coordinator/names/demangler_command.h"

#include "proto/base/array.h"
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

static bool start(const char *command, int input, int output, pid_t *pid, struct error *err)
{
    char *copy = memory_printf("%s", command), *rest;
    ARRAY(char *) words = {0};
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        array_push(&words, word);
    array_push(&words, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int failure = *words.items
                      ? posix_spawnp(pid, *words.items, &actions, &attributes, words.items, environ)
                      : ENOENT;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    array_free(&words);
    free(copy);
    return !failure ||
           fail_with(err, "cannot run the demangler \"%s\": %s", command, strerror(failure));
}

// The names wait in a file, so neither side can block the other.
bool demangler_command_run(const char *command, struct bytes names, struct buffer *out,
                           struct error *err)
{
    int input = memfd_create("names", MFD_CLOEXEC), ends[2];
    if (input < 0 || !file_write(input, names, err) || lseek(input, 0, SEEK_SET) != 0 ||
        pipe2(ends, O_CLOEXEC) != 0) {
        fail_with(err, "cannot run the demangler: %m");
        if (input >= 0)
            close(input);
        return false;
    }
    pid_t pid = 0;
    bool started = start(command, input, ends[1], &pid, err);
    close(input);
    close(ends[1]);
    if (started)
        file_read_rest(ends[0], LARGEST_OUTPUT, out, err);
    close(ends[0]);
    int status = 0;
    if (started && waitpid(pid, &status, 0) == pid && status != 0)
        fail_with(err, "the demangler \"%s\" failed", command);
    return !error_is_set(err);
}
