#include "coordinator/farm/slurm.h"

#include "coordinator/farm/child.h"
#include "proto/base/clock.h"

enum {
    PARTING_MS = 3000,
    CANCELLING_MS = 10000,
    STARTS_PER_NODE = 3,
    RESTART_PAUSE_US = 1000 * 1000
};

static bool make_key(struct farm *farm, struct buffer *text, struct error *err)
{
    struct key secret;
    if (!key_generate(&secret, err))
        return false;
    array_push(&farm->keys.peers, key_public(&secret));
    keys_print_secret(&secret, text);
    keys_print_peer(&farm->keys.secret, "coordinator", text);
    return true;
}

static void allow_to_part(const struct slurm_job *job, uint64_t timeout_ms)
{
    uint64_t start_us = clock_steady_us();
    for (size_t i = 0; i < job->steps.count; i++) {
        uint64_t waited_ms = (clock_steady_us() - start_us) / 1000;
        if (job->steps.items[i].srun && waited_ms < timeout_ms)
            child_allow_to_part(job->steps.items[i].srun, (int)(timeout_ms - waited_ms));
    }
}

// Returns whether its srun has just ended.
static bool reap(struct slurm_job *job, struct slurm_step *step)
{
    struct error how = {0};
    if (!step->srun || !child_has_ended(step->srun, &how))
        return false;
    step->srun = 0;
    job->end = how;
    return true;
}

static void cancel(void *context)
{
    struct slurm_job *job = context;
    for (size_t i = 0; i < job->steps.count; i++) {
        job->steps.items[i].starts_left = 0;
        if (job->steps.items[i].srun)
            kill(job->steps.items[i].srun, SIGTERM);
    }
    allow_to_part(job, CANCELLING_MS);
    for (size_t i = 0; i < job->steps.count; i++)
        reap(job, &job->steps.items[i]);
}

static bool start_step(struct slurm_job *job, struct slurm_step *step, struct error *err)
{
    step->starts_left--;
    step->srun = srun_start(&job->terms, step->node, err);
    return step->srun;
}

bool slurm_start(struct slurm_job *job, struct farm *farm, const char *endpoint,
                 struct text_list paths, struct interrupt *interrupt, struct error *err)
{
    *job = (struct slurm_job){.interrupt = interrupt,
                              .terms = {.farm = farm, .endpoint = endpoint, .paths = paths}};
    for (size_t i = 0; i < farm->slurm_node_count; i++)
        array_push(&job->steps, (struct slurm_step){.node = &farm->slurm_nodes[i],
                                                    .starts_left = STARTS_PER_NODE});
    // This one may be a job of its own, which must stay cancelled if somebody cancels it.
    if (!job->steps.count)
        array_push(&job->steps, (struct slurm_step){.starts_left = 1});
    bool ok = make_key(farm, &job->terms.key, err);
    interrupt_hold(interrupt);
    for (size_t i = 0; ok && i < job->steps.count; i++)
        ok = start_step(job, &job->steps.items[i], err);
    interrupt_add_undo(interrupt, cancel, job);
    interrupt_release(interrupt);
    return ok;
}

// A node's workers are NODE, or NODE-1, NODE-2 and so on.
static bool is_on_node(struct bytes worker_name, const struct slurm_node *node)
{
    struct bytes name = bytes_of(node->name);
    if (!bytes_starts_with(worker_name, name))
        return false;
    struct bytes rest = bytes_after(worker_name, name.size);
    uint64_t number;
    return node->workers == 1 ? !rest.size
                              : bytes_starts_with(rest, BYTES("-")) &&
                                    bytes_to_uint(bytes_after(rest, 1), &number);
}

void slurm_note_arrival(struct slurm_job *job, struct bytes worker_name)
{
    if (!job->steps.count)
        return;
    interrupt_hold(job->interrupt);
    for (size_t i = 0; i < job->steps.count; i++) {
        struct slurm_step *step = &job->steps.items[i];
        if (step->node && is_on_node(worker_name, step->node))
            step->starts_left = STARTS_PER_NODE;
    }
    interrupt_release(job->interrupt);
}

// Returns whether it has just ended for good.
static bool tend_step(struct slurm_job *job, struct slurm_step *step, uint64_t now_us)
{
    if (!reap(job, step)) {
        struct error refusal = {0};
        if (step->srun || !step->starts_left || now_us < step->next_start_us ||
            start_step(job, step, &refusal))
            return false;
        job->end = refusal;
    }
    step->next_start_us = now_us + RESTART_PAUSE_US;
    return !step->starts_left;
}

const char *slurm_tend(struct slurm_job *job, uint64_t now_us)
{
    const char *given_up = NULL;
    if (!job->steps.count)
        return NULL;
    interrupt_hold(job->interrupt);
    for (size_t i = 0; i < job->steps.count && !given_up; i++) {
        struct slurm_step *step = &job->steps.items[i];
        if (tend_step(job, step, now_us) && step->node)
            given_up = step->node->name;
    }
    interrupt_release(job->interrupt);
    return given_up;
}

bool slurm_has_ended(const struct slurm_job *job)
{
    if (!job->steps.count)
        return false;
    bool ended = true;
    interrupt_hold(job->interrupt);
    for (size_t i = 0; i < job->steps.count; i++)
        ended &= !job->steps.items[i].srun && !job->steps.items[i].starts_left;
    interrupt_release(job->interrupt);
    return ended;
}

void slurm_release(struct slurm_job *job, bool dismissed)
{
    if (!job->steps.count)
        return;
    if (dismissed)
        allow_to_part(job, PARTING_MS);
    interrupt_hold(job->interrupt);
    cancel(job);
    interrupt_forget_undo(job->interrupt, job);
    interrupt_release(job->interrupt);
    array_free(&job->steps);
    buffer_free(&job->terms.key);
}
