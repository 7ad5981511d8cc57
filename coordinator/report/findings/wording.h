// The words of a finding, which every format shares. Each function appends printable text. In a
// title and in the note on ranking, `backquotes` mark code.
#pragma once

#include "coordinator/report/views/view.h"

void finding_add_title(struct buffer *out, const struct finding *finding);

// What the compiler said at a place, with short names.
void finding_add_detail(struct buffer *out, const struct report *report,
                        const struct finding_place *place);

// Blank unless findings are ranked by samples of the time.
struct cell finding_time_share(const struct findings *findings, const struct finding *finding);
// "12.5% of the run's time", or else "hotness 1,200".
void finding_add_weight(struct buffer *out, const struct findings *findings,
                        const struct finding *finding);
// "file.c:12"
void finding_add_location(struct buffer *out, struct bytes file, uint32_t line);

// How the findings are ranked, and how to do better.
void findings_add_ranking_note(struct buffer *out, const struct findings *findings);

// Whether a summary shows the finding at `index`: the first ten, every set-up mistake, and the
// first of each other area.
bool finding_leads(const struct findings *findings, size_t index);

// The finding's weightiest place; all empty if it has none.
static inline struct finding_place finding_first_place(const struct finding *finding)
{
    return finding->place_count ? finding->places[0] : (struct finding_place){0};
}
