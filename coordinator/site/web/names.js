"use strict";
// Function names and places, as markup.c shows them in the overview.

const SHORT_NAME = 60,
    SHORT_GROUP = 12,
    LONGEST_NAME = 120,
    LONGEST_PATH = 40,
    LONGEST_TEXT = 600;
const UTF8 = new TextEncoder();

/**
 * Whether a text takes more than `limit` bytes of UTF-8, which is how the C code measures it.
 * @param {string} text
 * @param {number} limit
 */
function exceedsBytes(text, limit) {
    return text.length > limit || (/[^ -~]/.test(text) && UTF8.encode(text).length > limit);
}

/** @param {string} name */
function foldBrackets(name) {
    let depth = 0,
        copied = 0,
        opened = 0,
        folded = "";
    const marks = /operator(?:\(\)|[<>=-]{0,3})|[<>()]/g;
    // Rust's "<T as Trait>::f" opens with the very part that names it.
    marks.lastIndex = 1;
    for (let mark; (mark = marks.exec(name));) {
        const closes = mark[0] === ")" || (mark[0] === ">" && name[mark.index - 1] !== "-");
        if (mark[0] === "<" || mark[0] === "(") {
            opened = depth++ ? opened : marks.lastIndex;
        } else if (depth && closes) {
            if (--depth || !exceedsBytes(name.slice(opened, mark.index), SHORT_GROUP)) continue;
            folded += `${name.slice(copied, opened)}…`;
            copied = mark.index;
        }
    }
    return folded + name.slice(copied);
}

/**
 * tests/data/twins.json holds this and name_shorten to the same cases.
 * @param {string} name
 */
function shortenName(name) {
    if (!exceedsBytes(name, SHORT_NAME)) return name;
    const characters = [...foldBrackets(name.replace(/ \(\.[^ ]*$/, ""))];
    return (characters.length > LONGEST_NAME ? "…" : "") + characters.slice(-LONGEST_NAME).join("");
}

/**
 * A control that unfolds the whole of a shortened text.
 * @param {string} whole
 */
function unfolder(whole) {
    return el(
        "details",
        "",
        titled("Show the whole name", el("summary", "")),
        el("code", "", whole),
    );
}

/** @param {string} text */
function textNode(text) {
    return text.length <= LONGEST_TEXT
        ? text
        : el("span", "name", `${text.slice(0, LONGEST_TEXT)}…`, unfolder(text));
}

/** @param {number} id a loaded string @param {string | null} target */
function nameNode(id, target) {
    const whole = readableString(id),
        brief = shortenName(whole);
    return el(
        "span",
        "name",
        target ? link(target, "", brief) : brief,
        brief !== whole && unfolder(whole),
    );
}

/** @param {number} id a loaded string */
function functionNode(id) {
    return nameNode(id, functionAddress(id));
}

/** @param {string} path */
function fileName(path) {
    return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * @param {SourceFile} file
 * @param {number} line
 * @param {number} column
 * @param {Values} more for the link
 */
function placeNode(file, line, column = 0, more = {}) {
    const path = file.path.length > LONGEST_PATH ? fileName(file.path) : file.path;
    const text = path + (line ? `:${line}` : "") + (line && column ? `:${column}` : "");
    return titled(file.path, el("span", "place", link(sourceAddress(file, line, more), "", text)));
}
