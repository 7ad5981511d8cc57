"""Follows a site's links, one of each kind, and holds the page that opens to the link's words."""
import re
from collections import namedtuple
from urllib.parse import parse_qsl

from browser import DRAWN

Link = namedtuple("Link", "target text classes place message figure within")
Page = namedtuple("Page", "address heading trouble count line code note frame first_row text links")

# Opens an address, and describes the page in one round trip.
VISIT = """const [target, done] = arguments;
    location.hash = target;
    const text = (node, selector) => (selector ? node?.querySelector(selector) : node)?.textContent;
    const words = message => {
        const copy = message?.cloneNode(true);
        copy?.querySelectorAll(".kind, .fold, .tag, small, details").forEach(node => node.remove());
        return copy?.textContent.trim();
    };
    (function poll() {
        if (!(%s) || document.querySelector(".searching")) return setTimeout(poll, 2);
        const main = document.querySelector("main:not([hidden])");
        const line = Number(main.querySelector(".current")?.dataset.line);
        done([location.hash, text(main, "h1.function .name")?.length
                  ? main.querySelector("h1 .name").firstChild.textContent : text(main, "h1"),
            text(main, ".banner.bad:not(.problems), .empty"),
            text(main, ".summary > b, .toolbar > .quiet"), line || null,
            [-3, -2, -1, 0].map(more => text(main, `[data-line="${line + more}"] code`)).join(" "),
            words(main.querySelector(".named .message")), text(main, ".zoomed"),
            main.querySelector("tbody .name")?.firstChild.textContent, text(main, ".banner"),
            [...main.querySelectorAll("a[href^='#/']")].map(link => [
                link.getAttribute("href"), text(link, "text, .facet > span") ?? text(link),
                link.dataset.control === "all" ? "toggle" : link.getAttribute("class") || "",
                link.closest(".place")?.title,
                words(link.closest(".where")?.parentNode.querySelector(".message")),
                text(link, "b"),
                [".message", ".evidence", ".name", ".flame", ".frames", ".finding", ".ranking"]
                    .filter(selector => link.closest(selector))])]);
    })();""" % DRAWN
# Their links only change a page's order or switches.
CONTROLS = ("sort", "toggle", "pill", "line-number")


def parse(address):
    route, _, query = address.partition("?")
    return route, dict(parse_qsl(query, keep_blank_values=True))


def number(text):
    return int(re.search(r"\d[\d,]*", text)[0].replace(",", ""))


def kind_of(page, link):
    """Links of one kind look alike, and lead to one kind of page with the same settings."""
    route, values = parse(link.target)
    named = values.keys() & {"line", "of", "note", "key", "zoom"}
    # The overview's are written by other code than the rest, and each table has its own rows.
    return (bool(parse(page.address)[0].strip("#")), route, route == "#/table" and values["name"],
            frozenset(named), tuple(link.within), re.sub(r"c\d", "", link.classes),
            "note" in values and parse(page.address)[0])


class Crawler:
    """Mixed into a SiteCase. `self.checked` gathers the names of the rules that applied."""

    def visit(self, address):
        *facts, links = self.browser.driver.execute_async_script(VISIT, address)
        return Page(*facts, [Link(*link) for link in links])

    def holds(self, rule, found, expected):
        self.checked.add(rule)
        self.assertEqual(found, expected, rule)

    def check_place(self, link, page):
        values = parse(page.address)[1]
        if link.place:
            self.holds("file", values["path"], link.place)
        place = re.fullmatch(r"(?:.* )?(\S+?):(\d+)(:\d+)?", link.text)
        if place and not {".name"} & set(link.within):
            self.holds("evidence" if ".evidence" in link.within else "line",
                       (values["path"].endswith(place[1]), page.line), (True, int(place[2])))
        elif "path" in parse(link.target)[1] and not link.classes and not link.within:
            self.holds("path", values["path"].endswith(link.text), True)
        if link.message:
            self.holds("remark", page.note, link.message)

    def check_name(self, link, page):
        if page.address.startswith("#/function"):
            self.holds("function", page.heading, link.text)
            return
        # Remarks place a function at its opening brace, so the name may stand a little above.
        words = re.findall(r"[A-Za-z_]\w*", link.text)
        self.holds("definition" if "of=" in link.target else "callee",
                   any(word in page.code for word in words), True)

    def check_count(self, link, page):
        classes = link.classes.split()
        if "facet" in classes and "active" not in classes and "line=" not in link.target:
            promise = link.figure
        else:
            promise = {"all", "drill"} & set(classes) and "included" not in link.text and link.text
        if not promise or not re.search(r"\d", promise):
            return
        self.holds("facet" if "facet" in classes else "count", number(page.count), number(promise))
        if part := re.fullmatch(r"([\d,]+) of ([\d,]+) places", promise):
            rest = number(part[2]) - number(part[1])
            self.holds("rest", f"{rest:,} more place" in page.text, True)

    def check(self, link, page):
        # Which pass is first differs from run to run, and one over a whole file has no functions.
        if "name=pass_functions&key=pass" not in link.target:
            self.holds("arrives", page.trouble, None)
        if ".name" in link.within or "zoomed" in link.classes:
            self.check_name(link, page)
        elif {".flame", ".frames"} & set(link.within):
            self.holds("frame", (page.frame, page.first_row), (link.text, link.text))
        elif page.address.startswith("#/source"):
            self.check_place(link, page)
        self.check_count(link, page)

    def crawl(self, *starts):
        """Returns how many links it followed."""
        self.checked, kinds = set(), set()
        pages = [self.visit(start) for start in starts]
        for page in pages:
            for link in page.links:
                kind = kind_of(page, link)
                if kind in kinds or any(name in link.classes.split() for name in CONTROLS):
                    continue
                kinds.add(kind)
                with self.subTest(on=page.address, link=link):
                    pages.append(self.visit(link.target))
                    self.check(link, pages[-1])
        return len(kinds)
