"use strict";
// The pieces that pages are made of.

/**
 * @typedef {object} View a drawn page
 * @property {string} title
 * @property {HTMLElement} node
 * @property {() => number} [position] where the reader is, if not the window's scroll
 * @property {() => number} [mark] the item that the reader is on, if not the focused row
 * @property {(position?: number, mark?: number) => unknown} [arrive] goes there, or to the start
 * @property {(step: number) => unknown} [step] to the next or previous item
 */

const PAGE_ROWS = 50,
    TYPING_PAUSE_MS = 120;

/** @param {number} value @param {number} largest */
function barNode(value, largest) {
    const fill = el("i", "");
    fill.style.width = `${largest ? (100 * value) / largest : 0}%`;
    return el("span", "bar", fill);
}

/** @param {Children} title @param {Children[]} content */
function panel(title, ...content) {
    return el("article", "panel", el("header", "", title), ...content);
}

/** @param {string} value @param {string} label */
function tile(value, label) {
    return el("div", "tile", el("b", "", value), el("span", "", label));
}

/** @param {Children[]} content */
function emptyNote(...content) {
    return el("p", "empty", ...content);
}

/**
 * For an address that leads nowhere.
 * @param {string} what
 * @param {string} name
 * @returns {View}
 */
function missingView(what, name) {
    const node = el(
        "div",
        "",
        el("h1", "", `No such ${what}`),
        emptyNote(
            `This report has no ${what} called `,
            el("code", "", name),
            ". ",
            link(address("search", { q: name }), "", "Search for it"),
        ),
    );
    return { title: `No such ${what}`, node };
}

/** @param {string} classes @param {HTMLElement[]} headings @param {HTMLElement[]} rows */
function tableNode(classes, headings, rows) {
    return el(
        "div",
        "scroll",
        el("table", classes, el("thead", "", el("tr", "", headings)), el("tbody", "", rows)),
    );
}

let typingTimer = 0;

/**
 * A box whose text goes into the address as it is typed. One stretch of typing is one step for
 * Back.
 * @param {string} label
 * @param {(text: string | null) => string} addressFor
 */
function searchBox(label, addressFor) {
    const box = Object.assign(el("input", ""), { type: "search", placeholder: label });
    box.spellcheck = false;
    box.setAttribute("aria-label", label);
    box.title = 'All words must occur. Also: "a phrase", !unwanted, file.c:12';
    const apply = () => {
        clearTimeout(typingTimer);
        const target = addressFor(box.value || null);
        if (box.dataset.typing) location.replace(target);
        else location.hash = target;
        const focused = document.activeElement;
        if (focused instanceof HTMLInputElement) focused.dataset.typing = "yes";
    };
    box.addEventListener("input", (event) => {
        clearTimeout(typingTimer);
        if (!(/** @type {InputEvent} */ (event).isComposing))
            typingTimer = setTimeout(apply, TYPING_PAUSE_MS);
    });
    box.addEventListener("compositionend", apply);
    box.addEventListener("keydown", (event) => event.key === "Enter" && apply());
    box.addEventListener("blur", () => delete box.dataset.typing);
    return box;
}

/** @param {string} label */
function filterBox(label) {
    const box = searchBox(label, (q) => addressWith({ q, reach: null }));
    box.value = setting("q") || "";
    return control("filter", box);
}

/**
 * A filter that is in force, and a link that lifts it.
 * @param {string} text
 * @param {Values} lift
 */
function pill(text, lift) {
    return titled("Remove this filter", link(addressWith(lift), "pill", el("span", "", text)));
}

/**
 * "sort=KEY" is a column's natural order, and "sort=-KEY" the reverse.
 * @param {string} usual
 */
function currentSort(usual) {
    const sort = setting("sort") || usual;
    return { key: sort.replace(/^-/, ""), sign: sort.startsWith("-") ? -1 : 1 };
}

/**
 * @param {string} title
 * @param {string} key
 * @param {string} usual the key when there is no "sort="
 * @param {boolean} falling whether the natural order is largest first
 */
function sortLink(title, key, usual, falling) {
    const sort = currentSort(usual),
        active = sort.key === key;
    const arrow = !active ? "" : falling === sort.sign > 0 ? " ↓" : " ↑";
    const target = addressWith({ sort: active && sort.sign > 0 ? `-${key}` : key });
    return control(`sort-${key}`, link(target, active ? "sort active" : "sort", title + arrow));
}

/** @template {number | bigint | string} T @param {T} a @param {T} b */
function compareValues(a, b) {
    return a < b ? -1 : a > b ? 1 : 0;
}

/**
 * The items of the page that the address asks for, and links to the others.
 * @template T
 * @param {{length: number, slice(start: number, end: number): T[]}} items
 * @param {string} extent see extentOf
 */
function paged(items, extent) {
    const last = Math.max(1, Math.ceil(items.length / PAGE_ROWS));
    const page = Math.min(last, Math.max(1, Math.floor(Number(setting("page"))) || 1));
    const start = (page - 1) * PAGE_ROWS,
        end = Math.min(items.length, start + PAGE_ROWS);
    /** @param {string} name @param {string} label @param {number} to */
    const turn = (name, label, to) =>
        to < 1 || to > last || to === page
            ? el("span", "", label)
            : control(name, link(addressWith({ page: to > 1 ? to : null }), "", label));
    const pager =
        last > 1 &&
        el(
            "nav",
            "pager",
            turn("first", "« First", 1),
            turn("previous", "‹ Previous", page - 1),
            el(
                "b",
                "",
                `${formatCount(start + 1)}–${formatCount(end)} of ${extent}`,
                formatCount(items.length),
            ),
            turn("next", "Next ›", page + 1),
            turn("last", "Last »", last),
        );
    return { items: items.slice(start, end), pager, atEnd: page === last };
}

/**
 * Links to each folder above `path`, and then its last part.
 * @param {string} path
 */
function breadcrumbs(path) {
    const parts = path.match(/\/?[^/]+\/?/g) || [];
    const links = parts
        .slice(0, -1)
        .map((part, at) => link(folderAddress(parts.slice(0, at + 1).join("")), "", part));
    return el(
        "h1",
        "crumbs",
        path ? link(folderAddress(""), "root", "Files") : "Files",
        links,
        parts[parts.length - 1],
    );
}
