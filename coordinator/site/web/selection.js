"use strict";
// Picks the remarks that an address asks for.

/**
 * @typedef {object} Scope what a page is about; the address narrows it further
 * @property {number[]} slices
 * @property {(place: Place) => boolean} [hasPlace]
 * @property {number} [owner] a function
 * @property {number} [least] hotness
 * @property {number} [named] a function that the message must name
 * @property {boolean} [everything] it is the whole table
 * @property {boolean} [copied] its slices are copies, of which the index knows nothing
 * @property {boolean} [oneFile] so its rows are read in full, as far as they are not too many
 * @property {Reading} [near] its only slices to read, because they are around a line
 * @property {number[]} [digest] slices that can stand in for its own, unless rows are searched
 *
 * @typedef {object} Picked
 * @property {Group[]} groups in the table's order
 * @property {number} shown how many remarks they hold
 * @property {Tally} tally of all that the scope and the search leave
 * @property {Reading} reading
 * @property {boolean} exact whether the tally is whole
 * @property {boolean} digested the groups come from the scope's digest
 * @property {boolean} leading they are sure to hold only the first of the address's order
 * @property {Shown} filter
 * @property {boolean} widened the default view was empty, so everything is shown
 */

/**
 * Clears `alive` for each row that fails the term.
 * @param {Term} term
 * @param {RowSlice} slice
 * @param {Uint8Array} alive
 * @param {boolean[]} inTopic
 */
function applyTerm(term, slice, alive, inTopic) {
    const messages = messageShelf.items[slice.index];
    const ofMessage = new Uint8Array(slice.messageCount);
    let at = 0;
    for (const { file, line, end } of slice.runs) {
        const inPlace = file !== null && term.inPlace(file, line);
        for (; at < end; at++) {
            if (!alive[at]) continue;
            let found = inPlace || inTopic[slice.topic[at]] || term.inString(slice.owner[at]);
            if (!found) {
                const message = slice.message[at];
                if (ofMessage[message] === UNKNOWN)
                    ofMessage[message] = term.inMessage(messages, message) ? PRESENT : ABSENT;
                found = ofMessage[message] === PRESENT;
            }
            alive[at] = Number(found === term.wanted);
        }
    }
}

/**
 * 1 for each row within the scope.
 * @param {RowSlice} slice
 * @param {Scope} scope
 */
function rowsInScope(slice, { hasPlace, owner, named, least = 0 }) {
    const alive = new Uint8Array(slice.topic.length);
    let start = 0;
    for (const run of slice.runs) {
        if (!hasPlace || hasPlace(run)) alive.fill(1, start, run.end);
        start = run.end;
    }
    if (owner !== undefined || least)
        for (let at = 0; at < alive.length; at++)
            if (slice.hotness[at] < least || (owner !== undefined && slice.owner[at] !== owner))
                alive[at] = 0;
    if (named !== undefined) {
        const messages = messageShelf.items[slice.index];
        for (let at = 0; at < alive.length; at++)
            if (slice.owner[at] === named || !messages.names(slice.message[at], named))
                alive[at] = 0;
    }
    return alive;
}

/** @typedef {{slice: RowSlice, alive: Uint8Array}} Survivors */

/** @param {Survivors[]} survivors */
function tallyRows(survivors) {
    const tally = new Uint32Array(manifest.topics.length * STANDINGS);
    for (const { slice, alive } of survivors) {
        const { topic, flags, bundles } = slice;
        for (let at = 0; at < alive.length; at++)
            if (alive[at])
                tally[topic[at] * STANDINGS + (flags[at] % STANDINGS)] += bundles
                    ? bundles[at].size
                    : 1;
    }
    return [...tally];
}

/** @param {number[]} slices */
function loadForSearch(slices) {
    return Promise.all([
        rowShelf.loadAll(slices),
        messageShelf.loadAll(slices),
        loadRemarkStrings(slices),
    ]);
}

/** Starts to load what every search needs, while its words are still being typed. */
function warmUpSearch() {
    openStore()
        .then(() => loadForSearch(manifest.index ? [] : remarkSlices()))
        .catch(() => "The search itself will report it.");
}

const sliceTotalsShelf = new Shelf("slices", (part) => {
    const totals = [];
    while (part.hasMore()) totals.push({ hottest: part.number(), notable: part.number() });
    return totals;
});

/**
 * The scope's slices that are hot enough, those first that are likeliest to hold the first rows.
 * @param {Scope} scope
 */
async function promisingSlices({ slices, least = 0 }) {
    if (!manifest.index) return slices;
    const totals = await sliceTotalsShelf.load(0),
        { key, sign } = remarkSort();
    return slices
        .filter((slice) => totals[slice].hottest >= least)
        .sort((a, b) =>
            key === "source"
                ? sign * (a - b)
                : totals[b].hottest - totals[a].hottest || totals[b].notable - totals[a].notable,
        );
}

