"use strict";
// The list of all sheets, and one sheet with all its rows.

/** @returns {Promise<View>} */
async function tablesPage() {
    const sheets = manifest.sheets.filter((sheet) => sheet.rowCount);
    const sections = [...new Set(sheets.map((sheet) => sheet.section))].map((section) =>
        panel(
            el("h3", "", section),
            el(
                "table",
                "",
                el(
                    "tbody",
                    "",
                    sheets
                        .filter((sheet) => sheet.section === section)
                        .map((sheet) =>
                            el(
                                "tr",
                                "",
                                el(
                                    "td",
                                    "text",
                                    link(address("table", { name: sheet.name }), "", sheet.title),
                                ),
                                el("td", "number quiet", counted(sheet.rowCount, "row")),
                            ),
                        ),
                ),
            ),
        ),
    );
    const node = el(
        "div",
        "",
        el("h1", "", "Tables"),
        sections.length ? el("div", "panels", sections) : emptyNote("This report has no tables."),
    );
    return { title: "Tables", node };
}

/**
 * The markup is chart.c's, which has escaped every label.
 * @param {Sheet} sheet
 */
function drawingNode(sheet) {
    return el("div", "panel", document.createRange().createContextualFragment(sheet.drawing));
}

/**
 * What "key=" and "value=" ask for, in words.
 * @param {Sheet} sheet
 * @param {number} column
 * @param {number | undefined} row one that has it
 */
function valuePill(sheet, column, row) {
    const format = sheet.columns[column],
        cell = row === undefined ? null : cellAt(sheet, row, column);
    const text =
        cell === null || format.type === "source"
            ? setting("value")
            : holdsStrings(format)
              ? shortenName(readableString(Number(cell)))
              : formatNumber(format.type, cell);
    return pill(`${format.title}: ${text}`, { key: null, value: null });
}

/**
 * @typedef {object} SheetList the rows that an address asks for
 * @property {{length: number, slice(start: number, end: number): number[]}} rows in their order
 * @property {number} count of all that were found, which may be more
 * @property {number} largest the value of a full bar
 * @property {Reading} reading
 */

/**
 * @param {Sheet} sheet
 * @param {number} keyed the column of "key=", or -1
 * @param {Term[]} terms
 * @param {number} sorted a column, or -1
 * @param {number} sign
 * @param {Branch | null} branch of a flame graph, if it is zoomed
 * @returns {Promise<SheetList>}
 */
async function listRows(sheet, keyed, terms, sorted, sign, branch) {
    if (keyed < 0 && !terms.length && !branch) {
        const all = { count: sheet.rowCount, largest: sheet.largest, reading: wholeReading([]) };
        if (sorted < 0 && sheet.inOrder)
            return { ...all, rows: { length: sheet.rowCount, slice: countFrom } };
        const largestFirst = sorted < 0 || (holdsNumbers(sheet.columns[sorted]) && sign > 0);
        const column = sorted < 0 ? sheet.chartColumn : sorted;
        if (largestFirst && sheet.leaders && currentReach() === 1)
            return { ...all, rows: await leadingRows(sheet, column) };
    }
    const scope =
        keyed < 0 ? wholeSheet(sheet) : await rowsWithValue(sheet, keyed, setting("value") || "");
    const { rows: found, reading } = await findRows(sheet, scope, terms, TEXT_SLICES);
    const rows = branch ? found.filter((row) => row >= branch.first && row < branch.end) : found;
    return {
        rows: sorted < 0 ? rows : await sortRows(sheet, rows, sorted, sign),
        count: rows.length,
        largest: rows.length === sheet.rowCount ? sheet.largest : largestOf(sheet, rows),
        reading,
    };
}

/** @param {string} name @returns {Promise<View>} */
async function sheetPage(name) {
    const sheet = findSheet(name);
    if (!sheet) return missingView("table", name);
    const keyed = columnNamed(sheet, setting("key") || ""),
        terms = parseTerms(setting("q"));
    const { key, sign } = currentSort(""),
        sorted = columnNamed(sheet, key);
    const isFlame = sheet.chart === "flame" && depthColumn(sheet) >= 0;
    const branch = isFlame ? await zoomedBranch(sheet) : null;
    const list = await listRows(sheet, keyed, terms, sorted, sign, branch),
        { rows, count, largest, reading } = list;
    const isOfFinding = keyed >= 0 && sheet.columns[keyed].key === "finding";
    const whole = count === sheet.rowCount,
        cut = rows.length < count;
    const { items, pager, atEnd } = paged(rows, extentOf(reading, cut));
    await prepareRows(sheet, items);
    const body = sheetBody(sheet, items, {
        largest,
        nested: depthColumn(sheet) >= 0 && sorted < 0 && !terms.length && keyed < 0,
        top: branch ? branch.ancestors.length : 0,
        sortable: true,
    });
    const node = el(
        "div",
        "stack",
        el(
            "header",
            "",
            el("h1", "", sheet.title),
            sheet.note && el("p", "note", proseNodes(sheet.note)),
        ),
        whole && sheet.drawing && drawingNode(sheet),
        isFlame && keyed < 0 && (await flameGraph(sheet, branch)),
        isOfFinding && sheet.role !== "findings" && (await placesNote(Number(setting("value")))),
        el(
            "div",
            "toolbar",
            filterBox("Filter rows"),
            el("span", "quiet", countedBound(count, "row", !reading.unread)),
            keyed >= 0 && valuePill(sheet, keyed, items[0]),
        ),
        partialNote(reading),
        el(
            "div",
            "panel",
            items.length ? body : noMatchNote("row", reading),
            pager,
            cut && atEnd && endOfLeadersNote(slicesOfSheet(sheet).length, TEXT_SLICES),
        ),
    );
    return { title: sheet.title, node };
}
