"use strict";
// Source files, a folder at a time.

/**
 * @typedef {object} Entry a file, or a folder with the sums of its files
 * @property {string} path a folder's ends in "/"
 * @property {SourceFile | null} file
 * @property {boolean} foreign
 * @property {number} files
 * @property {number} all
 * @property {number} notable
 * @property {number} hottest
 */

/**
 * The deepest folder that holds both paths.
 * @param {string} a
 * @param {string} b
 */
function commonFolder(a, b) {
    let same = 0;
    while (same < a.length && a[same] === b[same]) same++;
    return a.slice(0, a.slice(0, same).lastIndexOf("/") + 1);
}

/** @param {SourceFile} file @returns {Entry} */
function fileEntry(file) {
    const { path, foreign, all, notable, hottest } = file;
    return { path, file, foreign, files: 1, all, notable, hottest };
}

/**
 * A chain of folders with nothing else in them is one entry.
 * @param {SourceFile[]} files
 * @param {string} folder
 */
function folderEntries(files, folder) {
    /** @type {Map<string, Entry>} */
    const entries = new Map();
    for (const file of files) {
        const key = file.path.slice(0, file.path.indexOf("/", folder.length + 1) + 1) || file.path;
        const entry = entries.get(key);
        entries.set(
            key,
            !entry
                ? fileEntry(file)
                : {
                      path: commonFolder(entry.path, file.path),
                      file: null,
                      foreign: entry.foreign && file.foreign,
                      files: entry.files + 1,
                      all: entry.all + file.all,
                      notable: entry.notable + file.notable,
                      hottest: Math.max(entry.hottest, file.hottest),
                  },
        );
    }
    return [...entries.values()];
}

/** @param {SourceFile[]} files @param {Term[]} terms */
function matchingEntries(files, terms) {
    return files
        .filter((file) =>
            terms.every(
                (term) => term.inPlace(file, term.place ? term.place.line : 0) === term.wanted,
            ),
        )
        .map(fileEntry);
}

/** @type {Record<string, (a: Entry, b: Entry) => number>} */
const ENTRY_ORDERS = {
    usual: (a, b) =>
        Number(a.foreign) - Number(b.foreign) ||
        b.hottest - a.hottest ||
        b.notable - a.notable ||
        b.all - a.all,
    name: (a, b) => compareValues(a.path, b.path),
    hotness: (a, b) => b.hottest - a.hottest,
    misses: (a, b) => b.notable - a.notable,
    remarks: (a, b) => b.all - a.all,
};

/** @param {Entry} entry @param {string} folder @param {number} mostNotable */
function entryRow(entry, folder, mostNotable) {
    const { file, path } = entry;
    const target = file ? sourceAddress(file) : address("files", { folder: path });
    return el(
        "tr",
        "",
        el(
            "td",
            "path",
            link(target, file ? "file" : "folder", path.slice(folder.length)),
            entry.foreign && el("span", "tag", "outside the project"),
            file !== null && file.status in SOURCE_TROUBLES && el("span", "tag", "no source"),
        ),
        manifest.hottest > 0 &&
            el(
                "td",
                "number hot",
                entry.notable > 0 && [
                    formatHotness(entry.hottest),
                    barNode(entry.hottest, manifest.hottest),
                ],
            ),
        el("td", "number", formatCount(entry.notable), barNode(entry.notable, mostNotable)),
        el("td", "number", formatCount(entry.all)),
        el(
            "td",
            "number quiet",
            !file
                ? counted(entry.files, "file")
                : file.status === "found" && counted(file.lineCount, "line"),
        ),
    );
}

/**
 * @param {Entry[]} entries
 * @param {string} folder
 * @param {number} mostNotable
 * @param {(title: string, key: string, falling: boolean) => Child} heading
 */
function entryTable(entries, folder, mostNotable, heading) {
    const headings = [
        el("th", "", heading("Name", "name", false)),
        ...(manifest.hottest ? [el("th", "number", heading("Hottest miss", "hotness", true))] : []),
        el("th", "number", heading("Misses to look at", "misses", true)),
        el("th", "number", heading("Remarks", "remarks", true)),
        el("th", "number", "Size"),
    ];
    return tableNode(
        "files",
        headings,
        entries.map((entry) => entryRow(entry, folder, mostNotable)),
    );
}

/** @param {Entry[]} entries */
function mostNotableOf(entries) {
    return entries.reduce((most, entry) => Math.max(most, entry.notable), 0);
}

/** @returns {Promise<View>} */
async function filesPage() {
    let folder = setting("folder") || "";
    const files = sourceFiles.filter((file) => file.path.startsWith(folder));
    if (folder && !files.length) return missingView("folder", folder);
    if (!folder && files.length)
        folder = commonFolder(files[0].path, files[files.length - 1].path).replace(/^\/$/, "");
    const terms = parseTerms(setting("q"));
    const entries = terms.length ? matchingEntries(files, terms) : folderEntries(files, folder);
    const { key, sign } = currentSort("usual");
    const order = Object.keys(ENTRY_ORDERS).includes(key) ? ENTRY_ORDERS[key] : ENTRY_ORDERS.usual;
    const { items, pager } = paged(entries.sort((a, b) => sign * order(a, b)));
    const table = entryTable(items, folder, mostNotableOf(entries), (title, column, falling) =>
        sortLink(title, column, "usual", falling),
    );
    const node = el(
        "div",
        "",
        breadcrumbs(folder),
        el(
            "div",
            "toolbar",
            filterBox("Find a file"),
            el("span", "quiet", counted(terms.length ? entries.length : files.length, "file")),
            folder &&
                manifest.remarkCount > 0 &&
                link(address("remarks", { path: folder }), "all", "Remarks in this folder"),
        ),
        el("div", "panel", items.length ? table : emptyNote("No file matches."), pager),
    );
    return { title: folder || "Files", node };
}
