"use strict";
// The list of all remarks.

/** @param {string | null} path a file or folder @returns {Promise<Scope>} */
async function scopeOfPath(path) {
    if (path === null) return { slices: remarkSlices() };
    if (!path.endsWith("/")) {
        const entry = await findFile(path);
        return entry ? scopeOfFile(entry) : { slices: [] };
    }
    const folder = await findFolder(path);
    if (!folder) return { slices: [] };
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

/** @returns {Promise<View>} */
async function remarksPage() {
    const name = setting("naming"),
        path = setting("path"),
        lineless = setting("lineless") !== null;
    const named = name === null ? undefined : await findFunction(name);
    if (name !== null && !named) return missingView("function", name);
    const scope = await scopeOfPlaces(path, lineless);
    const picked = await pickRemarks({ ...scope, named: named && named.id });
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
