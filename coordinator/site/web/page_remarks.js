"use strict";
// The list of all remarks.

const SIDE_ENTRIES = 10;

/** @type {Scope} */
const NO_REMARKS = { slices: [], hasPlace: () => false };

/** @param {string | null} path a file or folder @returns {Promise<Scope>} */
async function scopeOfPath(path) {
    if (path === null) return { slices: remarkSlices() };
    if (!path.endsWith("/")) {
        const entry = await findFile(path);
        return entry ? scopeOfFile(entry) : NO_REMARKS;
    }
    const folder = await findFolder(path);
    if (!folder) return NO_REMARKS;
    const { first, count, slices } = folder;
    return {
        slices,
        hasPlace: ({ file }) => file !== null && file.id >= first && file.id < first + count,
    };
}

/** @param {string | null} path @param {boolean} lineless @returns {Promise<Scope>} */
async function scopeOfPlaces(path, lineless) {
    const scope = await scopeOfPath(path),
        { hasPlace } = scope;
    if (lineless)
        return { ...scope, hasPlace: (place) => !place.line && (!hasPlace || hasPlace(place)) };
    return path === null ? { ...scope, everything: true, digest: digestOfOrder() } : scope;
}

/**
 * What "in=" and "naming=" leave of a scope, and their pills; or the name that no function has.
 * @param {Scope} scope
 * @returns {Promise<{scope: Scope, pills: Child[]} | string>}
 */
async function narrowToFunctions(scope) {
    const pills = [];
    for (const key of ["in", "naming"]) {
        const name = setting(key);
        if (name === null) continue;
        const entry = await findFunction(name);
        if (!entry) return name;
        pills.push(pill(`${key} ${shortenName(readableString(entry.id))}`, { [key]: null }));
        scope =
            key === "in"
                ? { ...scopeOfFunction(entry), hasPlace: scope.hasPlace }
                : { ...scope, named: entry.id };
    }
    return { scope, pills };
}

/**
 * How many of the picked remarks each of a folder's entries has; null unless all of them are read.
 * @param {Entry[]} entries
 * @param {Picked} picked
 */
function countByEntry(entries, { groups, leading, exact }) {
    if (leading || !exact) return null;
    const counts = new Map(entries.map(({ path }) => [path, 0]));
    /** @type {Map<SourceFile, number>} */
    const ofFile = new Map();
    for (const { best, size } of groups) {
        const { file } = remarkAt(best).place;
        if (file) ofFile.set(file, (ofFile.get(file) || 0) + size);
    }
    for (const [{ path }, size] of ofFile) {
        const folders = [...path.matchAll(/\//g)].map(({ index = 0 }) => path.slice(0, index + 1));
        const entry = [...folders, path].find((start) => counts.has(start));
        if (entry) counts.set(entry, (counts.get(entry) || 0) + size);
    }
    return counts;
}

/**
 * The way up from the chosen file or folder, and the ways down.
 * @param {string | null} path
 * @param {Picked} picked
 */
async function folderFacets(path, picked) {
    const top = await topFolder(),
        folder = path === null ? top : path;
    const listed = (path === null || path.endsWith("/")) && (await listFolder(folder, []));
    const all = listed ? listed.entries.filter((entry) => entry.all).sort(ENTRY_ORDERS.usual) : [];
    const counts = countByEntry(all, picked);
    /** @param {Entry} entry */
    const countOf = (entry) => (counts && counts.get(entry.path)) || 0;
    const entries = counts ? all.filter(countOf).sort((a, b) => countOf(b) - countOf(a)) : all;
    const above = folder.replace(/[^/]*\/?$/, "");
    /** @param {string | null} to */
    const moved = (to) => addressWith({ path: to, reach: null, ...filtersOf(picked) });
    const left = entries.length - SIDE_ENTRIES;
    return facetGroup("Folders and files", [
        path !== null &&
            control("up", facetLink(moved(above.length > top.length ? above : null), "‹ Up", "")),
        ...entries.slice(0, SIDE_ENTRIES).map((entry) => {
            const label = entry.path.slice(folder.length),
                figure = counts ? formatCount(countOf(entry)) : "";
            return facetLink(moved(entry.path), label, figure, "code entry");
        }),
        left > 0 && facetLink(folderAddress(folder), `${formatCount(left)} more in Files`, ""),
    ]);
}

/** @returns {Promise<View>} */
async function remarksPage() {
    const path = setting("path"),
        lineless = setting("lineless") !== null;
    const narrowed = await narrowToFunctions(await scopeOfPlaces(path, lineless));
    if (typeof narrowed === "string") return missingView("function", narrowed);
    const picked = await pickRemarks(narrowed.scope);
    const pills = [
        path !== null && pill(`in ${path}`, { path: null }),
        ...narrowed.pills,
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
            el("aside", "", passFacets(picked), await folderFacets(path, picked), places),
            await remarkListing(picked, true),
        ),
    );
    if (path === null) node.addEventListener("focusin", warmUpSearch, { once: true });
    return { title: "Remarks", node };
}
