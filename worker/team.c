// `optmill worker -j N`: a parent that only starts, replaces and stops its workers. It has no
// threads or sockets, so it can fork, and keys and passwords reach no command line.
#include "worker/worker.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RESTART_PAUSE_US = 100 * 1000 };

// Shared with the child, which leaves its last word here.
struct member {
    pid_t pid;
    bool finished;
    struct error err;
};

struct team {
    const struct worker_settings *settings;
    struct member *members;
    unsigned count, alive;
    bool leaving;
};

bool worker_tie_to_parent(uint64_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return (uint64_t)getppid() == parent;
}

static void signal_all(const struct team *team, int number)
{
    for (unsigned i = 0; i < team->count; i++)
        if (team->members[i].pid > 0)
            kill(team->members[i].pid, number);
}

static void start_leaving(struct team *team)
{
    team->leaving = true;
    signal_all(team, SIGTERM);
}

static void start_member(struct team *team, unsigned index, struct error *err)
{
    struct member *member = &team->members[index];
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        struct worker_settings settings = *team->settings;
        char *name = memory_printf(team->count > 1 ? "%s-%u" : "%s", settings.name, index + 1);
        settings.name = name;
        if (worker_tie_to_parent((uint64_t)parent))
            worker_serve(&settings, &member->err);
        member->finished = true;
        free(name);
        exit(0);
    }
    member->pid = child;
    team->alive += child > 0;
    if (child < 0) {
        fail_with(err, "cannot start a worker: %m");
        start_leaving(team);
    }
}

static void reap(struct team *team, struct error *err)
{
    for (unsigned i = 0; i < team->count; i++) {
        struct member *member = &team->members[i];
        int status;
        if (member->pid <= 0 || waitpid(member->pid, &status, WNOHANG) != member->pid)
            continue;
        member->pid = 0;
        team->alive--;
        if (member->finished) {
            // What ends one, the end of the run or a refusal, ends all.
            if (error_is_set(&member->err))
                fail_with(err, "%s", member->err.what);
            start_leaving(team);
        } else if (!team->leaving) {
            team->settings->say("a worker ended (%s %d); starting another",
                                WIFSIGNALED(status) ? "signal" : "exit status",
                                WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
            member->err = (struct error){0};
            usleep(RESTART_PAUSE_US);
            start_member(team, i, err);
        }
    }
}

bool worker_serve_as_team(const struct worker_settings *settings, unsigned count, struct error *err)
{
    // The children inherit the mask, and look for a pending SIGTERM between tasks.
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, NULL);

    size_t size = count * sizeof(struct member);
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct team team = {settings, memory_checked(shared == MAP_FAILED ? NULL : shared),
                        .count = count};
    for (unsigned i = 0; i < count && !team.leaving; i++)
        start_member(&team, i, err);
    while (team.alive) {
        int number = sigwaitinfo(&awaited, NULL);
        if (number == SIGCHLD)
            reap(&team, err);
        else if (number == SIGINT && team.leaving)
            signal_all(&team, SIGKILL);
        else if (number > 0)
            start_leaving(&team);
    }
    munmap(shared, size);
    return !error_is_set(err);
}
