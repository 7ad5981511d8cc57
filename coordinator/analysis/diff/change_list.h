// The changes of one kind, by cause: a callee, a loop, or the loads of a function. There may be
// more than memory holds, so they can only be walked through.
#pragma once

#include "coordinator/analysis/diff/change.h"
#include "coordinator/sources/git.h"
#include "proto/model/pile.h"

struct change_list {
    size_t count, cause_count;
    size_t reverts;
    // By cause, up to the last that has any: those that touched its functions or its callee.
    ARRAY(struct commit_list) commits;
    struct pile records;
};

// `depot` may be NULL.
void change_list_init(struct change_list *list, const struct depot *depot);
void change_list_add(struct change_list *list, const struct change *change);
void change_list_rank(struct change_list *list, enum change_kind kind);
void change_list_free(struct change_list *list); // takes a zeroed one

struct change_cause {
    size_t rank; // from 0: the hottest first, then the most frequent
    struct bytes title;
    size_t count, suppressed;
    uint64_t hotness; // their sum
    struct commit_list commits;
    // Its changes go by hotness, but those that the gate fired on come before all, and those that
    // are suppressed last.
    struct change first;
};

struct cause_walk {
    const struct change_list *list;
    size_t most;

    struct pile_reader *reader;
    struct change_cause cause;
    size_t causes_taken, changes_taken;
    struct change change;
    struct buffer head;
};

// Through the first `most` causes. It must be taken to the end, or given to causes_stop.
struct cause_walk causes_of(const struct change_list *list, size_t most);
void causes_stop(struct cause_walk *walk);

// Each is NULL at the end, and valid until its next call. The second gives the changes of the
// cause in hand, or as many as the caller wants.
const struct change_cause *causes_next(struct cause_walk *walk);
const struct change *changes_next(struct cause_walk *walk);
