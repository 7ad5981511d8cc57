"use strict";
// One source file: its listing, and beside it the lines and functions to look at.

const SIDE_LINES = 6,
    SIDE_FUNCTIONS = 10;

/** @type {Record<string, string>} */
const SOURCE_TROUBLES = {
    missing:
        "This file was not found. Pass --source-dir DIR for the folder that the compiler ran " +
        "in, or --path-map OLD=NEW if the tree has moved.",
    refused: "This file was left out: it is unreadable, too large or not source code.",
};

/**
 * On each line the hottest are first. Line 0 stands for every line that the file does not have.
 * @param {Group[]} groups
 * @param {SourceFile} file
 */
function groupsByLine(groups, file) {
    /** @type {Map<number, Group[]>} */
    const byLine = new Map();
    for (const group of groups.sort(hottestFirst)) {
        const { line } = remarkAt(group.best).place,
            key = hasLine(file, line) ? line : 0;
        const others = byLine.get(key);
        if (others) others.push(group);
        else byLine.set(key, [group]);
    }
    return byLine;
}

/**
 * @param {string} title
 * @param {Map<number, number>} values
 * @param {Heat["brief"]} brief
 * @param {Heat["exact"]} exact
 * @returns {Heat}
 */
function makeHeat(title, values, brief, exact) {
    values.delete(0);
    const largest = [...values.values()].reduce((a, b) => Math.max(a, b), 0);
    return { title, values, largest, brief, exact };
}

/**
 * Hotness if there is any, or else how many remarks are shown.
 * @param {Map<number, Group[]>} shown
 * @param {Map<number, Group[]>} all
 */
function remarkHeat(shown, all) {
    if (!manifest.hottest) {
        const counts = new Map([...shown].map(([line, groups]) => [line, countRemarks(groups)]));
        return makeHeat("Remarks", counts, COMPACT.format, formatCount);
    }
    /** @param {number} hotness */
    const percent = (hotness) =>
        100 * hotness < manifest.hottest
            ? "<1%"
            : `${Math.floor((100 * hotness) / manifest.hottest)}%`;
    const values = new Map([...all].map(([line, groups]) => [line, groups[0].hotness]));
    return makeHeat("Hotness", values, percent, formatCount);
}

/** @param {Mention} mention of the file in a sheet of line heat */
function sheetHeat({ sheet, column, rows }) {
    /** @type {Map<number, number>} */
    const values = new Map();
    for (const row of rows) {
        const line = Number(cellAt(sheet, row, sheet.columns[column].lineColumn || 0));
        values.set(line, (values.get(line) || 0) + Number(cellAt(sheet, row, sheet.chartColumn)));
    }
    /** @param {number} value */
    const exact = (value) => formatNumber(sheet.columns[sheet.chartColumn].type, value);
    return makeHeat(sheet.title, values, COMPACT.format, exact);
}

/**
 * The functions that the remarks arose in, by their hottest. A digest does not tell.
 * @param {Picked} picked
 * @param {string} path
 */
async function functionFacets(picked, path) {
    const { groups, digested, exact } = picked;
    if (digested) return null;
    /** @type {Map<number, {hotness: number, count: number, row: number}>} */
    const owners = new Map();
    for (const { rows } of groups) {
        for (const row of rows) {
            const { owner, hotness } = remarkAt(row);
            const sums = owners.get(owner) || { hotness: 0, count: 0, row };
            sums.hotness = Math.max(sums.hotness, hotness);
            sums.count++;
            owners.set(owner, sums);
        }
    }
    const first = [...owners].sort((a, b) => hottestFirst(a[1], b[1])).slice(0, SIDE_FUNCTIONS);
    await loadOwners(first.map(([, { row }]) => row));
    const filters = { ...filtersOf(picked), path, in: null },
        left = owners.size - first.length;
    const all = address("remarks", { ...filters, sort: "function" });
    return facetGroup("In functions", [
        ...first.map(([id, { count }]) =>
            facetLink(
                address("function", { name: rawString(id), ...filters }),
                shortenName(readableString(id)),
                formatBound(count, exact),
                "code",
            ),
        ),
        left > 0 && facetLink(all, `and ${formatBound(left, exact)} more`, ""),
    ]);
}

/** @param {Heat} heat @param {string[]} lines */
function lineFacets(heat, lines) {
    const hottest = [...heat.values]
        .filter(([, value]) => value > 0)
        .sort((a, b) => b[1] - a[1] || a[0] - b[0])
        .slice(0, SIDE_LINES);
    return facetGroup(
        `Top lines: ${heat.title.toLowerCase()}`,
        hottest.map(([line, value]) =>
            facetLink(
                addressWith({ line, note: null }),
                `${line} ${(lines[line - 1] || "").trim().slice(0, 80)}`,
                heat.brief(value),
                "code",
            ),
        ),
    );
}

/**
 * The line of the hottest remark shown, unless only a profile knows what is hot.
 * @param {Map<number, Group[]>} shown
 * @param {Heat | undefined} heat
 */
function hottestLine(shown, heat) {
    const [line, groups] = [...shown].find(([number]) => number > 0) || [0, []];
    if (!heat || (line && groups[0].hotness)) return line;
    return ([...heat.values].find(([, value]) => value === heat.largest) || [line])[0];
}

