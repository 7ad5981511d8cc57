"""`profdata merge --sample`: the sums, against llvm-profdata."""
import gzip
import random

from profile_support import CASES, KINDS, ProfileCase, guid, llvm_text, real
from support import OPTMILL, RELEASE, tool

NAMES = ["main", "a", "b", "ns::f(int, int)", "a.c:g", "_Z1fv", "_Z1fv.llvm.1", "é"]
TWINS = [f"TEXTCOLLBYfGiJUETHQ4h{letter}cKSMd5zYpgqf1YRDhkmxHkhPWptrkoyz28wnI9V0aHeAuaKnak"
         for letter in "AE"]


def random_body(rng, kind, depth):
    """Records in any order and with repeats, then metadata that often disagrees."""
    indent, lines = " " * depth, []
    for _ in range(rng.randrange(6)):
        place = indent + rng.choice(["1", "2", "2.1", "2.4294967295", "65535"]) + ": "
        count = rng.choice([0, 1, 127, 128, 70000, 2 ** 32, 12345678, 2 ** 40])
        if depth < 4 and kind != "cs" and rng.random() < 0.4:
            lines += [f"{place}{rng.choice(NAMES)}:{count}", *random_body(rng, kind, depth + 1)]
        else:
            targets = rng.sample(NAMES, rng.randrange(4))
            lines.append(place + str(count) + "".join(f" {n}:{rng.randrange(3)}" for n in targets))
    if kind != "line":
        lines.append(f"{indent}!CFGChecksum: {rng.choice([7, 7, 7, 2 ** 63])}")
    return lines


def random_profile(rng, kind):
    lines = []
    for _ in range(40):
        key = rng.choice(NAMES)
        if kind == "cs":
            callers = [f"{rng.choice('ab')}:{rng.choice(['1', '1.2', '10'])} @ "
                       for _ in range(rng.randrange(3))]
            key = f"[{''.join(callers)}{rng.choice(['a', 'b', 'main'])}]"
        lines += [f"{key}:{rng.randrange(3)}:{rng.randrange(9)}", *random_body(rng, kind, 1)]
    return "\n".join(lines) + "\n"


