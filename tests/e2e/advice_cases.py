"""Small programs that each show one cause, and the edits and flags that follow its advice."""
from dataclasses import dataclass, field

CLANG, GCC = "clang-22", "gcc"


@dataclass
class Remedy:
    words: str  # of the advice that this follows
    edits: dict = field(default_factory=dict)
    flags: str = ""
    moved: bool = False  # the cause is set apart, and stays


@dataclass
class Example:
    cause: str
    remark: str  # a pattern in the compiler's own messages, before and not after
    source: str
    remedies: list
    compiler: str = CLANG
    flags: str = ""


def before_loop(pragma):
    return {"for (": f"\n{pragma}\nfor ("}


def chain(count):
    return "".join(f"x = x * {i + 3} ^ table[x & 63]; table[{i}] += x;\n" for i in range(count))


ASSUME_SAFETY = "#pragma clang loop vectorize(assume_safety)"
IVDEP = "#pragma GCC ivdep"
TWO_CALLERS = "int f(int x) { return g(x) + 1; }\nint h(int x) { return g(x + 2) * 3; }\n"
RARE_PATH = ("extern unsigned table[64];\n/* helper */\nint g(unsigned x) {\nif (x > 99) {\n"
             + chain(30) + "}\nreturn x;\n}\n" + TWO_CALLERS)
TOO_COSTLY = [
    Remedy("rare paths into a `noinline` function", {
        "if (x > 99) {\n" + chain(30): "if (x > 99) { return rare(x);",
        "/* helper */": "__attribute__((noinline, cold)) int rare(unsigned x) {\n"
                        + chain(30) + "return x; }"}),
    Remedy("`__attribute__((always_inline))`",
           {"int g(": "__attribute__((always_inline)) static inline int g("}),
]
GATHER = """void f(int *a, int *b, int *c, int n) {
    for (int i = 0; i < n; i++)
        a[i] = b[c[i]] * 3 + a[i] * a[i] * a[i];
}"""
CALL_IN_LOOP = """int g(int);
void f(int *a, int n, int k) {
    for (int i = 0; i < n; i++)
        a[i] += g(k);
}"""
CALL_REMEDIES = [
    Remedy("`static inline`", {"int g(int);": "static inline int g(int x) { return x * 7; }"}),
    Remedy("move the call out of the loop", {"g(k)": "v", "for (": "int v = g(k);\nfor ("}),
]
BOUND_IN_MEMORY = """struct v { int n, *d; };
void f(struct v *v) {
    for (int i = 0; i < v->n; i++)
        v->d[i] *= 3;
}"""
LOCAL_BOUND = Remedy("copy it into a local",
                     {"i < v->n": "i < n", "for (": "int n = v->n;\nfor ("})
UNTIL_NUL = """unsigned f(const char *p) {
    unsigned n = 0;
    for (; *p; p++)
        n += *p == '"';
    return n;
}"""
COUNT_FIRST = {"for (; *p;": "for (const char *end = p + __builtin_strlen(p); p < end;"}
VOLATILE = """void f(volatile int *k, int *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] += *k;
}"""
READ_ONCE = {"+= *k": "+= v", "for (": "int v = *k;\nfor ("}
SUMS = [f"s{i}" for i in range(18)]


def sums_loop(names):
    return ("for (long *p = a; *p; p++) {\n"
            + "".join(f"{name} = {name} * 5 ^ p[{i}];\n" for i, name in enumerate(names)) + "}\n"
            + "".join(f"out[{name[1:]}] = {name};\n" for name in names))


