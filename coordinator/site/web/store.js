"use strict";
// The manifest, strings, files and functions, as data.h lays them out.

/**
 * @typedef {object} Topic what a remark is about
 * @property {string} kind
 * @property {string} family "missed", "passed" or "analysis"
 * @property {string} sign "+" or "-" in opt-diff's output
 * @property {string} pass
 * @property {string} name
 *
 * @typedef {object} Manifest
 * @property {number} remarkCount
 * @property {number} remarksPerSlice
 * @property {number} remarkStringCount
 * @property {number} stringBlocksPerPart
 * @property {number} filesPerSourcePart
 * @property {number} functionBuckets
 * @property {number} hottest 0 if no remark has any hotness
 * @property {boolean} highlight
 * @property {number[]} stringStarts
 * @property {number[][]} namesakes a shared name's string, and the first and end of its functions'
 * @property {Topic[]} topics
 * @property {Sheet[]} sheets
 *
 * @typedef {object} SourceFile
 * @property {number} id
 * @property {string} path
 * @property {string} status one of SOURCE_STATUSES
 * @property {boolean} foreign
 * @property {number} lineCount
 * @property {number} all remarks
 * @property {number} notable remarks in the default view
 * @property {number} hottest of those
 * @property {number[]} slices that mention it
 */

const SOURCE_STATUSES = ["missing", "refused", "found", "unsought"];

/** @type {Manifest} */
let manifest;
/** @type {SourceFile[]} */
let sourceFiles;

const manifestShelf = new Shelf("manifest", (part) => {
    manifest = JSON.parse(part.texts[0]);
});

const fileShelf = new Shelf("files", (part) => {
    sourceFiles = part.texts.map((path, id) => ({
        id,
        path,
        status: SOURCE_STATUSES[part.number()],
        foreign: part.number() > 0,
        lineCount: part.number(),
        all: part.number(),
        notable: part.number(),
        hottest: part.number(),
        slices: part.list(),
    }));
});

const functionShelf = new Shelf("functions", (part) => {
    const entries = [];
    while (part.hasMore())
        entries.push({ hash: part.number(), id: part.number(), slices: part.list() });
    return entries;
});

const sourceShelf = new Shelf("sources", (part) => part.texts);

/** Everything else needs these. */
function openStore() {
    return Promise.all([manifestShelf.load(0), fileShelf.load(0)]);
}

/**
 * A text from an address, as part_add_text would have written it.
 * @param {string} text
 */
function asStored(text) {
    return text.replace(/[^\t-\r -\uFFFF]/g, "\uFFFD");
}

/**
 * tests/data/twins.json holds this and name_hash in data_texts.c to the same cases.
 * @param {string} name
 */
function nameHash(name) {
    let hash = 0;
    for (const character of name.replace(/[^ -~]/g, ""))
        hash = (hash * 31 + character.charCodeAt(0)) >>> 0;
    return hash;
}

/**
 * The function's string and the slices that mention it.
 * @param {string} name a linkage name
 */
async function findFunction(name) {
    const hash = nameHash(name);
    const bucket = await functionShelf.load(hash % manifest.functionBuckets);
    const candidates = bucket.filter((entry) => entry.hash === hash);
    await loadStrings(candidates.map((entry) => entry.id));
    return candidates.find((entry) => rawString(entry.id) === asStored(name));
}

/**
 * The string of a function's name, and those of all functions that have it, if there are several.
 * @param {number} id
 */
function namesakesOf(id) {
    const [name, first, end] = manifest.namesakes.find(
        ([shared, from, to]) => id === shared || (id >= from && id < to),
    ) || [id, 0, 0];
    return { name, ids: countUp(end - first).map((at) => first + at) };
}

/** @param {string} path */
function findFile(path) {
    const stored = asStored(path);
    return sourceFiles.find((file) => file.path === stored);
}

/**
 * Whether a link to the line would arrive.
 * @param {SourceFile} file
 * @param {number} line
 */
function hasLine(file, line) {
    return line > 0 && (file.status !== "found" || line <= file.lineCount);
}

/**
 * The file's lines; none if it was not found.
 * @param {SourceFile} file
 */
async function loadSourceLines(file) {
    if (file.status !== "found") return [];
    const texts = await sourceShelf.load(Math.floor(file.id / manifest.filesPerSourcePart));
    return texts[file.id % manifest.filesPerSourcePart].split(/\r\n?|\n/, file.lineCount);
}
