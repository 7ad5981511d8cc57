"use strict";
// One function: its figures, its rows in every sheet, and its remarks.

const FUNCTION_EXCERPT_ROWS = 8,
    FUNCTION_FINDINGS = 3,
    NAMESAKES_LISTED = 50;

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
    const { sheet, column, rows, reading } = mention;
    if (rows.length > 1 || reading.unread || sheet.role === "findings" || isDetailsSheet(sheet))
        return excerptPanel(
            sheet,
            mention,
            sheet.role === "findings" ? FUNCTION_FINDINGS : FUNCTION_EXCERPT_ROWS,
            mentionAddress(mention, name),
            column,
        );
    await prepareRows(sheet, rows);
    const details =
        hasDetails(sheet, rows[0]) &&
        detailsLink(sheet.columns[column], Number(cellAt(sheet, rows[0], column)));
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
        sheet.note && el("details", "note", el("summary", "", "How to read this"), sheet.note),
    );
}

/**
 * Leads to the other functions of this name, if there are any.
 * @param {FunctionEntry} entry
 */
async function namesakeNote({ id, name, namesakes, firstNamesake, ownNamesake }) {
    const others = countFrom(firstNamesake, firstNamesake + namesakes).filter(
        (place) => id === name || place !== ownNamesake,
    );
    const listed = await loadNamesakes(others.slice(0, NAMESAKES_LISTED));
    const links = listed.flatMap((other, at) => [
        at ? ", " : "",
        link(functionAddress(other), "", rawString(other).slice(0, -rawString(name).length - 1)),
    ]);
    const more =
        others.length > listed.length &&
        link(
            address("table", { name: functionsSheet().name, q: readableString(name) }),
            "",
            ` and ${formatCount(others.length - listed.length)} more`,
        );
    const words =
        id === name
            ? [
                  `${formatCount(namesakes)} functions have this name, in `,
                  ". This page has only what the inputs do not give to one of them.",
              ]
            : [`${others.length > 1 ? "Others" : "Another"} of this name: `, ". "];
    const unsure = id !== name && link(functionAddress(name), "", "Rows that do not tell which");
    return namesakes > 0 && el("p", "banner namesakes", words[0], links, more, words[1], unsure);
}

/**
 * Where a function starts, if the list of functions knows.
 * @param {FunctionEntry} entry
 */
async function findDefinition(entry) {
    const sheet = functionsSheet(),
        column = columnNamed(sheet, "file");
    const { rows } = await findRows(sheet, rowsAbout(sheet, 0, entry), [], Infinity);
    const file = rows.length ? cellAt(sheet, rows[0], column) : null;
    if (file === null) return null;
    return { file: sourceFiles[Number(file)], line: lineAt(sheet, rows[0], sheet.columns[column]) };
}

/** @param {FunctionEntry} entry @param {Mention | undefined} listed @param {Mention[]} flames */
function functionHeader({ id, name: sharedName }, listed, flames) {
    const name = rawString(id),
        symbol = rawString(sharedName);
    const linkage =
        symbol !== readableString(id) &&
        el("details", "linkage", el("summary", "", "Linkage name"), el("code", "", symbol));
    return el(
        "header",
        "",
        el("h1", "function", nameNode(id, null)),
        el(
            "div",
            "facts",
            listed
                ? cellNodes(listed.sheet, listed.rows[0], columnNamed(listed.sheet, "file"))
                : [],
            manifest.remarkCount > 0 &&
                link(
                    address("remarks", { naming: name, show: "all" }),
                    "",
                    "Remarks about calls to it",
                ),
            flames.map((mention) => link(mentionAddress(mention, name), "", mention.sheet.title)),
            linkage,
        ),
    );
}

/** @returns {Promise<View>} */
async function functionPage() {
    const name = setting("name") || "",
        subject = await findFunction(name);
    if (!subject) return missingView("function", name);
    const path = setting("path"),
        { hasPlace } = await scopeOfPath(path);
    const narrowed = await narrowToFunctions({ ...scopeOfFunction(subject), hasPlace });
    if (typeof narrowed === "string") return missingView("function", narrowed);
    const { scope, pills } = narrowed;
    if (path !== null) pills.push(pill(`in ${path}`, { path: null }));
    const [picked, mentions, namesakes] = await Promise.all([
        pickRemarks(scope),
        findMentions("function", subject),
        namesakeNote(subject),
    ]);
    const listed = mentions.find(({ sheet }) => sheet === functionsSheet());
    const flames = mentions.filter(({ sheet }) => sheet.chart === "flame");
    const others = mentions.filter((mention) => mention !== listed && !flames.includes(mention));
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
        functionHeader(subject, listed, flames),
        namesakes,
        listed ? functionTiles(listed) : null,
        grid(panels.filter((_, at) => leads(at))),
        scope.slices.length > 0 &&
            el(
                "section",
                "",
                el("h2", "", "Remarks"),
                remarkToolbar(picked, pills),
                el("div", "split", el("aside", "", passFacets(picked)), listing),
            ),
        grid(panels.filter((_, at) => !leads(at))),
    );
    return { title: shortenName(readableString(subject.id)), node };
}
