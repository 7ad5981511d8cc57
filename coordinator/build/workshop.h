// Where the user's build and workload run: a private copy of the checkout. Where the system allows,
// they see the copy at the checkout's own path, so that a build folder which is already configured
// works, and paths in the program are those that the user ships.
#pragma once

#include "coordinator/build/compile_line.h"
#include "coordinator/console/interrupt.h"
#include "proto/model/surroundings.h"

extern const struct bytes preload_library; // preload.c, as the build embeds it

struct workshop_settings {
    const char *checkout; // or NULL, to find it
    bool in_place;
};

struct workshop {
    struct arena *arena;
    struct interrupt *interrupt;
    const char *folder;   // of all that is made here; removed at the end
    const char *checkout; // absolute
    const char *copy;     // the checkout itself, if it is built in place
    const char *seen_as;  // the copy's path to the build: one of those two
    const char *start;    // the user's working folder, as the build sees it
    const char *left_out; // of the copy
    const char *self;     // this program
};

// False after a complaint. Call workshop_close either way. `output` is left out of the copy.
bool workshop_open(struct workshop *shop, const struct workshop_settings *settings,
                   const char *work_dir, const char *output, struct arena *arena,
                   struct interrupt *interrupt);
void workshop_close(struct workshop *shop);
// Makes the copy what the checkout is, with everything still to be compiled. False after a
// complaint.
bool workshop_refresh(struct workshop *shop);
const char *workshop_path(const struct workshop *shop, const char *name);
struct surroundings workshop_surroundings(const struct workshop *shop);
// The user's words, with the checkout's path as the build must see it.
struct text_list workshop_words(const struct workshop *shop, struct text_list words);
struct text_list workshop_shell(const struct workshop *shop, const char *command);

// What the compilers' wrapper is to do.
struct wrapper_orders {
    const char *steps;                 // the folder for them; or NULL to keep nothing
    const char *flags[COMPILER_COUNT]; // to add, as wrapper_terms.h says; or NULL
};

struct errand {
    struct text_list words;
    const char *folder;                  // NULL for the user's
    const struct wrapper_orders *orders; // NULL leaves compilers alone
    const char *variable;                // "NAME=VALUE" for its environment; or NULL
    const char *output, *errors;         // files; NULL for our standard error
    uint64_t time_limit_us;              // or 0
};

struct errand_end {
    int status; // as a shell gives it: 127 if it could not be run, and 128 more for a signal
    bool timed_out;
    uint64_t wall_us;
};

// Its standard input is empty. Whatever it leaves running is ended. Any thread may call this.
struct errand_end workshop_run(const struct workshop *shop, const struct errand *errand);
