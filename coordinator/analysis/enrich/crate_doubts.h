// Settles whose a line is, where several crates have a file of its spelling. Whoever holds the
// remarks lists their doubts, and whoever holds the claims settles them.
#pragma once

#include "coordinator/analysis/enrich/crate_claims.h"

struct crate_doubt {
    uint64_t subject; // doubts with one subject get one answer, which must hold for all
    struct bytes file;
    uint32_t line;
    uint64_t function; // the hash of its name
    bool starts_there; // or else the line is somewhere in the function's code
};

// It saves time if those of one function follow one another.
void crate_doubt_encode(const struct crate_doubt *doubt, struct buffer *letter);

struct crate_verdict {
    uint32_t file; // a string
    uint32_t root; // in the claims' roots
};

struct crate_verdicts {
    struct id_map subjects;
    ARRAY(struct crate_verdict) all; // by id in `subjects`
};

// Takes the letters to their end. Start with zeroed verdicts.
void crate_doubts_settle(struct crate_verdicts *verdicts, const struct crate_claims *claims,
                         const struct remark_table *table, struct letters doubts);
void crate_verdicts_free(struct crate_verdicts *verdicts);
