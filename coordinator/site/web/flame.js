"use strict";
// A flame graph that zooms: "zoom=ROW" makes that frame the whole width, under its ancestors.

const FRAME_HEIGHT = 20,
    NARROWEST_FRAME = 0.002,
    MOST_FRAMES = 3000,
    FRAME_COLOURS = 8;

/**
 * @typedef {{row: number, left: number, width: number}} Frame
 *
 * @typedef {object} Branch a row of a tree, with all below it
 * @property {number} first
 * @property {number} end
 * @property {number[]} ancestors outermost first
 */

/** @param {Sheet} sheet @param {number | null} row */
function zoomAddress(sheet, row) {
    return address("table", { name: sheet.name, zoom: row });
}

/**
 * Loads all rows.
 * @param {Sheet} sheet
 * @returns {Promise<Branch | null>} null unless the address zooms
 */
async function zoomedBranch(sheet) {
    await prepareRows(sheet, countUp(sheet.rowCount), []);
    const first = Number(setting("zoom") || NaN);
    if (!Number.isInteger(first) || first < 0 || first >= sheet.rowCount) return null;
    const top = depthAt(sheet, first),
        ancestors = [];
    let end = first + 1;
    while (end < sheet.rowCount && depthAt(sheet, end) > top) end++;
    for (let row = first - 1; row >= 0; row--)
        if (depthAt(sheet, row) < top - ancestors.length) ancestors.unshift(row);
    return { first, end, ancestors };
}

/** @param {Sheet} sheet @param {Branch} branch */
function layOutFrames(sheet, { first, end }) {
    /** @param {number} row */
    const valueAt = (row) => Number(cellAt(sheet, row, sheet.chartColumn));
    const top = depthAt(sheet, first),
        rows = countFrom(first, end);
    const roots = rows.filter((row) => depthAt(sheet, row) === top);
    const total = roots.reduce((sum, row) => sum + valueAt(row), 0);
    /** @type {Frame[]} */
    const frames = [];
    const nextLeft = [0];
    for (const row of rows) {
        const level = depthAt(sheet, row) - top,
            left = nextLeft[level],
            width = valueAt(row) / total;
        nextLeft[level] += width;
        nextLeft[level + 1] = left;
        if (width >= NARROWEST_FRAME) frames.push({ row, left, width });
    }
    return frames.sort((a, b) => b.width - a.width).slice(0, MOST_FRAMES);
}

/**
 * It zooms, or if it is zoomed to, opens its function.
 * @param {Sheet} sheet
 * @param {Frame} frame
 * @param {number} zoom the row zoomed to, or -1
 */
function frameNode(sheet, { row, left, width }, zoom) {
    const cell = cellAt(sheet, row, sheet.columns.findIndex(holdsStrings));
    const name = cell === null ? "" : shortenName(readableString(Number(cell)));
    const value = cellAt(sheet, row, sheet.chartColumn) || 0;
    const standing = row < zoom ? "ancestor" : row === zoom ? "zoomed" : "";
    const node = link(
        row === zoom && cell !== null ? functionAddress(Number(cell)) : zoomAddress(sheet, row),
        `c${nameHash(name) % FRAME_COLOURS} ${standing}`,
        name,
    );
    Object.assign(node.style, {
        left: `${100 * left}%`,
        width: `${100 * width}%`,
        top: `${depthAt(sheet, row) * FRAME_HEIGHT}px`,
    });
    return titled(`${name}: ${formatNumber(sheet.columns[sheet.chartColumn].type, value)}`, node);
}

/** @param {Sheet} sheet @param {Branch | null} zoomed */
async function flameGraph(sheet, zoomed) {
    const branch = zoomed || { first: 0, end: sheet.rowCount, ancestors: [] };
    const drawn = layOutFrames(sheet, branch),
        narrow = branch.end - branch.first - drawn.length;
    const frames = [...branch.ancestors.map((row) => ({ row, left: 0, width: 1 })), ...drawn];
    const rows = frames.map((frame) => frame.row);
    await prepareRows(sheet, rows);
    const nodes = frames.map((frame) => frameNode(sheet, frame, zoomed ? zoomed.first : -1));
    const graph = el("div", "frames", nodes);
    const levels = rows.reduce((most, row) => Math.max(most, depthAt(sheet, row) + 1), 0);
    graph.style.height = `${levels * FRAME_HEIGHT}px`;
    const note = el(
        "p",
        "note",
        zoomed && link(zoomAddress(sheet, null), "", "Zoom out"),
        zoomed
            ? ". The outlined frame opens its function."
            : "Click a frame to zoom in, and again to open its function.",
        narrow > 0 && ` Only the table has the ${counted(narrow, "frame")} too narrow to draw.`,
    );
    return el("div", "panel", note, graph);
}
