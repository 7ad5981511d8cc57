"""A small project, and what tests of commands that build it share."""
import json
import os

from support import Case

SOURCES = {
    "include/sum.h": "float sum(const float *values, int count);\n",
    "lib/sum.c": """#include "sum.h"
#ifndef OWN_FLAG
#error the flags of the project are lost
#endif
float sum(const float *values, int count) {
    float total = 0;
    for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}
""",
    "main.c": """#include <stdio.h>
#include "sum.h"
float values[4000];
float rare(int count) {
    float total = 0;
    for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}
int main(int count, char **words) {
    float total = rare(count);
    for (int i = 0; i < 8000; i++)
        total += sum(values, 4000);
    printf("%s %g\\n", __FILE__, total);
}
""",
}


class ProjectCase(Case):
    """`self.top` is the checkout, and optmill's temporary files go to `self.temporary`."""

    def setUp(self):
        super().setUp()
        self.top, self.temporary = self.dir / "my project", self.dir / "tmp"
        self.temporary.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.temporary)}
        for name in ("CCACHE_DISABLE", "MAKEFLAGS", "MAKELEVEL", "CC", "CFLAGS"):
            self.environment.pop(name, None)

    def lay_out(self, files, top=None):
        self.top = self.dir / top if top else self.top
        for name, text in files.items():
            self.write(self.top / name, text)

    def state(self):
        return {path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes())
                for path in self.top.rglob("*")}

    def run_in_project(self, command, *arguments, result, untouched=True, **options):
        """Checks that nothing is changed or left behind, and returns the JSON file `result`."""
        before = self.state()
        self.done = self.optmill(command, "-o", self.dir / "out", *arguments,
                                 **{"cwd": self.top, "env": self.environment, **options})
        if untouched:
            self.assertEqual(self.state(), before)
        self.assertEqual(list(self.temporary.glob("optmill*")), [])
        path = self.dir / "out" / result
        return json.loads(path.read_text()) if path.exists() else None
