"use strict";
// Rows of the sheet "findings" as cards, as cards.c shows them in the overview.

const WHOLE_SHARE = 10000;

/**
 * `Backquotes` mark code.
 * @param {string} text
 */
function proseNodes(text) {
    return text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? el("code", "", part) : part));
}

/**
 * A finding's detail, with a link for each place that it names.
 * @param {string} text which has them without their folders
 * @param {string} places "PATH:LINE" for each, with tabs between
 */
function detailNodes(text, places) {
    /** @type {Child[]} */
    const nodes = [];
    for (const place of places.split("\t")) {
        const [, path, line] = /^(.+):(\d+)$/.exec(place) || [],
            label = fileName(place),
            at = text.indexOf(label);
        if (!path || at < 0) continue;
        nodes.push(text.slice(0, at), link(address("source", { path, line }), "", label));
        text = text.slice(at + label.length);
    }
    return [...nodes, text];
}

/**
 * What a finding on compile time counts is compiles.
 * @param {Sheet} sheet
 * @param {number} row
 */
function countLink(sheet, row) {
    const [count, listed, rank] = ["count", "listed", "finding"].map((key) =>
        Number(textAt(sheet, row, key)),
    );
    const file = textAt(sheet, row, "file");
    if (count < 2 || !file) return null;
    if (textAt(sheet, row, "cause") === "slow-header") {
        const chains = address("table", { name: "include_chains", key: "header", value: file });
        return link(chains, "drill", `included ${formatCount(count)} times`);
    }
    const label = (listed < count ? `${formatCount(listed)} of ` : "") + counted(count, "place");
    return detailsLink(sheet.columns[columnNamed(sheet, "finding")], rank, label);
}

/**
 * By cause: the table that has all of a finding's places, where they are no remarks.
 * @type {Record<string, string>}
 */
const WHOLE_TABLES = { "lost-variables": "location_functions", "stale-profile": "stale_functions" };

/**
 * How to reach the places of a finding that are not listed.
 * @param {Sheet} sheet
 * @param {number} row
 * @returns {Child[]}
 */
function waysToOtherPlaces(sheet, row) {
    /** @param {string} key */
    const text = (key) => textAt(sheet, row, key);
    const table = findSheet(WHOLE_TABLES[text("cause")]);
    if (table) return ["See ", link(address("table", { name: table.name }), "", table.title), "."];
    if (text("area") !== "speed")
        return ["Give optmill a part of the build at a time to see the others."];
    const texts = [text("wording"), text("per") === "callee" ? text("callee") : ""];
    const phrases = texts.flatMap((words) => words.match(/[^"]+/g) || []);
    const alike = address("remarks", {
        q: phrases.map((phrase) => `"${phrase}"`).join(" "),
        show: "missed,analysis",
        in: text("per") === "function" ? text("function") : null,
    });
    return [
        link(alike, "", "List the remarks that read like the first"),
        ", or run ",
        el("code", "", "optmill query REPORT --table finding_places --path FILE"),
        " for the places in one file.",
    ];
}

/**
 * Heads the places of one finding, and says how many of them are missing.
 * @param {number} rank
 */
async function placesNote(rank) {
    const sheet = manifest.sheets.find(({ role }) => role === "findings"),
        row = rank - 1;
    if (!sheet || !Number.isInteger(row) || row < 0 || row >= sheet.rowCount) return null;
    await prepareRows(sheet, [row]);
    const left = Number(textAt(sheet, row, "count")) - Number(textAt(sheet, row, "listed"));
    const isCut = left > 0 && textAt(sheet, row, "area") !== "compile-time";
    return el(
        "p",
        "banner",
        el("b", "", proseNodes(textAt(sheet, row, "title"))),
        isCut && [
            el("br", ""),
            `${formatCount(left)} more ${left === 1 ? "place is" : "places are"} not listed. `,
            ...waysToOtherPlaces(sheet, row),
        ],
    );
}

/** @param {Sheet} sheet @param {number} row a prepared one @param {boolean} open */
function findingCard(sheet, row, open) {
    /** @param {string} key */
    const cell = (key) => cellAt(sheet, row, columnNamed(sheet, key));
    /** @param {string} key */
    const field = (key) => cellNodes(sheet, row, columnNamed(sheet, key));
    /** @param {string} key */
    const prose = (key) => cell(key) !== null && proseNodes(rawString(Number(cell(key))));
    const weight =
        cell("share") !== null &&
        el("span", "number hot", field("hotness"), barNode(Number(cell("share")), WHOLE_SHARE));
    const details = el(
        "details",
        "finding",
        el("summary", "", el("h3", "", prose("title")), weight),
        el("p", "explanation", prose("explanation")),
        el("p", "evidence", field("evidence")),
        el("p", "advice", prose("advice")),
    );
    details.open = open;
    const facts = [
        el("span", "tag", field("cause")),
        ...field("file"),
        ...field("function"),
        countLink(sheet, row),
    ];
    const card = el("li", "", details, el("div", "facts", facts));
    card.value = row + 1;
    return card;
}
