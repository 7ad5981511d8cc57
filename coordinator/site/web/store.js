"use strict";
// The manifest and the functions, as data.h lays them out.

/**
 * @typedef {object} Topic what a remark is about
 * @property {string} kind
 * @property {string} family "missed", "passed" or "analysis"
 * @property {string} sign "+" or "-" in opt-diff's output
 * @property {string} pass
 * @property {string} name
 *
 * @typedef {object} ReportIndex what only a report has that is too large to read whole
 * @property {number} gramShards
 * @property {number} groupsPerTopic that the digest of an order is sure to have
 * @property {{key: string, slice: number}[]} orders and their digests' slices
 * @property {number[]} tally of all remarks, by topic and standing
 *
 * @typedef {object} Manifest
 * @property {number} remarkCount
 * @property {number} remarkSlices
 * @property {number} remarksPerSlice at most
 * @property {number} stringCount no string has a higher id
 * @property {number} remarkStringCount
 * @property {number} fileCount
 * @property {number} filesPerSlice
 * @property {number} firstFileSlice
 * @property {number} firstDigestSlice
 * @property {number} filesPerSourcePart
 * @property {number} pathBuckets
 * @property {number} functionBuckets
 * @property {number} namesakesPerPart
 * @property {number} hottest 0 if no remark has any hotness
 * @property {boolean} highlight
 * @property {number[]} stringStarts of each part of strings, unless there is an index
 * @property {ReportIndex} [index]
 * @property {Topic[]} topics
 * @property {Sheet[]} sheets
 *
 * @typedef {object} FunctionEntry
 * @property {number} hash
 * @property {number} id its string
 * @property {number[]} slices that mention it
 * @property {number[]} copies slices with all its remarks, if the table has them in too many
 * @property {number} namesakes how many functions have its name; 0 if it is alone
 * @property {number} name the string of that name
 * @property {number} firstNamesake in the list of all, where the others follow
 * @property {number} ownNamesake likewise
 */

/** @type {Manifest} */
let manifest;

const manifestShelf = new Shelf("manifest", (part) => {
    manifest = JSON.parse(part.texts[0]);
});

const functionShelf = new Shelf("functions", (part) => {
    /** @type {FunctionEntry[]} */
    const entries = [];
    while (part.hasMore()) {
        const hash = part.number(),
            id = stringId(part.number()),
            slices = part.ascending();
        const copyCount = part.number(),
            firstCopy = copyCount && part.number(),
            copies = countFrom(firstCopy, firstCopy + copyCount),
            namesakes = part.number();
        const name = namesakes ? stringId(part.number()) : id,
            firstNamesake = namesakes && part.number(),
            ownNamesake = namesakes && part.number();
        entries.push({ hash, id, slices, copies, namesakes, name, firstNamesake, ownNamesake });
    }
    return entries;
});

const namesakeShelf = new Shelf("namesakes", (part) => {
    const ids = part.list().map(stringId);
    learnStrings(part);
    return ids;
});

/** Everything else needs it. */
function openStore() {
    return manifestShelf.load(0);
}

/**
 * A text from an address, as part_add_text would have written it.
 * @param {string} text
 */
function asStored(text) {
    return text.replace(/[^\t-\r -\uFFFF]/g, "\uFFFD");
}

/**
 * tests/data/twins.json holds this and data_name_hash to the same cases.
 * @param {string} name
 */
function nameHash(name) {
    let hash = 0;
    for (const character of name.replace(/[^ -~]/g, ""))
        hash = (hash * 31 + character.charCodeAt(0)) >>> 0;
    return hash;
}

/**
 * Loads the strings of some functions that share names, and of those names.
 * @param {number[]} places in the list of all
 */
async function loadNamesakes(places) {
    const size = manifest.namesakesPerPart;
    await namesakeShelf.loadAll(places.map((place) => Math.floor(place / size)));
    return places.map((place) => namesakeShelf.items[Math.floor(place / size)][place % size]);
}

/** @param {FunctionEntry} entry */
function loadNameOf({ id, slices, namesakes, ownNamesake }) {
    return namesakes
        ? loadNamesakes([ownNamesake])
        : loadStrings([{ id, slice: slices[slices.length - 1] }]);
}

/** @param {string} name a linkage name */
async function findFunction(name) {
    const hash = nameHash(name);
    const bucket = await functionShelf.load(hash % manifest.functionBuckets);
    const candidates = bucket.filter((entry) => entry.hash === hash);
    await Promise.all(candidates.map(loadNameOf));
    return candidates.find((entry) => rawString(entry.id) === asStored(name));
}
