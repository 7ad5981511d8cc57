// What to fix first: a build's problems, grouped by root cause and ranked.
#pragma once

#include "coordinator/analysis/compile/compile_times.h"
#include "coordinator/analysis/findings/fate.h"
#include "coordinator/analysis/remarks/causes.h"
#include "coordinator/analysis/remarks/ownership.h"
#include "coordinator/analysis/remarks/selection.h"
#include "coordinator/merge/dataset.h"

enum { FINDING_MOST_PLACES = 20 };

struct findings_settings {
    struct ownership_settings ownership;
    struct optional_number limit; // on findings about speed
};

extern const struct option_group findings_options;

// Text is borrowed from the dataset, or from the findings' arena.
struct quoted_argument {
    struct bytes key, value, file;
    uint32_t line;
};

// A remark's message, apart from the partition that has it.
struct quote {
    struct bytes file; // where the remark lies, if that is not the finding's place
    uint32_t line;
    struct quoted_argument *arguments;
    size_t count;
    uint32_t compiles_missed, compiles; // both 0, unless other compiles of the function succeeded
};

struct finding_place {
    struct bytes function; // a linkage name
    struct bytes file;
    uint32_t line, column;
    uint64_t hotness;
    // What there is to say about the place: a remark, or else a text.
    const struct quote *reason;
    struct bytes note;
};

struct finding {
    enum cause_id cause;
    struct bytes callee;          // a linkage name, or empty
    struct bytes subject, figure; // for the title; see causes.h
    uint64_t hotness, estimate;   // summed over all of its places
    uint64_t count;
    struct finding_place *places; // the weightiest first, and at most FINDING_MOST_PLACES
    size_t place_count;
};

enum ranking { RANKED_BY_ESTIMATE, RANKED_BY_PROFILE, RANKED_BY_REMARKS, RANKED_BY_RECORDING };

struct findings {
    // Set-up mistakes, then speed, compile time and debugging, then mistakes that are only
    // suspected.
    ARRAY(struct finding) rows;
    uint64_t left_out; // findings on speed that are past the limit
    enum ranking ranking;
    uint64_t run_samples; // if hotness is samples of the time: how many the whole run has
    uint64_t fate_counts[FATE_COUNT]; // of the selected remarks
    const uint8_t *fates;             // an enum fate for each row of the remark table
    struct triage *triage;
    struct arena arena;
};

struct findings_request {
    const struct dataset *dataset;
    const struct ownership *ownership;
    const struct remark_selection *selection; // the other remarks still count as evidence
    const struct compile_facts *compiles;     // needed only to rank
    struct optional_number limit;
};

// False as board_meet is. Call findings_free either way.
bool findings_triage(struct findings *findings, const struct findings_request *request);

// After another meeting, and not in a partition.
void findings_rank(struct findings *findings, const struct findings_request *request);

void findings_free(struct findings *findings);
