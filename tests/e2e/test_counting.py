"""opt-stats knows a remark only by its digest, and must still count as `analyze` does."""
import os
import random

from site_support import remark
from support import Case, tool


def total(printed):
    return int(printed.split("\n")[0].split()[-1])


class Digests(Case):
    def test_every_part_of_the_key_counts_and_hotness_does_not(self):
        call = ("Callee", "g", "b.h", 2)
        distinct = [
            remark("a.c", 1, "f", call, "x"), remark("b.c", 1, "f", call, "x"),
            remark("a.c", 2, "f", call, "x"), remark("a.c", 1, "f", call, "x", column=2),
            remark("a.c", 1, "g", call, "x"), remark("a.c", 1, "f", call, "x", kind="Passed"),
            remark("a.c", 1, "f", call, "x", topic="licm/NoDefinition"),
            remark("a.c", 1, "f", call, "x", topic="inline/Other"),
            remark("a.c", 1, "f", "x", call), remark("a.c", 1, "f", call, "x", ""),
            remark("a.c", 1, "f", call, "y"), remark("a.c", 1, "f", call, ("Reason", "x")),
            remark("a.c", 1, "f", call[:2], "x"), remark("a.c", 1, "f", (*call[:2], "", 0), "x"),
            remark("a.c", 1, "f", (*call[:2], "c.h", 2), "x"),
            remark("a.c", 1, "f", (*call[:3], 3), "x"),
            remark("a.c", 1, "f", (*call, 1), "x"),
        ]
        self.write("in/a.opt.yaml", "".join(distinct) + remark(None, 0))
        self.write("in/b.opt.yaml",
                   remark("a.c", 1, "f", call, "x", hotness=5) + "".join(reversed(distinct)))
        self.assertEqual(total(self.optmill("opt-stats", "in").stdout), len(distinct))

    def test_a_remark_counts_once_in_yaml_bitstream_and_a_snapshot(self):
        self.write("a.c", "int g(int); static int h(int x) { return g(x); }\n"
                          "int f(int n) { int s = 0; while (n--) s += h(n); return s; }\n")
        for kind in "yaml", "bitstream":
            tool("clang-22", "-O2", "-c", "a.c", f"-fsave-optimization-record={kind}", cwd=self.dir)
        unique = self.analyze("a.opt.yaml", "--format=json")["remarks"]["unique"]
        for paths in (["a.opt.yaml"], ["a.opt.bitstream"], ["out"],
                      ["a.opt.yaml", "a.opt.bitstream", "out"]):
            self.assertEqual(total(self.optmill("opt-stats", *paths).stdout), unique)

    def test_digests_beyond_memory_go_to_the_work_folder_and_ties_keep_their_order(self):
        names = random.Random(1).sample(range(24), 24)
        for part in range(12):
            self.write(f"{part}.opt.yaml",
                       remark(None, 0, topic=f"p{names[-part]}/N{names[-part]}") +
                       "".join(remark("a.c", 1, f"f{at}", topic=f"p{name}/N{name}",
                                      kind="Passed" if at % 2 else "Missed")
                               for at in range(200) for name in names[2 * part:2 * part + 3]))
        command = ["opt-stats", *(f"{part}.opt.yaml" for part in range(12))]
        whole = self.optmill(*command).stdout
        self.assertEqual(total(whole), 24 * 200)
        self.assertEqual([line.split()[0] for line in whole.splitlines()[4:14]],
                         [f"p{name}" for name in names[:10]])

        command.append("--memory=256M")
        fine = {**os.environ, "OPTMILL_GRAIN": "2048"}
        self.assertEqual(self.optmill(*command, "--work-dir=work", env=fine).stdout, whole)
        self.assertEqual(list((self.dir / "work").iterdir()), [])
        refused = self.optmill(*command, "--work-dir=0.opt.yaml", env=fine, status=2)
        self.assertEqual(refused.stdout, "")
        self.assertIn("--work-dir", refused.stderr)
