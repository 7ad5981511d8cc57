"use strict";
// Source files, a folder at a time.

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

/**
 * The line of the file that a search names, or 0.
 * @param {SourceFile} file
 * @param {Term[]} terms
 */
function soughtLine(file, terms) {
    const lines = terms.filter(({ wanted }) => wanted).map((term) => term.lineIn(file));
    return lines.find(Boolean) || 0;
}

/** @param {Entry} entry @param {string} folder @param {number} mostNotable @param {Term[]} terms */
function entryRow(entry, folder, mostNotable, terms) {
    const { file, path } = entry,
        sought = file ? soughtLine(file, terms) : 0,
        line = file && hasLine(file, sought) ? sought : 0;
    const target = file ? sourceAddress(file, line) : folderAddress(path),
        label = path.slice(folder.length) + (line ? `:${line}` : "");
    return el(
        "tr",
        "",
        el(
            "td",
            "path",
            link(target, file ? "file" : "folder", label),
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
 * @param {Term[]} terms
 * @param {(title: string, key: string, falling: boolean) => Child} heading
 */
function entryTable(entries, folder, mostNotable, terms, heading) {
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
        entries.map((entry) => entryRow(entry, folder, mostNotable, terms)),
    );
}

/** @param {Entry[]} entries */
function mostNotableOf(entries) {
    return entries.reduce((most, entry) => Math.max(most, entry.notable), 0);
}

/** The deepest folder that holds every file. */
async function topFolder() {
    if (!manifest.fileCount) return "";
    const [first, last] = await Promise.all([0, manifest.fileCount - 1].map(loadFileEntry));
    return commonFolder(first.path, last.path).replace(/^\/$/, "");
}

/**
 * The folder's entries or, given terms, the files at any depth that match.
 * @param {string} prefix a folder, and perhaps the start of a name in it
 * @param {Term[]} terms
 * @returns {Promise<{entries: Entry[], count: number, reading: Reading} | null>}
 */
async function listFolder(prefix, terms) {
    const path = prefix.slice(0, prefix.lastIndexOf("/") + 1),
        folder = await findFolder(path);
    if (!folder) return prefix ? null : { entries: [], count: 0, reading: wholeReading([]) };
    if (folder.listing && path === prefix && !terms.length) {
        const entries = [...(await listingShelf.load(folder.listing - 1))];
        return { entries, count: folder.count, reading: wholeReading([]) };
    }
    const { files, reading } = await searchFiles(folder, prefix, terms);
    if (!files.length && !terms.length && !reading.unread) return null;
    const entries = terms.length ? files : folderEntries(files, prefix);
    return { entries, count: files.length, reading };
}

/** @returns {Promise<View>} */
async function filesPage() {
    const folder = setting("folder") || (await topFolder());
    const terms = parseTerms(setting("q")),
        pass = setting("pass");
    const listed = await listFolder(folder, terms);
    if (!listed) return missingView("folder", folder);
    const { entries, count, reading } = listed;
    const { key, sign } = currentSort("usual");
    const order = Object.keys(ENTRY_ORDERS).includes(key) ? ENTRY_ORDERS[key] : ENTRY_ORDERS.usual;
    entries.sort((a, b) => sign * order(a, b));
    const { items, pager } = paged(entries, extentOf(reading));
    const table = entryTable(items, folder, mostNotableOf(entries), terms, (title, key, falling) =>
        sortLink(title, key, "usual", falling),
    );
    const remarks = address("remarks", { path: folder, ...carriedFilters() });
    const node = el(
        "div",
        "",
        breadcrumbs(folder),
        el(
            "div",
            "toolbar",
            filterBox("Find a file"),
            el("span", "quiet", countedBound(count, "file", !reading.unread)),
            pass !== null && [
                pill(`pass: ${pass || "none"}`, { pass: null, remark: null }),
                el("span", "quiet", "applies to what you open. These counts are of all passes."),
            ],
            folder && manifest.remarkCount > 0 && link(remarks, "all", "Remarks in this folder"),
        ),
        partialNote(reading),
        el("div", "panel", items.length ? table : noMatchNote("file", reading), pager),
    );
    return { title: folder || "Files", node };
}
