// Decides what becomes of each missed remark, and gives those worth reporting a cause and a weight.
//
// Remarks are a log of what passes tried, not a description of the code that came out. Most misses
// are of no use to anyone: the pass ran again and succeeded, or the function was inlined everywhere
// and optimized anew in each caller, or the code is a library's. The log does not say in which
// order things happened, so triage goes by what else was said about the same code:
//
// 1. Each row gets its rule (remark_rules.h), and each function its traits: whether code was
//    generated for it, and whether it was inlined.
// 2. The table is in order of place and function, so all that was said of one piece of code is a
//    run of rows, a *spot*. A success in the spot makes a miss there good.
// 3. Calls go first, because loads and loops ask whether the call in their way is still there.
//
// A function's rows are all in one partition, but those at one place are not, nor those that name
// one callee. Two meetings (board.h) make up for that: one before step 3, and one after the calls.
// A giant (blocks.h) has its traits as a whole, but its loops and spills are judged by stretch.
//
// Each missed row ends with a fate (fate.h). A `struct miss` stands for one problem, which several
// rows may describe; speed.c groups those into findings.
#pragma once

#include "coordinator/analysis/findings/fate.h"
#include "coordinator/analysis/remarks/ownership.h"
#include "coordinator/analysis/remarks/remark_rules.h"
#include "coordinator/merge/dataset.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/id_map.h"
#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"

// Stands for no row, and for no string.
#define TRIAGE_NONE UINT32_MAX

// Its remarks may be in another partition, and its name no string of this one's.
struct callee {
    struct bytes name; // no data for none
    uint64_t key;      // remark_key, or 0
};

// A function as it is written. Its remarks too may be in another partition.
struct holder {
    struct bytes name;
    uint64_t key;              // as from triage_source_key
    struct remark_place start; // or REMARK_NOWHERE
};

struct miss {
    enum cause_id cause;
    uint32_t row;    // the remark that says where
    uint32_t reason; // the remark that says why: often the same
    struct callee callee;
    // What to edit: the function (holders.h), and the line.
    struct holder holder;
    struct remark_place place;
    bool vague; // no line of the holder's is known, so `place` is only the nearest thing
    // Of the times that the function was compiled, if only some of them missed this; or 0.
    uint32_t compiles_missed;
    bool adds_up;     // its hotness is samples that no other function's miss counts
    uint64_t subject; // with the cause, what makes misses one finding, in every partition
    uint64_t hotness, estimate;
};

enum function_trait {
    HAS_REMARKS = 1,
    HAS_CODE = 2,
    WAS_INLINED = 4,
    ORIGIN_KNOWN = 8, // whether the next is, that is
    DEFINED_IN_PROJECT = 16,
    CALLS_ITSELF = 32,
    WALKS_A_TREE = 64, // it does so in a loop, or at several places
};

struct function_facts {
    uint32_t calls; // how many inlining remarks name it as the callee
    // How often it became machine code, by each of the two remarks that tell.
    uint32_t stack_sizes, instruction_counts;
    uint8_t traits;
};

// The calls at one place in the source.
struct call_place {
    struct remark_place place;
    struct callee callee; // none if they have several
    bool all_inlined;
    bool into_library; // at least one that was not inlined
};

// holders.c's.
struct holders {
    ARRAY(struct sort_entry) starts, outer_starts; // by file and line; the second without lambdas
    struct id_map named, missed_loads, inlined_loops;
    ARRAY(struct bytes) names;  // by id in `named`
    ARRAY(uint32_t) loop_lines; // by id in `inlined_loops`: where the first starts
};

// Counts over the whole build.
enum triage_tally {
    TALLY_FRAMES,     // remarks from code generation
    TALLY_HOT_FRAMES, // those of them that have a hotness
    TALLY_HOT,        // remarks with a hotness above 0
    TALLY_PROFILED,   // remarks that show that the compiler had a profile
    // Calls whose callee was not at hand at first: seen later, or in the project but never seen.
    TALLY_SEEN_LATER,
    TALLY_NEVER_SEEN,
    TRIAGE_TALLY_COUNT
};

struct triage {
    ARRAY(struct miss) misses;
    uint8_t *fates; // by row
    uint64_t tally[TRIAGE_TALLY_COUNT];

    // The rest is for the steps below.
    struct board *board;
    const struct blocks *blocks;
    const struct remark_table *table;
    struct function_reader *defined;
    const struct ownership *ownership;
    const uint64_t *out_of_line_samples;                // by row, or NULL
    uint8_t *rules;                                     // by row
    struct function_facts *functions;                   // by string
    uint32_t callee_key, clobber_key, other_access_key; // strings
    struct holders holders;
    struct id_map call_place_ids; // by place_hash
    ARRAY(struct call_place) call_places;
};

