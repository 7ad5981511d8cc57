// What triage needs to know beyond the function at hand, and so perhaps beyond its partition.
#pragma once

#include "coordinator/analysis/findings/triage.h"

// Each tells and asks, before the meeting that the questions below it need.
void triage_share_calls(const struct triage *triage);

bool triage_callee_is_in_project(struct triage *triage, uint32_t callee);

// These two are for a build that is split; otherwise the rows at the place tell.
struct callee_news {
    bool inlined, seen; // in any function, at this place
};

struct callee_news triage_callee_at_place(const struct triage *triage, struct remark_place place,
                                          uint32_t name);
bool triage_loop_at_place(const struct triage *triage, struct remark_place place);

void triage_share_call_places(const struct triage *triage);

// For the place of a remark on a loop, or of what clobbers a load. False if no call was missed
// there.
bool triage_call_place(const struct triage *triage, struct remark_place place,
                       struct call_place *found);
