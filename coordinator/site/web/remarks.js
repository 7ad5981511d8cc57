"use strict";
// The remark table, in slices: see data_rows.c. Rows are numbered as if every slice were full.
// Copies are numbered on, and one in a digest stands for a bundle of remarks: see digest.h.

/**
 * @typedef {object} Place
 * @property {SourceFile | null} file
 * @property {number} line
 * @property {number} column
 *
 * @typedef {Place & {end: number}} Run rows of a slice that share a place
 *
 * @typedef {object} Bundle
 * @property {number} size how many remarks
 * @property {number} count of their occurrences
 * @property {number} first row of the table
 * @property {number} best the row that it shows
 * @property {number} last
 */

// The bits of a row's flags, from enum standing and enum hotness_source.
const FOREIGN = 1,
    BOOKKEEPING = 2,
    MADE_GOOD = 4,
    STANDINGS = 8;
const HOTNESS_RECORDED = 8,
    HOTNESS_ESTIMATED = 16;
// The bit of an argument's role that says its function has a page; any role means a linkage name.
const HAS_PAGE = 2,
    ROLES = 4;

/** @type {Place} */
const NOWHERE = { file: null, line: 0, column: 0 };

/** @param {Part} part @returns {Place} */
function readPlace(part) {
    const file = part.number();
    return file
        ? { file: sourceFiles[file - 1], line: part.number(), column: part.number() }
        : NOWHERE;
}

/** @param {Part} part @param {number} ownCount of the row that it shows @returns {Bundle} */
function readBundle(part, ownCount) {
    const count = ownCount + part.number(),
        size = part.number();
    const [first, best, last] = countUp(3).map(
        () => part.number() * manifest.remarksPerSlice + part.number(),
    );
    return { size, count, first, best, last };
}

class RowSlice {
    /** @param {Part} part @param {number} index */
    constructor(part, index) {
        this.index = index;
        this.first = index * manifest.remarksPerSlice;
        learnFiles(part);
        const size = part.number();
        /**
         * By row, in a digest.
         * @type {Bundle[] | null}
         */
        this.bundles = index >= manifest.firstDigestSlice ? [] : null;
        /** @type {Run[]} */
        this.runs = [];
        this.run = new Uint32Array(size);
        this.topic = new Uint32Array(size);
        this.owner = new Uint32Array(size);
        this.message = new Uint32Array(size);
        this.flags = new Uint8Array(size);
        this.count = new Uint32Array(size);
        this.hotness = new Float64Array(size);
        this.messageCount = 0;
        /** @type {number[]} */
        const owners = [];
        for (let at = 0; at < size;) at = this.readRun(part, at, owners);
    }

    /** @param {Part} part @param {number} at @param {number[]} owners so far */
    readRun(part, at, owners) {
        const end = at + part.number();
        const { file, line, column } = readPlace(part);
        this.run.fill(this.runs.length, at, end);
        this.runs.push({ file, line, column, end });
        for (; at < end; at++) {
            this.topic[at] = part.number();
            const owner = owners.length - part.number();
            if (owner === owners.length) owners.push(stringId(part.number()));
            this.owner[at] = owners[owner];
            const back = part.number();
            this.message[at] = back ? this.messageCount - back : this.messageCount++;
            this.flags[at] = part.number();
            this.hotness[at] = part.number();
            this.count[at] = part.number();
            if (this.bundles) this.bundles.push(readBundle(part, this.count[at]));
        }
        return end;
    }
}

