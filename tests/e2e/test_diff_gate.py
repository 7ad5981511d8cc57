"""The other figures, the gate's rules, and inputs that one side lacks."""
import json
import random
import shutil

from diff_support import KERNELS_C, PROJECT, DiffCase, compile_tree, decisions, edit
from support import scratch_folder, tool

SMALL = "void use(char *);\nvoid grow(void)\n{\n    char room[100];\n    use(room);\n}\n"
LARGE = edit(SMALL, "100", "900", "use(room);", "use(room); use(room + 1); use(room + 2);")
WORSE = edit(KERNELS_C, "static int twice", "__attribute__((noinline)) static int twice")


def function_size(path, name):
    (line,) = [line for line in tool("llvm-nm-22", "-S", path).split("\n") if line.endswith(name)]
    return int(line.split()[1], 16)


def statuses(report):
    return {rule["rule"]: rule["status"] for rule in report["rules"]}


class Figures(DiffCase):
    def test_size_and_stack(self):
        old, new = (self.build(name, {"a.c": text, "b.c": KERNELS_C}, "-fstack-usage")
                    for name, text in (("old", SMALL), ("new", "\n\n" + LARGE)))
        sizes = [function_size(build / "a.o", " grow") for build in (old, new)]
        growth = sizes[1] - sizes[0]
        rules = {f"size={growth - 1}": "fired", f"size={growth}": "held", "size=50%": "fired",
                 "size=900%": "held", "size=0,file=b.c": "held", "total-size=0.5%": "fired",
                 "total-size=50%": "held", "stack=700": "fired", "stack=900": "held",
                 "stack=0,function=other": "held", "spills=0": "held"}
        report = self.diff(old, new, *(f"--fail-on={rule}" for rule in rules), status=1)
        self.assertEqual(statuses(report), rules)
        self.assertEqual(report["size"]["changes"],
                         [{"name": "grow", "file": "a.c", "line": 4, "old": sizes[0],
                           "new": sizes[1]}])
        (stack,) = report["stack"]["changes"]
        self.assertEqual([stack["old"], stack["new"]],
                         [int((build / "a.su").read_text().split()[1]) for build in (old, new)])
        self.assertIn(f"a.c:4: Code size of grow rose from {sizes[0]} B to {sizes[1]} B: "
                      f"+{growth} B", self.printed.stdout)
        self.assertIn("the rule stack=700 fired", self.printed.stderr)

    def test_spills_and_coverage(self):
        def program(count):
            names = [f"v{i}" for i in range(count)]
            return ("int get(void);\nint f(void)\n{\n"
                    + "".join(f"    int {name} = get();\n" for name in names)
                    + "".join(f"    get();\n    if ({name} == get()) return 1;\n" for name in names)
                    + "    return 0;\n}\n")
        old, new = self.build("old", program(1)), self.build("new", program(12))
        report = self.diff(old, new, "--fail-on", "spills=2", status=1)
        self.assertEqual(report["spills"]["old"], 0)
        for side, build in ("old", old), ("new", new):
            peer = json.loads(tool("llvm-dwarfdump-22", "--statistics", build / "a.o"))
            share = (peer["sum_all_variables(#bytes in parent scope covered by DW_AT_location)"]
                     / peer["sum_all_variables(#bytes in parent scope)"])
            self.assertAlmostEqual(report["coverage"][side], 100 * share, delta=0.011)
        better, worse = sorted((old, new), key=lambda build: -report["coverage"][build.parent.name])
        rules = "coverage=0.5,function-coverage=0.5%,coverage=90"
        self.assertEqual(list(statuses(self.diff(better, worse, "--fail-on", rules,
                                                 status=1)).values()),
                         ["fired", "fired", "held"])
        self.diff(worse, better, "--fail-on", rules)

    def test_profiles_and_counters(self):
        old, new = self.build("old", SMALL), self.build("new", SMALL)
        self.write(old / "run.prof", "grow:1000:10\n 1: 1000\n")
        self.write(new / "run.prof", "grow:750:10\n 1: 750\ngone:250:1\n 1: 250\n")
        self.write(old / "a.stats", '{\n\t"inline.NumInlined": 10,\n\t"gvn.NumGVNLoad": 4\n}\n')
        self.write(new / "a.stats", '{\n\t"inline.NumInlined": 7,\n\t"gvn.NumGVNLoad": 4\n}\n')
        report = self.diff(old, new, "--fail-on=staleness=20%,staleness=25%,overlap=90,overlap=50%",
                           status=1)
        self.assertEqual(list(statuses(report).values()), ["fired", "held", "fired", "held"])
        self.assertEqual((report["staleness"]["old"], report["staleness"]["new"]), (0, 25))
        peer = tool("llvm-profdata-22", "overlap", "--sample", old / "run.prof", new / "run.prof")
        self.assertAlmostEqual(report["overlap"]["new"],
                               float(peer.split("similarity: ")[1].split("%")[0]), delta=0.011)
        self.assertEqual([(row["name"], row["old"],
                           row["new"]) for row in report["counters"]["changes"]],
                         [("inline.NumInlined", 10, 7)])

    def traces(self, name, factor):
        """Thirty files, of which about a third are over 10% off their usual time."""
        choose = random.Random(name)
        for i in range(30):
            time = int(100000 * (i + 1) * factor(i) * choose.lognormvariate(0, 0.075))
            events = [{"pid": 1, "tid": 1, "ph": "X", "ts": 0, "dur": time, "name": event}
                      for event in ("ExecuteCompiler", "Total ExecuteCompiler")]
            self.write(f"{name}/f{i}.json",
                       json.dumps({"traceEvents": events, "beginningOfTime": 1}))
        return name

    def test_compile_time_must_stand_clear_of_the_noise(self):
        old, rule = self.traces("old", lambda i: 1), "--fail-on=compile-time=1%"
        for name in "equal", "equal-too":
            report = self.diff(old, self.traces(name, lambda i: 1.08), rule)
            self.assertEqual(report["compile_time"]["changes"], [])
        report = self.diff(old, self.traces("one", lambda i: 3 if i == 12 else 1), rule, status=1)
        self.assertEqual([row["name"] for row in report["compile_time"]["changes"]],
                         ["one/f12.json"])
        self.diff(old, "one", "--fail-on=compile-time=10s")
        report = self.diff(old, self.traces("all", lambda i: 2), rule, status=1)
        self.assertIn("Compile time of the build rose",
                      report["rules"][0]["breaches"][0]["message"])


