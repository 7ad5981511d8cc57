// The sentences and tables that every form of a comparison's report shares.
#pragma once

#include "coordinator/analysis/diff/gate.h"
#include "coordinator/print/sheet.h"

#define TOTALS_SHEET "diff_totals"

// "Failed: size=5% fired", "Passed" and so on.
void summary_add_verdict(struct buffer *out, const struct comparison *comparison);

// The class of a banner for the verdict: "good", "bad" or "warn".
const char *summary_tone(const struct comparison *comparison);

// "45 optimizations lost, 0 gained, 2 changed".
void summary_add_counts(struct buffer *out, const struct comparison *comparison);

// "45 places, hotness 1,200, 3 suppressed".
void summary_add_extent(struct buffer *out, const struct change_cause *cause);

// "fired", "held", "unchecked" or "suppressed".
const char *rule_status_name(enum rule_status status);

// The rule's label and status, with its reason and what kept it from being checked.
void summary_add_rule(struct buffer *out, const struct rule_result *result);

void summary_add_breach(struct buffer *out, const struct breach *breach);

// "0123456789 Its subject".
void summary_add_commit(struct buffer *out, const struct commit *commit);

// The shifts that a rule fired on come first in their sheet, and then those that are covered.
size_t summary_row_of_shift(const struct shifts *shifts, size_t number);

// What a suppression names, how much it covered, and its reason.
void summary_add_suppression(struct buffer *out, const struct comparison *comparison, size_t index);

// The gap's message, with the reason if it is suppressed.
void summary_add_gap(struct buffer *out, const struct gap *gap);

// "Lost", "Gained" or "Changed".
const char *change_kind_title(enum change_kind kind);

// Adds the totals, then each metric's first shifts, all in the section "Figures".
enum { SUMMARY_MOST_SHIFTS = 200 };
void summary_add_figures(struct sheet_list *sheets, const struct comparison *comparison);

// Adds a table of the causes of one kind of change. It holds just its first rows, unless that is 0.
struct sheet *summary_add_causes(struct sheet_list *sheets, const struct comparison *comparison,
                                 enum change_kind kind, size_t first_rows);
