"""A report too large to read whole: its pages against `optmill query`, and what each loads."""
import csv
import io
import os
import random
import re
from collections import Counter, defaultdict, namedtuple

from site_support import SiteCase, remark, route
from support import RELEASE, report_files, tool

HEADER = "/usr/include/giant.h"
BUSY_LINE = 700
TOPICS = [("Missed", "sink", "Kept"), ("Missed", "licm", "Invalidated"),
          ("Passed", "licm", "Hoisted"), ("Analysis", "regalloc", "Spilled")]
TEMPLATE = ("--- !{}\nPass:            {}\nName:            {}\n"
            "DebugLoc:        {{ File: '{}', Line: {}, Column: 1 }}\nFunction:        {}\n"
            "Hotness:         {}\nArgs:\n  - String:          'cost='\n"
            "  - Cost:            '{}'\n...\n")
TEXT_SLICES = 8  # as in web/reading.js
Row = namedtuple("Row", "file line kind topic function hotness count message")
Group = namedtuple("Group", "best size count")


def make_remarks():
    """560,000 of them: 150,000 in one header, and 100,000 of those on one line."""
    pick = random.Random(5)

    def one(file, line, function, cost):
        # Equal hotness is common, so that ties must be broken alike.
        text = TEMPLATE.format(*pick.choice(TOPICS), file, line, function,
                               int(3 / (pick.random() + 1e-4)), cost)
        return text * (1 if pick.random() < 0.98 else pick.randrange(2, 5))

    for number in range(150_000):
        function = f"own{pick.randrange(41_000)}x" if number % 3 else f"lib{number % 900}x"
        yield one(HEADER, BUSY_LINE if number < 100_000 else pick.randrange(900), function, number)
    for number in range(410_000):
        file = f"src/d{number // 10 % 3000 % 7}/f{number // 10 % 3000}.c"
        yield one(file, pick.randrange(1, 40), f"own{number // 10}x", number % 1000)
    for number in range(0, 3000, 11):
        yield one(f"src/d{number % 7}/f{number}.c", 45, "inlines_everything", number)
    yield remark("src/d1/f1.c", 3, "own1x", "a qua", ("Piece", "g"), "ga in Größe ",
                 ("Callee", "_ZN5plain5okapiEv"))
    yield remark("src/d6/f6.c", 3, "_ZN5plain5okapiEv", topic="lonely/Once")
    yield remark(None, 0, "own2x", "nowhere at all")
    for file in ("src/d0/f0.c", "src/d5/f5.c"):
        yield remark(file, 50, "helper", ("NumStackBytes", "8"), kind="Analysis", column=0,
                     topic="prologepilog/StackSize")


def is_notable(row):
    return row.kind == "Missed" and not row.function.startswith("lib")


def holds(row, word):
    return any(word.lower() in text.lower()
               for text in (row.file, row.function, row.topic, row.message))


