// What `try` found, in words and as try.json.
#pragma once

#include "coordinator/analysis/trials/trial.h"

const char *trial_verdict_name(enum trial_verdict verdict);
// "time -12.3% (-14.0% to -10.1%)"; nothing if it was not timed.
void trial_add_change(struct buffer *out, const struct trial *trial);
// "code +120 B"; nothing if it was not built.
void trial_add_cost(struct buffer *out, const struct trials *trials, const struct trial *trial);
// Between spaces.
void trial_add_flags(struct buffer *out, const struct trial *trial);
// Its verdict, change, cost and detail, on one line.
void trial_add_outcome(struct buffer *out, const struct trials *trials, const struct trial *trial);
// A few sentences on the winners together, and on what the results cannot show.
void trials_add_conclusion(struct buffer *out, const struct trials *trials);

void trials_print_text(const struct trials *trials, struct buffer *out);
void trials_print_json(const struct trials *trials, struct buffer *out);
