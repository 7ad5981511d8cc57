// The part of each cause's advice that a program can follow.
#pragma once

#include "coordinator/analysis/remarks/causes.h"

#include <stdbool.h>

enum remedy_action {
    REMEDY_NONE,
    REMEDY_FLAG,          // for every compile and link
    REMEDY_FLAG_FOR_FILE, // for the file that has the place
    REMEDY_PROFILE,       // an instrumented build, a run, and a build with its profile
    REMEDY_BEFORE_LOOP,   // text to put before the loop
    REMEDY_ON_FUNCTION,   // text to put before the definition of the function that has the place
    REMEDY_ON_CALLEE,     // the same for the callee
    REMEDY_DROP_NOINLINE, // from the callee
    REMEDY_RESTRICT,      // the pointer parameters of the function that has the place
};

struct remedy_step {
    enum remedy_action action;
    const char *text;
};

struct remedy {
    const char *words;
    // What it promises that the compiler cannot check, or what it ties the program to; or NULL.
    const char *caution;
    struct remedy_step clang, gcc;
};

enum { MOST_REMEDIES = 2 };

struct remedies {
    const struct remedy *all[MOST_REMEDIES]; // NULL after the last
    const char *needs_person;                // why there is none
};

struct remedies remedies_of(enum cause_id cause);