/** @param {Group[]} groups */
function linelessNode(groups) {
    const notes = el("div", "notes");
    const node = el(
        "details",
        "lineless",
        el("summary", "", `${counted(countRemarks(groups), "remark")} on no line of this file`),
        notes,
    );
    node.addEventListener(
        "toggle",
        () => noteNodes(groups).then((nodes) => notes.replaceChildren(...nodes), showFailure),
        { once: true },
    );
    node.open = groups.length <= NOTES_PER_LINE || groups.some(isNamedGroup);
    return node;
}

/**
 * Pointing at a note lights up its token.
 * @param {Event} event
 */
function lightUpToken({ target, type }) {
    const note = target instanceof Element && target.closest(".line .remark");
    if (note instanceof HTMLElement)
        /** @type {Element} */ (note.closest(".line"))
            .querySelectorAll(`u[data-column="${note.dataset.column}"]`)
            .forEach((token) => token.classList.toggle("lit", type === "mouseover"));
}

/**
 * Makes "of=FUNCTION" the file and line of its definition. If that is not known, the address is
 * left with its own file, or else becomes that of the function's page.
 * @param {string} name
 */
async function addressOfDefinition(name) {
    const entry = await findFunction(name),
        start = entry && (await findDefinition(entry)),
        path = setting("path");
    if (start && (path === null || path === start.file.path))
        return addressWith({ of: null, path: start.file.path, line: start.line || null });
    return path === null ? address("function", { name }) : addressWith({ of: null });
}

/** @param {SourceFile} file @param {number} line that the address asks for */
function sourceTrouble(file, line) {
    const text =
        SOURCE_TROUBLES[file.status] ||
        (line > file.lineCount &&
            `There is no line ${line}: this file has ${counted(file.lineCount, "line")}. ` +
                "It may have changed since it was compiled.");
    return text && el("p", "banner warn", text);
}

/**
 * Says which lines have their remarks, if only some do, and links to those before and after.
 * @param {Scope} scope
 * @param {Group[]} groups
 */
function nearLinesNote({ near, slices }, groups) {
    if (!near) return null;
    const lines = groups.map(({ best }) => remarkAt(best).place.line),
        first = lines.reduce((a, b) => Math.min(a, b)),
        last = lines.reduce((a, b) => Math.max(a, b));
    /** @param {string} label @param {number} line */
    const toLine = (label, line) => link(addressWith({ line, note: null }), "", label);
    return el(
        "p",
        "banner partial near",
        el("span", "", `Only the remarks from line ${first} to line ${last} are loaded.`),
        near.slices[0] !== slices[0] && toLine("Earlier", Math.max(1, first - 1)),
        !near.slices.includes(slices[slices.length - 1]) && toLine("Later", last + 1),
    );
}

/** @returns {Promise<View>} */
async function sourcePage() {
    const path = setting("path") || "",
        entry = await findFile(path);
    if (!entry) return missingView("file", path);
    const { file } = entry,
        asked = Math.floor(Number(setting("line"))),
        scope = await scopeNearLine(scopeOfFile(entry), asked),
        narrowed = await narrowToFunctions(scope);
    if (typeof narrowed === "string") return missingView("function", narrowed);
    const linesLoading = loadSourceLines(file);
    const [lines, highlight, picked, everything, mentions] = await Promise.all([
        linesLoading,
        linesLoading.then((text) => highlighterFor(file.path, text)),
        pickRemarks(narrowed.scope),
        allRemarks(scope),
        findMentions("source", entry),
    ]);
    const shown = groupsByLine(picked.groups, file),
        all = groupsByLine(everything, file);
    const heats = [
        ...mentions.filter(({ sheet }) => sheet.chart === "heat").map(sheetHeat),
        remarkHeat(shown, all),
    ].filter((heat) => heat.largest > 0);
    const line = asked || hottestLine(shown, heats[0]);
    const lineless = shown.get(0);
    shown.delete(0);
    const listing = new Listing(lines, highlight, shown, all, heats);
    listing.node.addEventListener("mouseover", lightUpToken);
    listing.node.addEventListener("mouseout", lightUpToken);
    const [functions] = await Promise.all([
        functionFacets(picked, file.path),
        listing.drawAround(line),
    ]);

    const tables = facetGroup(
        "In tables",
        mentions.map((mention) =>
            facetLink(
                mentionAddress(mention, file.path),
                mention.sheet.title,
                formatBound(mention.rows.length, !mention.reading.unread),
            ),
        ),
    );
    const node = el(
        "div",
        "source",
        breadcrumbs(file.path),
        entry.all > 0 && remarkToolbar(picked, narrowed.pills),
        el(
            "div",
            "split",
            el(
                "aside",
                "",
                heats.length > 0 && lineFacets(heats[0], lines),
                functions,
                passFacets(picked),
                tables,
            ),
            el(
                "div",
                "panel",
                sourceTrouble(file, Number(setting("line"))),
                nearLinesNote(scope, everything),
                lineless ? linelessNode(lineless) : null,
                el("div", "with-map", listing.node, heats.length > 0 && listing.mapNode(heats[0])),
            ),
        ),
    );
    return {
        title: fileName(file.path),
        node,
        position: () => listing.topLine(),
        step: (step) => listing.step(step),
        mark: () => listing.current,
        async arrive(position, mark = line) {
            await listing.goTo(mark);
            if (position) {
                await listing.drawAround(position + BLOCK_LINES / 2);
                listing.scrollTo(position, 0);
            }
            if (document.activeElement === document.body) listing.focusMark();
        },
    };
}
