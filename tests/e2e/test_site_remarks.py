"""The site's list of remarks, held against a plain model of its filters, and how one moves."""
import random
from collections import Counter, namedtuple

from selenium.webdriver.common.keys import Keys
from site_support import SiteCase, remark, route

Row = namedtuple("Row", "file line function words kind topic hotness")
FILES = ["src/a.c", "src/deep/er/b.c", "src/deep/er/c.c", "main.c", "/usr/include/lib.h"]
WORDS = ["ab", "aab", "a", "b", " ", "cost=", "25", "0", "Größe", "(x)", "", "not inlined"]
TOPICS = ["sink/Kept", "licm/Hoisted", "licm/Invalidated", "/NoPass"]


def make_rows():
    pick = random.Random(8)
    rows = {}
    while len(rows) < 6000:
        file = pick.choice(FILES)
        function = f"{'lib' if file.startswith('/') else 'own'}{pick.randrange(40)}"
        key = (file, pick.randrange(1, 60), function, tuple(pick.choices(WORDS, k=4)),
               pick.choice(["Missed", "Passed", "Analysis"]), pick.choice(TOPICS))
        rows[key] = Row(*key, hotness=len(rows) + 1)
    return list(rows.values())


ROWS = make_rows()
NOTABLE = [row for row in ROWS if row.kind == "Missed" and not row.file.startswith("/")]


def holds(row, word):
    return any(word.lower() in text.lower()
               for text in (row.file, row.function, row.topic, "".join(row.words)))


