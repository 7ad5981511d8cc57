"""The site's scripts on the cases that tests/unit/coordinator/site/test_twins.c puts to the C."""
import json
import unittest
from contextlib import closing

from browser import Browser
from support import DATA, ROOT

SCRIPTS = ["format.js", "names.js", "store.js"]
# store.js makes its shelves at once, and no case loads from one.
PRELUDE = '"use strict"; class Shelf {}\n'
COMPUTE = """
return JSON.parse(arguments[0]).map(([kind, , input]) => {
    if (kind === "short_name") return shortenName(input);
    if (kind === "name_hash") return String(nameHash(input));
    // As Part.cell gives a number.
    return formatNumber(kind, Number.isSafeInteger(Number(input)) ? Number(input) : BigInt(input));
});"""


class Twins(unittest.TestCase):
    maxDiff = None

    def test_every_case_gives_its_text(self):
        cases = json.loads((DATA / "twins.json").read_bytes())
        scripts = "".join((ROOT / "coordinator/site/web" / name).read_text() for name in SCRIPTS)
        with closing(Browser(logs=False)) as browser:
            texts = browser.run(PRELUDE + scripts + COMPUTE, json.dumps(cases))
        self.assertTrue(cases)
        self.assertEqual([f"{kind}, {why}: {text} is not {expected}"
                          for (kind, why, _, expected), text in zip(cases, texts, strict=True)
                          if text != expected], [])
