// Two builds are compared a *share* at a time: the remarks that both have on the functions in one
// range of stable names. Builds that are held whole are one share. Otherwise workers deal them out:
//
//     share     cuts segments into a piece for each share, and tells each which of its functions
//               the others call
//
// The coordinator then puts questions to all shares (shares.h), and never sees a remark.
#pragma once

#include "coordinator/analysis/diff/identities.h"
#include "coordinator/merge/reduce.h"

enum share_question {
    ASK_ROSTER,   // which files and functions there are: roster.h
    ASK_OUTLINES, // of those that only one build has: outlines.h
    ASK_MOVES,    // the remarks of old functions whose partner is in another share
    ASK_CHANGES,  // what was lost and gained: changes.h
    ASK_GLOB,     // whether a rule's glob fits anything
    ASK_PATCH,    // the remarks that make up for a night's gaps: last_seen.h
    ASK_PICK,     // the old remarks of some functions
    ASK_COUNT
};

struct share {
    struct identities sides[SIDE_COUNT];
    const struct parcels *inputs; // PORT_CALLEES among them. A key is a side
    const struct depot *depot;    // takes the answers
    unsigned threads;
    bool is_whole;
};

// Set the sides' tables and all the rest first.
void share_open(struct share *share);
void share_close(struct share *share);
void share_answer(const struct share *share, enum share_question question, struct cursor *brief);

// Stores the rows of the functions that are `wanted`, which is by string, as they were read.
// At PORT_SEGMENT each parcel is a segment. At any other it is pieces: segments for cursor_sized.
void share_store_rows(const struct share *share, enum side side, const bool *wanted,
                      enum port port);

// The answers, each in the file that the question names.
void share_list_roster(const struct share *share, struct cursor *brief);
void share_outline(const struct share *share, struct cursor *brief);
void share_move(const struct share *share, struct cursor *brief);
void share_compare(const struct share *share, struct cursor *brief);
void share_fit_glob(const struct share *share, struct cursor *brief);
void share_patch(const struct share *share, struct cursor *brief);
void share_pick(const struct share *share, struct cursor *brief);

// The workers' side. The terms of the second are the question.
void share_run_deal(struct reduction *task);
void share_run_question(struct reduction *task);
