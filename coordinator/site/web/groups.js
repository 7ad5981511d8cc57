"use strict";
// Folds the remarks that repeat one another.

/**
 * @typedef {object} Group remarks on one topic at one place
 * @property {number[]} rows
 * @property {number} size how many remarks they stand for
 * @property {number} best of the hottest rows, the first of the most repeated
 * @property {number} bestCount of its occurrences
 * @property {number} hotness
 * @property {number} count of occurrences
 */

/** @param {Place} a @param {Place} b */
function samePlace(a, b) {
    return a.file === b.file && a.line === b.line && a.column === b.column;
}

/**
 * The row of the table that a row shows.
 * @param {number} row
 */
function rowInTable(row) {
    const { bundle } = remarkAt(row);
    return bundle ? bundle.best : row;
}

/** @param {Group} group @param {RowSlice} slice @param {number} at */
function addToGroup(group, slice, at) {
    const bundle = slice.bundles && slice.bundles[at],
        hotness = slice.hotness[at];
    group.rows.push(slice.first + at);
    group.size += bundle ? bundle.size : 1;
    group.count += bundle ? bundle.count : slice.count[at];
    const earlier = bundle && bundle.best < rowInTable(group.best);
    if ((hotness - group.hotness || slice.count[at] - group.bestCount || Number(earlier)) > 0) {
        group.bestCount = slice.count[at];
        group.hotness = hotness;
        group.best = slice.first + at;
    }
}

/** @param {Survivors[]} survivors @param {Shown} filter */
function foldRows(survivors, filter) {
    const admitted = Uint8Array.from(
        manifest.topics.flatMap((topic) =>
            countUp(STANDINGS).map((standing) => Number(filter.admits(topic, standing))),
        ),
    );
    /** @type {Group[]} */
    const groups = [];
    // By topic: its newest group, which still takes rows if it is not before `open`.
    const newest = new Int32Array(manifest.topics.length).fill(-1);
    /** @type {Place} */
    let place = { file: null, line: -1, column: 0 };
    let open = 0,
        owner = -1;
    for (const { slice, alive } of survivors) {
        for (let at = 0; at < alive.length; at++) {
            const topic = slice.topic[at];
            if (!alive[at] || !admitted[topic * STANDINGS + (slice.flags[at] % STANDINGS)])
                continue;
            const run = slice.runs[slice.run[at]],
                row = slice.first + at;
            // Without a line, the function is the place.
            if (
                (run !== place && !samePlace(run, place)) ||
                (!run.line && slice.owner[at] !== owner)
            )
                open = groups.length;
            place = run;
            owner = slice.owner[at];
            if (newest[topic] < open) {
                newest[topic] = groups.length;
                groups.push({ rows: [], size: 0, best: row, bestCount: 0, hotness: 0, count: 0 });
            }
            addToGroup(groups[newest[topic]], slice, at);
        }
    }
    return groups;
}

/** @param {{hotness: number, count: number}} a @param {{hotness: number, count: number}} b */
function hottestFirst(a, b) {
    return b.hotness - a.hotness || b.count - a.count;
}

/** @param {Group[]} groups */
function countRemarks(groups) {
    return groups.reduce((sum, group) => sum + group.size, 0);
}

/**
 * The rows of the table that a row is, or stands for.
 * @param {number} row
 */
async function rowsBehind(row) {
    const { bundle, topic, flags } = remarkAt(row);
    if (!bundle) return [row];
    const rows = [],
        spanned = countFrom(sliceOfRow(bundle.first), sliceOfRow(bundle.last) + 1);
    for (const slice of await rowShelf.loadAll(spanned)) {
        const end = Math.min(slice.topic.length, bundle.last + 1 - slice.first);
        for (let at = Math.max(0, bundle.first - slice.first); at < end; at++)
            if (
                manifest.topics[slice.topic[at]] === topic &&
                slice.flags[at] % STANDINGS === flags % STANDINGS
            )
                rows.push(slice.first + at);
    }
    return rows;
}

/**
 * How many functions the group's remarks arose in; 0 if only their rows can tell.
 * @param {Group} group
 */
function countOwners({ rows, size }) {
    if (size > rows.length) return 0;
    return new Set(rows.map((row) => rowField(row, "owner"))).size;
}

/**
 * There may be millions of rows, too many to make an object of each.
 * @param {number} row a loaded one
 * @param {"hotness" | "count" | "owner"} field
 */
function rowField(row, field) {
    return rowShelf.items[sliceOfRow(row)][field][row % manifest.remarksPerSlice];
}

/**
 * A row of each of the group's functions, with their occurrences; the most first.
 * @param {Group} group
 */
async function ownersOf(group) {
    /** @type {Map<number, {row: number, count: number}>} */
    const owners = new Map();
    for (const row of (await Promise.all(group.rows.map(rowsBehind))).flat()) {
        const sums = owners.get(rowField(row, "owner")) || { row, count: 0 };
        sums.count += rowField(row, "count");
        owners.set(rowField(row, "owner"), sums);
    }
    return [...owners.values()].sort((a, b) => b.count - a.count || a.row - b.row);
}

/**
 * The group's remarks besides its best, hottest first.
 * @param {Group} group
 */
async function similarRows(group) {
    const best = rowInTable(group.best);
    const rows = (await Promise.all(group.rows.map(rowsBehind))).flat();
    return rows
        .filter((row) => row !== best)
        .sort(
            (a, b) =>
                rowField(b, "hotness") - rowField(a, "hotness") ||
                rowField(b, "count") - rowField(a, "count") ||
                a - b,
        );
}
