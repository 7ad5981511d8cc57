"use strict";
// One search over functions, files, remarks and every sheet.

const SEARCH_ROWS = 5,
    SEARCH_REMARKS = 15;

/** @param {Sheet} sheet @param {Term[]} terms */
async function sheetResults(sheet, terms) {
    const found = await findRows(sheet, wholeSheet(sheet), terms, EXCERPT_SLICES);
    const target = address("table", { name: sheet.name, q: setting("q") });
    return (
        found.rows.length + found.reading.unread > 0 &&
        excerptPanel(sheet, found, SEARCH_ROWS, target)
    );
}

/** @param {Term[]} terms */
async function fileResults(terms) {
    const all = { first: 0, count: manifest.fileCount };
    const { files, reading } = await searchFiles(all, "", terms);
    const first = files.sort(ENTRY_ORDERS.usual).slice(0, SEARCH_ROWS);
    const target = address("files", { q: setting("q") });
    return (
        files.length + reading.unread > 0 &&
        panel(
            [el("h3", "", "Files"), allLink(target, files.length, reading)],
            partialNote(reading),
            files.length > 0 && entryTable(first, "", mostNotableOf(files), terms, (text) => text),
        )
    );
}

async function remarkResults() {
    const picked = await pickRemarks({ slices: remarkSlices() }, "all"),
        { groups, shown, reading } = picked;
    const target = address("remarks", { q: setting("q"), show: "all" });
    const first = groups.sort(hottestFirst).slice(0, SEARCH_REMARKS);
    return (
        shown + reading.unread > 0 &&
        panel(
            [el("h3", "", "Remarks"), allLink(target, shown, reading)],
            partialNote(reading),
            shown > 0 && (await remarkTable(first, picked, true, (title) => title)),
        )
    );
}

/** @returns {Promise<View>} */
async function searchPage() {
    const terms = parseTerms(setting("q"));
    if (!terms.length)
        return {
            title: "Search",
            node: emptyNote("Type to search functions, files, remarks and tables."),
        };
    const functions = functionsSheet();
    const results = await Promise.all([
        sheetResults(functions, terms),
        fileResults(terms),
        remarkResults(),
    ]);
    const waiting = el("p", "empty searching", "Searching the tables…");
    const node = el(
        "div",
        "stack",
        el("h1", "", `Results for “${setting("q")}”`),
        results,
        waiting,
    );
    // The other sheets may be far larger, so they follow one by one.
    const searchSheets = async () => {
        for (const sheet of manifest.sheets)
            if (sheet !== functions && node.isConnected)
                waiting.before(...presentNodes([await sheetResults(sheet, terms)]));
        waiting.replaceWith(node.querySelector(".panel") ? "" : emptyNote("Nothing matches."));
    };
    /** @param {number | undefined} position */
    const arrive = (position) => {
        scrollTo(0, position || 0);
        setTimeout(() => searchSheets().catch(showFailure));
    };
    return { title: `Search: ${setting("q")}`, node, arrive };
}
