"""The rules know the words of each compiler that the manual lists."""
import os
import re
import shutil

from diff_support import DiffCase
from support import DATA, ROOT, SHARED, needs_shared, tool
from test_findings import defined, remark

KEPT = DATA / "compilers"
# These only ever report what they did, which needs no rule.
NEED_NO_RULE = {"instcombine", "pgo-instrumentation", "pgo-memop-opt"}


class CompilerCase(DiffCase):
    def compiled(self, compiler, level):
        (self.dir / compiler).mkdir()
        shutil.copy(KEPT / "shapes.c", self.dir / compiler)
        tool(compiler, level, "-g", "-fsave-optimization-record", "-c", "shapes.c",
             cwd=self.dir / compiler)
        (self.dir / compiler / "shapes.o").unlink()
        return self.dir / compiler

    def findings(self, *paths):
        return self.analyze(*paths, "--format", "json", "-j1", "--max-findings=9999")["findings"]


class Vocabulary(CompilerCase):
    def unknown(self, *builds):
        """Each pass, and each miss or reason, in these builds that no rule knows."""
        passes = (ROOT / "coordinator/analysis/remarks/passes.c").read_text()
        known = {*re.findall(r'\{"([\w-]*)", \.job', passes), *NEED_NO_RULE}
        rows = [row for build in builds for row in self.query(build)]
        by_gcc = {"success", "failure", "note", "scope"}
        unknown = {row["pass"] for row in rows if row["name"] not in by_gcc} - known
        # Alone in a function of its own, no remark can hide behind another.
        words = sorted({(row["kind"], row["pass"], row["name"], row["message"]) for row in rows
                        if row["kind"] != "Passed" and row["name"] not in ("note", "scope")
                        and row["pass"] not in ("asm-printer", "gvn")})
        lone = ""
        for i, (*topic, message) in enumerate(words):
            lone += defined(f"f{i}", f"{i}.c:1") + remark(" ".join(topic), f"f{i}", f"{i}.c:2:1",
                                                          ("Callee", f"f{i}"), ("String", message))
            if topic[1:] == ["vect", "failure"]:
                lone += remark(" ".join(topic), f"f{i}", f"{i}.c:2:1",
                               ("String", "couldn't vectorize loop"))
        for finding in self.findings(self.write("lone.opt.yaml", lone)):
            for place in finding["places"] if finding["cause"] in ("other", "loop-other") else []:
                _, pass_, name, message = words[int(place["function"][1:])]
                if name not in ("MissedDetails", "FailedRequestedVectorization"):  # no reasons
                    unknown.add(f"{pass_}/{name}: {message}")
        return sorted(unknown)

    def test_what_no_rule_knows_is_listed(self):
        new = self.write("new.opt.yaml", remark("Analysis new-frames Size", "f", "f.c:1:0")
                         + remark("Missed licm New", "f", "f.c:2:1")
                         + remark("Analysis loop-vectorize Odd", "f", "f.c:3:1",
                                  ("String", "loop not vectorized: odd")))
        self.assertEqual(self.unknown(new), [
            "licm/New: New", "loop-vectorize/Odd: loop not vectorized: odd", "new-frames"])

    def test_the_rules_know_every_pass_and_name(self):
        """To try a new compiler, name folders that it built in OPTMILL_SURVEY."""
        self.assertEqual(self.unknown(
            KEPT, self.compiled("clang-22", "-O2"), self.compiled("gcc", "-O3"),
            *os.environ.get("OPTMILL_SURVEY", "").split()), [])

    @needs_shared
    def test_older_versions_of_clang(self):
        self.assertEqual(self.unknown(*(SHARED / f"data/remarks/clang-{version}"
                                        for version in (14, 19))), [])


class Newest(CompilerCase):
    def loops(self, build):
        return {place["function"]: finding["cause"] for finding in self.findings(build)
                for place in finding["places"] if finding["cause"].startswith("loop-")}

    def test_clang_23_without_optimization(self):
        self.assertEqual([finding["cause"] for finding in self.findings(KEPT / "clang-23-O0")],
                         ["setup-not-optimized"])

    def test_loops_get_the_causes_that_clang_22_gives(self):
        expected = {"bound_in_memory": "loop-exit", "search": "loop-exit", "with_call": "loop-call",
                    "copy_until": "loop-exit", "until_nul": "loop-sentinel"}
        self.assertEqual(self.loops(self.compiled("clang-22", "-O2")), expected)
        # clang 23 can vectorize a search, and finds that it would not pay.
        self.assertEqual(self.loops(KEPT / "clang-23"),
                         {**expected, "search": "loop-not-profitable"})
        # GCC 16 does not tell a string's end from a list's, nor count a switch's exits.
        del expected["until_nul"]
        self.assertEqual(self.loops(KEPT / "gcc-16"), {**expected, "interpret": "loop-branches"})

    def test_an_upgrade_shows_only_decisions_that_differ(self):
        remarks = self.diff(self.compiled("clang-22", "-O2"), KEPT / "clang-23")["remarks"]
        self.assertEqual([remarks[kind] for kind in ("lost", "gained", "changed")], [[], [], []])