class Sums(ProfileCase):
    def test_real_profiles_of_each_kind_at_any_worker_count(self):
        for kind in KINDS:
            expected = llvm_text("--sample", *real(kind) * 2)
            for jobs in ("-j1", "-j3"):
                self.assertEqual(self.merged("--sample", jobs, *real(kind) * 2), expected)

    def test_random_profiles_with_weights_and_rival_checksums(self):
        for seed, kind in enumerate(KINDS * 2):
            rng = random.Random(seed)
            texts = [self.write(f"{i}.in", random_profile(rng, kind)) for i in range(5)]
            # Within one text file a later checksum replaces an earlier, so LLVM tidies each first.
            for path in texts if kind != "line" else []:
                path.write_text(llvm_text("--sample", path))
            with self.subTest(seed=seed):
                self.assert_merges_as_llvm("--sample", f"--weighted-input=3,{texts[0]}", *texts[1:])

    def test_a_list_of_inputs_follows_the_others(self):
        first, second = CASES / "checksum-a.txt", CASES / "checksum-b.txt"
        listed = self.write("list", f"# tonight\n5,{first}\n\n{second}\n")
        self.assert_merges_as_llvm("-sample", "-f", listed)
        self.assert_merges_as_llvm("-sample", f"-input-files={listed}", second)

    def test_a_folder_stands_for_its_files(self):
        self.assert_merges_as_llvm("--sample", real("line")[0].parent)

    def test_sums_stop_at_the_largest_number(self):
        big = self.write("big", f"f:{2 ** 63}:{2 ** 63}\n 1: {2 ** 63} g:{2 ** 64 - 1}\n 2: 1\n")
        done = self.profdata("merge", "--sample", "--text", big, f"--weighted-input=3,{big}")
        most = 2 ** 64 - 1
        self.assertEqual(done.stdout, f"f:{most}:{most}\n 1: {most} g:{most}\n 2: 4\n")
        self.assertIn("overflow", done.stderr)

    def test_the_first_checksum_wins_however_the_work_is_split(self):
        first, second = CASES / "checksum-a.txt", CASES / "checksum-b.txt"
        for jobs in ("-j1", "-j4"):
            for winner, loser in ((first, second), (second, first)):
                done = self.profdata("merge", "--sample", "--text", jobs, winner, loser, loser)
                self.assertEqual(done.stdout, winner.read_text())
                self.assertIn(f"{loser}: f: function hash mismatch", done.stderr)

    def test_a_file_large_enough_to_be_split(self):
        padding = "# " + "x" * 4000 + "\n"
        text = "".join(f"f{i % 50}:{i}:1\n 1: {i}\n{padding} 2: g:1\n  1: 1\n" for i in range(9000))
        self.assert_merges_as_llvm("--sample", self.write("large.txt", text))
        damaged = self.write("damaged.txt", text + " oops\n")
        done = self.profdata("merge", "--sample", "--text", "--failure-mode=all", damaged,
                             CASES / "named.txt")
        self.assertIn("damaged.txt:45001: ", done.stderr)
        self.assertEqual(done.stdout, (CASES / "named.txt").read_text())

    def test_a_file_large_enough_for_several_segments(self):
        body = "".join(f" {at}.1: {2 ** 40}\n" for at in range(36000))
        text = "".join(f"f{i:03}:1:1\n{body} 9: g{i}:1\n  1: 1\n" for i in range(60))
        self.write("large.gz", gzip.compress(text.encode(), 1))
        self.optmill("profdata", "merge", "--sample", "large.gz", "-o", "large.ext",
                     program=RELEASE)
        self.assertTrue(self.merged("--sample", "large.ext") == text)

    def test_many_small_additions_to_one_large_function(self):
        text = "".join(f"f:1:1\n {i % 900}: g{i % 7}:1\n  {i % 11}: 1\n" for i in range(20000))
        self.assert_merges_as_llvm("--sample", self.write("repeats.txt", text))

    def test_filters(self):
        self.assert_merges_as_llvm("--sample", "--function=^lua[VD]_", "--no-function=call$",
                                   *real("line"))

    def test_a_link_named_like_the_tool(self):
        link = self.dir / "llvm-profdata"
        link.symlink_to(OPTMILL)
        done = self.optmill("merge", "-sample", "-text", "-j=2", "-output=-", CASES / "named.txt",
                            program=link)
        self.assertEqual(done.stdout, (CASES / "named.txt").read_text())


class Names(ProfileCase):
    def test_hashed_names_are_shown_as_numbers(self):
        self.assert_merges_as_llvm("--sample", CASES / "hashed.ext")

    def test_hashed_and_named_inputs_meet_at_every_depth_unlike_in_llvm(self):
        inputs = [CASES / "named.txt", CASES / "hashed.ext"]
        for ordered in (inputs, inputs[::-1]):
            self.assertEqual(self.merged("--sample", *ordered),
                             "foo:200:20\n 1: 20 baz:14 bar:6\n 2: inl:80\n  1: 80\n")
        self.assertIn(f"{guid('bar')}:3", llvm_text("--sample", *inputs))

    def test_the_text_of_a_hashed_profile_can_be_read_again(self):
        text = self.write("hashed.txt", self.merged("--sample", CASES / "hashed.ext"))
        self.assertIn(" 2: inl:80\n", self.merged("--sample", text, CASES / "named.txt"))

    def test_objects_give_names_back(self):
        self.write("a.c", "static int inl(int x) { return x * x; }\nint bar(void) { return 1; }\n"
                          "int baz(void) { return 2; }\nint foo(int x) { return inl(x); }\n")
        tool("clang-22", "-O2", "-g", "-c", "a.c", cwd=self.dir)
        self.assertEqual(self.merged("--sample", CASES / "hashed.ext", "a.o"),
                         (CASES / "named.txt").read_text())

    def test_two_names_with_one_hash_are_reported(self):
        self.assertEqual(guid(TWINS[0]), guid(TWINS[1]))
        inputs = [self.write(name[:30], f"{name}:1:1\n 1: 1\n") for name in reversed(TWINS)]
        done = self.profdata("merge", "--sample", "--text", *inputs)
        self.assertEqual(done.stdout, f"{TWINS[0]}:2:2\n 1: 2\n")
        self.assertRegex(done.stderr, f"{TWINS[1]}: .* same MD5 hash as {TWINS[0]}")


