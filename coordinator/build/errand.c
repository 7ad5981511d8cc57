// Runs one of the user's commands in the workshop, in a process group of its own.
#include "coordinator/build/private_view.h"
#include "coordinator/build/workshop.h"
#include "coordinator/build/wrapper_terms.h"
#include "coordinator/console/messages.h"
#include "coordinator/farm/child.h"
#include "proto/base/clock.h"
#include "proto/base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, GRACE_MS = 2000 };

struct environment {
    struct text_list variables;
    struct arena *arena;
};

static void set(struct environment *to, const char *name, const char *value)
{
    if (value)
        text_list_add(to->arena, &to->variables, arena_printf(to->arena, "%s=%s", name, value));
}

static void extend(struct environment *to, const char *name, const char *value)
{
    const char *old = getenv(name);
    set(to, name, old && *old ? arena_printf(to->arena, "%s:%s", old, value) : value);
}

static void set_orders(struct environment *to, const struct workshop *shop,
                       const struct wrapper_orders *orders)
{
    extend(to, "LD_PRELOAD", arena_printf(to->arena, "%s/preload.so", shop->folder));
    // AddressSanitizer refuses to start behind a preloaded library.
    extend(to, "ASAN_OPTIONS", "verify_asan_link_order=0");
    // A cache's hit, or a compile elsewhere, leaves no remarks.
    set(to, "CCACHE_DISABLE", "1");
    set(to, "DISTCC_HOSTS", "localhost");
    set(to, "ICECC", "no");
    set(to, "RUSTC_WRAPPER", "");
    set(to, WRAPPER_PROGRAM, shop->self);
    set(to, WRAPPER_STEPS, orders->steps);
    set(to, WRAPPER_CLANG_FLAGS, orders->flags[COMPILER_CLANG]);
    set(to, WRAPPER_GCC_FLAGS, orders->flags[COMPILER_GCC]);
    set(to, WRAPPER_RUSTC_FLAGS, orders->flags[COMPILER_RUSTC]);
    if (shop->seen_as != shop->checkout)
        set(to, WRAPPER_PATH_MAP, arena_printf(to->arena, "%s=%s", shop->seen_as, shop->checkout));
}

static char *const *make_environment(const struct workshop *shop, const struct errand *errand,
                                     const char *folder, struct arena *arena)
{
    struct environment made = {.arena = arena};
    set(&made, "PWD", folder);
    if (errand->orders)
        set_orders(&made, shop, errand->orders);
    if (errand->variable)
        text_list_add(arena, &made.variables, errand->variable);
    size_t own = made.variables.count;
    for (char **old = environ; *old; old++) {
        bool replaced = false;
        for (size_t i = 0; i < own; i++)
            replaced |= strncmp(*old, made.variables.items[i], strcspn(*old, "=") + 1) == 0;
        if (!replaced)
            text_list_add(arena, &made.variables, *old);
    }
    text_list_add(arena, &made.variables, NULL);
    return (char *const *)made.variables.items;
}

static bool redirect(int fd, const char *path, int flags)
{
    int opened = open(path, flags | O_CLOEXEC, 0600);
    return opened >= 0 && dup2(opened, fd) == fd;
}

struct launch {
    const struct workshop *shop;
    const struct errand *errand;
    const char *folder;
    char *const *words, *const *environment;
    struct view_ids ids;
    int report; // gets errno if the command cannot start, and is closed if it does
};

static _Noreturn void become_command(const struct launch *launch)
{
    const struct workshop *shop = launch->shop;
    const struct errand *errand = launch->errand;
    const int writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
        (!errand->errors || redirect(STDERR_FILENO, errand->errors, writing)) &&
        (errand->output ? redirect(STDOUT_FILENO, errand->output, writing)
                        : dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) &&
        (shop->seen_as == shop->copy ||
         private_view_enter(shop->copy, shop->checkout, &launch->ids)) &&
        chdir(launch->folder) == 0)
        execvpe(launch->words[0], launch->words, launch->environment);
    int cause = errno;
    _exit(write(launch->report, &cause, sizeof cause) ? CANNOT_RUN : 1);
}

// Make, for one, removes a half-written file when it is asked to stop.
static void end_group(void *group)
{
    pid_t leader = *(pid_t *)group;
    kill(-leader, SIGTERM);
    child_allow_to_part(leader, GRACE_MS);
    kill(-leader, SIGKILL);
}

// The leader is reaped last, so that its id cannot pass to a stranger before the group is ended.
static void await(const struct workshop *shop, const struct errand *errand, pid_t *leader,
                  struct errand_end *end)
{
    uint64_t start = clock_steady_us();
    siginfo_t info = {0};
    if (errand->time_limit_us) {
        child_allow_to_part(*leader, (int)number_min(errand->time_limit_us / 1000 + 1, INT_MAX));
        waitid(P_PID, (id_t)*leader, &info, WEXITED | WNOHANG | WNOWAIT);
        end->timed_out = !info.si_pid && clock_steady_us() - start >= errand->time_limit_us;
        if (end->timed_out)
            kill(-*leader, SIGKILL);
    }
    while (waitid(P_PID, (id_t)*leader, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    end->wall_us = clock_steady_us() - start;
    end->status = info.si_status + (info.si_code == CLD_EXITED ? 0 : 128);
    interrupt_hold(shop->interrupt);
    kill(-*leader, SIGKILL);
    child_wait_for(*leader);
    interrupt_forget_undo(shop->interrupt, leader);
    interrupt_release(shop->interrupt);
}

struct errand_end workshop_run(const struct workshop *shop, const struct errand *errand)
{
    struct arena arena = {0};
    struct launch launch = {shop, errand, errand->folder ? errand->folder : shop->start,
                            .ids = private_view_ids()};
    const char **words = arena_alloc(&arena, errand->words.count + 1, sizeof *words);
    launch.words = memcpy(words, errand->words.items, errand->words.count * sizeof *words);
    launch.environment = make_environment(shop, errand, launch.folder, &arena);

    struct errand_end end = {.status = CANNOT_RUN};
    int ends[2] = {-1, -1}, cause = 0;
    interrupt_hold(shop->interrupt);
    pid_t leader = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    launch.report = ends[1];
    if (!leader)
        become_command(&launch);
    cause = leader < 0 ? errno : 0;
    close(ends[1]);
    if (leader > 0 && read(ends[0], &cause, sizeof cause) >= 0)
        interrupt_add_undo(shop->interrupt, end_group, &leader);
    close(ends[0]);
    interrupt_release(shop->interrupt);
    if (leader > 0)
        await(shop, errand, &leader, &end);
    if (cause && !errand->errors)
        complain("cannot run %s: %s", words[0], strerror(cause));
    arena_free(&arena);
    return end;
}
