#include "coordinator/analysis/trials/trial.h"

void trial_free(struct trial *trial)
{
    array_free(&trial->edits);
    array_free(&trial->flags);
}

void trials_free(struct trials *trials)
{
    for (size_t i = 0; i < trials->all.count; i++)
        trial_free(&trials->all.items[i]);
    trial_free(&trials->best);
    array_free(&trials->all);
    array_free(&trials->files);
    arena_free(&trials->arena);
}

void trial_combine(struct trial *sum, const struct trial *trial)
{
    array_append(&sum->edits, trial->edits.items, trial->edits.count);
    edits_settle(&sum->edits);
    array_append(&sum->flags, trial->flags.items, trial->flags.count);
    sum->needs_profile |= trial->needs_profile;
}