class Text(ProfileCase):
    def test_what_llvm_accepts(self):
        self.assert_merges_as_llvm("--sample", self.write("odd", (
            "# comment\n\nf:9:1\n 1: 5  a:1   b:2 a:3\n  # indented\n    2: 1\n 3: g:2\n  1: 2\n"
            "  !Attributes: 2\n 3: g:1\n  1: 1\n !Flat\nf:1:0\n 1: 1\n !CFGChecksum: 4\n"
            "empty:0:0")))

    def test_a_file_as_users_save_it(self):
        clean = real("probe")[0].read_bytes()
        saved = {"crlf": clean.replace(b"\n", b"\r\n"), "bom": b"\xef\xbb\xbf" + clean,
                 "blank lines": clean.replace(b"\n", b"\n\n"), "packed.gz": gzip.compress(clean)}
        for name, content in saved.items():
            self.assertEqual(self.merged("--sample", self.write(name, content)), clean.decode())

    def test_damage_is_named_with_its_line(self):
        damage = {" 65536: 1": "65535", " -1: 1": "OFFSET", " 1.4294967296: 1": "discriminator",
                  "\t1: 1": "indented with spaces", f"g:{2 ** 64}:0": "NAME:TOTAL:HEAD",
                  " !Attribute: 1": "!Attributes", " 1: 1 g": "NAME:COUNT",
                  "[a:1 @ b]:1:1": "mixed", f" 1: {2 ** 64}": "count"}
        paths = [self.write(f"{i}.txt", f"f:1:1\n 1: 1\n{line}\n") for i, line in enumerate(damage)]
        errors = self.refused("--sample", *paths)
        for path, cause in zip(paths, damage.values()):
            self.assertRegex(errors, f"{path}:3: .*{cause}")

    def test_limits(self):
        def nested(depth):
            return self.write(f"{depth}.txt", "f:1:1\n" + "".join(
                " " * level + "1: g:1\n" for level in range(1, depth + 1))
                + " " * (depth + 1) + "1: 1 h:1\n")

        self.profdata("merge", "--sample", nested(1000), "-o", "deep.ext")
        self.assertEqual(self.merged("--sample", "deep.ext"), nested(1000).read_text())
        long = self.write("long.txt", "f:1:1\n 1: " + "g" * (17 << 20) + ":1\n")
        errors = self.refused("--sample", nested(1001), long)
        self.assertIn("1001.txt:1002: inlined deeper than the limit of 1000", errors)
        self.assertIn("long.txt:2: a line is longer than the limit", errors)


class Refusals(ProfileCase):
    def test_kinds_are_not_mixed(self):
        line, probe, contexts = (real(kind)[0] for kind in KINDS)
        self.assertIn(f"{line} is of the kind line, and {probe} of the kind probe",
                      self.refused("--sample", probe, line))
        self.assertIn("of the kind context-probe", self.refused("--sample", probe, contexts))
        self.assertIn("--sample", self.refused(line))
        self.assertIn("plain.profraw", self.refused("--sample", CASES / "plain.profraw"))

    def test_failure_modes(self):
        good, bad, empty = CASES / "named.txt", self.write("bad", "f:1:1\n?\n"), self.write("0", "")
        previous = self.write("previous", "kept")
        self.profdata("merge", "--sample", good, bad, "-o", previous, status=1)
        self.assertEqual(previous.read_text(), "kept")
        self.assertIn("0: ", self.refused("--sample", good, empty))
        self.assertIn("missing", self.refused("--sample", good, "missing"))
        self.assertEqual(self.merged("--sample", "--failure-mode=all", bad, good), good.read_text())
        self.assertIn("no profile can be", self.refused("--sample", "--failure-mode=all", bad))
        self.assertEqual(self.merged("--sample", "--failure-mode=warn", bad), "")

    def test_bad_usage_is_named(self):
        good = CASES / "named.txt"
        for flag in ("--remapping-file=x", "--gcc", "--failure-mode=some", "--weighted-input=0,x"):
            self.assertIn(flag.split("=")[0], self.refused("--sample", flag, good))
        self.assertIn("regular expression", self.refused("--sample", "--function=(", good))
        self.assertIn("-o", self.profdata("merge", "--sample", good, status=1).stderr)
        done = self.profdata("merge", "--sample", good, "-o", "/dev/full", status=1)
        self.assertIn("No space left", done.stderr)
