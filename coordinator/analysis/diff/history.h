// What many nights' comparisons add up to.
//
// Two comparisons a night decide. The *step*, from the state before to this night, says when a loss
// appeared. The *direct* one, from the first night to the state after, says whether it is still
// there. Adding up steps alone would not do: code that vanishes and returns is in no step's lists.
//
// It keeps its own copy of every text, so that a night's tables can be freed. Zero-initialise it.
#pragma once

#include "coordinator/analysis/diff/last_seen.h"

#define NEVER SIZE_MAX

struct night {
    const char *label;
    struct bytes commit; // may be empty
    // Against the last time each file was seen whole; zero for the first.
    size_t changes[CHANGE_KIND_COUNT];
    bool incomplete;
    const char *worst_loss; // a title, or NULL

    size_t outstanding; // places lost since the first night, and still so
    bool known[METRIC_COUNT];
    uint64_t totals[METRIC_COUNT];
};

// One cause of loss, on the night that it appeared.
struct past_loss {
    struct bytes title, reason, pass, callee, function, file;
    uint32_t line;
    uint64_t hotness;
    size_t count, outstanding;  // places
    size_t night, base;         // the two nights whose comparison showed it
    size_t rank;                // among that comparison's causes, from 1
    size_t closed;              // the night on which its last place was, or NEVER
    const char *closed_because; // or NULL
    struct commit_list commits; // in the arena
};

struct history {
    ARRAY(struct night) nights;
    ARRAY(struct past_loss) losses; // by night and rank, until history_rank

    ARRAY(struct open_place) places;
    // The first night, and each later function as it was before its first loss.
    struct blend *first_seen;
    struct id_map known; // hashes of the stable names in there, and of their later names
    struct arena arena;
};

// Adds the step's new build as the next night. For the first, compare it with itself. `after` is
// what last_seen_after gives.
void history_add_night(struct history *history, const struct comparison *step,
                       const struct last_seen *after, unsigned threads);

// Closes what the direct comparison lacks. Returns whether that has losses which no step showed:
// then call history_add_hidden_losses.
bool history_settle(struct history *history, const struct comparison *step,
                    const struct remark_diff *direct);
void history_add_hidden_losses(struct history *history, const struct remark_diff *direct);

// After the last night: the losses that are still there go first, then the hottest.
void history_rank(struct history *history);
void history_free(struct history *history);
