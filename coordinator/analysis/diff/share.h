// Two builds are compared a *share* at a time: the remarks that both have on the functions in one
// range of stable names. Builds that are held whole are one share. Otherwise workers deal them out:
//
//     share     cuts segments into a piece for each share, and tells each which of its functions
//               the others call
//
// The coordinator then puts questions to all shares (shares.h), and never sees a remark.
//
// A *giant* is a function that has more remarks in either build than a worker should hold. It is
// known by its stable name alone, and compared in windows (windows.c), each a share of its own.
#pragma once

#include "coordinator/analysis/diff/identities.h"
#include "coordinator/merge/reduce.h"

enum share_question {
    ASK_ROSTER,   // which files and functions there are: roster.h
    ASK_OUTLINES, // of those that only one build has: outlines.h
    ASK_MOVES,    // the remarks of old functions whose partner is in another share
    ASK_WINDOWS,  // the giants, cut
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
    unsigned grain;
    bool is_whole;
    struct id_map giants;     // their keys
    bool emitted[SIDE_COUNT]; // of a window: whether code generation spoke of its function
};

enum { GIANT_ROWS = 1 << 18 };

static inline bool share_is_giant(const struct share *share, uint64_t key)
{
    return share->giants.keys.count && id_map_find(&share->giants, key, &(uint32_t){0});
}

// The sides may lack the giants' rows. This goes through tables that have them all, among others.
typedef void part_visitor(void *context, const struct identities *part);
void share_each_part(const struct share *share, enum side side, part_visitor *visit, void *context);

// What the key of a parcel at PORT_WINDOW says.
struct window_piece {
    uint32_t window;
    enum side side;
    bool emitted;
};

static inline uint32_t window_key(struct window_piece piece)
{
    return piece.window << 2 | piece.side << 1 | piece.emitted;
}

static inline struct window_piece window_piece_of(uint32_t key)
{
    return (struct window_piece){key >> 2, key >> 1 & 1, key & 1};
}

// Set the sides' tables and all the rest first.
void share_open(struct share *share);
void share_close(struct share *share);
void share_answer(const struct share *share, enum share_question question, struct cursor *brief);

// Stores the rows of one side that are wanted, as they were read. At PORT_SEGMENT each parcel is a
// segment. At any other it is pieces: segments for cursor_sized.
struct row_choice {
    const struct share *share;
    enum side side;
    enum port port;
    bool (*wanted)(void *context, const struct identities *own, const struct remark *row);
    void *context;
    bool of_giants; // or else of the other functions
};

void share_store_rows(void *choice, const struct identities *own);

// The answers, each in the file that the question names.
void share_list_roster(const struct share *share, struct cursor *brief);
void share_outline(const struct share *share, struct cursor *brief);
void share_move(const struct share *share, struct cursor *brief);
void share_cut_windows(const struct share *share, struct cursor *brief);
void share_compare(const struct share *share, struct cursor *brief);
void share_fit_glob(const struct share *share, struct cursor *brief);
void share_patch(const struct share *share, struct cursor *brief);
void share_pick(const struct share *share, struct cursor *brief);

// The workers' side. The terms of the second are the question, the grain less one, whether it
// is a window, and `emitted`.
void share_run_deal(struct reduction *task);
void share_run_question(struct reduction *task);
