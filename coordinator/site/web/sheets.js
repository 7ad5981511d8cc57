"use strict";
// The rows of sheets: see sheet.h and data_rows.c. A row is an index into its sheet.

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
 * @property {number} rowCount
 * @property {number} firstSlice
 * @property {number} rowsPerSlice
 * @property {Column[]} columns
 *
 * @typedef {object} Mention the rows of a sheet that are about one function or file
 * @property {Sheet} sheet
 * @property {number} column
 * @property {number[]} rows
 */

const cellShelf = new Shelf("cells", (part) => {
    const cells = [];
    while (part.hasMore()) cells.push(part.cell());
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
    const ids = new Set();
    for (const column of columns.filter((index) => holdsStrings(sheet.columns[index])))
        for (const row of rows) ids.add(cellAt(sheet, row, column));
    ids.delete(null);
    await loadStrings([...ids]);
}

/**
 * The rows with one function or file in a column; only its own slices are read.
 * @param {Sheet} sheet
 * @param {number} column
 * @param {{id: number, slices: number[]}} subject
 */
async function rowsAbout(sheet, column, { id, slices }) {
    const own = slices.filter(
        (slice) => slice >= sheet.firstSlice && slice <= sliceOfSheetRow(sheet, sheet.rowCount - 1),
    );
    await cellShelf.loadAll(own);
    const rows = [];
    for (const slice of own) {
        const first = (slice - sheet.firstSlice) * sheet.rowsPerSlice;
        for (let row = first; row < Math.min(first + sheet.rowsPerSlice, sheet.rowCount); row++)
            if (cellAt(sheet, row, column) === id) rows.push(row);
    }
    return rows;
}

/**
 * @param {"function" | "source"} type
 * @param {{id: number, slices: number[]}} subject
 * @returns {Promise<Mention[]>}
 */
async function findMentions(type, subject) {
    const candidates = manifest.sheets.flatMap((sheet) =>
        countUp(sheet.columns.length)
            .filter((column) => sheet.columns[column].type === type)
            .map(async (column) => ({
                sheet,
                column,
                rows: await rowsAbout(sheet, column, subject),
            })),
    );
    return (await Promise.all(candidates)).filter(({ rows }) => rows.length);
}

/** @param {Mention} mention @param {string} value the function's or file's name */
function mentionAddress({ sheet, column }, value) {
    return address("table", { name: sheet.name, key: sheet.columns[column].key, value });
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

/** @param {Sheet} sheet @param {number} column @param {string} value */
async function rowsWithValue(sheet, column, value) {
    const format = sheet.columns[column];
    if (format.type === "function" || format.type === "source") {
        const subject = format.type === "source" ? findFile(value) : await findFunction(value);
        return subject ? rowsAbout(sheet, column, subject) : [];
    }
    const rows = countUp(sheet.rowCount),
        wanted = asStored(value);
    await prepareRows(sheet, rows, [column]);
    return rows.filter((row) => {
        const cell = cellAt(sheet, row, column);
        return cell !== null && cellValue(format, cell) === wanted;
    });
}

/** @param {Sheet} sheet @param {number} row @param {Term} term */
function rowHasTerm(sheet, row, term) {
    return sheet.columns.some((column, index) => {
        const cell = cellAt(sheet, row, index);
        if (cell === null) return false;
        if (column.type === "source")
            return term.inPlace(sourceFiles[Number(cell)], lineAt(sheet, row, column));
        if (column.type === "hex")
            return term.word.startsWith("0x") && term.inText(formatNumber("hex", cell));
        return holdsStrings(column) && term.inString(Number(cell));
    });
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

/** @param {Sheet} sheet @param {number[]} rows @param {Term[]} terms */
async function searchRows(sheet, rows, terms) {
    if (!terms.length) return rows;
    await prepareRows(sheet, rows);
    return rows.filter((row) =>
        terms.every((term) => rowHasTerm(sheet, row, term) === term.wanted),
    );
}

/**
 * Blanks come last either way.
 * @param {Sheet} sheet
 * @param {number[]} rows
 * @param {number} column
 * @param {number} sign
 */
async function sortRows(sheet, rows, column, sign) {
    await prepareRows(sheet, rows, [column]);
    const format = sheet.columns[column],
        direction = holdsNumbers(format) ? -sign : sign;
    const filled = [],
        blank = [];
    for (const row of rows) {
        const cell = cellAt(sheet, row, column);
        if (cell === null) blank.push(row);
        else filled.push({ row, key: holdsStrings(format) ? readableString(Number(cell)) : cell });
    }
    filled.sort(
        (a, b) =>
            direction *
            (compareValues(a.key, b.key) ||
                lineAt(sheet, a.row, format) - lineAt(sheet, b.row, format)),
    );
    return filled.map(({ row }) => row).concat(blank);
}
