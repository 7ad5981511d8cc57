"""Remarks on a made-up program, in which much that one function needs is said of another."""
import random

from site_support import remark

FILES = ["src/a.c", "src/b.c", "lib/../src/b.c", "src/deep/c.cc", "include/shared.h",
         "./include/shared.h", "/usr/include/c++/12/vector", "third_party/z.c"]


class Program:
    SIZES = [1, 3, 6, 40]  # of a function, in remarks

    def __init__(self, seed, hot):
        self.pick, self.hot = random.Random(seed), hot
        names = [f"{prefix}{number}" for prefix in ("f", "_ZSt1g", "m") for number in range(40)]
        names += [f"_ZN1a1{letter}C{kind}Ev" for letter in "abcdef" for kind in (1, 2)]
        # Some names come twice, as static functions do.
        self.functions = [(name, self.pick.choice(FILES), self.pick.randrange(1, 60))
                          for name in names + self.pick.sample(names, 12)]

    def say(self, place, function, kind, topic, *arguments, column=2):
        hotness = self.pick.choice([0, 5, 5, 70, 900]) if self.hot else None
        return remark(*place, function, *arguments, kind=kind, topic=topic, column=column,
                      hotness=hotness)

    def place(self):
        file = self.pick.choice([*FILES, FILES[4], FILES[4], None])
        return file, self.pick.randrange(14) * 4 if file else 0

    def call(self, caller):
        place = self.place()
        # Calls at one place mostly have one callee, whichever function they were inlined into.
        near = random.Random(str(place)) if self.pick.random() < 0.7 else self.pick
        callee = near.choice(self.functions)
        kind, name = self.pick.choice([("Passed", "Inlined"), ("Missed", "TooCostly"),
                                       ("Missed", "NoDefinition")])
        known = ("Callee", callee[0]) if name == "NoDefinition" else ("Callee", *callee)
        return self.say(place, caller[0], kind, f"inline/{name}", known, " into ",
                        ("Caller", *caller), ("Threshold", "225"))

    def load(self, function):
        clobber = self.place()
        return self.say(self.place(), function[0], "Missed", "gvn/LoadClobbered",
                        ("OtherAccess", "load"),
                        ("ClobberedBy", "call", *(clobber if clobber[0] else ())), column=0)

    def other(self, function):
        kind, topic = self.pick.choice([
            ("Missed", "loop-vectorize/MissedDetails"), ("Passed", "loop-vectorize/Vectorized"),
            ("Analysis", "loop-vectorize/CantVectorizeCall"), ("Missed", "sink/Kept"),
            ("Missed", "licm/LoadWithLoopInvariantAddressInvalidated"),
            ("Missed", "regalloc/SpillReloadCopies")])
        return self.say(self.place(), function[0], kind, topic,
                        ("NumSpills", str(self.pick.randrange(30))))

    def remarks(self):
        for function in self.pick.sample(self.functions, len(self.functions) * 7 // 8):
            if self.pick.random() < 0.6:
                yield self.say(function[1:], function[0], "Analysis", "prologepilog/StackSize",
                               ("NumStackBytes", str(self.pick.randrange(99))), column=0)
            for _ in range(self.pick.choice(self.SIZES)):
                yield self.pick.choice([self.call, self.call, self.load, self.other])(function)


class Giants(Program):
    """Under the tests' grain, a name with a hundred remarks is cut into stretches."""
    SIZES = [1, 3, 6, 300]

    def __init__(self, seed, hot):
        super().__init__(seed, hot)
        self.functions = self.functions[::9] + self.functions[:2] * 2
        self.functions += [(name, self.pick.choice(FILES), 7) for name, *_ in self.functions[:6]]

    def call(self, caller):
        if self.pick.random() < 0.99:
            return super().call(caller)
        return self.say(self.place(), caller[0], "Missed", "inline/NeverInline",
                        ("Callee", *caller), ("Reason", "recursive"))

    def other(self, function):
        if self.pick.random() < 0.99:
            return super().other(function)
        return self.say(self.place(), function[0], "Analysis", "asm-printer/InstructionCount",
                        ("NumInstructions", str(self.pick.randrange(99))))


class Crates(Program):
    """Three crates spell their files alike, so a line's crate hangs on what was inlined where."""

    def __init__(self, seed, hot):
        super().__init__(seed, hot)
        forms = ["_RNvC{size}{crate}3f{number}", "_RNCNvC{size}{crate}3g{number}0",
                 "_ZN{size}{crate}3h{number}E", "_ZN{whole}_$LT${crate}..T{number}$GT$3fmtE"]
        self.functions = [
            (self.pick.choice(forms).format(crate=crate, number=number, size=len(crate),
                                            whole=len(crate) + 14),
             self.pick.choice(["src/lib.rs", "src/lib.rs", "src/error.rs", own]),
             self.pick.randrange(1, 60))
            for crate, own in [("app", "src/main.rs"), ("dep", "src/x.rs"), ("serde", "src/de.rs")]
            for number in range(10, 55)]

    def place(self):
        file = self.pick.choice(["src/lib.rs", "src/lib.rs", "src/error.rs", "src/main.rs",
                                 "library/core/src/ptr.rs", "glue.c", None])
        return file, self.pick.randrange(16) * 4 if file else 0

    def call(self, caller):
        if self.pick.random() < 0.8:
            return super().call(caller)
        callee, (within, file, line) = self.pick.sample(self.functions, 2)
        return self.say((file, line + 1), caller[0], "Passed", "inline/Inlined",
                        ("Callee", *callee), " at callsite ", within, ":", ("Line", "1"))

    def say(self, place, function, kind, topic, *arguments, column=2):
        # Column 0 would say that the function starts there.
        return super().say(place, function, kind, topic, *arguments,
                           column=0 if topic.endswith("StackSize") else 3)


def write(folder, seed, hot=False, files=8, kind=Program):
    """Each remark is in one of the files, and some are in two."""
    program = kind(seed, hot)
    texts = [""] * files
    # A clobber is known by its place, whose column is 0 in an argument.
    for text in program.remarks():
        text = text.replace("Column: 2", "Column: 0") if program.pick.random() < 0.5 else text
        for number in program.pick.sample(range(files), program.pick.choice([1, 1, 2])):
            texts[number] += text
    folder.mkdir(parents=True)
    for number, text in enumerate(texts):
        (folder / f"{number}.opt.yaml").write_text(text)
