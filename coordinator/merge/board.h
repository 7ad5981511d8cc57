// How the partitions of a large build tell one another what no one of them can know.
//
// Every partition runs the same analysis as a build that fits in memory, and so does the
// coordinator, which has all tables but no remarks. Where a step needs the rest of the build, each
// leaves notes and questions on the board, and all *meet*. Notes of one key are then added up, and
// those who asked find the answer:
//
//     board_add(board, key, calls);
//     board_ask(board, key);
//     if (!board_meet(board))
//         return false;
//     calls = board ? board_answer(board, key).sum : calls;
//
// A worker keeps nothing between tasks. So a partition's task ends at the first meeting that has
// not taken place, and its next task starts from the top, passing the earlier ones. For the
// coordinator, a meeting is where it has all those tasks run. All must come to the same meetings.
//
// A build that is not split has no board: every function here takes NULL, and then does nothing.
#pragma once

#include "coordinator/merge/reduce.h"
#include "proto/base/hash.h"

// The coordinator's. It takes over the orders: one for each partition, with its pieces. Up to
// `buckets` tasks add up a meeting's notes.
struct board *board_open(const struct reduce_farm *farm, struct reduce_order *partitions,
                         size_t count, size_t buckets);

// A partition's. It reads the start of the task's terms.
struct board *board_join(struct reduction *task);

void board_close(struct board *board);

bool board_is_partitions(const struct board *board);

// False in a stretch that an earlier task has been through, where nothing needs to be told again.
bool board_listens(const struct board *board);

// False if the caller must stop here: the meeting is yet to come, or the run has failed.
bool board_meet(struct board *board);

static inline uint64_t note_key(enum note note, uint64_t subject)
{
    return hash_mix(hash_mix(0, note), subject);
}

void board_add(struct board *board, uint64_t key, uint64_t amount);
void board_tell(struct board *board, uint64_t key, struct bytes value);
void board_ask(struct board *board, uint64_t key);

// The less that an answer tells, the longer it stays the same, and the task's result in the cache.
// These two give a sum of at most 1, and the second at most two values.
void board_ask_if_any(struct board *board, uint64_t key);
void board_ask_for_two(struct board *board, uint64_t key);

struct answer {
    uint64_t sum;         // of all that was added
    size_t count;         // of the different values that were told
    struct cursor values; // in bytewise order, each for cursor_sized
};

// It is empty if nobody left a note. Values last as long as the board.
struct answer board_answer(const struct board *board, uint64_t key);

// For a meeting whose answers take long to apply. The task that first passes it may store what came
// of them. The partition's later tasks then find that with the second, and lack those answers.
// Only one meeting of a run may be so. The second is empty for all other callers.
void board_conclude(struct board *board, struct bytes conclusion);
struct cursor board_conclusion(struct board *board);

// Before a meeting, and after it: each number becomes the sum over the whole build. A partition
// learns only whether that is 0.
void board_add_all(struct board *board, enum note note, const uint64_t *numbers, size_t count);
void board_take_all(const struct board *board, enum note note, uint64_t *numbers, size_t count);

// Gives everyone what the coordinator passes. It lasts as long as that, or as the board.
struct bytes board_announce(struct board *board, enum port news, struct bytes content);
uint64_t board_announce_number(struct board *board, enum port news, uint64_t number);

// Sends the coordinator something to read after the next meeting.
void board_send(struct board *board, enum port letter, struct bytes content);

// Goes through what the caller would have sent if it were a partition, and then through the
// partitions' letters, in order of their functions. It must be taken to the end.
struct letters {
    struct cursor c; // over the current one
    size_t number;   // of that one, from 1

    struct board *board;
    enum port port;
    size_t partition;
    struct buffer content;
    struct error own_error;
};

// Takes over `own`.
struct letters board_letters(struct board *board, enum port letter, struct buffer own);
bool letters_next(struct letters *letters);

// Answers the partition whose letter is in hand. It finds that as it finds news.
struct parcel board_reply(const struct letters *letters, enum port port, struct bytes content);

// The coordinator's means, for a stage that is not by partition: where to run it, the news so far,
// and what each partition stored before the last meeting.
const struct reduce_farm *board_farm(const struct board *board);
const struct parcels *board_news(const struct board *board);
const struct reduce_order *board_last_orders(const struct board *board, size_t *count);

// After the last meeting, they give back the room of the partitions, and of what those last stored.
void board_drop_partitions(struct board *board);
void board_drop_letters(struct board *board);

// Where a partition stores what is for such a stage.
const struct depot *board_depot(const struct board *board);

// Into how many tasks to cut a few numbers for each of the build's remarks.
enum { BOARD_MOST_BUCKETS = 1 << 16 };
size_t board_bucket_count(const struct board *board);

// The key is a hash.
static inline size_t bucket_of_key(uint64_t key, size_t count)
{
    return (key >> 32) * count >> 32;
}
