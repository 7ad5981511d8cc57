"""Small real builds to compare, and the programs that the comparison's tests edit."""
import json
import shutil

from support import Case, tool

KERNELS_C = """\
extern void note(int);
extern int limit;

static int twice(int x)
{
    return 2 * x + 1;
}

static void fill(int *to, int n)
{
    for (int i = 0; i < n; i++)
        to[i] = i * 3;
}

static void tell(int *of, int n)
{
    for (int i = 0; i < n; i++)
        note(of[i]);
}

void three_loops(int *restrict a, int *restrict b, int n)
{
    for (int i = 0; i < n; i++)
        a[i] += b[i]; /* first */
    for (int i = 0; i < n; i++)
        note(a[i]); /* second */
    for (int i = 0; i < n; i++)
        b[i] *= a[i]; /* third */
}

void both(int *a, int n)
{
    fill(a, n);
    tell(a, n);
}

int three_calls(int x)
{
    note(twice(x));
    note(twice(x + 1));
    return twice(x + 2);
}

long walk(long *restrict out, const long *restrict step, long n)
{
    long at = 1;
    while (at < n) {
        out[at & 7] = at;
        at += *step + (at >> 1);
    }
    return at;
}
"""

SHAPES_CC = """\
void sink(int);

template <class F> void each(const int *values, int n, F visit)
{
    for (int i = 0; i < n; i++)
        visit(values[i]);
}

namespace geometry {
struct Box {
    int width, height;
    int area() const { return width * height; }
};

static int pad(int size)
{
    return size + 8;
}

int total(const int *values, int n, Box box)
{
    int sum = 0;
    each(values, n, [&](int value) { sum += value * box.area(); });
    each(values, n, [](int value) { sink(pad(value)); });
    return sum;
}
}

inline int shared(const int *values, int n)
{
    int most = 0;
    each(values, n, [](int value) { sink(value); });
    each(values, n, [&](int value) { most = value > most ? value : most; });
    return most;
}

int use(const int *values, int n)
{
    return shared(values, n) + geometry::pad(n);
}
"""

PROJECT = {"src/kernels.c": KERNELS_C, "src/shapes.cc": SHAPES_CC}


def edit(text, *pairs):
    """Replace each old text, which must be there, with the new one after it."""
    for old, new in zip(pairs[::2], pairs[1::2]):
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def compile_tree(root, sources, flags=(), compiler="clang-22", absolute=False):
    """Write the sources under `root`, and leave their objects and remarks in root/build."""
    shutil.rmtree(root, ignore_errors=True)
    (root / "build").mkdir(parents=True)
    for name, text in sources.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for name in sources:
        if not name.endswith(".h"):
            tool(compiler, "-O2", "-g", "-w", "-fsave-optimization-record", *flags, "-c",
                 root / name if absolute else name, "-o", f"build/{(root / name).stem}.o", cwd=root)
    return root / "build"


def decisions(report, kind="lost"):
    return sorted((row["pass"], row["function"], row["callee"] or row["line"])
                  for row in report["remarks"][kind])


def line_of(text, part):
    return text[:text.index(part)].count("\n") + 1


class DiffCase(Case):
    def build(self, name, sources, *flags, **options):
        sources = {"src/a.c": sources} if isinstance(sources, str) else sources
        return compile_tree(self.dir / name, sources, flags, **options)

    def diff(self, old, new, *arguments, status=0):
        """Run `diff` into out/, keep what it printed in `self.printed`, and return diff.json."""
        self.printed = self.optmill("diff", old, new, "-o", "out", "-j1", *arguments, status=status)
        return json.loads((self.dir / "out/diff.json").read_text())

    def gate(self, old, new, *arguments, status=0):
        return self.diff(old, new, "--fail-on", "lost-optimization", *arguments, status=status)

    def assert_same(self, old, new):
        self.assertEqual(self.gate(old, new)["remarks"], {"lost": [], "gained": [], "changed": []})
