"use strict";
// Source files and their folders: see data_files.c.

/**
 * @typedef {object} SourceFile
 * @property {number} id
 * @property {string} path
 * @property {string} status one of SOURCE_STATUSES
 * @property {number} lineCount Infinity while only its remarks are loaded, if it has their lines
 *
 * @typedef {object} Sums of a file, or of a folder's files
 * @property {boolean} foreign
 * @property {number} all remarks
 * @property {number} notable remarks in the default view
 * @property {number} hottest of those
 *
 * @typedef {Sums & {path: string, file: SourceFile | null, files: number}} Entry
 *     a file, or a folder, whose path ends in "/"
 *
 * @typedef {Entry & {id: number, file: SourceFile, slices: number[], digest: number[]}} FileEntry
 *     with the slices that mention it, and that of its digest if it has one
 *
 * @typedef {object} Folder
 * @property {number} first file
 * @property {number} count of files, with those in folders below
 * @property {number} listing 1 + its part, if it is large enough to have one
 * @property {number[]} slices with its remarks
 */

const SOURCE_STATUSES = ["missing", "refused", "found"];

/**
 * By id: those that any loaded part names.
 * @type {SourceFile[]}
 */
const sourceFiles = [];

/**
 * Takes note of the files that a part names, and returns them.
 * @param {Part} part
 */
function learnFiles({ texts: [numbers, ...paths] }) {
    const records = new Part(numbers);
    return paths.map((path) => {
        const id = records.number(),
            status = SOURCE_STATUSES[records.number()],
            lineAfter = records.number();
        if (!sourceFiles[id]) sourceFiles[id] = { id, path, status, lineCount: Infinity };
        if (lineAfter) sourceFiles[id].lineCount = lineAfter - 1;
        return sourceFiles[id];
    });
}

/** @param {Part} part @returns {Sums} */
function readSums(part) {
    return {
        foreign: part.number() > 0,
        all: part.number(),
        notable: part.number(),
        hottest: part.number(),
    };
}

/** @type {Shelf<FileEntry[]>} */
const fileShelf = new Shelf("files", (part) =>
    learnFiles(part).map((file) => ({
        id: file.id,
        path: file.path,
        file,
        files: 1,
        ...readSums(part),
        slices: part.ascending(),
        digest: [part.number()].filter((slice) => slice > 0),
    })),
);

const pathShelf = new Shelf("paths", (part) => {
    const entries = [];
    while (part.hasMore()) {
        const hash = part.number(),
            first = part.number(),
            count = part.number();
        const listing = count && part.number();
        entries.push({ hash, first, count, listing, slices: count ? part.ascending() : [] });
    }
    return entries;
});

const listingShelf = new Shelf("folders", (part) => {
    learnFiles(part);
    /** @type {Entry[]} */
    const entries = [];
    while (part.hasMore()) {
        const first = sourceFiles[part.number()],
            files = part.number();
        const path =
            files > 1 ? commonFolder(first.path, sourceFiles[first.id + files - 1].path) : null;
        const file = path === null ? first : null;
        entries.push({ path: path === null ? first.path : path, file, files, ...readSums(part) });
    }
    return entries;
});

const sourceShelf = new Shelf("sources", (part) => part.texts);

/** @param {number} id */
function sliceOfFile(id) {
    return manifest.firstFileSlice + Math.floor(id / manifest.filesPerSlice);
}

/** @param {number} id */
async function loadFileEntry(id) {
    return (await fileShelf.load(sliceOfFile(id)))[id % manifest.filesPerSlice];
}

/**
 * What the index has under the path's hash, each with its first file.
 * @param {string} path
 */
async function lookUpPath(path) {
    const hash = nameHash(path);
    const bucket = await pathShelf.load(hash % manifest.pathBuckets);
    return Promise.all(
        bucket
            .filter((found) => found.hash === hash)
            .map(async (found) => ({ found, entry: await loadFileEntry(found.first) })),
    );
}

/** @param {string} path */
async function findFile(path) {
    const match = (await lookUpPath(path)).find(({ entry }) => entry.path === asStored(path));
    return match && match.entry;
}

/** @param {string} path empty, or ending in "/" @returns {Promise<Folder | undefined>} */
async function findFolder(path) {
    const match = (await lookUpPath(path)).find(
        ({ found, entry }) => found.count && entry.path.startsWith(asStored(path)),
    );
    return match && match.found;
}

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

/**
 * A chain of folders with nothing else in them is one entry.
 * @param {Entry[]} files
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
                ? file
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

/**
 * The files of a range whose paths have a prefix and match the terms.
 * @param {{first: number, count: number}} range
 * @param {string} prefix
 * @param {Term[]} terms
 */
async function searchFiles({ first, count }, prefix, terms) {
    const slices = count ? countFrom(sliceOfFile(first), sliceOfFile(first + count - 1) + 1) : [];
    const reading = await planReading(slices, wantedWords(terms), ROW_SLICES);
    /** @param {FileEntry} entry */
    const matches = ({ path, file }) =>
        path.startsWith(prefix) &&
        terms.every((term) => term.inPlace(file, term.place ? term.place.line : 0) === term.wanted);
    return { files: (await fileShelf.loadAll(reading.slices)).flat().filter(matches), reading };
}

/**
 * Whether a link to the line would arrive.
 * @param {SourceFile} file
 * @param {number} line
 */
function hasLine(file, line) {
    return line > 0 && (file.status !== "found" || line <= file.lineCount);
}

/**
 * The file's lines; none if it was not found.
 * @param {SourceFile} file
 */
async function loadSourceLines(file) {
    if (file.status !== "found") return [];
    const texts = await sourceShelf.load(Math.floor(file.id / manifest.filesPerSourcePart));
    return texts[file.id % manifest.filesPerSourcePart].split(/\r\n?|\n/, file.lineCount);
}