// False as board_meet is. Call triage_free either way.
bool triage_run(struct triage *triage, const struct dataset *dataset,
                const struct ownership *ownership);
void triage_free(struct triage *triage);

// The steps, in order. Each settles the fate of every miss that has one of its roles.
void triage_calls(struct triage *triage);
void triage_loads(struct triage *triage);
void triage_loops(struct triage *triage);
void triage_spills(struct triage *triage);

// Rows from `start` up to `end` that share their place and function.
struct spot {
    uint32_t start, end;
    uint32_t roles;   // a bit for each role among them
    uint64_t hotness; // the largest
};

struct spot triage_spot_of(const struct triage *triage, uint32_t row);

static inline bool spot_has(struct spot spot, enum role role)
{
    return spot.roles >> role & 1;
}

// Only loop passes tell.
static inline bool spot_is_in_loop(struct spot spot)
{
    return spot_has(spot, ROLE_LOAD_IN_LOOP) || spot_has(spot, ROLE_LOOP_OBSTACLE);
}

// FATE_REPORTED, unless the remark's function is a library's, or was inlined everywhere and so
// optimized again in each caller.
enum fate triage_fate_by_function(const struct triage *triage, const struct remark *remark);

// Does nothing unless the row is a missed remark.
void triage_settle(struct triage *triage, uint32_t row, enum fate fate);

// A miss at this row with the remark's own hotness, for the caller to adjust and push.
struct miss triage_miss_at(const struct triage *triage, uint32_t row, enum cause_id cause,
                           bool in_loop);

// The weight of a place where there is no profile.
uint64_t triage_estimate(const struct triage *triage, uint32_t row, bool in_loop);

// For each remark that shows that code was generated.
void triage_count_compile(struct triage *triage, const struct remark *remark);

// How often the function was compiled, as for several targets or in several files. 0 if unknown.
uint32_t triage_compiles(const struct triage *triage, uint32_t function);

// Whether the spot has a success in this role for every compile of its function. Rows do not say
// which compile they are from, but they are counted.
bool triage_always_done(const struct triage *triage, struct spot spot, enum role success);

// Pushes a miss, noting whether other compiles had a success in this role at its spot.
void triage_report(struct triage *triage, struct miss miss, struct spot spot, enum role success);

// Of what is in the way of a row's load, or REMARK_NOWHERE.
struct remark_place triage_clobber_place(const struct triage *triage, uint32_t row);

// Of the access whose value could have served instead, or REMARK_NOWHERE.
struct remark_place triage_earlier_place(const struct triage *triage, uint32_t row);

// Stands for a function as it is written: all instantiations of a template have the same.
uint64_t triage_source_key(const struct triage *triage, uint32_t function);

// Takes TRIAGE_NONE.
struct callee triage_callee(const struct triage *triage, uint32_t function);

// The id of a string, or TRIAGE_NONE.
uint32_t triage_string(const struct triage *triage, const char *text);

static inline const struct remark_rule *triage_rule(const struct triage *triage, uint32_t row)
{
    return &remark_rules[triage->rules[row]];
}

static inline const struct remark_argument *triage_callee_of(const struct triage *triage,
                                                             uint32_t row)
{
    return remark_find_argument(triage->table, &triage->table->rows.items[row], triage->callee_key);
}

static inline bool role_is_missed_call(enum role role)
{
    return role == ROLE_CALL_UNSEEN || role == ROLE_CALL_REFUSED || role == ROLE_CALL_INDIRECT;
}

static inline bool role_is_missed_load(enum role role)
{
    return role == ROLE_LOAD_CLOBBERED || role == ROLE_LOAD_IN_LOOP;
}

static inline bool role_is_about_loop(enum role role)
{
    return role >= ROLE_LOOP_DONE;
}

static inline bool triage_saw_code(const struct triage *triage)
{
    return triage->tally[TALLY_FRAMES];
}

static inline uint64_t triage_hotness(const struct triage *triage, uint32_t row)
{
    return remark_hotness(triage->table, &triage->table->rows.items[row]);
}

static inline bool triage_has_hotness(const struct triage *triage, uint32_t row)
{
    return remark_hotness_source(triage->table, &triage->table->rows.items[row]) != HOTNESS_NONE;
}

// Stands for all rows of `function` in the stretch that `row` is in.
static inline uint64_t triage_body(const struct triage *triage, uint32_t row, uint32_t function)
{
    return sort_pair(remark_stretch(triage->table, row), function);
}

static inline uint64_t place_hash(struct remark_place place)
{
    return hash_mix(hash_mix(0, place.file), (uint64_t)place.line << 32 | place.column);
}

static inline bool place_equal(struct remark_place a, struct remark_place b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}
