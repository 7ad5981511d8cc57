"""Over several nights, each file is held against the last night that had it whole."""
import random
import shutil
from collections import Counter

from nights_support import MIX, SUM, WHOLE, NightsCase, noinline, statuses
from site_support import remark
from support import RELEASE

SLOW = {**WHOLE, "mix.c": noinline(MIX)}
CALL, LOOP = "clamp no longer inlined", "a loop in mix no longer vectorized"


class Gaps(NightsCase):
    def test_a_file_that_returns_is_held_against_its_last_night(self):
        self.night(WHOLE)
        self.night(WHOLE, 3, skip=["mix.c"])
        report = self.night(SLOW, 1)
        self.assertEqual(statuses(report),
                         {"lost-optimization": "fired", "total-size": "held", "stack": "held"})
        self.assertEqual(report["problems"], [])
        self.assertIn(f"src/mix.c from {self.snapshot(1)}", report["notes"][0])
        self.night(SLOW)

    def test_two_incomplete_nights_hide_nothing(self):
        self.night(WHOLE)
        self.night(WHOLE, 3, skip=["mix.c"])
        self.night(SLOW, 3, skip=["mix.c"])
        self.assertIn(self.snapshot(1), self.night(SLOW, 1)["notes"][0])
        self.assertEqual(self.losses(), dict.fromkeys([CALL, LOOP], (self.snapshot(4), None)))

    def test_a_loss_that_is_mended_unseen_is_regained(self):
        self.night(WHOLE)
        self.night(SLOW, 1)
        self.night(WHOLE, 3, skip=["mix.c"])
        self.assertEqual(self.losses()[CALL], (self.snapshot(2), None))
        self.night(WHOLE, 1)  # the vectorized loop is larger again
        self.assertEqual(self.losses(), dict.fromkeys([CALL, LOOP], (self.snapshot(2), "regained")))

    def test_growth_on_an_incomplete_night_is_judged_on_the_next(self):
        large = {**WHOLE, "sum.c": SUM + SUM.replace("sum", "more").replace("square", "twice")}
        self.night(WHOLE)
        self.assertEqual(statuses(self.night(large, 3, skip=["mix.c"]))["total-size"], "unchecked")
        self.assertEqual(statuses(self.night(large, 1))["total-size"], "fired")

    def test_each_kind_of_bad_night_is_passed_over(self):
        def damage():
            remarks = self.dir / "build/mix.opt.yaml"
            remarks.write_text("--- !Missed\nPass: [\n" + remarks.read_text()[:300])

        def lose_all_remarks():
            for remarks in self.dir.glob("build/*.yaml"):
                remarks.unlink()

        for spoil in damage, lose_all_remarks, lambda: self.compile("mix.c", "-O0"):
            shutil.rmtree(self.dir / "store", ignore_errors=True)
            self.night(WHOLE)
            self.build(WHOLE)
            spoil()
            self.tonight(3)
            report = self.night(SLOW, 1)
            self.assertEqual((report["problems"], statuses(report)["total-size"]), ([], "held"))

    def test_a_damaged_snapshot_is_named_and_the_night_before_serves(self):
        for damaged in (lambda whole: whole[:-9], lambda whole: b"", lambda whole: b"\0" * 99):
            shutil.rmtree(self.dir / "store", ignore_errors=True)
            self.night(WHOLE)
            self.night(WHOLE)
            name = self.snapshot(self.count)
            self.write(name, damaged((self.dir / name).read_bytes()))
            report = self.night(SLOW, 1)
            self.assertEqual([problem["path"] for problem in report["problems"]], [name])
            self.assertEqual(statuses(report)["total-size"], "held")
            self.assertEqual(self.losses()[CALL], (self.snapshot(self.count), None))
            self.night(SLOW)
            self.assertIn(name, self.printed.stdout)

    def test_a_damaged_only_night_does_not_stop_the_next(self):
        self.night(WHOLE)
        self.write(self.snapshot(1), "gone")
        self.night(WHOLE, 3)
        self.night(SLOW, 1)
        self.assertEqual(self.losses()[CALL], (self.snapshot(3), None))


