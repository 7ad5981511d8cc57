// Which function's source holds a line.
//
// A remark names the function that was being optimized, so a miss in a helper comes once for each
// caller that it was inlined into. The edit that mends them all is in the helper. Remarks do not
// say where a function ends, so a line is taken to be in the last one that starts above it.
#pragma once

#include "coordinator/analysis/findings/triage.h"

// In this order. Each `share` is before one of triage's two meetings, and the other two come
// between.
void holders_share_starts(const struct triage *triage);
void holders_take_starts(struct triage *triage);
void holders_find_inlined_loops(struct triage *triage);
void holders_share(struct triage *triage);
void holders_free(struct holders *holders);

// Whether no function, not even a lambda, starts after `start` and up to `later`.
bool holders_same_body(const struct triage *triage, struct remark_place start,
                       struct remark_place later);

struct holder holder_of_function(const struct triage *triage, uint32_t function);

// Whether the place is one of the project's lines, and in that function's source.
bool holder_holds(const struct triage *triage, struct holder holder, struct remark_place place);

// The holder of a remark on a loop. If that is not known, the remark's own function.
struct holder holder_of_loop(const struct triage *triage, uint32_t row);

// A load may be repeated only because of the code that it was inlined into. So another function
// answers for it only if that missed it too, in a loop or else for the same reason as this row, or
// if it holds all that the miss is about. False if none does.
bool holder_of_load(const struct triage *triage, uint32_t row, bool in_loop, struct holder *holder);