class Slices(SiteCase):
    def test_more_rows_and_names_than_one_part_holds(self):
        def name(number):
            return f"größe_{number * 7919 % 70001}_of_a_rather_long_name_{'é' * (number % 9)}"

        template = ("--- !Missed\nPass:            p\nName:            N\n"
                    "DebugLoc:        {{ File: a.c, Line: {0}, Column: 1 }}\n"
                    'Function:        "{1}"\nHotness:         {2}\n'
                    "Args:\n  - String:          'cost '\n  - Cost:            '{2}'\n...\n")
        self.publish({"a.opt.yaml": "".join(template.format(1 + n // 1000, name(n), n)
                                            for n in range(70000))})
        self.open("#/remarks")
        hottest = range(69999, 20000, -1000)
        self.assertEqual(self.texts(".where .name"), [name(number) for number in hottest])
        self.assertEqual(self.texts(".remark .message"), [f"cost {n}999 similar" for n in hottest])
        self.go(route("remarks", q='ÉÉÉÉÉÉÉÉ "cost 6"'))
        self.assertEqual(self.shown(), sum(n % 9 == 8 and str(n)[0] == "6" for n in range(70000)))
        for number in (0, 65535, 69998):
            self.go(route("function", name=name(number)))
            self.assertEqual(self.texts(".remark .message"), [f"cost {number}"])


class Remarks(SiteCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.publish({"all.opt.yaml": "".join(
            remark(row.file, row.line, row.function, *row.words, kind=row.kind, topic=row.topic,
                   hotness=row.hotness) for row in ROWS)})

    def places(self):
        return self.texts(".remark .place")

    def test_default_view_is_the_projects_misses_hottest_first(self):
        self.open("#/remarks")
        hottest = {(row.file, row.line, row.topic): row for row in NOTABLE}.values()
        first = sorted(hottest, key=lambda row: -row.hotness)[:50]
        self.assertEqual(self.places(), [f"{row.file}:{row.line}:1" for row in first])
        self.assertEqual(self.texts(".remark .hot")[0].strip(),
                         f"{first[0].hotness * 10000 // len(ROWS) / 100:.2f}%")
        self.assertEqual(self.shown(), len(NOTABLE))
        self.assertIn(f"{len(ROWS) - len(NOTABLE):,} hidden", self.texts(".summary")[0])
        self.click("[data-control=all]")
        self.assertEqual(self.shown(), len(ROWS))
        self.assertEqual(len(self.places()), 50)

    def test_search_finds_what_the_joined_text_holds(self):
        self.open("#/remarks")
        for word in ["aab", "aaab", "abab", "baa", "COST=250", "größeab", "(x)0", "b not inl",
                     "own3", "deep/er", "licm/hoist", ".*", "nowhere"]:
            with self.subTest(word):
                self.go(route("remarks", show="all", q=f'"{word}"'))
                self.assertEqual(self.shown(), sum(holds(row, word) for row in ROWS))
        self.go(route("remarks", show="all", q="own1 cost= !sink"))
        self.assertEqual(self.shown(), sum(
            holds(row, "own1") and holds(row, "cost=") and not holds(row, "sink") for row in ROWS))
        self.go(route("remarks", show="all", q="b.c:5"))
        self.assertEqual(self.shown(), sum(row[:2] == (FILES[1], 5) for row in ROWS))

    def test_filters(self):
        self.open("#/remarks")
        for values, admits in [
                ({"pass": "licm"}, lambda row: row.topic.startswith("licm")),
                ({"pass": ""}, lambda row: row.topic == "/NoPass"),
                ({"pass": "licm", "remark": "Hoisted"}, lambda row: row.topic == "licm/Hoisted"),
                ({"path": "src/deep/"}, lambda row: row.file.startswith("src/deep/")),
                ({"hot": 10}, lambda row: row.hotness >= len(ROWS) / 10)]:
            with self.subTest(values):
                self.go(route("remarks", **values))
                self.assertEqual(self.shown(), sum(map(admits, NOTABLE)))
        self.go("#/remarks")
        self.click("[data-control=passed]")
        self.click("[data-control=foreign]")
        self.click("[data-control=missed]")
        self.click("[data-control=pass-sink]")
        self.assertEqual(self.shown(),
                         sum(row.kind == "Passed" and row.topic.startswith("sink") for row in ROWS))

    def test_sorting_and_paging(self):
        groups = sorted({(row.file, row.line, row.topic) for row in NOTABLE})
        places = [f"{file}:{line}:1" for file, line, _ in groups]
        self.open("#/remarks")
        self.click("[data-control=sort-source]")
        self.assertEqual(self.places(), places[:50])
        self.click("[data-control=next]")
        self.assertEqual(self.places(), places[50:100])
        self.click("[data-control=sort-source]")
        self.assertEqual(self.places(), places[::-1][:50])
        self.click("[data-control=sort-function]")
        self.assertEqual(self.texts(".where .name"), sorted(self.texts(".where .name")))

    def test_repeats_are_folded_and_unfold(self):
        (file, line, topic), count = Counter(
            (row.file, row.line, row.topic) for row in NOTABLE).most_common(1)[0]
        self.open(route("remarks", q=f"{file}:{line} {topic}"))
        self.assertEqual(self.texts(".fold"), [f"{count - 1} similar"])
        self.click(".fold")
        self.wait_for(".remark.repeat", count - 1)
        self.click(".fold")
        self.assertEqual(len(self.places()), 1)

    def test_folders_lead_to_files_and_files_to_functions(self):
        self.open("#/files")
        self.assertCountEqual(self.texts(".files a.file, .files a.folder"),
                              ["src/", "main.c", "/usr/include/lib.h"])
        self.click(".folder")
        self.assertEqual(self.texts(".folder"), ["deep/er/"])
        self.assertEqual(self.texts("tr:has(.folder) td")[2:4], [
            f"{sum('deep' in row.file for row in rows):,}" for rows in (NOTABLE, ROWS)])
        self.click(".file")
        self.assertEqual(self.shown(), sum(row.file == "src/a.c" for row in NOTABLE))
        self.click(".facet[href^='#/function']")
        name = self.texts("h1")[0]
        self.assertEqual(self.shown(), sum(row[:3:2] == ("src/a.c", name) for row in NOTABLE))
        self.click(".pill")
        self.assertEqual(self.shown(), sum(row.function == name for row in NOTABLE))

    def test_typing_goes_into_the_address_and_back_undoes_it(self):
        self.open("#/remarks")
        self.browser.press("f", "own")
        self.browser.wait_until("document.body.dataset.shown.endsWith('q=own')")
        self.browser.press("12")
        self.browser.wait_until("document.body.dataset.shown.endsWith('q=own12')")
        self.browser.driver.refresh()
        self.browser.settle()
        self.assertEqual(self.shown(), sum(row.function == "own12" for row in NOTABLE))
        self.back()
        self.assertEqual(self.shown(), len(NOTABLE))
        self.assertEqual(self.browser.find("[data-control=filter]").get_property("value"), "")

    def test_back_returns_to_the_same_row(self):
        self.open("#/remarks")
        self.browser.run("scrollTo(0, 900)")
        self.browser.run("return new Promise(done => requestAnimationFrame(done))")
        self.go("#/files")
        self.back()
        self.assertEqual(self.browser.run("return scrollY"), 900)

    def test_keyboard(self):
        self.open()
        for keys, fragment in [("2", "#/remarks"), ("a", "#/remarks?show=all"),
                               ("n", "#/remarks?show=all&page=2"), ("p", "#/remarks?show=all")]:
            self.browser.press(keys)
            self.browser.settle()
            self.assertEqual(self.fragment(), fragment)
        file, line, _ = self.places()[1].split(":")
        self.browser.press("jjjk", Keys.ENTER)
        self.browser.settle()
        self.assertRegex(self.fragment(), rf"^#/source\?path={file}&line={line}&show=all&note=1/")
        self.browser.press("?")
        self.assertIn("Search everything", self.texts("dialog")[0])
        self.browser.press(Keys.ESCAPE)
        self.browser.wait_until("!document.querySelector('dialog')")
        self.browser.press("/", "lib7", Keys.ENTER)
        self.browser.settle()
        self.assertEqual(self.texts(".panel:first-of-type td .name"), ["lib7"])
        self.assertIn(f"All {sum(row.function == 'lib7' for row in ROWS)}", self.texts(".all"))

    def test_theme_switches_and_is_remembered(self):
        def background():
            return self.browser.run("return getComputedStyle(document.body).backgroundColor")

        self.open()
        light = background()
        self.browser.press("t")
        self.open()
        self.assertNotEqual(background(), light)
        self.browser.press("t")
        self.assertEqual(background(), light)

    def test_the_first_page_loads_no_data(self):
        self.browser.requests()
        self.open()
        self.assertEqual(sorted(url.split("/")[-1].split("?")[0] for url in self.browser.requests()
                                if url.startswith("file:")), ["index.html", "site.js", "style.css"])

    def test_addresses_that_lead_nowhere(self):
        self.open()
        for fragment, heading in [("#/source?path=no.c", "No such file"),
                                  ("#/function?name=%ff", "No such function"),
                                  ("#/table?name=__proto__", "No such table"),
                                  ("#/files?folder=no/", "No such folder"),
                                  ("#/remarks?page=1e9&sort=odd&hot=x&show=,", "Remarks"),
                                  ("#/files?sort=constructor&page=-1", "Files")]:
            self.go(fragment)
            self.assertEqual(self.texts("h1"), [heading])