class Closing(NightsCase):
    def lose(self):
        self.night(WHOLE)
        self.night(SLOW, 1)

    def test_a_deleted_file(self):
        self.lose()
        self.night({"sum.c": SUM})
        self.assertEqual(self.losses(),
                         dict.fromkeys([CALL, LOOP], (self.snapshot(2), "its file was deleted")))
        self.assertIn("its file was deleted", (self.dir / "store/history/index.html").read_text())

    def test_a_renamed_callee(self):
        self.lose()
        self.night({**WHOLE, "mix.c": noinline(MIX).replace("clamp", "limit")})
        self.assertIn("callee was renamed", self.losses()[CALL][1])
        self.assertIsNone(self.losses()[LOOP][1])

    def test_a_loss_follows_its_renamed_function(self):
        self.lose()
        self.night({**WHOLE, "mix.c": noinline(MIX).replace("mix(", "blend(")})
        self.assertEqual(self.losses(), dict.fromkeys([CALL, LOOP], (self.snapshot(2), None)))

    def test_a_loss_in_code_that_the_first_night_lacks_stays_open(self):
        self.night({"sum.c": SUM})
        self.night(WHOLE, 1)  # larger
        self.night(SLOW, 1)
        self.night(SLOW)
        self.assertEqual(self.losses(), dict.fromkeys([CALL, LOOP], (self.snapshot(3), None)))

    def test_reverting_a_change_may_lose_what_it_gained(self):
        before, after = {"mix.c": MIX, "sum.c": noinline(SUM)}, SLOW
        self.night(before)
        self.night(after, 1)
        report = self.night(before, 1)
        self.assertEqual(statuses(report), {"lost-optimization": "suppressed",
                                            "total-size": "fired", "stack": "held"})
        self.assertIn("which are reverted", report["remarks"]["lost"][0]["suppressed"])
        self.assertEqual(self.read("store/history/history.json")["nights"][-1]["outstanding"], 0)
        self.assertEqual(statuses(self.night(after, 1))["lost-optimization"], "fired")

    def test_a_call_the_other_way_regains_nothing(self):
        for night, kinds in enumerate(["Passed Missed", "Missed Missed", "Missed Passed"]):
            self.write(f"{night}/a.opt.yaml", "".join(
                remark("a.c", line, caller, ("Callee", callee), kind=kind, topic="inline/N")
                for line, caller, callee, kind in zip((3, 9), "fg", "gf", kinds.split())))
        self.optmill("history", "0", "1", "2", "-o", "store/history", status=None)
        self.assertEqual(self.losses(), {"g no longer inlined": ("1", None)})

    def test_a_gain_that_was_meant_may_not_be_lost(self):
        self.night(SLOW)
        self.night(WHOLE, 1)  # larger
        self.assertEqual(statuses(self.night(SLOW, 1))["lost-optimization"], "fired")


class RandomNights(NightsCase):
    """The losses open at the end are those that a direct diff with the first night gives."""
    FILES = 3

    @staticmethod
    def source(number, state):
        text = (MIX if number % 2 else SUM).replace("clamp", "step").replace("square", "step")
        text = text.replace("step", f"step{number}_{state['callee']}")
        for name in "mix", "sum":
            text = text.replace(f" {name}(", f" work{number}_{state['function']}(")
        if state["scalar"]:
            text = text.replace("    for", '    _Pragma("clang loop vectorize(disable)")\n    for')
        return "\n" * state["lines"] + (noinline(text) if state["noinline"] else text)

    def build_from_cache(self, states, skip):
        sources = {f"f{n}_{state['file']}.c": self.source(n, state)
                   for n, state in enumerate(states)}
        self.build(sources, skip=sources)
        for number, (name, text) in enumerate(sources.items()):
            if (name, text) not in self.compiled:
                self.compile(name)
                self.compiled[name, text] = {path.name: path.read_bytes()
                                             for path in self.dir.glob(f"build/{name[:-2]}.*")}
            for output, content in self.compiled[name, text].items():
                self.write(f"build/{output}", content)
                if number == skip:
                    (self.dir / "build" / output).unlink()

    def run_nights(self, chance):
        states = [{"noinline": chance.random() < .3, "scalar": False, "lines": 0, "file": 0,
                   "function": 0, "callee": 0} for _ in range(self.FILES)]
        past, nights, count = [], [], chance.randint(4, 9)
        for night in range(count):
            past.append([dict(state) for state in states])
            for _ in range(chance.randint(1, 2) if night else 0):
                what = chance.choice(["noinline"] * 4 + ["scalar"] * 2 + [
                    "lines", "file", "function", "callee", "revert", "revert"])
                state = chance.choice(states)
                if what == "revert":
                    states = [dict(state) for state in chance.choice(past)]
                else:
                    state[what] = not state[what] if what in ("noinline", "scalar") else night
            between = 0 < night < count - 1
            fault = chance.choice(["drop", "cut", "snapshot", None, None]) if between else None
            victim = chance.randrange(self.FILES)
            self.build_from_cache(states, victim if fault == "drop" else None)
            if fault == "cut":
                remarks, = self.dir.glob(f"build/f{victim}_*.yaml")
                remarks.write_text(remarks.read_text()[:chance.randrange(40, 900)] + "\n: [")
            self.optmill("analyze", "build", "-o", f"n{night}", "--format", "json", "-j1",
                         status=3 if fault == "cut" else 0, program=RELEASE)
            nights.append(f"n{night}/results.optmill")
            if fault == "snapshot":
                self.write(nights[-1], (self.dir / nights[-1]).read_bytes()[:-20])
        return nights

    def test_open_losses_equal_a_direct_diff(self):
        self.compiled, seen = {}, 0
        for seed in range(25):
            with self.subTest(seed=seed):
                nights = self.run_nights(random.Random(seed))
                self.optmill("history", *nights, "-o", "h", status=None)
                self.optmill("diff", nights[0], nights[-1], "-o", "d", status=None, program=RELEASE)
                history, direct = self.read("h/history.json"), self.read("d/diff.json")
                still = Counter()
                for loss in history["losses"]:
                    still[loss["pass"]] += loss["outstanding"]
                    self.assertEqual(loss["closed_because"] is None, loss["outstanding"] > 0)
                self.assertEqual(+still, Counter(row["pass"] for row in direct["remarks"]["lost"]))
                self.assertEqual(history["nights"][-1]["outstanding"], still.total())
                seen += still.total()
        self.assertGreater(seen, 20)
