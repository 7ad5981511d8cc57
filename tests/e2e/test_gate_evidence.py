"""The gate passes only what it saw, and calls nothing stale or unoptimized without evidence."""
import os

from nights_support import MIX, SUM, WHOLE, NightsCase, noinline, statuses
from support import tool

SLOW = {**WHOLE, "mix.c": noinline(MIX)}


class EvidenceCase(NightsCase):
    def keep(self, sources, *flags, **options):
        self.build(sources, *flags, **options)
        self.analyze("build", out="good")

    def gate(self, *arguments, status=0):
        self.printed = self.optmill("diff", "good", "build", "-o", "out", "--fail-on",
                                    "lost-optimization", *arguments, status=status)
        return self.read("out/diff.json")

    def cause(self):
        report = self.gate(status=3)
        self.assertEqual(report["verdict"], "incomplete")
        return " ".join(problem["message"] for problem in report["problems"])

    def setup_findings(self):
        return {finding["cause"]: finding["title"] for finding in
                self.analyze("build", out="report")["findings"] if "setup" in finding["cause"]}


class StaleRemarks(EvidenceCase):
    def object_of(self, text):
        """What a hit in a compiler cache does."""
        self.write("src/mix.c", text)
        tool("clang-22", "-O2", "-g", "-c", "src/mix.c", "-o", "build/mix.o", cwd=self.dir)

    def test_a_real_ccache_hit(self):
        environment = {**os.environ, "CCACHE_DIR": str(self.dir / "cache")}
        del environment["CCACHE_DISABLE"]

        def through_cache(text):
            self.write("src/mix.c", text)
            tool("ccache", "clang-22", "-O2", "-g", "-fsave-optimization-record", "-c", "src/mix.c",
                 "-o", "build/mix.o", cwd=self.dir, env=environment)

        self.build(WHOLE)
        through_cache(noinline(MIX))
        through_cache(MIX)
        self.analyze("build", out="good")
        through_cache(noinline(MIX))
        self.assertRegex(self.cause(), "src/mix.c are stale.*clamp has code in the object")
        self.assertIn("setup-stale-remarks", self.setup_findings())

    def test_each_sign(self):
        extern = MIX.replace("static ", "")
        for before, now, sign in [
                (noinline(MIX), MIX, "clamp has remarks on its code, but no code"),
                (MIX, "\n\n\n" + MIX, "mix starts on another line"),
                (extern, "__attribute__((noinline)) " + extern, "though the remarks are the old"),
                (MIX, MIX.replace("    for", '_Pragma("clang loop vectorize(disable)'
                                  ' unroll(disable) interleave(disable)") for'),
                 "mix has another size")]:
            self.keep({**WHOLE, "mix.c": before})
            self.object_of(now)
            self.assertIn(sign, self.cause())

    def test_the_next_night_is_held_against_the_one_before(self):
        self.night(WHOLE)
        self.object_of(noinline(MIX))
        self.tonight(3)
        self.assertEqual(self.night(SLOW, 1)["problems"], [])

    def test_file_times_are_no_evidence(self):
        self.keep(WHOLE)
        for remarks in self.dir.glob("build/*.yaml"):
            os.utime(remarks, (1, 1))
        self.assertEqual(self.gate()["verdict"], "pass")
        self.assertEqual(self.setup_findings(), {})

    def test_remarks_of_chosen_passes_or_hot_code_are_not_stale(self):
        profile = self.write("p.prof", "mix:9000:90\n 2: 9000\n 3: 9000\n")
        for flags in (["-foptimization-record-passes=inline"],
                      [f"-fprofile-sample-use={profile}", "-fdiagnostics-hotness-threshold=10"]):
            self.keep(WHOLE, *flags)
            self.assertEqual(self.gate()["problems"], [])

    def test_an_object_without_remarks(self):
        self.build(WHOLE)
        (self.dir / "build/mix.opt.yaml").unlink()
        self.assertRegex(self.setup_findings()["setup-objects-without-remarks"],
                         r"^1 of 2 objects has no remarks \(.?(src/)?mix.c.?\); a compiler cache\?")
        self.analyze("build", out="good")
        self.assertEqual(self.gate()["verdict"], "pass")  # it is the same object
        self.object_of(noinline(MIX))
        self.assertIn("an object but no remarks for src/mix.c", self.cause())
        self.gate("--suppress", "rule=missing-input,file=mix.c,reason=bought in")

    def test_a_program_may_hold_what_others_compiled(self):
        self.build(WHOLE)
        self.write("probe.c", "int main(void) { return 0; }\n")
        tool("clang-22", "-g", "probe.c", "-o", "build/a.out", cwd=self.dir)
        self.analyze("build", out="good")
        self.assertEqual(self.gate()["verdict"], "pass")


class Optimization(EvidenceCase):
    def test_a_small_file_at_O0(self):
        for compiler in "clang-22", "gcc":
            self.keep(WHOLE, compiler=compiler)
            for output in self.dir.glob("build/mix*"):
                output.unlink()
            self.compile("mix.c", "-O0", compiler=compiler)
            self.assertIn("src/mix.c: was it compiled without -O? Its object says so", self.cause())

    def test_remarks_alone_show_it_by_a_callee_that_has_code_again(self):
        self.build(WHOLE)
        self.analyze(*self.dir.glob("build/*.yaml"), out="good")
        self.compile("mix.c", "-O0")
        for target in self.dir.glob("build/*.o"):
            target.unlink()
        self.assertIn("src/mix.c: was it compiled without -O?", self.cause())

    def test_an_optimized_file_may_have_nothing_to_say(self):
        calls = "int g(int);\n" + "".join(f"int f{n}(int x) {{ return g(x); }}\n" for n in range(4))
        self.keep({"a.c": calls})
        self.build({"a.c": calls.replace("g(x)", "x")})
        self.assertEqual(self.gate()["problems"], [])
        self.assertEqual(self.setup_findings(), {})


class Profiles(EvidenceCase):
    def with_profile(self, total):
        self.build(WHOLE)
        self.write("build/run.prof", f"mix:{total}:1\n 2: {total}\n")

    def test_a_workload_that_died_early(self):
        self.with_profile(100000)
        self.analyze("build", out="good")
        self.with_profile(900)
        self.assertIn("is 900 in the new build, and was 100000", self.cause())
        self.assertEqual(statuses(self.gate("--fail-on", "profile-total=50%", status=1)),
                         {"lost-optimization": "held", "profile-total": "fired"})
        self.with_profile(60000)
        self.assertEqual(self.gate("--fail-on", "profile-total=50%")["profile_total"]["new"], 60000)

    def test_a_profile_that_only_the_compiler_had(self):
        def built_with(total):
            profile = self.write("p.prof", f"sum:{total}:9\n 3: {total}\n 4: {total}\n")
            self.build({"sum.c": SUM}, f"-fprofile-sample-use={profile}",
                       "-fdiagnostics-show-hotness")

        built_with(900000)
        self.analyze("build", out="good")
        built_with(900)
        self.assertIn("did the workload end early?", self.cause())
