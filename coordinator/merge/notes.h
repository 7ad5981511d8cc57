// The board's notes as they travel, and the task that adds them up. Keys are spread over several
// such tasks, so that none has to hold all.
#pragma once

#include "coordinator/merge/reduce.h"

// A note is its key, its verb, and then an amount or a value if the verb has one.
enum verb { VERB_ADD, VERB_TELL, VERB_ASK, VERB_ASK_FOR_TWO, VERB_ASK_IF_ANY, VERB_COUNT };

// Takes each member's PORT_NOTES, and stores PORT_ANSWERS under the same key. An answer is its key,
// its sum, a count, and that many values as one sized run.
void notes_combine(struct reduction *task);
