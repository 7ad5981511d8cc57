// The names that --demangler gives a report. In a build that is split, each partition sends its
// names and gets their glosses back. The coordinator keeps none but those that it shows itself.
#pragma once

#include "coordinator/report/views/view.h"

// `command` is NULL without the option, and on a partition. False as board_meet is, or after a
// complaint.
bool told_names_learn(struct report *report, const char *command);

// On the coordinator: adds those of the partitions' glosses that are wanted.
void told_names_recall(const struct report *report, struct glosses *glosses,
                       bool (*wanted)(const void *context, struct bytes name), const void *context);

// The same for the names that its findings quote, once they are ranked.
void told_names_recall_quoted(struct report *report);