/** A message is a form, and a filler for each of the form's gaps. */
class MessageSlice {
    /** @param {Part} part */
    constructor(part) {
        learnFiles(part);
        this.part = part;
        /** In an indexed report, the strings that its numbers stand for. */
        this.strings = manifest.index && part.list().map(stringId);
        /**
         * For each argument 1 + its string, or 0 for a gap.
         * @type {number[][]}
         */
        this.forms = [];
        /**
         * By filler: its string.
         * @type {number[]}
         */
        this.values = [];
        /**
         * By filler: where the part spells it out.
         * @type {number[]}
         */
        this.offsets = [];
        /** Each message's form, and then its fillers. */
        this.codes = new Uint32Array(part.digits.length);
        /** By message: where its codes start. */
        this.starts = new Uint32Array(Math.min(part.digits.length, manifest.remarksPerSlice));
        /** @type {number[]} */
        const gapCounts = [];
        for (let message = 0, at = 0; part.hasMore(); message++) {
            this.starts[message] = at;
            const form = this.forms.length - part.number();
            if (form === this.forms.length) {
                this.forms.push(part.list().map((text) => text && 1 + this.idOf(text - 1)));
                gapCounts.push(this.forms[form].filter((wording) => !wording).length);
            }
            this.codes[at++] = form;
            for (let gaps = gapCounts[form]; gaps > 0; gaps--) this.codes[at++] = this.readFiller();
        }
    }

    /** @param {number} number */
    idOf(number) {
        return this.strings ? this.strings[number] : number;
    }

    readFiller() {
        const { part, values } = this,
            filler = values.length - part.number();
        if (filler === values.length) {
            this.offsets.push(part.at);
            values.push(this.idOf(Math.floor(part.number() / ROLES)));
            if (part.number()) {
                part.number();
                part.number();
            }
        }
        return filler;
    }

    /** @param {number} message @returns {{value: number, role: number, place: Place}[]} */
    argumentsOf(message) {
        let at = this.starts[message];
        return this.forms[this.codes[at]].map((wording) => {
            if (wording) return { value: wording - 1, role: 0, place: NOWHERE };
            const filler = this.codes[++at];
            this.part.at = this.offsets[filler];
            const role = this.part.number() % ROLES;
            return { value: this.values[filler], role, place: readPlace(this.part) };
        });
    }

    /**
     * Whether a string fills one of the message's gaps.
     * @param {number} message
     * @param {number} id
     */
    names(message, id) {
        let at = this.starts[message];
        return this.forms[this.codes[at]].some(
            (wording) => !wording && this.values[this.codes[++at]] === id,
        );
    }
}

const rowShelf = new Shelf("rows", (part, index) => new RowSlice(part, index));
const messageShelf = new Shelf("messages", (part) => new MessageSlice(part));

/** @param {number} row */
function sliceOfRow(row) {
    return Math.floor(row / manifest.remarksPerSlice);
}

/**
 * The slices of remarks: all, or those in a list.
 * @param {number[]} [among]
 */
function remarkSlices(among) {
    const count = manifest.remarkSlices;
    return among ? among.filter((slice) => slice < count) : countUp(count);
}

/**
 * A row whose slice is loaded. `owner` is the function being optimized.
 * @param {number} row
 */
function remarkAt(row) {
    const slice = rowShelf.items[sliceOfRow(row)],
        at = row - slice.first;
    return {
        topic: manifest.topics[slice.topic[at]],
        place: slice.runs[slice.run[at]],
        owner: slice.owner[at],
        message: slice.message[at],
        flags: slice.flags[at],
        count: slice.count[at],
        hotness: slice.hotness[at],
        bundle: slice.bundles && slice.bundles[at],
    };
}

/** @typedef {ReturnType<typeof remarkAt>} Remark */

/** @param {number} row */
function argumentsOfRow(row) {
    return messageShelf.items[sliceOfRow(row)].argumentsOf(remarkAt(row).message);
}

/**
 * Loads the names of these rows' functions.
 * @param {number[]} rows
 */
function loadOwners(rows) {
    return loadStrings(rows.map((row) => ({ id: remarkAt(row).owner, slice: sliceOfRow(row) })));
}

/**
 * Loads all that it takes to show these rows.
 * @param {number[]} rows
 */
async function prepareRemarks(rows) {
    await Promise.all([messageShelf.loadAll(rows.map(sliceOfRow)), loadOwners(rows)]);
    await loadStrings(
        rows.flatMap((row) =>
            argumentsOfRow(row).map(({ value }) => ({ id: value, slice: sliceOfRow(row) })),
        ),
    );
}
