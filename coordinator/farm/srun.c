#include "coordinator/farm/srun.h"

#include "proto/base/file.h"
#include "proto/wire/endpoint.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_ROOTS = 64, NOT_FOUND_STATUS = 127 };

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

static void place_anywhere(struct command_line *line, size_t workers)
{
    // The others go on when one task ends, whatever the cluster's defaults.
    const char *const words[] = {"--kill-on-bad-exit=0", "--wait=0", "--no-kill",
                                 arena_printf(&line->arena, "--ntasks=%zu", workers)};
    array_append(&line->words, words, COUNT_OF(words));
}

// One task for all its workers: that replaces any one of them, and its own end is the srun's.
// Not --cpus-per-task: Slurm 22.05 grants one CPU if the job's first node has fewer than that.
static void place_on(struct command_line *line, const struct slurm_node *node)
{
    const char *const words[] = {"--nodes=1",
                                 "--ntasks=1",
                                 "--ntasks-per-node=1",
                                 "--whole",
                                 "--cpu-bind=none",
                                 arena_printf(&line->arena, "--nodelist=%s", node->name),
                                 arena_printf(&line->arena, "--mem=%" PRIu64 "M", node->megabytes)};
    array_append(&line->words, words, COUNT_OF(words));
}

static bool compose(struct command_line *line, const struct srun_terms *terms,
                    const struct slurm_node *node, struct error *err)
{
    const struct farm *farm = terms->farm;
    const struct text_list options = farm->settings->slurm_options;
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return fail_with(err, "cannot find optmill's own path: %m");
    const char *const launcher[] = {"srun", "--job-name=optmill"};
    const char *const worker[] = {
        "--input=all",
        arena_copy(&line->arena, bytes_of(program)).data,
        "worker",
        arena_printf(&line->arena, "--jobs=%" PRIu64, node ? node->workers : 1),
        "--key=-",
        "--connect",
        reachable(terms->endpoint, &line->arena)};
    array_append(&line->words, launcher, COUNT_OF(launcher));
    if (node)
        place_on(line, node);
    else
        place_anywhere(line, farm->slurm_workers);
    array_append(&line->words, options.items, options.count);
    array_append(&line->words, worker, COUNT_OF(worker));
    if (node)
        array_push(&line->words, arena_printf(&line->arena, "--name=%s", node->name));
    add_root(line, ".");
    for (size_t i = 0, roots = 0; i < terms->paths.count && roots < MAX_ROOTS; i++)
        roots += add_root(line, terms->paths.items[i]);
    if (farm->cache.path && !farm->cache.is_redis)
        add_root(line, farm->cache.path);
    if (farm->settings->work_dir && file_make_folders(farm->settings->work_dir, &(struct error){0}))
        add_root(line, farm->settings->work_dir);
    array_push(&line->words, NULL);
    return true;
}

// srun copies its standard input to every task, so the key is on no command line and no disk.
static int key_as_input(struct bytes key, struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fail_with(err, "cannot start srun: %m");
        return -1;
    }
    file_write(ends[1], key, err);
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

pid_t srun_start(const struct srun_terms *terms, const struct slurm_node *node, struct error *err)
{
    struct command_line line = {0};
    int input =
        compose(&line, terms, node, err) ? key_as_input(buffer_bytes(&terms->key), err) : -1;
    pid_t parent = getpid(), srun = 0;
    if (input >= 0) {
        signal(SIGCHLD, SIG_DFL);
        srun = fork();
        if (srun == 0)
            become_srun(line.words.items, input, parent);
        if (srun < 0)
            fail_with(err, "cannot start srun: %m");
        close(input);
    }
    array_free(&line.words);
    arena_free(&line.arena);
    return srun > 0 ? srun : 0;
}