def fold(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[row.file, row.line, row.topic, None if row.line else row.function].append(row)
    return [Group(max(rows, key=lambda row: (row.hotness, row.count)), len(rows),
                  sum(row.count for row in rows))
            for rows in groups.values()]


def hottest_first(group):
    return -group.best.hotness, -group.count


def as_listed(group):
    row = group.best
    notes = ("outside the project" * row.function.startswith("lib")
             + f"{group.size - 1:,} similar" * (group.size > 1))
    return [f"{group.count:,}", row.message + notes,
            row.file + f":{row.line}:1" * bool(row.line), row.function]


class Large(SiteCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.publish({"all.opt.yaml": "".join(make_remarks())})
        text = tool(RELEASE, "query", cls.home / "out", "--format=csv")
        cls.rows = [Row(row["file"], int(row["line"] or 0), row["kind"],
                        f"{row['pass']}/{row['name']}", row["demangled"], int(row["hotness"] or 0),
                        int(row["count"]), row["message"])
                    for row in csv.DictReader(io.StringIO(text))]
        cls.notable = list(filter(is_notable, cls.rows))

    def loads(self, fragment):
        """Open a page, and count the data files of each kind that it asks for."""
        self.assertEqual(self.browser.faults(), [])
        self.open(fragment)
        self.browser.wait_until("!document.querySelector('.searching')")
        return Counter(re.findall(r"/site/data/([a-z]+)-", " ".join(self.browser.requests())))

    def listed(self):
        return [list(cells) for cells in zip(*(
            self.texts(f"main tr.remark {cell}")
            for cell in ("td:nth-child(2)", ".message", ".place", ".where .name")))]

    def assert_lists(self, rows, order=hottest_first, page=1):
        groups = sorted(fold(rows), key=order)[50 * (page - 1):50 * page]
        self.assertEqual(self.listed(), list(map(as_listed, groups)))
        self.assertEqual(self.shown(), len(rows))
        self.assertEqual(self.texts(".partial.warn"), [])

    def test_the_list_of_remarks_is_exact_from_one_digest(self):
        for values, rows, order in [
                ({}, self.notable, hottest_first),
                ({"page": 4}, self.notable, hottest_first),
                ({"show": "all", "sort": "count"}, self.rows, lambda group: -group.count),
                ({"show": "missed,foreign"}, [row for row in self.rows if row.kind == "Missed"],
                 hottest_first),
                ({"sort": "source", "pass": "licm"},
                 [row for row in self.notable if row.topic.startswith("licm")],
                 lambda group: (group.best[:2], hottest_first(group))),
                ({"sort": "-pass", "page": 2}, self.notable,
                 lambda group: (group.best.topic != "sink/Kept", hottest_first(group)))]:
            with self.subTest(values):
                loaded = self.loads(route("remarks", **values))
                self.assert_lists(rows, order, values.get("page", 1))
                self.assertEqual([loaded[kind] for kind in ("rows", "messages", "strings")],
                                 [1, 1, 1])

    def test_the_list_says_where_its_digest_ends_and_reads_on(self):
        self.open(route("remarks", page=999))
        start, end = map(int, re.match(r"(\d+)–(\d+) of the first \2", self.texts(".pager b")[0])
                         .groups())
        groups = sorted(fold(self.notable), key=hottest_first)
        self.assertEqual(self.listed(), list(map(as_listed, groups[start - 1:end])))
        self.click("[data-control=read-all]")
        self.assert_lists(self.notable, page=999)

    def test_a_rare_word_loads_only_its_slices(self):
        for word in ["quagga", "QUAGGA in größe", "plain::okapi()", "lonely/once", "own40999x",
                     "f2999.c", "zebra", "zeb"]:
            with self.subTest(word):
                loaded = self.loads(route("remarks", show="all", q=f'"{word}"'))
                self.assert_lists([row for row in self.rows if holds(row, word)])
                self.assertLessEqual(loaded["rows"], 0 if word.startswith("zeb") else TEXT_SLICES)
        for values, count in [({"q": "_ZN5plain5okapi"}, 2), ({"naming": "_ZN5plain5okapiEv"}, 1),
                              ({"q": "d6/f6.c:3 lonely"}, 1)]:
            with self.subTest(values):
                self.assertLessEqual(self.loads(route("remarks", **values))["rows"], 3)
                self.assertEqual(self.shown(), count)

    def test_a_common_word_is_partial_until_all_is_read(self):
        rows = [row for row in self.notable if holds(row, "cost=1") and not holds(row, "sink")]
        loaded = self.loads(route("remarks", q="cost=1 !sink"))
        self.assertEqual([loaded[kind] for kind in ("rows", "messages", "strings")],
                         [TEXT_SLICES] * 3)
        bound = re.fullmatch(r"At least ([\d,]+) remarks", self.texts(".summary > b")[0])[1]
        self.assertLess(int(bound.replace(",", "")), len(rows))
        self.assertTrue(all(text[0] == "≥" for text in self.texts(".toggle b, .facet b") if text))
        self.assertEqual(len(self.listed()), 50)
        self.click("[data-control=read-more]")
        self.assertIn(f"from {4 * TEXT_SLICES} of", self.texts(".partial")[0])
        self.click("[data-control=read-all]")
        self.assert_lists(rows)

    def test_other_orders_and_filters_are_exact_or_say_so(self):
        self.open(route("remarks", sort="-hotness"))
        self.assertEqual((self.shown(), len(self.texts(".partial.warn"))), (len(self.notable), 1))
        self.open(route("remarks", path="src/d3/"))
        self.assert_lists([row for row in self.notable if row.file.startswith("src/d3/")])
        self.open(route("remarks", path=HEADER, show="all", sort="count"))
        self.assert_lists([row for row in self.rows if row.file == HEADER],
                          lambda group: -group.count)
        least = max(row.hotness for row in self.rows) * 0.9
        self.open(route("remarks", hot=90, reach=2))
        self.assert_lists([row for row in self.notable if row.hotness >= least])

    def test_the_search_page(self):
        loaded = self.loads(route("search", q="zebra"))
        self.assertEqual(self.texts(".empty"), ["Nothing matches."])
        self.assertEqual(loaded["rows"] + loaded["messages"] + loaded["files"], 0)
        self.loads(route("search", q="own40999x"))
        self.assertEqual(self.texts("main .all")[:2],
                         ["All 1", f"All {sum(row.function == 'own40999x' for row in self.rows)}"])
        loaded = self.loads(route("search", q="own"))
        self.assertRegex(" ".join(self.texts("main .all")), r"^At least [\d,]+ At least")
        self.assertEqual(loaded["rows"], TEXT_SLICES)

    def test_a_giant_header_loads_its_digest(self):
        rows = [row for row in self.notable if row.file == HEADER]
        loaded = self.loads(route("source", path=HEADER, line=BUSY_LINE))
        self.assertEqual([loaded[kind] for kind in ("rows", "messages", "strings")], [1, 1, 1])
        self.assertEqual(self.shown(), len(rows))
        busy = [row for row in rows if row.line == BUSY_LINE]
        groups = sorted(fold(busy), key=hottest_first)
        self.assertEqual(self.texts(".current .context .name"),
                         [group.best.function for group in groups])
        self.assertEqual(self.texts(".current .fold"),
                         [f"{group.size - 1:,} similar" for group in groups])
        self.click(".current .fold")
        self.wait_for(".current .repeat", 20)
        similar = sorted((row for row in busy if row.topic == groups[0].best.topic),
                         key=lambda row: (-row.hotness, -row.count))
        similar.remove(groups[0].best)
        self.assertEqual(self.texts(".current .repeat .context .name"),
                         [row.function for row in similar[:20]])

    def test_a_source_file_and_a_function_load_their_own_slices(self):
        loaded = self.loads(route("source", path="src/d2/f1500.c"))
        self.assertEqual(self.shown(), sum(row.file == "src/d2/f1500.c" for row in self.notable))
        self.assertEqual([loaded["rows"] <= 2, loaded["files"]], [True, 1])
        loaded = self.loads(route("function", name="own777x", show="all"))
        rows = [row for row in self.rows if row.function == "own777x"]
        self.assertEqual(self.shown(), len(rows))
        self.assertCountEqual(self.texts(".remark .message"),
                              [as_listed(group)[1] for group in fold(rows)])
        self.assertLessEqual(loaded["rows"], 1 + sum(row.file == HEADER for row in rows))
        self.assertEqual(loaded["functions"], 1)
        self.open(route("function", name="src/d0/f0.c;helper"))
        self.assertIn("src/d5/f5.c", self.texts(".namesakes a"))

    def test_a_scattered_function_loads_a_copy_of_its_remarks(self):
        rows = [row for row in self.rows if row.function == "inlines_everything"]
        loaded = self.loads(route("function", name="inlines_everything", show="all"))
        self.assertEqual([loaded["rows"], loaded["messages"], self.shown()], [1, 1, len(rows)])
        first = sorted(fold(rows), key=hottest_first)[:50]
        self.assertEqual(self.texts(".remark .message"), [group.best.message for group in first])
        self.go(route("function", name="inlines_everything", show="all", q="cost=2"))
        self.assertEqual(self.shown(), sum(holds(row, "cost=2") for row in rows))

    def test_the_list_of_functions(self):
        self.assertEqual(self.loads("#/functions")["cells"], 1)
        self.assertEqual(self.loads("#/functions?page=500")["cells"], 1)
        loaded = self.loads("#/functions?sort=remarks&page=2")
        self.assertEqual([loaded["cells"], loaded["strings"]], [1, 1])
        counts, table = Counter(row.function for row in self.rows), self.texts("main tbody tr")
        self.assertEqual([counts[name] for name in self.texts("main td .name")],
                         sorted(counts.values(), reverse=True)[50:100])
        self.go("#/functions?sort=remarks&page=2&reach=2")
        self.assertEqual(self.texts("main tbody tr"), table)
        self.assertEqual(self.loads("#/functions?sort=function")["cells"], TEXT_SLICES)
        self.assertTrue(self.texts(".partial.warn"))

    def test_a_large_folder_is_summed_up_without_its_files(self):
        def sums(prefix):
            return [f"{sum(row.file.startswith(prefix) for row in rows):,}"
                    for rows in (self.notable, self.rows)]

        self.assertEqual(self.loads("#/files?sort=name")["folders"], 1)
        self.assertEqual(self.texts(".files a.file, .files a.folder"), [HEADER, "src/"])
        self.assertEqual(self.texts(".files tr:has(.folder) td")[2:],
                         [*sums("src/"), "3,000 files"])
        self.assertEqual(self.loads("#/files?folder=src/&sort=name")["files"], 1)
        self.assertEqual(self.texts(".folder"), [f"d{number}/" for number in range(7)])
        self.assertEqual(self.texts(".files tr:has(.folder) td")[-3:-1], sums("src/d6/"))
        self.click(".folder")
        self.assertIn("429 files", self.texts(".toolbar")[0])
        self.go(route("files", q="f299"))
        self.assertIn("11 files", self.texts(".toolbar")[0])

    def test_the_report_is_the_same_on_any_number_of_threads(self):
        reports = []
        for jobs in ("-j1", "-j5"):
            self.optmill("analyze", self.home / "out/results.optmill", jobs, "-o", jobs[1:],
                         program=RELEASE)
            reports.append(report_files(self.dir / jobs[1:]))
        self.assertTrue(reports[0] == reports[1])


class GiantFile(SiteCase):
    """One function with a remark on each of 1,000 lines, in slices of about sixteen."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.publish({"generated.c": "step();\n" * 1000,
                     "a.opt.yaml": "".join(
                         remark("generated.c", line, "table", topic="sink/Kept",
                                hotness=900 if line == 333 else 1) for line in range(1, 1001))},
                    env={**os.environ, "OPTMILL_GRAIN": "2048"})

    def loaded_lines(self):
        first, last = map(int, re.findall(r"\d+", self.texts(".near span")[0]))
        self.assertRegex(self.texts(".summary > b")[0], f"^At least {last - first + 1} ")
        self.assertLess(last - first, 250)
        return range(first, last + 1)

    def test_its_page_loads_the_remarks_around_a_line(self):
        self.open(route("source", path="generated.c"))
        self.assertIn(333, self.loaded_lines())
        self.open(route("source", path="generated.c", line=990))
        last = self.loaded_lines()
        self.assertIn(1000, last)
        self.assertEqual(self.texts(".near a"), ["Earlier"])
        self.click(".near a")
        self.assertIn(last.start - 1, self.loaded_lines())
        self.assertEqual(self.texts(".near a"), ["Earlier", "Later"])
        self.open(route("source", path="generated.c", reach=16))
        self.assertEqual([self.shown(), self.texts(".near")], [1000, []])

    def test_its_function_is_listed_once_with_all_remarks(self):
        self.open(route("functions"))
        self.assertEqual(self.texts("main tbody tr .name"), ["table"])
        self.assertIn("1,000", self.texts("main tbody tr td"))
