"use strict";
// Every name and text, by its id: see glossary.h and packed_text.h.

// Copies shorter than this are quicker in a loop than through a call.
const LONG_COPY = 24;

/**
 * @typedef {object} StringBlock
 * @property {string[]} packed two texts for each of its two runs
 * @property {string[][]} runs its strings, once unpacked: as shown, and as given if that differs
 */

const loadedStrings = {
    /** @type {StringBlock[]} */
    blocks: [],
    /** By string: 1 + the first block that brought it, or 0. */
    blockOf: new Uint32Array(0),
    /** By string: where it is in that block. */
    placeOf: new Uint16Array(0),
};

/** @type {Map<number, number>} */
const idsByKey = new Map();

/**
 * An indexed report has keys for ids, and those are numbered as they come.
 * @param {number} written
 */
function stringId(written) {
    if (!manifest.index) return written;
    let id = idsByKey.get(written);
    if (id === undefined) {
        id = idsByKey.size;
        if (id === manifest.stringCount) throw new Error("Too much is loaded. Reload the page.");
        idsByKey.set(written, id);
    }
    return id;
}

/** @param {Part} part */
function learnStrings(part) {
    if (!loadedStrings.blocks.length) {
        loadedStrings.blockOf = new Uint32Array(manifest.stringCount);
        loadedStrings.placeOf = new Uint16Array(manifest.stringCount);
    }
    const { blocks, blockOf, placeOf } = loadedStrings;
    for (let at = 0; part.hasMore(); at += 4) {
        blocks.push({ packed: part.texts.slice(at, at + 4), runs: [] });
        for (let place = 0, id = 0, count = part.number(); place < count; place++) {
            id = manifest.index ? stringId(part.number()) : id + part.number();
            if (blockOf[id]) continue;
            blockOf[id] = blocks.length;
            placeOf[id] = place;
        }
    }
}

const stringShelf = new Shelf("strings", learnStrings);

/** @param {number} id in a report without an index */
function sharedPartOf(id) {
    return manifest.stringStarts.findIndex((start) => start > id) - 1;
}

/** @param {{id: number, slice: number}[]} wanted each string, and a slice that uses it */
function loadStrings(wanted) {
    return stringShelf.loadAll(
        wanted
            .filter(({ id }) => !loadedStrings.blockOf[id])
            .map(({ id, slice }) => (manifest.index ? slice : sharedPartOf(id))),
    );
}

/** @param {number[]} slices of remarks */
function loadRemarkStrings(slices) {
    if (manifest.index || !slices.length) return stringShelf.loadAll(slices);
    return stringShelf.loadAll(countUp(sharedPartOf(manifest.remarkStringCount - 1) + 1));
}

/** @param {Part} steps @param {Uint8Array} rest the bytes that no step copies */
function unpackRun(steps, rest) {
    const run = new Uint8Array(steps.number());
    let at = 0,
        taken = 0;
    while (steps.hasMore()) {
        for (const end = at + steps.number(); at < end;) run[at++] = rest[taken++];
        const size = steps.number(),
            back = steps.number(),
            end = at + size;
        if (size >= LONG_COPY && size <= back) run.copyWithin(at, at - back, end - back);
        else for (; at < end; at++) run[at] = run[at - back];
        at = end;
    }
    run.set(rest.subarray(taken), at);
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(run).split("\x1E");
}

/** @param {number} id a loaded string @param {number} which of its block's two runs */
function stringInRun(id, which) {
    const { packed, runs } = loadedStrings.blocks[loadedStrings.blockOf[id] - 1];
    if (!runs[which])
        runs[which] = unpackRun(new Part(packed[2 * which]), UTF8.encode(packed[2 * which + 1]));
    return runs[which][loadedStrings.placeOf[id]];
}

/**
 * Demangled, if it is a linkage name.
 * @param {number} id a loaded string
 */
function readableString(id) {
    return stringInRun(id, 0);
}

/** @param {number} id a loaded string */
function rawString(id) {
    return stringInRun(id, 1) || readableString(id);
}
