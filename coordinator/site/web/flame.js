"use strict";
// A flame graph that zooms: "zoom=ROW" makes that frame the whole width.

const FRAME_HEIGHT = 20,
    NARROWEST_FRAME = 0.002,
    MOST_FRAMES = 3000,
    FRAME_COLOURS = 8;

/** @typedef {{row: number, level: number, left: number, width: number}} Frame */

/**
 * The frames of the rows from `first` on that are not above or beside it; all for -1.
 * @param {Sheet} sheet
 * @param {number} first
 */
function layOutFrames(sheet, first) {
    const column = depthColumn(sheet);
    /** @param {number} row */
    const depthAt = (row) => Number(cellAt(sheet, row, column));
    /** @param {number} row */
    const valueAt = (row) => Number(cellAt(sheet, row, sheet.chartColumn));
    const top = first < 0 ? 0 : depthAt(first),
        rows = [];
    for (let row = Math.max(first, 0); row < sheet.rowCount; row++) {
        if (first >= 0 && row > first && depthAt(row) <= top) break;
        rows.push(row);
    }
    const total = rows.reduce((sum, row) => sum + (depthAt(row) === top ? valueAt(row) : 0), 0);
    /** @type {Frame[]} */
    const frames = [];
    const nextLeft = [0];
    for (const row of rows) {
        const level = depthAt(row) - top,
            left = nextLeft[level],
            width = valueAt(row) / total;
        nextLeft[level] += width;
        nextLeft[level + 1] = left;
        if (width >= NARROWEST_FRAME) frames.push({ row, level, left, width });
    }
    return frames.sort((a, b) => b.width - a.width).slice(0, MOST_FRAMES);
}

/** @param {Sheet} sheet */
async function flameGraph(sheet) {
    await prepareRows(sheet, countUp(sheet.rowCount), []);
    const asked = Number(setting("zoom") || NaN);
    const zoom = Number.isInteger(asked) && asked >= 0 && asked < sheet.rowCount ? asked : -1;
    const frames = layOutFrames(sheet, zoom),
        label = sheet.columns.findIndex(holdsStrings);
    await prepareRows(
        sheet,
        frames.map((frame) => frame.row),
        [label],
    );
    const graph = el(
        "div",
        "frames",
        frames.map(({ row, level, left, width }) => {
            const cell = cellAt(sheet, row, label);
            const name = cell === null ? "" : shortenName(readableString(Number(cell)));
            const value = formatNumber(
                sheet.columns[sheet.chartColumn].type,
                cellAt(sheet, row, sheet.chartColumn) || 0,
            );
            const node = link(
                addressWith({ zoom: row }),
                `c${nameHash(name) % FRAME_COLOURS}`,
                name,
            );
            Object.assign(node.style, {
                left: `${100 * left}%`,
                width: `${100 * width}%`,
                top: `${level * FRAME_HEIGHT}px`,
            });
            return titled(`${name}: ${value}`, node);
        }),
    );
    const levels = frames.reduce((most, frame) => Math.max(most, frame.level + 1), 0);
    graph.style.height = `${levels * FRAME_HEIGHT}px`;
    return el(
        "div",
        "panel",
        el(
            "p",
            "note",
            zoom < 0
                ? "Click a frame to zoom in."
                : link(addressWith({ zoom: null }), "", "Zoom out"),
        ),
        graph,
    );
}
