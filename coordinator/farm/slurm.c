#include "coordinator/farm/slurm.h"

#include "coordinator/farm/child.h"
#include "proto/base/file.h"
#include "proto/wire/endpoint.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_ROOTS = 64, PARTING_MS = 3000, CANCELLING_MS = 10000, NOT_FOUND_STATUS = 127 };

struct command_line {
    ARRAY(const char *) words;
    struct arena arena;
};

static const char *reachable(const char *bound, struct arena *arena)
{
    struct endpoint endpoint;
    char host[HOST_NAME_MAX + 1] = "";
    if (!endpoint_parse(&endpoint, bound, true, &(struct error){0}) ||
        !(bytes_equal(endpoint.host, BYTES("0.0.0.0")) ||
          bytes_equal(endpoint.host, BYTES("[::]"))))
        return bound;
    gethostname(host, sizeof host - 1);
    return arena_printf(arena, "tcp://%s:%s", host, endpoint.port);
}

static bool add_root(struct command_line *line, const char *path)
{
    char real[PATH_MAX];
    struct stat status;
    if (!realpath(path, real) || stat(real, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    array_push(&line->words, arena_printf(&line->arena, "--root-if-present=%s", real));
    return true;
}

static bool compose(struct command_line *line, const struct farm *farm, const char *endpoint,
                    struct text_list paths, struct error *err)
{
    const struct farm_settings *settings = farm->settings;
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return fail_with(err, "cannot find optmill's own path: %m");
    // The others go on when one task ends, whatever the cluster's defaults.
    const char *const launcher[] = {
        "srun",
        "--job-name=optmill",
        "--kill-on-bad-exit=0",
        "--wait=0",
        "--no-kill",
        arena_printf(&line->arena, "--ntasks=%" PRIu64, settings->slurm.value)};
    const char *const worker[] = {"--input=all",
                                  arena_copy(&line->arena, bytes_of(program)).data,
                                  "worker",
                                  "--jobs=1",
                                  "--key=-",
                                  "--connect",
                                  reachable(endpoint, &line->arena)};
    array_append(&line->words, launcher, COUNT_OF(launcher));
    array_append(&line->words, settings->slurm_options.items, settings->slurm_options.count);
    array_append(&line->words, worker, COUNT_OF(worker));
    add_root(line, ".");
    for (size_t i = 0, roots = 0; i < paths.count && roots < MAX_ROOTS; i++)
        roots += add_root(line, paths.items[i]);
    if (farm->cache.path && !farm->cache.is_redis)
        add_root(line, farm->cache.path);
    array_push(&line->words, NULL);
    return true;
}

// srun copies its standard input to every task, so the key is on no command line and no disk.
static int key_as_input(struct farm *farm, struct error *err)
{
    struct key secret;
    int ends[2];
    if (!key_generate(&secret, err) || (pipe2(ends, O_CLOEXEC) != 0 && !fail_with(err, "%m")))
        return -1;
    array_push(&farm->keys.peers, key_public(&secret));
    struct buffer text = {0};
    keys_print_secret(&secret, &text);
    keys_print_peer(&farm->keys.secret, "coordinator", &text);
    file_write(ends[1], buffer_bytes(&text), err);
    buffer_free(&text);
    close(ends[1]);
    return ends[0];
}

// Not posix_spawn, which cannot ask for a signal at the parent's death: that is what releases the
// job after a SIGKILL.
static void become_srun(const char *const *words, int input, pid_t parent)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGTERM, SIG_DFL);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() == parent && dup2(input, STDIN_FILENO) >= 0 &&
        dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
        execvp(words[0], (char *const *)words);
    file_write(STDERR_FILENO, BYTES("optmill: cannot run srun; is it on the PATH?\n"),
               &(struct error){0});
    _exit(NOT_FOUND_STATUS);
}

static void cancel(void *context)
{
    struct slurm_job *job = context;
    if (job->srun <= 0)
        return;
    kill(job->srun, SIGTERM);
    child_allow_to_part(job->srun, CANCELLING_MS);
    job->srun = child_has_ended(job->srun, &job->end) ? 0 : job->srun;
}

bool slurm_start(struct slurm_job *job, struct farm *farm, const char *endpoint,
                 struct text_list paths, struct interrupt *interrupt, struct error *err)
{
    *job = (struct slurm_job){.interrupt = interrupt};
    struct command_line line = {0};
    int input = compose(&line, farm, endpoint, paths, err) ? key_as_input(farm, err) : -1;
    if (input >= 0) {
        signal(SIGCHLD, SIG_DFL);
        interrupt_hold(interrupt);
        pid_t parent = getpid();
        job->srun = fork();
        if (job->srun == 0)
            become_srun(line.words.items, input, parent);
        if (job->srun < 0)
            fail_with(err, "cannot start srun: %m");
        interrupt_add_undo(interrupt, cancel, job);
        interrupt_release(interrupt);
        close(input);
    }
    array_free(&line.words);
    arena_free(&line.arena);
    return !error_is_set(err);
}

bool slurm_has_ended(struct slurm_job *job)
{
    if (job->srun > 0) {
        interrupt_hold(job->interrupt);
        if (child_has_ended(job->srun, &job->end))
            job->srun = 0;
        interrupt_release(job->interrupt);
    }
    return error_is_set(&job->end);
}

void slurm_release(struct slurm_job *job, bool dismissed)
{
    if (!job->interrupt)
        return;
    if (dismissed && job->srun > 0)
        child_allow_to_part(job->srun, PARTING_MS);
    interrupt_hold(job->interrupt);
    cancel(job);
    interrupt_forget_undo(job->interrupt, job);
    interrupt_release(job->interrupt);
}
