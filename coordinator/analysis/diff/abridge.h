// Cuts large builds down to what comparing them takes, which on most nights is little.
//
// A function is *settled* if its remarks are the same in all of the builds, but for their lines,
// their folders and their hotness. Nothing can be lost or gained in it. So the workers keep all
// remarks of the other functions, and of the settled ones a few *witnesses* (witnesses.h), in two
// stages. Each task has the snapshots' partitions for one range of linkage names:
//
//     compare   finds the functions that are not settled; only where the checksums differ
//     abridge   picks the remarks
#pragma once

#include "coordinator/analysis/diff/rules.h"
#include "coordinator/merge/reduce.h"
#include "coordinator/merge/snapshot.h"

// Set `snapshot`, which must be indexed, and zero the rest.
struct abridged {
    struct snapshot *snapshot;
    const struct depot *depot;
    struct parcels remarks;
    ARRAY(struct bytes) labels; // of the partitions that those are from
    struct parcels callees;     // if no function is settled: the names of one in callee_spacing
};

enum { CALLEES_PER_SAMPLE = 1024 };

static inline unsigned callee_spacing(unsigned grain)
{
    return 1 + (CALLEES_PER_SAMPLE - 1) / grain;
}

// A failure goes to the farm's depot, and damage to the snapshots.
void abridge(struct abridged *builds, size_t count, const struct rule_list *rules,
             const struct reduce_farm *farm);

void abridged_free(struct abridged *build);

// Adds all other tables of the snapshot, and perhaps what is left of its remarks.
void abridged_merge(const struct abridged *build, bool with_remarks, struct table_set *merged,
                    unsigned threads);

// The workers' side (abridge_tasks.c).
void abridge_run_compare(struct reduction *task);
void abridge_run_abridge(struct reduction *task);