EXAMPLES = [
    Example("call-interposable", "interposable",
            "__attribute__((weak)) int g(int x) { return x * 3; }\n" + TWO_CALLERS,
            [Remedy("remove `__attribute__((weak))`", {"__attribute__((weak))": ""})]),
    Example("call-interposable", "can be overwritten",
            "int g(int x) { return x * 3; }\n" + TWO_CALLERS,
            [Remedy("`-fno-semantic-interposition`", flags="-fno-semantic-interposition")],
            GCC, "-fPIC"),

    Example("inline-too-costly", "'g' not inlined", RARE_PATH, TOO_COSTLY),
    Example("inline-too-costly", r"not inlinable.*-> g\b", RARE_PATH, TOO_COSTLY, GCC,
            "-fno-partial-inlining"),
    Example("inline-forbidden", "noinline function attribute",
            "__attribute__((noinline)) int g(int x) { return x * 3; }\n" + TWO_CALLERS,
            [Remedy("Remove `__attribute__((noinline))`", {"__attribute__((noinline))": ""})]),
    *(Example("inline-target", remark,
              '__attribute__((target("avx2"))) int g(int x) { return x * 3; }\n'
              "int f(int x) { return g(x) + 1; }",
              [Remedy("the same `__attribute__((target(...)))`",
                      {"int f(": '__attribute__((target("avx2"))) int f('})], compiler)
      for compiler, remark in [(CLANG, "conflicting"), (GCC, "option mismatch")]),
    Example("inline-varargs", "varargs", """#include <stdarg.h>
int g(int n, ...) { va_list v; va_start(v, n); n += va_arg(v, int); va_end(v); return n; }
int f(int x) { return g(1, x); }""",
            [Remedy("a function with fixed parameters", {
                "g(1, x)": "g2(1, x)",
                "int f(": "int g2(int n, int x) { return n + x; }\nint f("})]),
    Example("inline-recursive", "recursive", """struct node { struct node *next; int value; };
int g(struct node *p) { return p ? g(p->next) * 3 + p->value : 0; }
int f(struct node *p) { return g(p) + 1; }""",
            [Remedy("Turn the recursion into a loop", {
                "return p ? g(p->next) * 3 + p->value : 0;":
                "int s = 0; for (int k = 1; p; p = p->next, k *= 3) s += k * p->value;"
                "return s;"})]),
    *(Example("inline-impossible", remark, """#include <setjmp.h>
extern jmp_buf env;
int g(int x) { if (x > 99) { return setjmp(env); } return x * 3; }
""" + TWO_CALLERS,
              [Remedy("into a function of its own", {
                  "return setjmp(env);": "return guard();", "int g(": "int guard(void);\nint g("})],
              compiler)
      for compiler, remark in [(CLANG, "'g' not inlined"), (GCC, "function not inlinable")]),

    Example("loop-math-errno", "library call cannot be vectorized", """#include <math.h>
void f(float *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = sqrtf(a[i]);
}""", [Remedy("`-fno-math-errno`, if the code does not read `errno`", flags="-fno-math-errno")]),
    Example("loop-float-order", "reorder floating-point", """float f(float *a, int n) {
    float s = 0;
    for (int i = 0; i < n; i++)
        s += a[i];
    return s;
}""", [Remedy("`#pragma clang fp reassociate(on)`",
              {"float s": "\n#pragma clang fp reassociate(on)\nfloat s"}),
       Remedy("`-ffast-math`", flags="-ffast-math")]),
    Example("loop-aliasing", "cannot identify array bounds", GATHER,
            [Remedy("`__restrict`", {"int *a": "int *__restrict a"}),
             Remedy(f"`{ASSUME_SAFETY}`", before_loop(ASSUME_SAFETY))], flags="-march=skylake"),
    Example("loop-aliasing", "possible alias", GATHER,
            [Remedy(f"`{IVDEP}`", before_loop(IVDEP))], GCC, "-march=skylake"),
    Example("loop-size", "runtime pointer checks needed", """void f(int *a, int *b, int n) {
    for (int i = 0; i < n; i++)
        a[i] += b[i];
}""", [Remedy("`-O2`", flags="-O2")], flags="-Os"),
    *(Example("loop-volatile", "volatile read|couldn't vectorize", VOLATILE,
              [Remedy("read the value into a local variable", READ_ONCE)], compiler)
      for compiler in (CLANG, GCC)),
    Example("loop-call", "call instruction cannot be vectorized", CALL_IN_LOOP, CALL_REMEDIES),
    Example("loop-call", "couldn't vectorize loop", CALL_IN_LOOP, CALL_REMEDIES, GCC),
    Example("loop-dependence", "unsafe dependent memory", """
void f(int *a, int *__restrict b, int n) {
    for (int i = 0; i < n; i++)
        a[i * 2] = a[i] * 3 + a[i + 1];
}""", [Remedy("Write the results to a separate array", {"a[i * 2]": "b[i * 2]"}),
       Remedy(f"`{ASSUME_SAFETY}`", before_loop(ASSUME_SAFETY))], flags="-march=skylake"),
    Example("loop-dependence", "possible dependence", """void f(int *a, int n) {
    for (int i = 0; i < n; i++)
        a[i + 1] = a[i] * a[i + 2];
}""", [Remedy("Write the results to a separate array",
              {"a[i + 1]": "b[i + 1]", "int n": "int *__restrict b, int n"})], GCC),
    Example("loop-not-profitable", "vectorization is not beneficial", """void f(int *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = i * i;
}""", [Remedy("`-march=x86-64-v3`", flags="-march=x86-64-v3"),
       Remedy("`#pragma clang loop vectorize_width(4)`",
              before_loop("#pragma clang loop vectorize_width(4)"))]),
    Example("loop-exit", "uncountable loop", BOUND_IN_MEMORY, [LOCAL_BOUND]),
    Example("loop-exit", "number of iterations", BOUND_IN_MEMORY, [LOCAL_BOUND], GCC),
    Example("loop-exit", "loop not vectorized", """int f(int *a, int n, int x) {
    int found = 0;
    for (int i = 0; i < n; i++)
        if (a[i] == x) return 1;
    return found;
}""", [Remedy("collect the result in a flag",
              {"if (a[i] == x) return 1;": "found |= a[i] == x;"})]),
    Example("loop-sentinel", "uncountable loop", UNTIL_NUL,
            [Remedy("`strlen`, and count up to that", COUNT_FIRST)]),
    Example("loop-exit", "number of iterations", UNTIL_NUL,
            [Remedy("work out the count first", COUNT_FIRST)], GCC),
    Example("loop-branches", "control flow in loop", """void f(int *a, int n) {
    for (int i = 0; i < n; i++)
        if (a[i] > 0) a[i] += 7;
}""", [Remedy("choose the value with `?:`",
              {"if (a[i] > 0) a[i] += 7;": "a[i] = a[i] > 0 ? a[i] + 7 : a[i];"})], GCC),
    Example("loop-carried-value", "could not be identified as reduction", """
void f(int *a, int n) {
    int odd = 1, square = 0;
    for (int i = 0; i < n; i++) {
        a[i] = square; square += odd; odd += 2;
    }
}""", [Remedy("Compute the value from the index",
              {"a[i] = square; square += odd; odd += 2;": "a[i] = i * i;"})],
        flags="-march=skylake"),
    Example("loop-carried-value", r":3:\d+: remark: loop not vectorized", """
int f(int *a, int n) { int h = 0;
    for (int i = 0; i < n; i++) {
        a[i] = a[i] * 3 + 1; h = h * 31 + a[i];
    }
    return h;
}""", [Remedy("move the recurrence into a loop of its own",
              {"h = h * 31": "}\nfor (int i = 0; i < n; i++) { h = h * 31"}, moved=True)]),

    Example("load-in-loop", "may invalidate its value", """void f(int *a, int *k, int n) {
    for (int i = 0; i < n; i++)
        a[i] += *k;
}""", [Remedy("read it into a local variable before the loop", READ_ONCE),
       Remedy("`__restrict`", {"int *a": "int *__restrict a"})]),
    Example("load-conditional", "conditionally executed",
            """void f(int *__restrict a, int *k, int n) {
    for (int i = 0; i < n; i++)
        if (a[i] > 0) a[i] += *k;
}""", [Remedy("read it into a local variable before the loop", READ_ONCE)]),
    Example("load-after-call", "load of type i32 not eliminated", """int g(int);
int f(int *p) {
    int first = *p;
    int got = g(first);
    return got + *p;
}""", [Remedy("keep it in a local variable", {"got + *p": "got + first"}),
       Remedy("`__attribute__((pure))`", {"int g(": "__attribute__((pure)) int g("})]),
    Example("load-after-call", "load of type i32 not eliminated", """void g(void);
int f(int *p) {
    if (*p < 0) { g(); g(); }
    if (p[1] < 0) { g(); p[2] = 0; }
    return *p;
}""", [Remedy("`__attribute__((noreturn))`", {"void g(": "__attribute__((noreturn)) void g("})]),
    Example("load-after-store", "load of type i32 not eliminated", """int f(int *p, char *out) {
    int first = *p;
    *out = first;
    return *p;
}""", [Remedy("keep it in a local variable", {"return *p": "return first"}),
       Remedy("`__restrict`", {"char *out": "char *__restrict out"})]),
    Example("spills", r"\d+ (folded )?(spills|reloads).*in loop",
            "void f(long *a, long *out) {\nlong " + ", ".join(f"{name} = 1" for name in SUMS)
            + ";\n" + sums_loop(SUMS) + "}",
            [Remedy("Split the loop", {sums_loop(SUMS): "".join(
                sums_loop(SUMS[i:i + 6]) for i in range(0, 18, 6))})],
            flags="-fno-slp-vectorize"),
    Example("spills", r"\d+ (folded )?(spills|reloads).*in loop", """void note(void);
double f(double *a, int n) {
    double s = 0, t = 1;
    for (int i = 0; i < n; i++) {
        s += a[i]; t *= s; note();
    }
    return s + t;
}""", [Remedy("move calls out of it", {"note();": "", "double s": "note(); double s"})]),
]
