"use strict";
// The list of all remarks, and the table that other pages share with it.

/** @param {Group[]} groups @param {string} key @param {number} sign */
async function sortGroups(groups, key, sign) {
    if (key === "hotness" || key === "count")
        return groups.sort(
            key === "count"
                ? (a, b) => sign * (b.count - a.count)
                : (a, b) => sign * hottestFirst(a, b),
        );
    const entries = groups.map((group) => ({ group, remark: remarkAt(group.best) }));
    if (key === "function") await loadStrings(entries.map(({ remark }) => remark.owner));
    /** @param {Remark} remark */
    const fileOrder = ({ place }) => (place.file ? place.file.id : sourceFiles.length);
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
 * @param {boolean} withFunction
 * @param {(title: string, key: string, falling: boolean) => Child} heading
 */
async function remarkTable(groups, withFunction, heading) {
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
        await groupNodes(groups, tableLayout(withFunction)),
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
            emptyNote(
                manifest.remarkCount
                    ? "No remark matches."
                    : "There are no remarks. Compile with -fsave-optimization-record to get them.",
            ),
        );
    const usual = manifest.hottest ? "hotness" : "count",
        { key, sign } = currentSort(usual);
    const { items, pager } = paged(await sortGroups(picked.groups, key, sign));
    const table = await remarkTable(items, withFunction, (title, column, falling) =>
        sortLink(title, column, usual, falling),
    );
    return el("div", "panel", table, pager);
}

/**
 * The remarks under "path=" that have no line if "lineless=" is set.
 * @returns {Scope}
 */
function scopeOfPlaces() {
    const path = setting("path"),
        lineless = setting("lineless") !== null;
    if (path === null)
        return { slices: remarkSlices(), hasPlace: ({ line }) => !lineless || !line };
    const files = new Set(
        sourceFiles.filter((file) =>
            path.endsWith("/") ? file.path.startsWith(path) : file.path === path,
        ),
    );
    const slices = new Set([...files].flatMap((file) => file.slices));
    return {
        slices: remarkSlices([...slices].sort(compareValues)),
        hasPlace: ({ file, line }) => file !== null && files.has(file) && (!lineless || !line),
    };
}

/** @returns {Promise<View>} */
async function remarksPage() {
    const name = setting("naming"),
        path = setting("path"),
        lineless = setting("lineless") !== null;
    const named = name === null ? undefined : await findFunction(name);
    if (name !== null && !named) return missingView("function", name);
    const picked = await pickRemarks({ ...scopeOfPlaces(), named: named && named.id });
    const pills = [
        path !== null && pill(`in ${path}`, { path: null }),
        named ? pill(`naming ${shortenName(readableString(named.id))}`, { naming: null }) : null,
        lineless && pill("without a line", { lineless: null }),
    ];
    const places = facetGroup("Places", [
        control(
            "lineless",
            facetLink(
                addressWith({ lineless: lineless ? null : 1 }),
                "Without a line",
                "",
                lineless ? "active" : "",
            ),
        ),
    ]);
    const node = el(
        "div",
        "",
        el("h1", "", "Remarks"),
        remarkToolbar(picked, pills),
        el(
            "div",
            "split",
            el("aside", "", passFacets(picked), places),
            await remarkListing(picked, true),
        ),
    );
    if (path === null) node.addEventListener("focusin", warmUpSearch, { once: true });
    return { title: "Remarks", node };
}
