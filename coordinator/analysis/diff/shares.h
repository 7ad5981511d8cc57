// The coordinator's way to put a question to all shares of two builds (share.h).
#pragma once

#include "coordinator/analysis/diff/build.h"
#include "coordinator/analysis/diff/pairing.h"
#include "coordinator/analysis/diff/share.h"

struct shares *shares_open(const struct build builds[SIDE_COUNT], unsigned threads);
void shares_close(struct shares *shares);

// Takes the brief, and returns the answers share by share, for the caller to free. Their content
// lasts as long as the shares; on a farm, that of segments lasts for the run. A failure goes to
// the farm's depot, and leaves them empty.
struct parcels shares_ask(struct shares *shares, enum share_question question,
                          struct buffer *brief);

// For a question whose brief is the pairing. The second is for one whose answers only the shares
// need.
struct parcels shares_ask_of_pairing(struct shares *shares, enum share_question question,
                                     const struct pairing *pairing);
void shares_tell(struct shares *shares, enum share_question question,
                 const struct pairing *pairing);

// Goes through the content of the answers at one port. It must be taken to the end.
struct answers {
    const struct depot *depot;
    const struct parcels *parcels;
    enum port port;
    // The current one.
    struct cursor c;
    uint32_t key;

    size_t next;
    struct buffer content;
};

struct answers shares_answers(const struct shares *shares, const struct parcels *parcels,
                              enum port port);
bool answers_next(struct answers *answers);
