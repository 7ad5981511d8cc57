// What many nights' comparisons add up to. It keeps its own copy of every text, so that each
// night's tables can be freed once the next has been compared with them. Zero-initialise it.
#pragma once

#include "coordinator/analysis/diff/comparison.h"

#define NEVER SIZE_MAX

struct night {
    const char *label;
    // Against the night before; zero for the first.
    size_t changes[CHANGE_KIND_COUNT];
    bool incomplete;
    const char *worst_loss; // a title, or NULL

    size_t outstanding; // places lost since the first night and not regained
    bool known[METRIC_COUNT];
    uint64_t totals[METRIC_COUNT];
};

// One cause of loss, on the night that it appeared.
struct past_loss {
    struct bytes title, reason, pass, callee, function, file;
    uint32_t line;
    uint64_t hotness;
    size_t count, outstanding; // places
    size_t night, base;        // the two nights whose comparison showed it
    size_t rank;               // among that comparison's causes, from 1
    size_t regained;           // the night on which its last place was, or NEVER
};

struct history {
    ARRAY(struct night) nights;
    ARRAY(struct past_loss) losses; // by night and rank, until history_rank

    struct id_map identities;
    ARRAY(uint32_t) newest_places; // by id in `identities`
    ARRAY(struct lost_place) places;
    size_t outstanding;
    struct arena arena;
};

// Adds the comparison's new build as the next night. For the first, compare it with itself.
void history_add_night(struct history *history, const struct comparison *comparison);

// Adds to the last night the losses that only a comparison with the earlier night `base` shows,
// because the one between was incomplete. Returns whether there were any.
bool history_add_hidden_losses(struct history *history, const struct comparison *comparison,
                               size_t base);

// After the last night: the losses that are still there go first, then the hottest.
void history_rank(struct history *history);
void history_free(struct history *history);
