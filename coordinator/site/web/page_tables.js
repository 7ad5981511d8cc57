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

/** @param {string} name @returns {Promise<View>} */
async function sheetPage(name) {
    const sheet = findSheet(name);
    if (!sheet) return missingView("table", name);
    const keyed = columnNamed(sheet, setting("key") || ""),
        terms = parseTerms(setting("q"));
    const sort = currentSort(""),
        sorted = columnNamed(sheet, sort.key);
    const chosen =
        keyed < 0
            ? countUp(sheet.rowCount)
            : await rowsWithValue(sheet, keyed, setting("value") || "");
    const found = await searchRows(sheet, chosen, terms),
        whole = found.length === sheet.rowCount;
    const { items, pager } = paged(
        sorted < 0 ? found : await sortRows(sheet, found, sorted, sort.sign),
    );
    await prepareRows(sheet, items);
    const body = sheetBody(sheet, items, {
        largest: whole ? sheet.largest : largestOf(sheet, found),
        nested: depthColumn(sheet) >= 0 && sorted < 0 && !terms.length,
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
        whole && sheet.chart === "flame" && depthColumn(sheet) >= 0 && (await flameGraph(sheet)),
        el(
            "div",
            "toolbar",
            filterBox("Filter rows"),
            el("span", "quiet", counted(found.length, "row")),
            keyed >= 0 && valuePill(sheet, keyed, items[0]),
        ),
        el("div", "panel", items.length ? body : emptyNote("No row matches."), pager),
    );
    return { title: sheet.title, node };
}
