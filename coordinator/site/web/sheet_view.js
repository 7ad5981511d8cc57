"use strict";
// Shows sheets, as sheet_html.c does in the overview. Call prepareRows first.

const DEEPEST_INDENT = 24;

/**
 * -1 unless the sheet is a tree.
 * @param {Sheet} sheet
 */
function depthColumn(sheet) {
    return sheet.chart === "tree" || sheet.chart === "flame" ? columnNamed(sheet, "depth") : -1;
}

/** @param {Sheet} sheet a tree @param {number} row */
function depthAt(sheet, row) {
    return Number(cellAt(sheet, row, depthColumn(sheet)));
}

/**
 * A line is shown with its file, a depth as indentation, and named places as links in their text.
 * @param {Sheet} sheet
 */
function shownColumns(sheet) {
    return countUp(sheet.columns.length).filter(
        (index) =>
            index !== depthColumn(sheet) &&
            index !== columnNamed(sheet, "named_places") &&
            !sheet.columns.some((column) => column.lineColumn === index),
    );
}

/** @param {Column} column */
function cellClass(column) {
    const isFile = column.type === "path" || column.type === "source";
    return holdsNumbers(column) ? "number" : isFile ? "path" : "text";
}

/** @param {Sheet} sheet @param {number} row */
function hasDetails(sheet, row) {
    const { detailsIf, columns } = sheet;
    return !detailsIf || columns.some((_, at) => (detailsIf >> at) & 1 && cellAt(sheet, row, at));
}

/** @param {Column} column @param {number | bigint} cell */
function detailsLink(column, cell, label = "details") {
    const values = { name: column.details, key: column.key, value: cellValue(column, cell) };
    return findSheet(column.details) ? link(address("table", values), "drill", label) : null;
}

/**
 * A place without a line leads to where its row's function starts.
 * @param {Sheet} sheet
 * @param {number} row
 * @param {number} index
 */
function sourceNode(sheet, row, index) {
    const column = sheet.columns[index],
        file = sourceFiles[Number(cellAt(sheet, row, index))];
    if (column.lineColumn === undefined) return link(sourceAddress(file), "", file.path);
    const line = lineAt(sheet, row, column),
        subject = sheet.columns.findIndex(({ type }) => type === "function");
    const name = line || subject < 0 ? null : cellAt(sheet, row, subject);
    return placeNode(file, line, 0, { of: name === null ? null : rawString(Number(name)) });
}

/** @param {Sheet} sheet @param {number} row @param {number} index @returns {Child[]} */
function cellNodes(sheet, row, index) {
    const column = sheet.columns[index],
        cell = cellAt(sheet, row, index);
    if (cell === null) return [];
    const id = Number(cell);
    if (["detail", "evidence"].includes(column.key) && columnNamed(sheet, "named_places") >= 0)
        return detailNodes(rawString(id), textAt(sheet, row, "named_places"));
    const content =
        column.type === "function"
            ? functionNode(id)
            : column.type === "symbol"
              ? nameNode(id, null)
              : column.type === "source"
                ? sourceNode(sheet, row, index)
                : holdsStrings(column)
                  ? textNode(rawString(id))
                  : formatNumber(column.type, cell);
    return [content, hasDetails(sheet, row) && detailsLink(column, cell)];
}

/**
 * @typedef {object} TableOptions
 * @property {number} largest the value of a full bar
 * @property {boolean} [nested] the rows are a whole tree or branch, in its order
 * @property {number} [top] the depth that is not indented
 * @property {number} [without] a column to leave out
 * @property {boolean} [sortable]
 */

/** @param {Sheet} sheet @param {number[]} rows @param {TableOptions} options */
function sheetTable(sheet, rows, { largest, nested, top = 0, without, sortable }) {
    const columns = shownColumns(sheet).filter(
        (index) => index !== without && rows.some((row) => cellAt(sheet, row, index) !== null),
    );
    const label = columns.find((index) => !holdsNumbers(sheet.columns[index]));
    const headings = columns.map((index) => {
        const column = sheet.columns[index];
        return el(
            "th",
            cellClass(column),
            sortable ? sortLink(column.title, column.key, "", holdsNumbers(column)) : column.title,
        );
    });
    /** @param {number} row */
    const indents = (row) =>
        countUp(Math.min(DEEPEST_INDENT, depthAt(sheet, row) - top)).map(() => el("i", "indent"));
    return tableNode(
        "",
        headings,
        rows.map((row) =>
            el(
                "tr",
                "",
                columns.map((index) =>
                    el(
                        "td",
                        cellClass(sheet.columns[index]),
                        Boolean(nested) && index === label && indents(row),
                        cellNodes(sheet, row, index),
                        sheet.chart === "flame" &&
                            index === label &&
                            link(zoomAddress(sheet, row), "drill", "zoom"),
                        sheet.chart !== "none" &&
                            index === sheet.chartColumn &&
                            barNode(Number(cellAt(sheet, row, index)), largest),
                    ),
                ),
            ),
        ),
    );
}

/**
 * One row as a list of its columns.
 * @param {Sheet} sheet
 * @param {number} row
 * @param {number} without
 */
function factList(sheet, row, without) {
    return el(
        "dl",
        "",
        shownColumns(sheet)
            .filter((index) => index !== without && cellAt(sheet, row, index) !== null)
            .flatMap((index) => [
                el("dt", "", sheet.columns[index].title),
                el("dd", "", cellNodes(sheet, row, index)),
            ]),
    );
}

/** @param {Sheet} sheet @param {number[]} rows @param {TableOptions} options */
function sheetBody(sheet, rows, options) {
    return sheet.role === "findings"
        ? el(
              "ol",
              "findings",
              rows.map((row, at) => findingCard(sheet, row, at === 0)),
          )
        : sheetTable(sheet, rows, options);
}

/** @param {Sheet} sheet @param {number[]} rows loaded ones */
function largestOf(sheet, rows) {
    return rows.reduce(
        (most, row) => Math.max(most, Number(cellAt(sheet, row, sheet.chartColumn))),
        0,
    );
}

/**
 * A panel with the first few of some rows.
 * @param {Sheet} sheet
 * @param {FoundRows} found
 * @param {number} limit
 * @param {string} target where all are
 * @param {number} [without] a column to leave out
 */
async function excerptPanel(sheet, { rows, reading }, limit, target, without) {
    const first = rows.slice(0, limit);
    await prepareRows(sheet, first);
    const node = panel(
        [el("h3", "", sheet.title), allLink(target, rows.length, reading)],
        partialNote(reading),
        rows.length > 0 && sheetBody(sheet, first, { largest: largestOf(sheet, rows), without }),
    );
    node.classList.add("wide");
    return node;
}
