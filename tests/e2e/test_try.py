"""optmill try. Workloads print a figure taken from the code, so no verdict rests on a clock."""
import json
import signal
import subprocess
import time

import jsonschema
from collect_support import ProjectCase
from support import OPTMILL, ROOT, tool

MAKEFILE = """CFLAGS = -O3
app: main.o work.o
\t$(CC) $(CFLAGS) $^ -lm -o $@
"""
MAIN = """#include <stdio.h>
int work(int);
int main(int count, char **words) {
    int sum = 0;
    for (int i = 0; i < 200000; i++)
        sum += work(i + count) & 7;
    printf("%d\\n", sum);
}
"""
NOINLINE = """// A helper.\r
__attribute__((noinline)) static int helper(int x) { return x * 3 + 1; }\r
int work(int x) { return helper(x) ^ helper(x + 9); }"""
FLOAT_SUM = """float values[64];
int work(int x) {
    float sum = 0;
    values[0] = 1e8f, values[x & 31 | 1] = 1, values[32] = -1e8f;
    for (int i = 0; i < 63 + (x & 1); i++)
        sum += values[i];
    return sum;
}
"""
# 100, and 20 more for each call that is left.
COST_OF_CALLS = ("./app; echo cost "
                 "$((100 + 20 * $(objdump -d app | grep -cE '(call|bl).*<(helper|work)')))")


class Trying(ProjectCase):
    def attempt(self, source, run, *flags, compiler="clang-22", build=None, **options):
        self.lay_out({"Makefile": MAKEFILE, "main.c": MAIN, "work.c": source})
        self.result = self.run_in_project(
            "try", "--run", run, "--profiler=instrument", *flags, "--",
            *(build or ["make", f"CC={compiler}"]), result="try.json", **options)
        if self.result:
            jsonschema.validate(self.result,
                                json.loads((ROOT / "docs/schema/try.schema.json").read_text()))
        return self.result

    def trial(self, remedy):
        return next(trial for trial in self.result["trials"] if remedy in trial["remedy"])

    def verdicts(self):
        return [self.trial(remedy)["verdict"] for remedy in ("noinline", "link-time")]

    def patch(self):
        return (self.dir / "out/best.patch").read_bytes()


