#include "coordinator/farm/local_workers.h"

#include "coordinator/farm/child.h"
#include "proto/base/file.h"

#include <spawn.h>
#include <stdio.h>
#include <unistd.h>

// A socket's whole path may have 107 bytes.
enum { LONGEST_TEMPORARY_FOLDER = 80, PARTING_MS = 2000 };

static void kill_all(void *context)
{
    struct local_workers *workers = context;
    for (size_t i = 0; i < workers->alive.count; i++)
        kill(workers->alive.items[i].pid, SIGKILL);
    for (size_t i = 0; i < workers->alive.count; i++)
        child_wait_for(workers->alive.items[i].pid);
    file_remove_tree(workers->folder);
}

bool local_workers_open(struct local_workers *workers, struct interrupt *interrupt,
                        struct error *err)
{
    *workers = (struct local_workers){.interrupt = interrupt};
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || strlen(parent) > LONGEST_TEMPORARY_FOLDER)
        parent = "/tmp";
    // Inherited as "ignore", it would make our workers' ends invisible.
    signal(SIGCHLD, SIG_DFL);
    workers->folder = memory_printf("%s/optmill-XXXXXX", parent);
    interrupt_hold(interrupt);
    if (mkdtemp(workers->folder)) {
        workers->endpoint = memory_printf("ipc://%s/socket", workers->folder);
        interrupt_add_undo(interrupt, kill_all, workers);
    } else {
        fail_with(err, "cannot make a folder in %s (set TMPDIR): %m", parent);
    }
    interrupt_release(interrupt);
    return workers->endpoint != NULL;
}

bool local_workers_start_one(struct local_workers *workers, struct error *err)
{
    struct local_worker worker;
    char parent[24];
    snprintf(worker.name, sizeof worker.name, "local-%u", ++workers->started);
    snprintf(parent, sizeof parent, "%ld", (long)getpid());
    char *words[] = {"optmill",  "worker", "--connect", workers->endpoint, "--name", worker.name,
                     "--parent", parent,   NULL};

    // Ctrl-C reaches the whole process group, and must not look like a worker's death.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    interrupt_hold(workers->interrupt);
    int failure = posix_spawn(&worker.pid, "/proc/self/exe", NULL, &attributes, words, environ);
    if (!failure)
        array_push(&workers->alive, worker);
    interrupt_release(workers->interrupt);
    posix_spawnattr_destroy(&attributes);
    return !failure || fail_with(err, "cannot start a worker: %s", strerror(failure));
}

bool local_workers_reap(struct local_workers *workers, struct local_worker *ended,
                        struct error *how)
{
    bool found = false;
    interrupt_hold(workers->interrupt);
    for (size_t i = 0; !found && i < workers->alive.count; i++) {
        *ended = workers->alive.items[i];
        found = child_has_ended(ended->pid, how);
        if (!found)
            continue;
        workers->alive.items[i] = workers->alive.items[--workers->alive.count];
    }
    interrupt_release(workers->interrupt);
    return found;
}

void local_workers_kill(struct local_workers *workers, const char *name)
{
    for (size_t i = 0; i < workers->alive.count; i++)
        if (strcmp(workers->alive.items[i].name, name) == 0)
            kill(workers->alive.items[i].pid, SIGKILL);
}

void local_workers_close(struct local_workers *workers)
{
    if (workers->endpoint) {
        // A worker that ends by itself lets a sanitizer or a profiler have its say.
        for (size_t i = 0; i < workers->alive.count; i++)
            child_allow_to_part(workers->alive.items[i].pid, PARTING_MS);
        interrupt_hold(workers->interrupt);
        kill_all(workers);
        interrupt_forget_undo(workers->interrupt, workers);
        interrupt_release(workers->interrupt);
    }
    array_free(&workers->alive);
    free(workers->folder);
    free(workers->endpoint);
}
