"""What the tests of the HTML report share: remarks made to order, and a browser."""
import json
import unittest
from urllib.parse import urlencode

from browser import Browser
from support import OPTMILL, Case, scratch_folder, tool


def quoted(text):
    plain = text.isascii() and text.isprintable()
    return "'" + text.replace("'", "''") + "'" if plain else json.dumps(text)


def remark(file, line, function="f", *arguments, kind="Missed", topic="inline/NoDefinition",
           column=1, hotness=None):
    """One YAML remark, laid out as a compiler's.

    An argument is a text, or (key, value) and perhaps a file and a line.
    """
    def field(key, value):
        return f"{key + ':':16} {value}"

    def place(file, line, column=0):
        return field("DebugLoc", f"{{ File: {quoted(file)}, Line: {line}, Column: {column} }}")

    pass_, _, name = topic.rpartition("/")
    lines = [f"--- !{kind}", field("Pass", quoted(pass_)), field("Name", quoted(name))]
    lines += [place(file, line, column)] if file else []
    lines += [field("Function", quoted(function))]
    lines += [] if hotness is None else [field("Hotness", hotness)]
    lines += ["Args:"]
    for argument in arguments or ["no reason"]:
        key, value, *where = ("String", argument) if isinstance(argument, str) else argument
        lines += [f"  - {field(key, quoted(str(value)))}"]
        lines += [f"    {place(*where)}"] if where else []
    return "\n".join(lines) + "\n...\n"


def route(name, /, **values):
    return f"#/{name}?{urlencode(values)}"


class SiteCase(Case):
    """Each test must also leave no console error, and ask nothing of any network."""
    browser = None

    @classmethod
    def setUpClass(cls):
        if not SiteCase.browser:
            SiteCase.browser = Browser()
            unittest.addModuleCleanup(SiteCase.close_browser)
        cls.home = scratch_folder(cls.addClassCleanup)
        cls.index = cls.home / "out/index.html"

    @staticmethod
    def close_browser():
        SiteCase.browser.close()
        SiteCase.browser = None

    @classmethod
    def publish(cls, files, *options, env=None):
        """Write the files into the class's folder, and the report on all that is there."""
        for name, content in files.items():
            (cls.home / name).parent.mkdir(parents=True, exist_ok=True)
            (cls.home / name).write_bytes(content.encode(errors="surrogateescape"))
        tool(OPTMILL, "analyze", ".", "-o", "out", *options, cwd=cls.home, env=env)

    def tearDown(self):
        self.assertEqual(self.browser.faults(), [])

    def open(self, fragment=""):
        self.browser.load(self.index, fragment)
        self.browser.settle()

    def go(self, fragment):
        self.browser.run("location.hash = arguments[0]", fragment)
        self.browser.settle()

    def click(self, selector):
        self.browser.find(selector).click()
        self.browser.settle()

    def back(self):
        self.browser.driver.back()
        self.browser.settle()

    def texts(self, selector):
        return self.browser.texts(selector)

    def fragment(self):
        return self.browser.run("return location.hash")

    def shown(self):
        """How many remarks the page says that it shows."""
        return int(self.texts(".summary > b")[0].split()[0].replace(",", ""))

    def wait_for(self, selector, count=1):
        self.browser.wait_until(
            f"document.querySelectorAll({json.dumps(selector)}).length >= {count}")

    def in_view(self, selector):
        return self.browser.run("""const node = document.querySelector(arguments[0]);
            const box = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(box.left + 9, box.top + 9))""", selector)
