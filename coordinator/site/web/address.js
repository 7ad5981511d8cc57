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
    const show = here.route === "search" ? "all" : setting("show");
    return { show, pass: setting("pass"), remark: setting("remark") };
}

/**
 * All the filters that made a list, so that another page shows the same remarks.
 * @param {Picked} picked
 * @returns {Values}
 */
function filtersOf({ widened }) {
    const filters = Object.fromEntries(["q", "hot", "naming", "in"].map((n) => [n, setting(n)]));
    if (here.route === "function") filters.in = setting("name");
    return { ...carriedFilters(), ...filters, ...(widened && { show: "all" }) };
}

/** @param {SourceFile} file @param {number} line 0 for none @param {Values} more */
function sourceAddress(file, line = 0, more = {}) {
    const target = hasLine(file, line) ? line : null;
    return address("source", { path: file.path, line: target, ...carriedFilters(), ...more });
}

/**
 * As "note=", it puts the remark's group first under its line.
 * @param {Remark} remark
 */
function noteKey({ place, topic }) {
    return `${place.column}/${topic.pass}/${topic.name}`;
}

/** @param {string} folder */
function folderAddress(folder) {
    return address("files", { folder: folder || null, ...carriedFilters() });
}

/**
 * The source page looks the definition up, so that remarks need not carry it.
 * @param {number} id a loaded string
 */
function definitionAddress(id) {
    return address("source", { of: rawString(id), ...carriedFilters() });
}

/** @param {number} id a loaded string */
function functionAddress(id) {
    return address("function", { name: rawString(id) });
}