class Gate(DiffCase):
    @classmethod
    def setUpClass(cls):
        root = scratch_folder(cls.addClassCleanup)
        cls.old = compile_tree(root / "old", PROJECT)
        cls.worse = compile_tree(root / "worse", {**PROJECT, "src/kernels.c": WORSE})

    def copy(self, *removed):
        shutil.rmtree(self.dir / "new", ignore_errors=True)
        shutil.copytree(self.old.parent, self.dir / "new")
        for pattern in removed:
            for path in (self.dir / "new").glob(pattern):
                path.unlink()
        return self.dir / "new/build"

    def test_without_rules_a_loss_is_only_reported(self):
        self.assertEqual(self.diff(self.old, self.worse)["counts"]["lost"], 3)
        self.assertIn("Optimizations were lost", self.printed.stdout)

    def test_rules_and_suppressions_in_the_configuration(self):
        self.write("gate.yaml", """\
fail-on:
  - rule: lost-optimization
    reason: we promised, size=small
  - size=1000
suppress:
  - {callee: "tw*", file: src/*.c, reason: "kept out of line, on purpose"}
  - {function: nothing, reason: out of date}
""")
        report = self.diff(self.old, self.worse, "--config", "gate.yaml")
        self.assertEqual([(rule["status"], rule["reason"]) for rule in report["rules"]],
                         [("suppressed", "we promised, size=small"), ("held", None)])
        self.assertEqual({row["suppressed"] for row in report["remarks"]["lost"]},
                         {"kept out of line, on purpose"})
        self.assertEqual([row["uses"] for row in report["suppressions"]], [3, 0])
        self.assertIn("function=nothing is unused", self.printed.stdout)
        self.gate(self.old, self.worse, "--suppress", "rule=size,reason=another rule", status=1)

    def test_bad_rules_are_refused(self):
        for flag, value, words in [
                ("--fail-on", "speed", "unknown name 'speed'"),
                ("--fail-on", "size=big", "not 'big'"),
                ("--fail-on", "size=1,colour=red", "unknown name 'colour'"),
                ("--fail-on", "staleness", "needs a threshold"),
                ("--fail-on", "coverage=101", "up to 100"),
                ("--fail-on", "compile-time=5", "500ms"),
                ("--fail-on", "total-size=1,function=f", "cannot be narrowed"),
                ("--suppress", "callee=twice", "needs a reason"),
                ("--suppress", "reason=everything", "needs a rule, function")]:
            done = self.optmill("diff", self.old, self.worse, flag, value, status=2)
            self.assertIn(words, done.stderr)
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_a_rule_that_cannot_be_checked_is_no_pass(self):
        report = self.diff(self.old, self.worse, "--fail-on=lost-optimization=100,compile-time=5%",
                           status=3)
        self.assertEqual(set(statuses(report).values()), {"unchecked"})
        self.assertIn("needs a profile", self.printed.stderr)

    def assert_incomplete(self, old, new, side, words):
        report = self.gate(old, new, "--fail-on=total-size=0", status=3)
        self.assertEqual((report["verdict"], report["problems"][0]["side"]), ("incomplete", side))
        self.assertEqual(report["remarks"], {"lost": [], "gained": [], "changed": []})
        self.assertIn(words, self.printed.stderr)

    def test_missing_inputs(self):
        new = self.copy("build/kernels.opt.yaml")
        self.assert_incomplete(self.old, new, "new", "no remarks for src/kernels.c")
        self.assert_incomplete(new, self.old, "old", "no remarks for src/kernels.c")
        self.gate(self.old, new, "--suppress=rule=missing-input,file=kernels.c,reason=too large")
        self.gate(self.old, new, "--suppress=file=kernels.c,reason=only its losses", status=3)
        self.assert_incomplete(self.old, self.copy("build/shapes.o"), "new", "no object code for")
        self.assert_incomplete(self.old, self.copy("build/*.yaml"), "new", "has no remarks")
        self.assert_incomplete(self.old, self.copy("build/kernels.*"), "new", "is still there")
        self.assert_incomplete(self.old, self.copy("build/kernels.*", "src/*"), "new",
                               "--source-dir")
        self.optmill("diff", self.old, self.copy("build/*"), status=2)

    def test_a_deleted_file_passes(self):
        report = self.gate(self.old, self.copy("build/kernels.*", "src/kernels.c"))
        self.assertEqual([(row["kind"], row["path"]) for row in report["unpaired"]],
                         [("deleted", "src/kernels.c")])

    def test_a_file_without_optimization(self):
        new = self.copy()
        tool("clang-22", "-g", "-fsave-optimization-record", "-c", "src/kernels.c",
             "-o", "build/kernels.o", cwd=new.parent)
        self.gate(self.old, new, status=3)
        self.assertIn("without -O?", self.printed.stderr)

    def test_damage_is_no_loss_and_no_pass(self):
        new = self.copy()
        text = (new / "kernels.opt.yaml").read_text()
        for share in 0.2, 0.5, 0.8:
            cut = text.index("Function:", int(len(text) * share))
            self.write(new / "kernels.opt.yaml", text[:cut])
            self.assert_incomplete(self.old, new, "new", "kernels.opt.yaml")
        self.assert_incomplete(new, self.old, "old", "damaged in the old build")
        self.optmill("analyze", new, "-o", "damaged", "--format=json", status=3)
        self.assert_incomplete(self.old, "damaged", "new", "kernels.opt.yaml")

    def test_a_file_that_ends_between_two_remarks(self):
        new = self.copy()
        text = (new / "kernels.opt.yaml").read_text()
        self.write(new / "kernels.opt.yaml", text[:text.rindex("---", 0, text.index("loop-vect"))])
        self.assert_incomplete(self.old, new, "new", "from code generation for src/kernels.c")

    def test_a_fired_rule_wins_over_damage(self):
        new = self.copy()
        shutil.copy(self.worse / "kernels.opt.yaml", new)
        self.write(new / "torn.opt.yaml", "--- !Missed\nPass: [")
        report = self.gate(self.old, new, status=1)
        self.assertEqual((len(decisions(report)), report["problems"][0]["kind"]), (3, "damaged"))
