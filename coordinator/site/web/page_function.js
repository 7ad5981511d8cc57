"use strict";
// One function: its figures, its rows in every sheet, and its remarks.

const FUNCTION_EXCERPT_ROWS = 8,
    FUNCTION_FINDINGS = 3;

/**
 * The figures of its row in the list of functions.
 * @param {Mention} mention
 */
function functionTiles({ sheet, rows: [row] }) {
    return el(
        "div",
        "tiles",
        shownColumns(sheet).map((index) => {
            const column = sheet.columns[index],
                cell = cellAt(sheet, row, index);
            return (
                holdsNumbers(column) &&
                cell !== null &&
                tile(formatNumber(column.type, cell), column.title)
            );
        }),
    );
}

/**
 * Whether other sheets' cells lead to it.
 * @param {Sheet} sheet
 */
function isDetailsSheet({ name }) {
    return manifest.sheets.some(({ columns }) => columns.some(({ details }) => details === name));
}

/** @param {Mention} mention @param {string} name */
async function mentionPanel(mention, name) {
    const { sheet, column, rows } = mention;
    if (rows.length > 1 || sheet.role === "findings" || isDetailsSheet(sheet))
        return excerptPanel(
            sheet,
            rows,
            sheet.role === "findings" ? FUNCTION_FINDINGS : FUNCTION_EXCERPT_ROWS,
            mentionAddress(mention, name),
            column,
        );
    await prepareRows(sheet, rows);
    const details = detailsLink(sheet.columns[column], Number(cellAt(sheet, rows[0], column)));
    return panel(
        [
            el(
                "h3",
                "",
                titled(
                    sheet.title,
                    link(address("table", { name: sheet.name }), "", sheet.section),
                ),
            ),
            details,
        ],
        factList(sheet, rows[0], column),
    );
}

/** @param {number} id @param {Mention} listed */
function functionHeader(id, { sheet, rows: [row] }) {
    const name = rawString(id);
    const linkage =
        name !== readableString(id) &&
        el("details", "linkage", el("summary", "", "Linkage name"), el("code", "", name));
    return el(
        "header",
        "",
        el("h1", "function", nameNode(id, null)),
        el(
            "div",
            "facts",
            cellNodes(sheet, row, columnNamed(sheet, "file")),
            manifest.remarkCount > 0 &&
                link(
                    address("remarks", { naming: name, show: "all" }),
                    "",
                    "Remarks about calls to it",
                ),
            linkage,
        ),
    );
}

/** @returns {Promise<View>} */
async function functionPage() {
    const name = setting("name") || "",
        subject = await findFunction(name);
    if (!subject) return missingView("function", name);
    const scope = { slices: remarkSlices(subject.slices), owner: subject.id };
    const [picked, mentions] = await Promise.all([
        pickRemarks(scope),
        findMentions("function", subject),
    ]);
    const listed = /** @type {Mention} */ (
        mentions.find(({ sheet }) => sheet === functionsSheet())
    );
    const others = mentions.filter((mention) => mention !== listed);
    const [listing, ...panels] = await Promise.all([
        remarkListing(picked, false),
        ...others.map((mention) => mentionPanel(mention, name)),
    ]);
    /** @param {number} at */
    const leads = (at) => others[at].sheet.role === "findings" || !panels[at].matches(".wide");
    /** @param {HTMLElement[]} some */
    const grid = (some) =>
        some.length > 0 &&
        el(
            "div",
            "panels compact",
            some.sort((a, b) => Number(a.matches(".wide")) - Number(b.matches(".wide"))),
        );
    const node = el(
        "div",
        "stack",
        functionHeader(subject.id, listed),
        functionTiles(listed),
        grid(panels.filter((_, at) => leads(at))),
        scope.slices.length > 0 &&
            el(
                "section",
                "",
                el("h2", "", "Remarks"),
                remarkToolbar(picked),
                el("div", "split", el("aside", "", passFacets(picked)), listing),
            ),
        grid(panels.filter((_, at) => !leads(at))),
    );
    return { title: shortenName(readableString(subject.id)), node };
}
