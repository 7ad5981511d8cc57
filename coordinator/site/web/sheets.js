"use strict";
// The rows of sheets: see sheet.h and data_cells.c. Rows are numbered as if every slice were full,
// and the sheet's leaders are the slice after its last.

/**
 * @typedef {number | bigint | null} Cell a number, a string's or a file's id, or a blank
 *
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {string} type
 * @property {string} details the sheet that its cells lead to, or ""
 * @property {number} [lineColumn] for a source file
 *
 * @typedef {object} Sheet
 * @property {string} name
 * @property {string} role see `roles` in data_index.c
 * @property {string} section
 * @property {string} title
 * @property {string} note
 * @property {string} chart
 * @property {string} drawing the chart as chart.c draws it, if it stands above the table
 * @property {number} chartColumn
 * @property {number} largest in that column
 * @property {number} detailsIf see `details_if` in sheet.h
 * @property {number} rowCount
 * @property {number} firstSlice
 * @property {number} sliceCount
 * @property {number} rowsPerSlice
 * @property {boolean} inOrder its slices are full, and in the usual order
 * @property {number} leaders how many rows lead each number column: see leaders.h
 * @property {Column[]} columns
 */

const cellShelf = new Shelf("cells", (part, slice) => {
    learnFiles(part);
    const [{ columns }] = manifest.sheets.filter(({ firstSlice }) => firstSlice <= slice).slice(-1);
    const isString = columns.map(holdsStrings),
        cells = /** @type {Cell[]} */ ([]);
    while (part.hasMore()) {
        const cell = part.cell(),
            isId = cell !== null && isString[cells.length % columns.length];
        cells.push(isId ? stringId(Number(cell)) : cell);
    }
    return cells;
});

/** @param {string} name */
function findSheet(name) {
    return manifest.sheets.find((sheet) => sheet.name === name);
}

function functionsSheet() {
    return /** @type {Sheet} */ (manifest.sheets.find((sheet) => sheet.role === "functions"));
}

/**
 * -1 if there is none.
 * @param {Sheet} sheet
 * @param {string} key
 */
function columnNamed(sheet, key) {
    return sheet.columns.findIndex((column) => column.key === key);
}

/** @param {Column} column */
function holdsStrings({ type }) {
    return type === "text" || type === "symbol" || type === "function" || type === "path";
}

/** @param {Column} column */
function holdsNumbers(column) {
    return !holdsStrings(column) && column.type !== "source";
}

/** @param {Sheet} sheet @param {number} row */
function sliceOfSheetRow(sheet, row) {
    return sheet.firstSlice + Math.floor(row / sheet.rowsPerSlice);
}

/** @param {Sheet} sheet @param {number} row a loaded one @param {number} column */
function cellAt(sheet, row, column) {
    const cells = cellShelf.items[sliceOfSheetRow(sheet, row)];
    return cells[(row % sheet.rowsPerSlice) * sheet.columns.length + column];
}

/**
 * Loads rows, and the strings in some of their columns.
 * @param {Sheet} sheet
 * @param {number[]} rows
 * @param {number[]} columns
 */
async function prepareRows(sheet, rows, columns = countUp(sheet.columns.length)) {
    await cellShelf.loadAll(rows.map((row) => sliceOfSheetRow(sheet, row)));
    const wanted = [];
    for (const column of columns.filter((index) => holdsStrings(sheet.columns[index]))) {
        for (const row of rows) {
            const cell = cellAt(sheet, row, column);
            if (cell !== null)
                wanted.push({ id: Number(cell), slice: sliceOfSheetRow(sheet, row) });
        }
    }
    await loadStrings(wanted);
}

/**
 * Empty for a blank.
 * @param {Sheet} sheet
 * @param {number} row a prepared one
 * @param {string} key of a column
 */
function textAt(sheet, row, key) {
    const index = columnNamed(sheet, key),
        cell = cellAt(sheet, row, index);
    return cell === null ? "" : cellValue(sheet.columns[index], cell);
}

/**
 * A cell as an address spells it.
 * @param {Column} column
 * @param {number | bigint} cell
 */
function cellValue(column, cell) {
    return holdsStrings(column)
        ? rawString(Number(cell))
        : column.type === "source"
          ? sourceFiles[Number(cell)].path
          : String(cell);
}

/**
 * The line that goes with a source file, or 0.
 * @param {Sheet} sheet
 * @param {number} row
 * @param {Column} column
 */
function lineAt(sheet, row, { lineColumn }) {
    return lineColumn === undefined ? 0 : Number(cellAt(sheet, row, lineColumn));
}
