#include "coordinator/analysis/remarks/causes.h"

// clang-format off
static const struct cause causes[CAUSE_COUNT] = {
    [CAUSE_NO_REMARKS] = {
        "setup-no-remarks", AREA_SETUP, GROUP_ALL,
        "No optimization remarks",
        "The build left no optimization remarks",
        "Without remarks, nothing says which optimizations were missed.",
        "Compile with `-fsave-optimization-record` (clang and GCC) and analyse the folder that "
        "holds the objects."},
    [CAUSE_OBJECTS_WITHOUT_REMARKS] = {
        "setup-objects-without-remarks", AREA_SETUP, GROUP_ALL,
        "Objects without remarks",
        "{figure} no remarks ({subject}); a compiler cache?",
        "Nothing in this report is about the optimization of that code. A hit in a compiler cache "
        "restores an object without its remarks.",
        "Compile every file with `-fsave-optimization-record`, and with `CCACHE_DISABLE=1`."},
    [CAUSE_STALE_REMARKS] = {
        "setup-stale-remarks", AREA_SETUP, GROUP_ALL,
        "Remarks from another compile",
        "{figure} remarks from another compile ({subject}); a compiler cache?",
        "The remarks describe other code than the object holds. A hit in a compiler cache restores "
        "an object, and leaves the previous compile's remarks beside it.",
        "Build again in an empty folder, with `CCACHE_DISABLE=1`."},
    [CAUSE_NO_LINK_REMARKS] = {
        "setup-no-link-remarks", AREA_SETUP, GROUP_ALL,
        "No remarks from the LTO link",
        "The remarks of the LTO link step {figure} missing",
        "No remark comes from code generation. With LTO, that and much of the inlining and "
        "vectorizing happen in the linker, so many misses here may be made good there.",
        "Pass `-fsave-optimization-record` to the link command too, and analyse the "
        "files that it writes beside the program: `*opt.ld.yaml*`, or GCC's `*.ltrans*`."},
    [CAUSE_NO_LINK_HOTNESS] = {
        "setup-no-link-hotness", AREA_SETUP, GROUP_ALL,
        "No hotness from the LTO link",
        "The remarks of the LTO link step have no hotness",
        "The compile step's have, so what only the linker reports, such as spills and scalar "
        "loops, ranks too low here.",
        "Pass `-fdiagnostics-show-hotness` to the link command."},
    [CAUSE_NOT_OPTIMIZED] = {
        "setup-not-optimized", AREA_SETUP, GROUP_ALL,
        "Not an optimized build",
        "The build seems not to be optimized",
        "Every remark comes from code generation and none from the optimizer.",
        "Compile with `-O2`, as the code that you ship is."},
    [CAUSE_NO_DEBUG_INFO] = {
        "setup-no-debug-info", AREA_SETUP, GROUP_ALL,
        "No debug information",
        "Debug information is missing: {figure}",
        "Debug information ties remarks and samples to source lines, and is what location "
        "coverage measures.",
        "Compile with `-g`, and do not strip the files that you analyse."},
    [CAUSE_PROFILE_MISMATCH] = {
        "setup-profile-mismatch", AREA_SETUP, GROUP_ALL,
        "The profile matches nothing",
        "The profile matches nothing in this build",
        "None of the build's code has a count, so the profile can neither guide the compiler nor "
        "rank these findings. It may be another program's, or from a run that did no work.",
        "Build these sources with `-fprofile-generate`, run a real workload, merge the result, "
        "and give that file to `-fprofile-use`."},
    [CAUSE_STALE_PROFILE] = {
        "stale-profile", AREA_SETUP, GROUP_ALL,
        "Stale profile",
        "The profile is stale: {figure} of its samples fit no code",
        "These functions were changed, renamed or removed after the profile was taken. The "
        "compiler drops their samples, and may optimize hot code as if it were cold.",
        "Take a new profile from a build of today's sources, and give that to "
        "`-fprofile-sample-use`."},

    [CAUSE_CALL_ACROSS_FILES] = {
        "call-across-files", AREA_SPEED, GROUP_ALL,
        "Calls across files",
        "{n} call{s} across files cannot be inlined without LTO",
        "The callee is in another file of this project, and the compiler sees one file at a time.",
        "Turn on link-time optimization: compile and link with `-flto` (or clang's "
        "`-flto=thin`). For a few small callees, define them `static inline` in a header."},
    [CAUSE_CALL_NOT_IMPORTED] = {
        "call-not-imported", AREA_SPEED, GROUP_ALL,
        "Calls that LTO leaves out",
        "LTO leaves out {n} call{s} across files",
        "LTO is on, but the caller still cannot see the callee. ThinLTO imports only small "
        "functions, and no LTO looks into a file that was compiled without it.",
        "Link with `-Wl,-mllvm,-import-instr-limit=1000` or use `-flto=full`, and see that the "
        "callee's file is compiled with `-flto` too."},
    [CAUSE_CALL_INTERPOSABLE] = {
        "call-interposable", AREA_SPEED, GROUP_ALL,
        "Callee may be replaced",
        "{n} call{s} cannot be inlined because the callee may be replaced",
        "A weak function, or one that a shared library exports, may be overridden when the "
        "program is linked or loaded.",
        "Compile with `-fno-semantic-interposition`, and remove `__attribute__((weak))` where "
        "nothing overrides it."},

    [CAUSE_LOOP_MATH_ERRNO] = {
        "loop-math-errno", AREA_SPEED, GROUP_ALL,
        "Loop calls a math function",
        "A math function that may set `errno` keeps {n} loop{s} scalar",
        "A function such as `sqrt` must stay a real call for as long as it may set `errno`.",
        "Compile with `-fno-math-errno`, if the code does not read `errno` after math calls."},
    [CAUSE_LOOP_FLOAT_ORDER] = {
        "loop-float-order", AREA_SPEED, GROUP_ALL,
        "Loop sums floating-point values",
        "The order of floating-point operations keeps {n} loop{s} scalar",
        "Vectors would add the values in another order, which rounds differently.",
        "If other rounding will do, put `#pragma clang fp reassociate(on)` at the start of the "
        "function's body (clang), or compile with `-ffast-math`."},
    [CAUSE_LOOP_ALIASING] = {
        "loop-aliasing", AREA_SPEED, GROUP_ALL,
        "Loop's arrays may overlap",
        "Arrays that may overlap keep {n} loop{s} scalar",
        "The compiler cannot prove that the loop's stores leave what it reads alone, and cannot "
        "cheaply check that at run time.",
        "If the arrays never overlap, declare the pointers `__restrict`, or put "
        "`#pragma clang loop vectorize(assume_safety)` (GCC: `#pragma GCC ivdep`) before the loop."},
    [CAUSE_LOOP_SIZE] = {
        "loop-size", AREA_SPEED, GROUP_ALL,
        "Loop is optimized for size",
        "Optimizing for size keeps {n} loop{s} scalar",
        "The vector loop needs run-time checks or a scalar tail, and those are not added to code "
        "that is optimized for size, nor to a loop that is known to turn only a few times.",
        "If the file is compiled for size, move the loop to one that is compiled with `-O2`."},
    [CAUSE_LOOP_VOLATILE] = {
        "loop-volatile", AREA_SPEED, GROUP_ALL,
        "Loop has a volatile or atomic access",
        "A volatile or atomic access keeps {n} loop{s} scalar",
        "Each such access must happen by itself, and in order.",
        "If one read is enough, read the value into a local variable before the loop."},
    [CAUSE_LOOP_CALL] = {
        "loop-call", AREA_SPEED, GROUP_BY_CALLEE,
        "Loop calls a function",
        "{call} keeps {n} loop{s} scalar",
        "A call that is not inlined handles one element at a time.",
        "Let the callee be inlined, by defining it `static inline` where the loop can see it, or "
        "move the call out of the loop."},
    [CAUSE_LOOP_DEPENDENCE] = {
        "loop-dependence", AREA_SPEED, GROUP_ALL,
        "Loop reads what it wrote",
        "A dependence through memory keeps {n} loop{s} scalar",
        "One iteration may read what an earlier one wrote, so they cannot run side by side.",
        "Write the results to a separate array. If the iterations are in fact independent, put "
        "`#pragma clang loop vectorize(assume_safety)` before the loop."},
    [CAUSE_LOOP_NOT_PROFITABLE] = {
        "loop-not-profitable", AREA_SPEED, GROUP_ALL,
        "Vectors would not pay on this target",
        "Vectors would not pay on this target in {n} loop{s}",
        "The loop could be vectorized, but the target lacks instructions that would make it "
        "faster, such as masked stores or gathers.",
        "Compile for the processors that you run on, for example with `-march=x86-64-v3`. To "
        "overrule clang's estimate, put `#pragma clang loop vectorize_width(4)` before the loop, "
        "and measure."},
    [CAUSE_LOOP_EXIT] = {
        "loop-exit", AREA_SPEED, GROUP_ALL,
        "Loop's trip count is unknown",
        "An unknown trip count keeps {n} loop{s} scalar",
        "The loop leaves early, or its end depends on memory that it reads as it goes.",
        "If the bound is in memory, copy it into a local variable before the loop. If a short "
        "search leaves early, collect the result in a flag and let it run to its end. If there is "
        "no bound, work out the count first."},
    [CAUSE_LOOP_SENTINEL] = {
        "loop-sentinel", AREA_SPEED, GROUP_ALL,
        "Loop has no bound",
        "The lack of a bound keeps {n} loop{s} scalar",
        "The loop ends on a value that it reads or computes as it goes, such as a string's NUL.",
        "Work out the count before the loop, for a string with `strlen`, and count up to that."},
    [CAUSE_LOOP_BRANCHES] = {
        "loop-branches", AREA_SPEED, GROUP_ALL,
        "Loop's body branches",
        "Branches keep {n} loop{s} scalar",
        "The loop's body has control flow, such as a conditional store or an early exit, that "
        "the compiler cannot turn into a choice of values.",
        "Where a branch only decides what is stored, choose the value with `?:` and store it on "
        "every iteration."},
    [CAUSE_LOOP_CARRIED_VALUE] = {
        "loop-carried-value", AREA_SPEED, GROUP_ALL,
        "Loop carries a value",
        "A value carried between iterations keeps {n} loop{s} scalar",
        "Each iteration needs the previous one's result, and that is no plain sum, product, "
        "minimum or maximum.",
        "Compute the value from the index where you can, or move the recurrence into a loop of "
        "its own so that the rest can be vectorized."},

    [CAUSE_INLINE_TOO_COSTLY] = {
        "inline-too-costly", AREA_SPEED, GROUP_BY_CALLEE,
        "Callee is too large to inline",
        "{callee} is too large to inline at {n} call{s}",
        "The callee's size is over the inliner's limit for these calls.",
        "Move the callee's rare paths into a `noinline` function so that the common path fits. If it is "
        "only just over the limit, mark it `__attribute__((always_inline))`."},
    [CAUSE_INLINE_FORBIDDEN] = {
        "inline-forbidden", AREA_SPEED, GROUP_BY_CALLEE,
        "Callee is marked noinline",
        "{callee} is marked `noinline`, which holds back {n} call{s}",
        "An attribute forbids inlining, whatever it would gain.",
        "Remove `__attribute__((noinline))`, unless it keeps a rare path out of line."},
    [CAUSE_INLINE_TARGET] = {
        "inline-target", AREA_SPEED, GROUP_BY_CALLEE,
        "Callee has other target features",
        "{callee} is compiled for other target features than {n} caller{s}",
        "Code that may use more instructions than its caller cannot be inlined into it.",
        "Give the caller the same `__attribute__((target(...)))`, and choose between versions "
        "further out."},
    [CAUSE_INLINE_VARARGS] = {
        "inline-varargs", AREA_SPEED, GROUP_BY_CALLEE,
        "Callee is variadic",
        "{callee} is variadic, so {n} call{s} cannot be inlined",
        "A function that uses `va_start` needs a stack frame of its own.",
        "Give the common case a function with fixed parameters."},
    [CAUSE_INLINE_RECURSIVE] = {
        "inline-recursive", AREA_SPEED, GROUP_BY_CALLEE,
        "Callee is recursive",
        "{callee} is recursive, so {n} call{s} cannot be inlined",
        "A function that calls itself is not inlined, not even into other callers.",
        "Turn the recursion into a loop."},
    [CAUSE_INLINE_IMPOSSIBLE] = {
        "inline-impossible", AREA_SPEED, GROUP_BY_CALLEE,
        "Callee cannot be inlined",
        "{callee} cannot be inlined, which holds back {n} call{s}",
        "Something in the callee rules inlining out: `setjmp`, `va_start`, a computed `goto`, or "
        "a `noinline` attribute.",
        "Move what rules it out, such as a call of setjmp, into a function of its own, so that "
        "the common path can be inlined."},

    [CAUSE_LOAD_IN_LOOP] = {
        "load-in-loop", AREA_SPEED, GROUP_BY_FUNCTION,
        "Loop reads the same address each time",
        "{function} repeats {n} load{s} inside a loop",
        "The address never changes, but a store or call in the loop might change what is there.",
        "If the loop does not change the value, read it into a local variable before the loop, or "
        "declare the pointers that the loop stores through `__restrict`."},
    [CAUSE_LOAD_CONDITIONAL] = {
        "load-conditional", AREA_SPEED, GROUP_BY_FUNCTION,
        "Loop reads the same address under a condition",
        "{function} repeats {n} conditional load{s} in a loop",
        "The value never changes, but it is read only under a condition, and reading it sooner "
        "might fault.",
        "If the address is always valid, read it into a local variable before the loop."},
    [CAUSE_LOAD_AFTER_CALL] = {
        "load-after-call", AREA_SPEED, GROUP_BY_CLOBBER,
        "A call forces loads to be repeated",
        "{call} makes {function} repeat {n} load{s}",
        "The value was at hand before the call, but for all the compiler knows the call changes it.",
        "If the call leaves the value alone, keep it in a local variable. Declare the callee "
        "`__attribute__((pure))` if it writes no memory, or `__attribute__((noreturn))` if it "
        "never returns."},
    [CAUSE_LOAD_AFTER_STORE] = {
        "load-after-store", AREA_SPEED, GROUP_BY_CLOBBER,
        "A store forces loads to be repeated",
        "A store makes {function} repeat {n} load{s}",
        "The value was at hand before the store, but the two pointers might be the same. A store "
        "through `char *` might change anything.",
        "If the store leaves the value alone, keep it in a local variable, or declare the "
        "pointers `__restrict`."},
    [CAUSE_SPILLS] = {
        "spills", AREA_SPEED, GROUP_BY_FUNCTION,
        "Registers are spilled",
        "{function} runs out of registers: {figure}",
        "More values are live at once than there are registers, so some go to the stack and back. "
        "A call makes that worse, because most registers do not survive it.",
        "Split the loop so that each part keeps fewer values live, or move calls out of it."},
    [CAUSE_LOOP_OTHER] = {
        "loop-other", AREA_SPEED, GROUP_BY_TOPIC,
        "Loop stays scalar",
        "An uncommon reason, {subject}, keeps {n} loop{s} scalar",
        "This reason is not a common one, so there are only the compiler's own words for it.",
        "List these remarks with `optmill query`, giving `--pass` and `--name` as in the title."},
    [CAUSE_OTHER] = {
        "other", AREA_SPEED, GROUP_BY_TOPIC,
        "Missed optimization",
        "An uncommon optimization, {subject}, is missed in {n} place{s}",
        "This cause is not a common one, so there are only the compiler's own words for it.",
        "List these remarks with `optmill query`, giving `--pass` and `--name` as in the title."},

    [CAUSE_SLOW_HEADER] = {
        "slow-header", AREA_COMPILE_TIME, GROUP_ALL,
        "Header is slow to compile",
        "{subject} takes {figure}",
        "The header, with all that it includes, is parsed again for each file that includes it.",
        "Include it only where it is needed, or precompile it: build it once with "
        "`-x c++-header` and pass `-include-pch`."},
    [CAUSE_SLOW_TEMPLATE] = {
        "slow-template", AREA_COMPILE_TIME, GROUP_ALL,
        "Template is instantiated again and again",
        "Instantiating {subject} takes {figure}",
        "Each file that uses the template with these arguments instantiates it again.",
        "Declare the instantiation `extern template` in the header, and instantiate it in one "
        "source file."},
    [CAUSE_SLOW_FUNCTION] = {
        "slow-function", AREA_COMPILE_TIME, GROUP_ALL,
        "Function is slow to compile",
        "Optimizing {function} takes {figure}",
        "Many passes take more than twice as long on a function that is twice as large.",
        "Split it into smaller `noinline` functions. If its speed does not matter, mark it "
        "`__attribute__((optnone, noinline))`."},
    [CAUSE_SLOW_FILE] = {
        "slow-file", AREA_COMPILE_TIME, GROUP_ALL,
        "File is slow to compile",
        "{subject} takes {figure}",
        "A parallel build cannot finish sooner than its slowest file.",
        "Split the file, so that its parts compile side by side."},

    [CAUSE_LOST_VARIABLES] = {
        "lost-variables", AREA_DEBUGGING, GROUP_ALL,
        "Variables have lost their locations",
        "A debugger sees less than half of the variables' lives in {n} function{s}",
        "The optimizer drops a value after its last use, and a debugger then shows it as "
        "optimized out.",
        "Compile the files that you need to debug with `-fextend-variable-liveness` (clang 21 "
        "and later), which costs some speed, or with `-O0`."},
};
// clang-format on

const struct cause *cause_of(enum cause_id id)
{
    return &causes[id];
}

const char *area_name(enum area area)
{
    static const char *const names[] = {[AREA_SETUP] = "setup",
                                        [AREA_SPEED] = "speed",
                                        [AREA_COMPILE_TIME] = "compile-time",
                                        [AREA_DEBUGGING] = "debugging"};
    return names[area];
}
