"use strict";
// How much of an indexed report a page reads, and what it says when that was not all. "reach=N" in
// the address makes it read N times as much.

/**
 * @typedef {object} Reading
 * @property {number[]} slices to read, ascending
 * @property {number} unread how many more may have rows for the page
 * @property {number} limit how many are read unasked
 */

// How many slices a page reads unasked: with all their text, without it, and for a side panel.
const TEXT_SLICES = 8,
    ROW_SLICES = 32,
    EXCERPT_SLICES = 3;
const REACH_STEP = 4;
// A browser's tab has no memory for much more.
const LONGEST_REACH = 64;

function currentReach() {
    return Math.min(LONGEST_REACH, Math.max(1, Math.floor(Number(setting("reach"))) || 1));
}

/** @param {number[]} slices @returns {Reading} */
function wholeReading(slices) {
    return { slices, unread: 0, limit: slices.length };
}

/**
 * @param {number[]} slices the most promising first
 * @param {string[]} words that a row must have
 * @param {number} limit
 * @returns {Promise<Reading>}
 */
async function planReading(slices, words, limit) {
    if (!manifest.index) return wholeReading(slices);
    const possible =
        slices.length > 1 ? await slicesWithWords(manifest.index, slices, words) : slices;
    const chosen = possible.slice(0, limit * currentReach()).sort(compareValues);
    return { slices: chosen, unread: possible.length - chosen.length, limit };
}

/**
 * A count, marked if it is only a lower bound.
 * @param {number} count
 * @param {boolean} exact
 */
function formatBound(count, exact) {
    return (exact ? "" : "≥\u00A0") + formatCount(count);
}

/** @param {number} count @param {string} noun @param {boolean} exact */
function countedBound(count, noun, exact) {
    return (exact ? "" : "At least ") + counted(count, noun);
}

/**
 * The link in a panel's heading, to all of its rows.
 * @param {string} target
 * @param {number} count
 * @param {Reading} reading
 */
function allLink(target, count, { unread }) {
    return link(target, "all", `${unread ? "At least" : "All"} ${formatCount(count)}`);
}

/**
 * Nothing if that is too far.
 * @param {string} name
 * @param {string} label
 * @param {number} reach
 */
function reachLink(name, label, reach) {
    const target = addressWith({ reach, page: setting("page") });
    return reach <= LONGEST_REACH && control(name, link(target, "", label));
}

/**
 * Says that a result is partial, if it is, and offers to go on.
 * @param {Reading} reading
 */
function partialNote({ slices, unread, limit }) {
    const total = slices.length + unread,
        further = Math.min(LONGEST_REACH, currentReach() * REACH_STEP),
        whole = Math.ceil(total / limit);
    return (
        unread > 0 &&
        el(
            "p",
            "banner warn partial",
            el("b", "", "Partial."),
            el(
                "span",
                "",
                `The rows, their counts and their order come from ${formatCount(slices.length)} ` +
                    `of the ${formatCount(total)} parts of the report that may have some.`,
            ),
            further === currentReach()
                ? el("span", "", "Narrow the search, or use ", el("code", "", "optmill query"))
                : further < whole && reachLink("read-more", "Read more", further),
            reachLink("read-all", "Read all", whole),
        )
    );
}

/**
 * Stands under the last page of a list's first rows, which are all that the report has ready.
 * @param {number} slices that the whole list is in
 * @param {number} limit how many of them are read unasked
 */
function endOfLeadersNote(slices, limit) {
    return el(
        "p",
        "banner partial",
        el("span", "", "The list goes on. Filter or search it to see others."),
        reachLink("read-all", "Read all", Math.max(2, Math.ceil(slices / limit))),
    );
}

/**
 * What a pager says before its total.
 * @param {Reading} reading
 * @param {boolean} leadersOnly
 */
function extentOf({ unread }, leadersOnly = false) {
    return leadersOnly ? "the first " : unread ? "at least " : "";
}

/** @param {string} noun @param {Reading} reading */
function noMatchNote(noun, { unread }) {
    return emptyNote(`No ${noun} matches${unread ? " so far" : ""}.`);
}
