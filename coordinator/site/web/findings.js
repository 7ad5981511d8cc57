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
    const count = Number(cell("count")),
        rank = sheet.columns[columnNamed(sheet, "finding")];
    const places =
        count > 1 &&
        cell("file") !== null &&
        detailsLink(rank, Number(cell("finding")), counted(count, "place"));
    const facts = [
        el("span", "tag", field("cause")),
        ...field("file"),
        ...field("function"),
        places,
    ];
    const card = el("li", "", details, el("div", "facts", facts));
    card.value = row + 1;
    return card;
}