/**
 * What to read of the scope's own slices.
 * @param {Scope} scope
 * @param {Term[]} terms
 */
async function planRemarkReading(scope, terms) {
    const words = wantedWords(terms);
    if (scope.named !== undefined) words.push(rawString(scope.named));
    const withText = terms.length || words.length || remarkSort().key === "function";
    const plainFile = scope.oneFile && !scope.digest && !terms.length;
    if (plainFile && scope.near) return scope.near;
    const limit = withText && !plainFile ? TEXT_SLICES : ROW_SLICES;
    if (scope.copied) return planReading(scope.slices, [], limit);
    return planReading(await promisingSlices(scope), words, limit);
}

/**
 * The first of a file's slices that reaches the line, or else its last.
 * @param {Scope} scope
 * @param {number} line
 */
async function sliceAtLine({ slices, hasPlace }, line) {
    let [low, high] = [0, slices.length - 1];
    while (low < high) {
        const middle = (low + high) >> 1,
            { runs } = await rowShelf.load(slices[middle]);
        if (runs.some((run) => hasPlace?.(run) && run.line >= line)) high = middle;
        else low = middle + 1;
    }
    return slices[low];
}

/**
 * Of a file with too many slices and no digest, those around the line are read.
 * @param {Scope} scope
 * @param {number} line 0 for the most promising
 * @returns {Promise<Scope>}
 */
async function scopeNearLine(scope, line) {
    const { slices } = scope,
        count = TEXT_SLICES * currentReach();
    if (!manifest.index || scope.digest || slices.length <= Math.max(ROW_SLICES, count))
        return scope;
    const middle = line ? await sliceAtLine(scope, line) : (await promisingSlices(scope))[0],
        first = Math.max(0, Math.min(slices.indexOf(middle) - count / 2, slices.length - count));
    const near = slices.slice(first, first + count);
    return { ...scope, near: { slices: near, unread: slices.length - count, limit: TEXT_SLICES } };
}

/**
 * The rows that the scope and the search leave.
 * @param {number[]} indexes of slices
 * @param {Scope} scope
 * @param {Term[]} terms
 */
async function findSurvivors(indexes, scope, terms) {
    const [slices] = await Promise.all([
        rowShelf.loadAll(indexes),
        scope.named !== undefined && messageShelf.loadAll(indexes),
        terms.length && loadForSearch(indexes),
    ]);
    const survivors = slices.map((slice) => ({ slice, alive: rowsInScope(slice, scope) }));
    for (const term of terms) {
        const inTopic = manifest.topics.map(({ pass, name }) => term.inText(`${pass}/${name}`));
        for (const { slice, alive } of survivors) applyTerm(term, slice, alive, inTopic);
    }
    return survivors;
}

/**
 * @param {Scope} scope
 * @param {string | null} show null for the default view
 * @returns {Promise<Picked>}
 */
async function pickRemarks(scope, show = setting("show")) {
    const least = (Number(setting("hot")) / 100) * manifest.hottest || 0;
    const narrowed = { ...scope, least },
        terms = parseTerms(setting("q"));
    const unsearched = !terms.length && !least && scope.named === undefined;
    const digest = unsearched && scope.digest;
    const reading = digest ? wholeReading(digest) : await planRemarkReading(narrowed, terms);
    const survivors = await findSurvivors(reading.slices, narrowed, terms);
    const index = unsearched && scope.everything && manifest.index;
    const tally = index ? index.tally : tallyRows(survivors),
        exact = Boolean(index) || !reading.unread;
    /** @param {Shown} filter */
    const countFor = (filter) => sumTally(tally, filter.admits.bind(filter));
    const asked = Shown.parse(show === null ? "missed" : show),
        everything = Shown.parse("all");
    const widened = show === null && exact && !countFor(asked) && countFor(everything) > 0;
    const filter = widened ? everything : asked;
    return {
        groups: foldRows(survivors, filter),
        shown: countFor(filter),
        tally,
        reading,
        exact,
        digested: Boolean(digest),
        leading: Boolean(digest && index),
        filter,
        widened,
    };
}

/**
 * Every remark of one file, or of its part near a line, whatever the address says.
 * @param {Scope} scope
 */
async function allRemarks(scope) {
    const everything = new Shown(
        SHOW_WORDS.map(({ word }) => word),
        null,
        null,
    );
    const slices = scope.digest || (scope.near || scope).slices;
    return foldRows(await findSurvivors(slices, scope, []), everything);
}

/** @param {FunctionEntry} entry @returns {Scope} */
function scopeOfFunction({ id, slices, copies }) {
    const copied = copies.length > 0;
    return { slices: copied ? copies : remarkSlices(slices), owner: id, copied };
}

/** @param {FileEntry} entry @returns {Scope} */
function scopeOfFile({ file, slices, digest }) {
    return {
        slices: remarkSlices(slices),
        hasPlace: (place) => place.file === file,
        oneFile: true,
        digest: digest.length ? digest : undefined,
    };
}
