"use strict";
// Finds and sorts the rows of a sheet.

/**
 * @typedef {object} FoundRows
 * @property {number[]} rows loaded ones
 * @property {Reading} reading
 *
 * @typedef {FoundRows & {sheet: Sheet, column: number}} Mention
 *     the rows of a sheet that are about one function or file
 *
 * @typedef {object} RowScope some of a sheet's rows
 * @property {number[]} slices
 * @property {string[]} words that each has
 * @property {(rows: number[]) => Promise<number[]>} keep those of some loaded rows that are in it
 */

/** @param {Sheet} sheet */
function slicesOfSheet({ firstSlice, sliceCount }) {
    return countFrom(firstSlice, firstSlice + sliceCount);
}

/** @param {Sheet} sheet @param {number[]} slices */
async function loadSheetRows(sheet, slices) {
    const loaded = await cellShelf.loadAll(slices);
    return slices.flatMap((slice, at) => {
        const first = (slice - sheet.firstSlice) * sheet.rowsPerSlice;
        return countFrom(first, first + loaded[at].length / sheet.columns.length);
    });
}

/** @param {Sheet} sheet @returns {RowScope} */
function wholeSheet(sheet) {
    return { slices: slicesOfSheet(sheet), words: [], keep: async (rows) => rows };
}

/**
 * The rows with one function or file in a column.
 * @param {Sheet} sheet
 * @param {number} column
 * @param {{id: number, slices: number[]}} subject
 * @returns {RowScope}
 */
function rowsAbout(sheet, column, { id, slices }) {
    const end = sheet.firstSlice + sheet.sliceCount;
    return {
        slices: slices.filter((slice) => slice >= sheet.firstSlice && slice < end),
        words: [],
        keep: async (rows) => rows.filter((row) => cellAt(sheet, row, column) === id),
    };
}

/**
 * @param {Sheet} sheet
 * @param {number} column
 * @param {string} value
 * @returns {Promise<RowScope>}
 */
async function rowsWithValue(sheet, column, value) {
    const format = sheet.columns[column];
    if (format.type === "function" || format.type === "source") {
        const subject = await (format.type === "source" ? findFile(value) : findFunction(value));
        return rowsAbout(sheet, column, subject || { id: -1, slices: [] });
    }
    const wanted = asStored(value);
    return {
        slices: slicesOfSheet(sheet),
        words: holdsStrings(format) ? [value] : [],
        async keep(rows) {
            await prepareRows(sheet, rows, [column]);
            return rows.filter((row) => {
                const cell = cellAt(sheet, row, column);
                return cell !== null && cellValue(format, cell) === wanted;
            });
        },
    };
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
 * @param {Sheet} sheet
 * @param {RowScope} scope
 * @param {Term[]} terms
 * @param {number} limit in slices
 * @returns {Promise<FoundRows>}
 */
async function findRows(sheet, scope, terms, limit) {
    // Signatures know nothing of numbers.
    const hasHex = sheet.columns.some(({ type }) => type === "hex");
    const words = wantedWords(terms.filter(({ word }) => !hasHex || !word.startsWith("0x")));
    const reading = await planReading(scope.slices, [...scope.words, ...words], limit);
    const rows = await scope.keep(await loadSheetRows(sheet, reading.slices));
    if (terms.length) await prepareRows(sheet, rows);
    /** @param {number} row */
    const matches = (row) => terms.every((term) => rowHasTerm(sheet, row, term) === term.wanted);
    const found = rows.filter(matches);
    if (sheet.inOrder || found.length < 2) return { rows: found, reading };
    return { rows: await sortRows(sheet, found, sheet.chartColumn, 1), reading };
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
            .map(async (column) => {
                // A margin of heat with holes in it would mislead.
                const isMargin = type === "source" && sheet.chart === "heat";
                const limit = isMargin ? Infinity : EXCERPT_SLICES;
                const found = await findRows(sheet, rowsAbout(sheet, column, subject), [], limit);
                return { sheet, column, ...found };
            }),
    );
    const mentions = await Promise.all(candidates);
    return mentions.filter(({ rows, reading }) => rows.length || reading.unread);
}

/** @param {Mention} mention @param {string} value the function's or file's name */
function mentionAddress({ sheet, column }, value) {
    return address("table", { name: sheet.name, key: sheet.columns[column].key, value });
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

/**
 * The first rows of the whole sheet by a number column, largest first.
 * @param {Sheet} sheet one that has leaders
 * @param {number} column
 */
async function leadingRows(sheet, column) {
    const rows = await loadSheetRows(sheet, [sheet.firstSlice + sheet.sliceCount]);
    return (await sortRows(sheet, rows, column, 1)).slice(0, sheet.leaders);
}
