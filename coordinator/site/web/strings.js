"use strict";
// Every name and text, by its id: see data_texts.c and packed_text.h.

// Copies shorter than this are quicker in a loop than through a call.
const LONG_COPY = 24;

const stringShelf = new Shelf("strings", (part) => part.texts);

/**
 * Each block's strings, once unpacked: as shown, and as given if that differs.
 * @type {string[][]}
 */
const unpackedRuns = [];

function stringCount() {
    return manifest.stringStarts[manifest.stringStarts.length - 1];
}

/** @param {number} id */
function stringBlockOf(id) {
    let low = 0,
        high = manifest.stringStarts.length - 1;
    while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (manifest.stringStarts[middle] <= id) low = middle;
        else high = middle;
    }
    return low;
}

/** @param {number} id */
function stringPartOf(id) {
    return Math.floor(stringBlockOf(id) / manifest.stringBlocksPerPart);
}

/** @param {number[]} ids */
function loadStrings(ids) {
    return stringShelf.loadAll(ids.map(stringPartOf));
}

function loadRemarkStrings() {
    const count = manifest.remarkStringCount;
    return stringShelf.loadAll(countUp(count && stringPartOf(count - 1) + 1));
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
    const block = stringBlockOf(id),
        run = 2 * block + which;
    if (!unpackedRuns[run]) {
        const texts = stringShelf.items[stringPartOf(id)];
        const at = 2 * (run % (2 * manifest.stringBlocksPerPart));
        unpackedRuns[run] = unpackRun(new Part(texts[at]), new TextEncoder().encode(texts[at + 1]));
    }
    return unpackedRuns[run][id - manifest.stringStarts[block]];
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
