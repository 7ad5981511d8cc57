"use strict";
// A table of remarks, in the order and at the page that the address asks for.

function usualRemarkOrder() {
    return manifest.hottest ? "hotness" : "count";
}

function remarkSort() {
    const { key, sign } = currentSort(usualRemarkOrder());
    return { key: ["hotness", "count", "pass", "function"].includes(key) ? key : "source", sign };
}

/** The slices of the digest that has the first groups in the address's order, if there is one. */
function digestOfOrder() {
    const { key, sign } = remarkSort();
    if (!manifest.index || currentReach() > 1 || (sign < 0 && key !== "pass")) return undefined;
    const within = key === "pass" || key === "hotness" ? usualRemarkOrder() : key;
    const order = manifest.index.orders.find((other) => other.key === within);
    return order && [order.slice];
}

/**
 * How many of the sorted groups of an order's digest are the whole table's first. After a topic's
 * last certain group, others of that topic could be missing.
 * @param {Group[]} groups
 */
function countCertain(groups) {
    const limit = manifest.index ? manifest.index.groupsPerTopic : Infinity,
        seen = new Map();
    const last = groups.findIndex((group) => {
        const { topic } = remarkAt(group.best);
        seen.set(topic, (seen.get(topic) || 0) + 1);
        return seen.get(topic) === limit;
    });
    return last < 0 ? groups.length : last + 1;
}

/** @param {Group[]} groups @param {string} key @param {number} sign */
async function sortGroups(groups, key, sign) {
    if (key === "hotness" || key === "count")
        return groups.sort(
            key === "count"
                ? (a, b) => sign * (b.count - a.count)
                : (a, b) => sign * hottestFirst(a, b),
        );
    const entries = groups.map((group) => ({ group, remark: remarkAt(group.best) }));
    if (key === "function") await loadOwners(groups.map((group) => group.best));
    /** @param {Remark} remark */
    const fileOrder = ({ place }) => (place.file ? place.file.id : manifest.fileCount);
    /** @type {(a: Remark, b: Remark) => number} */
    const compare =
        key === "pass"
            ? (a, b) => compareValues(a.topic.pass, b.topic.pass)
            : key === "function"
              ? (a, b) => compareValues(readableString(a.owner), readableString(b.owner))
              : (a, b) =>
                    fileOrder(a) - fileOrder(b) ||
                    a.place.line - b.place.line ||
                    a.place.column - b.place.column;
    entries.sort((a, b) => sign * compare(a.remark, b.remark) || hottestFirst(a.group, b.group));
    return entries.map(({ group }) => group);
}

/**
 * @param {Group[]} groups
 * @param {Picked} picked that they are of
 * @param {boolean} withFunction
 * @param {(title: string, key: string, falling: boolean) => Child} heading
 */
async function remarkTable(groups, picked, withFunction, heading) {
    const headings = [
        el("th", "number", heading("Hotness", "hotness", true)),
        titled(
            "How often the compiler said so",
            el("th", "number", heading("Times", "count", true)),
        ),
        el("th", "", heading("Pass", "pass", false)),
        el("th", "", "Remark"),
        el(
            "th",
            "",
            heading("Source", "source", false),
            withFunction && [" / ", heading("Function", "function", false)],
        ),
    ];
    return tableNode(
        "remarks",
        headings.slice(manifest.hottest ? 0 : 1),
        await groupNodes(groups, tableLayout(withFunction, filtersOf(picked))),
    );
}

/**
 * One page of the picked remarks, in the order that the address asks for.
 * @param {Picked} picked
 * @param {boolean} withFunction
 */
async function remarkListing(picked, withFunction) {
    if (!picked.groups.length)
        return el(
            "div",
            "panel",
            manifest.remarkCount
                ? noMatchNote("remark", picked.reading)
                : emptyNote(
                      "There are no remarks. Compile with -fsave-optimization-record to get them.",
                  ),
        );
    const { key, sign } = remarkSort();
    const sorted = await sortGroups(picked.groups, key, sign);
    const groups = picked.leading ? sorted.slice(0, countCertain(sorted)) : sorted;
    const cut = picked.leading && countRemarks(groups) < picked.shown;
    const { items, pager, atEnd } = paged(groups, extentOf(picked.reading, cut));
    const table = await remarkTable(items, picked, withFunction, (title, column, falling) =>
        sortLink(title, column, usualRemarkOrder(), falling),
    );
    const note = cut && atEnd && endOfLeadersNote(remarkSlices().length, ROW_SLICES);
    return el("div", "panel", table, pager, note);
}
