"""A small build with every kind of input, for the tests of faults, threads and installing."""
import shutil

from support import DATA, tool

SOURCE = """
extern void sink(long);
static inline long twice(long value) { return value * 2; }
long sum_NAME(long *values, int count) {
    long total = 0;
    for (int i = 0; i < count; i++) { total += twice(values[i]); sink(total); }
    return total;
}
"""


def make(folder):
    """Returns the names of the inputs that are large enough to be read in several steps."""
    folder.mkdir()
    for name in "ab":
        (folder / f"{name}.c").write_text(SOURCE.replace("NAME", name))
    tool("clang-22", "-O2", "-g", "-c", "a.c", "-fsave-optimization-record", "-ftime-trace",
         "-ftime-trace-granularity=50", cwd=folder)
    tool("gcc", "-O2", "-g", "-c", "b.c", "-fsave-optimization-record", cwd=folder)
    copies = {"c.opt.bitstream": "bitstream/standalone-19.opt.bitstream",
              "calls.prof": "profiles/line/lua-calls.txt",
              "run.profraw": "profiles/cases/plain.profraw"}
    for name, source in copies.items():
        shutil.copy(DATA / source, folder / name)
    return ["a.opt.yaml", "a.o", "a.json", "b.c.opt-record.json.gz", "c.opt.bitstream",
            "calls.prof"]
