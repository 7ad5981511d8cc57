"""A variable's place is where it is declared, which need not be in its function's file."""
import os
import re

from object_matrix import MatrixCase
from support import DATA, tool

# Each `lost` variable is never set, so that every compiler loses it. The two that are called
# `twin` differ only in their folder.
SOURCES = {
    "inc/locals.inc": "\n\nlong included_lost;\n",
    "inc/twin.inc": "{ long twin; sink(1); }\n",
    "other/twin.inc": "{ long twin; sink(2); }\n",
    "work.c": """void sink(long);
static inline __attribute__((always_inline)) void inlined(void) {
    long own_lost;
#include "other/../inc/locals.inc"
    sink(0);
}
void work(void) {
    inlined();
#include "inc/twin.inc"
#include "other/twin.inc"
}
""",
    "main.c": """static volatile long cell;
__attribute__((noinline)) void sink(long value) { cell = value; }
void work(void);
int main(void) { work(); }
""",
    "box.h": """extern "C" void sink(long);
template <class T> struct Box {
    template <class U> void fill(U first);
};
""",
    "box.cpp": """#include "box.h"
template <class T> template <class U> void Box<T>::fill(U first) {
    sink(first);
    sink(0);
}
template void Box<int>::fill(long);
""",
}
PLACES = {("inlined", "own_lost", "work.c", 3), ("inlined", "included_lost", "inc/locals.inc", 3),
          ("work", "twin", "inc/twin.inc", 1), ("work", "twin", "other/twin.inc", 1)}


class VariableFiles(MatrixCase):
    def setUp(self):
        super().setUp()
        for path, text in SOURCES.items():
            self.write(path, text)

    def rows(self, *arguments):
        return self.query(*arguments, "--table", "location_variables")

    def places(self, *arguments):
        return {(row["function"], row["variable"], self.relative(row["file"]), row["line"])
                for row in self.rows(*arguments) if row["function"] != "sink"}

    def relative(self, path):
        return os.path.relpath(self.dir / path, self.dir)

    def peer_places(self, path):
        dump = tool("llvm-dwarfdump-22", "--debug-info", path, cwd=self.dir)
        found = re.findall(r'DW_AT_name\t\("(\w+)"\)\s+DW_AT_decl_file\t\("(.*)"\)\s+'
                           r"DW_AT_decl_line\t\((\d+)\)", dump)
        return {(name, self.relative(file), int(line)) for name, file, line in found}

    def test_every_encoding_gives_the_declaring_file(self):
        kinds = [(compiler, [f"-gdwarf-{version}", *split]) for compiler in ("clang-22", "gcc")
                 for version in (4, 5) for split in ([], ["-gsplit-dwarf"])]
        # With LTO, main's unit refers into another, whose files have other numbers.
        kinds += [("clang-22", ["-flto", "-fuse-ld=lld"]), ("gcc", ["-flto"])]
        for number, (compiler, flags) in enumerate(kinds):
            with self.subTest(compiler=compiler, flags=flags):
                program = f"program{number}"
                self.compile(*flags, "main.c", "work.c", "-o", program, compiler=compiler)
                self.assertEqual(self.places(program), PLACES)
                if "-gsplit-dwarf" not in flags:
                    self.assertLessEqual({place[1:] for place in PLACES}, self.peer_places(program))

    def test_a_templates_parameter_is_where_llvm_dwarfdump_has_it(self):
        self.compile("-fno-optimize-sibling-calls", "-gdwarf-4", "-gstrict-dwarf", "-gsce", "-c",
                     "box.cpp")
        places = {place[1:] for place in self.places("box.o")}
        self.assertEqual(places, {("first", "box.h", 3), ("this", "box.cpp", 2)})
        self.assertIn(("first", "box.h", 3), self.peer_places("box.o"))

    def test_snapshots_keep_it_and_filters_match_the_compilers_spelling(self):
        self.compile("-c", "work.c")
        self.analyze("work.o")
        self.assertEqual(self.places("out"), PLACES)
        for pattern in "^inc/locals", r"other/\.\./inc":
            self.assertEqual([row["variable"] for row in self.rows("out", "--path", pattern)],
                             ["included_lost"])

    def test_in_version_1_the_functions_file_stands_in(self):
        sample = DATA / "snapshots/version-1.optmill"
        self.analyze(sample, status=3)
        for source in sample, "out":
            rows = self.query(source, "--table", "location_variables", status=3)
            places = {row["variable"]: (row["file"], row["line"]) for row in rows}
            self.assertEqual((len(places), places["row"], places["pixels"]),
                             (7, ("src/image.c", 6), ("src/main.c", 10)))