class Verdicts(Trying):
    def test_winners_are_combined_into_a_patch_and_flags(self):
        for compiler in ("clang-22", "gcc"):
            with self.subTest(compiler=compiler):
                best = self.attempt(NOINLINE, COST_OF_CALLS, r"--metric=cost (\d+)",
                                    compiler=compiler)["best"]
                edit, flag = self.trial("remove noinline"), self.trial("link-time")
                self.assertEqual([(one["verdict"], one["ratio"]) for one in (edit, flag, best)],
                                 [("faster", 0.75), ("faster", 0.875), ("faster", 0.625)])
                self.assertEqual(best["flags"], ["-flto"])
                for command in (["git", "apply"], ["patch", "--binary", "-p1", "-i"]):
                    tool(*command, self.dir / "out/best.patch", cwd=self.top)
                    self.assertEqual((self.top / "work.c").read_bytes().decode(),
                                     NOINLINE.replace("__attribute__((noinline)) ", ""))
                    self.write(self.top / "work.c", NOINLINE)

    def test_a_rate_and_a_build_command_that_works_only_once(self):
        build = ["sh", "-c", "mkdir once && make CC=clang-22"]
        self.attempt(NOINLINE, COST_OF_CALLS, r"--metric=cost \d+", "--higher-is-better",
                     build=build)
        self.assertEqual(self.verdicts(), ["slower"] * 2)
        self.assertEqual((self.result["best"]["ratio"], self.patch()), (1, b""))

    def test_other_rounding_is_wrong_output_and_passes_a_check_only_on_request(self):
        run = "./app; objdump -d work.o | grep -qE 'addps|fadd.v' && echo cost 1 || echo cost 2"
        self.attempt(FLOAT_SUM, run, r"--metric=cost (\d+)")
        self.assertEqual(self.trial("reassociation")["verdict"], "wrong-output")
        # GCC keeps the order of a plain sum, and so vectorizes it.
        chain = FLOAT_SUM.replace("sum += values[i]",
                                  "sum += values[i], sum += values[i] * values[i]")
        for compiler, source, flags, added in (("clang-22", FLOAT_SUM, [], None),
                                               ("gcc", chain, ["--risky"], b"associative")):
            self.attempt(source, run, r"--metric=cost (\d+)", "--check=./app", *flags,
                         compiler=compiler)
            trial = self.trial("reassociation")
            self.assertEqual((trial["verdict"], trial["in_best"]), ("faster", bool(added)))
            self.assertIn("rounds differently", trial["caution"])
            self.assertTrue(added in self.patch() if added else not self.patch())

    def test_a_trial_that_hangs_or_does_not_build_costs_only_itself(self):
        build = ["sh", "-c", "grep -q noinline work.c || { echo 'error: <keep> it'; exit 1; }; "
                 "make CC=clang-22"]
        self.attempt(NOINLINE, "objdump -d app | grep -qE '(call|bl).*<work' || sleep 99",
                     build=build)
        self.assertEqual([(trial["verdict"], trial["detail"], trial["ratio"])
                          for trial in (self.trial("noinline"), self.trial("link-time"))],
                         [("build-failed", "status 1: error: <keep> it", None),
                          ("wrong-output", "the workload did not finish in time", None)])
        self.assertIn("&lt;keep&gt;", (self.dir / "out/index.html").read_text())

    def test_the_same_code_is_not_timed_and_a_person_is_asked_for_with_the_reason(self):
        source = ("#include <stdarg.h>\n"
                  "int first(int n, ...) { va_list v; va_start(v, n); return va_arg(v, int); }\n"
                  "__attribute__((noinline)) static int helper(int x) { return x + 4; }\n"
                  "int dropped(int x) { return helper(x) + 1; }\n"
                  "int work(int x) { return first(1, x) + 1; }\n")
        self.attempt(source, "./app", "--budget=0",
                     build=["make", "CC=clang-22 -ffunction-sections -Wl,--gc-sections"])
        self.assertEqual([self.trial("noinline")[key] for key in ("verdict", "detail", "pairs")],
                         ["no-effect", "the machine code is the same", 0])
        by_cause = {trial["cause"]: trial for trial in self.result["trials"]}
        self.assertEqual(by_cause["inline-varargs"]["verdict"], "not-automatic")
        self.assertEqual(by_cause["inline-varargs"]["detail"], "it takes a new function")

    def test_profile_guided_optimization_with_each_compiler(self):
        steps = "".join(f"x = x * {i + 3} ^ table[x & 63]; table[{i}] += x;\n" for i in range(60))
        source = (f"unsigned table[64];\nint helper(unsigned x) {{\n"
                  f"if (x % 99999 == 1) {{\n{steps}}}\n"
                  "return x;\n}\nint work(int x) { return helper(x) + helper(x + 2); }\n")
        for compiler in ("clang-22", "gcc"):
            self.attempt(source, "./app", "--budget=0", compiler=compiler)
            trial = self.trial("profile-guided")
            self.assertEqual((trial["pairs"], trial["flags"]), (5, ["-fprofile-use"]))
            self.assertLessEqual(trial["low"], trial["ratio"])
            self.assertLessEqual(trial["ratio"], trial["high"])


class Mishaps(Trying):
    def test_an_original_that_disagrees_with_itself_is_named(self):
        self.attempt(NOINLINE, "./app; echo $$; echo cost 5", "--metric=cost .")
        self.assertIn("output differs from run to run", self.done.stderr)
        self.assertEqual(self.result["compared_by"], "status")
        self.assertEqual(self.verdicts(), ["no-change"] * 2)

    def test_what_cannot_judge_is_refused(self):
        for run, flags, words in (("./gone", [], "status 127"),
                                  ("./app", ["--check=false"], "--check"),
                                  ("./app", ["--metric=secs"], "finds no number"),
                                  ("./app", ["--metric=("], "--metric: at character")):
            self.assertIsNone(self.attempt(NOINLINE, run, *flags, status=2))
            self.assertIn(words, self.done.stderr)

    def test_an_interrupted_run_keeps_its_finished_trials(self):
        self.lay_out({"Makefile": MAKEFILE, "main.c": MAIN, "work.c": NOINLINE})
        sign, result = self.dir / "second", self.dir / "out/try.json"
        build = f"if grep -qs faster {result}; then touch {sign}; sleep 99; fi; make CC=clang-22"
        with subprocess.Popen([OPTMILL, "try", "-o", result.parent, "--run", COST_OF_CALLS,
                               "--metric=cost .*", "--", "sh", "-c", build], cwd=self.top,
                              env=self.environment, stderr=subprocess.PIPE) as process:
            while not sign.exists() and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGTERM)
            process.communicate(timeout=30)
        kept = json.loads(result.read_text())
        self.assertEqual((kept["finished"], [trial["verdict"] for trial in kept["trials"]]),
                         (False, ["faster"]))
        self.assertEqual(list(self.temporary.glob("optmill*")), [])
