"use strict";
// Shows the page that the address names, and starts the site.

/** By route: how to draw the page, and which tab it belongs under. */
const PAGES = new Map([
    ["remarks", { draw: remarksPage, tab: "#/remarks" }],
    ["files", { draw: filesPage, tab: "#/files" }],
    ["source", { draw: sourcePage, tab: "#/files" }],
    ["functions", { draw: () => sheetPage(functionsSheet().name), tab: "#/functions" }],
    ["function", { draw: functionPage, tab: "#/functions" }],
    ["tables", { draw: tablesPage, tab: "#/tables" }],
    ["table", { draw: () => sheetPage(setting("name") || ""), tab: "#/tables" }],
    ["search", { draw: searchPage, tab: "" }],
]);

const FILTERED_TABS = ["#/remarks", "#/files"];

// While these stay the same, the reader is only changing filters, and keeps their place.
const SUBJECT_SETTINGS = ["name", "path", "folder", "line", "note", "page", "zoom"];

const stage = {
    main: el("main", ""),
    /** @type {View | null} null for the overview */
    view: null,
    hash: "",
    subject: "",
    entry: 0,
    turn: 0,
    /**
     * Where the reader was, by history entry.
     * @type {Map<number, number>}
     */
    positions: new Map(),
    /**
     * Likewise the row or line that they were on.
     * @type {Map<number, number | undefined>}
     */
    marks: new Map(),
};

/** @param {unknown} error */
function showFailure(error) {
    const banner = el("p", "banner bad", error instanceof Error ? error.message : String(error));
    present({ title: "Error", node: banner }, 0);
}

function notePosition() {
    if (location.hash === stage.hash)
        stage.positions.set(
            stage.entry,
            stage.view && stage.view.position ? stage.view.position() : scrollY,
        );
}

function noteMark() {
    const { view, marks, entry } = stage;
    marks.set(entry, view && view.mark ? view.mark() : focusedItem());
}

/**
 * Swaps the page's content. Whoever is typing or tabbing does not notice.
 * @param {View} view
 */
function swapIn(view) {
    const old = document.activeElement;
    const name = old instanceof HTMLElement && stage.main.contains(old) && old.dataset.control;
    const typing = old instanceof HTMLInputElement && old.dataset.typing;
    stage.main.replaceChildren(view.node);
    const successor = name && findControl(name);
    if (!successor) return;
    successor.focus({ preventScroll: true });
    if (typing && successor instanceof HTMLInputElement) {
        successor.value = old.value;
        successor.setSelectionRange(old.selectionStart, old.selectionEnd);
        successor.dataset.typing = typing;
    }
}

/** @param {View | null} view @param {number} [position] @param {number} [mark] */
async function present(view, position, mark) {
    stage.view = view;
    stage.main.hidden = !view;
    pageElement("#overview").hidden = Boolean(view);
    document.title = view ? `${view.title} · optmill` : "optmill report";
    if (view) swapIn(view);
    else stage.main.replaceChildren();
    const anchor =
        !view && position === undefined && document.getElementById(location.hash.slice(1));
    if (view && view.arrive) await view.arrive(position, mark);
    else if (anchor) anchor.scrollIntoView();
    else scrollTo(0, position || 0);
    if (mark !== undefined && !(view && view.mark)) focusItem(lastingItems()[mark], true);
}

/** @param {string} tab */
function updateTopBar(tab) {
    for (const node of document.querySelectorAll(".top nav a")) {
        const [target] = String(node.getAttribute("href")).split("?");
        if (target === tab) node.setAttribute("aria-current", "page");
        else node.removeAttribute("aria-current");
        // The two ways to reach remarks share their filters.
        if (FILTERED_TABS.includes(target)) {
            const carries = target !== tab && FILTERED_TABS.includes(tab);
            node.setAttribute("href", address(target.slice(2), carries ? carriedFilters() : {}));
        }
    }
    const box = /** @type {HTMLInputElement} */ (pageElement(".top input"));
    if (!box.dataset.typing) box.value = (here.route === "search" && setting("q")) || "";
}

/** @param {() => Promise<View>} draw */
async function drawFresh(draw) {
    const checking = reportWasReplaced();
    const drawing = openStore().then(draw);
    await Promise.allSettled([checking, drawing]);
    if (await checking) {
        // A second try would only loop, as when a proxy holds on to the old index.html.
        if (history.state.reloadedFrom === SITE_SCRIPT.search)
            throw new Error("index.html and the folder site/ come from different runs.");
        history.replaceState({ ...history.state, reloadedFrom: SITE_SCRIPT.search }, "");
        location.reload();
    }
    return drawing;
}

/**
 * Replaces an address that names a function's definition with that of its place.
 * @param {number} turn
 */
async function resolveAddress(turn) {
    const name = setting("of") || "";
    await openStore();
    const target = await addressOfDefinition(name);
    if (turn !== stage.turn) return;
    history.replaceState(history.state, "", target);
    readAddress();
}

/** @param {number} turn @returns {Promise<string>} what the page is about */
async function drawAddress(turn) {
    const page = PAGES.get(here.route);
    const subject = JSON.stringify([
        page ? here.route : location.hash,
        ...SUBJECT_SETTINGS.map(setting),
    ]);
    const isReturn = stage.positions.has(history.state.entry);
    const from = isReturn || subject !== stage.subject ? history.state.entry : stage.entry;
    updateTopBar(page ? page.tab : "#");
    const view = page ? await drawFresh(page.draw) : null;
    // Other filters give a list other rows, but leave a file its lines.
    const mark = isReturn || (view && view.mark) ? stage.marks.get(from) : undefined;
    if (turn === stage.turn) await present(view, stage.positions.get(from), mark);
    return subject;
}

async function showAddress() {
    const turn = ++stage.turn;
    if (!document.body.ariaBusy) noteMark();
    readAddress();
    if (!history.state) history.replaceState({ entry: Date.now() + turn / 1e3 }, "");
    document.body.setAttribute("aria-busy", "true");
    let hash = location.hash,
        subject = "";
    try {
        if (here.route === "source" && setting("of") !== null) await resolveAddress(turn);
        hash = location.hash;
        if (turn === stage.turn) subject = await drawAddress(turn);
    } catch (error) {
        if (turn === stage.turn) showFailure(error);
    }
    if (turn !== stage.turn) return;
    Object.assign(stage, { hash, subject, entry: history.state.entry });
    notePosition();
    document.body.removeAttribute("aria-busy");
    document.body.dataset.shown = hash;
}

function startSite() {
    restoreTheme();
    pageElement("#no-script").remove();
    const search = searchBox("Search everything  ( / )", (q) => address("search", { q }));
    search.addEventListener("focus", warmUpSearch);
    pageElement(".top").append(
        search,
        titled("Light or dark (t)", button("icon", "◐", switchTheme)),
        titled("Keyboard shortcuts (?)", button("icon", "?", showShortcuts)),
    );
    document.body.append(stage.main);
    pageElement("#overview").hidden = location.hash.startsWith("#/");
    history.scrollRestoration = "manual";
    addEventListener("hashchange", showAddress);
    addEventListener("popstate", () =>
        document
            .querySelectorAll("input")
            .forEach((box) => history.state && delete box.dataset.typing),
    );
    addEventListener("scroll", notePosition, { capture: true, passive: true });
    addEventListener("keydown", handleKey);
    showAddress();
}

startSite();
