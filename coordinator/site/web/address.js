"use strict";
// All that a page shows follows from its address, "#/route?name=value", so links and Back work.

/** @typedef {Record<string, string | number | null>} Values null leaves a name out */

/** The address being shown. The overview has the route "". */
const here = { route: "", values: new URLSearchParams() };

function readAddress() {
    const parts = /^#\/([^?]*)\??(.*)/.exec(location.hash) || ["", "", ""];
    here.route = parts[1];
    here.values = new URLSearchParams(parts[2]);
}

/** @param {string} name */
function setting(name) {
    return here.values.get(name);
}

/** @param {string} route @param {Values} values */
function address(route, values = {}) {
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(values))
        if (value !== null) query.set(name, String(value));
    const text = String(query).replaceAll("%2F", "/").replaceAll("%2C", ",");
    return `#/${route}${text && "?"}${text}`;
}

/**
 * This address with some values changed, and back on its first page.
 * @param {Values} changes
 */
function addressWith(changes) {
    return address(here.route, { ...Object.fromEntries(here.values), page: null, ...changes });
}

/** The filters that follow the reader from one list of remarks to another. */
function carriedFilters() {
    return { show: here.route === "search" ? "all" : setting("show"), pass: setting("pass") };
}

/** @param {SourceFile} file @param {number} line 0 for none */
function sourceAddress(file, line = 0) {
    const target = hasLine(file, line) ? line : null;
    return address("source", { path: file.path, line: target, ...carriedFilters() });
}

/** @param {number} id a loaded string */
function functionAddress(id) {
    return address("function", { name: rawString(id) });
}
