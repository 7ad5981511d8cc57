#include "coordinator/analysis/remarks/remedies.h"

#include <stddef.h>

#define FOR_BOTH(action, text) \
    {action, text}, \
    { \
        action, text \
    }
#define OTHER_ROUNDING "sums in another order, which rounds differently"

// clang-format off
static const struct remedy
    lto = {"link-time optimization", NULL, FOR_BOTH(REMEDY_FLAG, "-flto")},
    full_lto = {"full link-time optimization", NULL, {REMEDY_FLAG, "-flto=full"}, {0}},
    no_interposition = {"assume that no function is replaced at load time", NULL,
                        FOR_BOTH(REMEDY_FLAG, "-fno-semantic-interposition")},
    no_errno = {"let math functions leave errno alone", NULL,
                FOR_BOTH(REMEDY_FLAG, "-fno-math-errno")},
    native = {"use all of this processor's instructions",
              "the program then needs a processor like this one",
              FOR_BOTH(REMEDY_FLAG, "-march=native")},
    for_speed = {"optimize the file for speed", NULL, FOR_BOTH(REMEDY_FLAG_FOR_FILE, "-O2")},
    profile = {"profile-guided optimization", NULL, FOR_BOTH(REMEDY_PROFILE, "-fprofile-use")},
    reassociate = {"allow reassociation in the loop", OTHER_ROUNDING,
                   {REMEDY_BEFORE_LOOP, "_Pragma(\"clang loop vectorize(enable)\")"},
                   {REMEDY_ON_FUNCTION, "__attribute__((optimize(\"associative-math\", "
                                        "\"no-signed-zeros\", \"no-trapping-math\")))"}},
    independent = {"declare the loop's iterations independent",
                   "promises that no iteration touches what another one writes",
                   {REMEDY_BEFORE_LOOP, "_Pragma(\"clang loop vectorize(assume_safety)\")"},
                   {REMEDY_BEFORE_LOOP, "_Pragma(\"GCC ivdep\")"}},
    force_vectors = {"overrule the estimate for the loop",
                     "if the loop sums floating-point values, it " OTHER_ROUNDING,
                     {REMEDY_BEFORE_LOOP, "_Pragma(\"clang loop vectorize_width(4)\")"}, {0}},
    restricted = {"declare the pointer parameters __restrict",
                  "promises that the pointers never lead to the same memory",
                  FOR_BOTH(REMEDY_RESTRICT, "__restrict")},
    always_inline = {"mark the callee always_inline", NULL,
                     FOR_BOTH(REMEDY_ON_CALLEE, "__attribute__((always_inline))")},
    may_inline = {"remove noinline", NULL, FOR_BOTH(REMEDY_DROP_NOINLINE, "")};

static const struct remedies table[CAUSE_COUNT] = {
    [CAUSE_CALL_ACROSS_FILES] = {{&lto}, NULL},
    [CAUSE_CALL_NOT_IMPORTED] = {{&full_lto}, NULL},
    [CAUSE_CALL_INTERPOSABLE] = {{&no_interposition}, NULL},
    [CAUSE_LOOP_MATH_ERRNO] = {{&no_errno}, NULL},
    [CAUSE_LOOP_FLOAT_ORDER] = {{&reassociate}, NULL},
    [CAUSE_LOOP_ALIASING] = {{&restricted, &independent}, NULL},
    [CAUSE_LOOP_SIZE] = {{&for_speed}, NULL},
    [CAUSE_LOOP_CALL] = {{&always_inline}, NULL},
    [CAUSE_LOOP_DEPENDENCE] = {{&independent}, NULL},
    [CAUSE_LOOP_NOT_PROFITABLE] = {{&native, &force_vectors}, NULL},
    [CAUSE_INLINE_TOO_COSTLY] = {{&always_inline, &profile}, NULL},
    [CAUSE_INLINE_FORBIDDEN] = {{&may_inline}, NULL},
    [CAUSE_INLINE_IMPOSSIBLE] = {{&may_inline}, NULL},
    [CAUSE_LOAD_IN_LOOP] = {{&restricted}, NULL},
    [CAUSE_LOAD_AFTER_STORE] = {{&restricted}, NULL},
    [CAUSE_SPILLS] = {{&profile}, NULL},
    [CAUSE_LOOP_VOLATILE] = {{0}, "only a person knows whether one read is enough"},
    [CAUSE_LOOP_EXIT] = {{0}, "the loop's bound or its exit must be rewritten"},
    [CAUSE_LOOP_SENTINEL] = {{0}, "the count must be worked out before the loop"},
    [CAUSE_LOOP_BRANCHES] = {{0}, "the loop's branches must be rewritten"},
    [CAUSE_LOOP_CARRIED_VALUE] = {{0}, "it takes another algorithm"},
    [CAUSE_INLINE_TARGET] = {{0}, "only a person knows which processors the caller must run on"},
    [CAUSE_INLINE_VARARGS] = {{0}, "it takes a new function"},
    [CAUSE_INLINE_RECURSIVE] = {{0}, "the recursion must be rewritten"},
    [CAUSE_LOAD_CONDITIONAL] = {{0}, "only a person knows whether the address is always valid"},
    [CAUSE_LOAD_AFTER_CALL] = {{0}, "only a person knows what the callee may change"},
};
// clang-format on

struct remedies remedies_of(enum cause_id cause)
{
    struct remedies remedies = table[cause];
    if (!remedies.needs_person)
        remedies.needs_person = "no flag or small edit is known for this cause and compiler";
    return remedies;
}
