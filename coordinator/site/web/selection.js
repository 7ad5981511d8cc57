"use strict";
// Picks the remarks that an address asks for, and folds those that repeat one another.

/**
 * @typedef {object} Scope what a page is about; the address narrows it further
 * @property {number[]} slices
 * @property {(place: Place) => boolean} [hasPlace]
 * @property {number} [owner] a function
 * @property {number} [least] hotness
 * @property {number} [named] a function that the message must name
 *
 * @typedef {object} Group remarks on one topic at one place
 * @property {number[]} rows
 * @property {number} best the hottest row
 * @property {number} hotness
 * @property {number} count of occurrences
 *
 * @typedef {object} Picked
 * @property {Group[]} groups in the table's order
 * @property {number} shown how many remarks they hold
 * @property {Uint32Array} tally of all that the scope and the search leave, by topic and standing
 * @property {Shown} filter
 * @property {boolean} widened the default view was empty, so everything is shown
 */

/** The words of "show=". A remark needs its family's word, and each of its standings'. */
const SHOW_WORDS = [
    { word: "missed", label: "Missed", bit: 0, hint: "Optimizations that did not happen" },
    { word: "passed", label: "Passed", bit: 0, hint: "Optimizations that did happen" },
    { word: "analysis", label: "Analysis", bit: 0, hint: "Facts and reasons that passes report" },
    {
        word: "foreign",
        label: "Outside the project",
        bit: FOREIGN,
        hint: "In system or third-party code that was not inlined into the project's",
    },
    {
        word: "bookkeeping",
        label: "Bookkeeping",
        bit: BOOKKEEPING,
        hint: "Sizes and counts that report no decision",
    },
    {
        word: "superseded",
        label: "Superseded",
        bit: MADE_GOOD,
        hint: "Misses that a later pass made good, or looked at again",
    },
];

/** Which topics and standings are shown. */
class Shown {
    /** @param {string[]} words @param {string | null} pass @param {string | null} name */
    constructor(words, pass, name) {
        this.words = words;
        this.pass = pass;
        this.name = name;
        this.standings = 0;
        for (const { word, bit } of SHOW_WORDS) this.standings |= words.includes(word) ? bit : 0;
    }

    /** @param {string} show as in an address */
    static parse(show) {
        const words = show === "all" ? SHOW_WORDS.map(({ word }) => word) : show.split(",");
        return new Shown(words, setting("pass"), setting("remark"));
    }

    /** @param {Topic} topic @param {number} standing */
    admits(topic, standing) {
        return (
            this.words.includes(topic.family) &&
            !(standing & ~this.standings) &&
            (this.pass === null || this.pass === topic.pass) &&
            (this.name === null || this.name === topic.name)
        );
    }
}

/**
 * Sums a tally's remarks of some topics and standings.
 * @param {Uint32Array} tally
 * @param {(topic: Topic, standing: number) => boolean} counts
 */
function sumTally(tally, counts) {
    let sum = 0;
    tally.forEach((count, at) => {
        if (count && counts(manifest.topics[Math.floor(at / STANDINGS)], at % STANDINGS))
            sum += count;
    });
    return sum;
}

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
    for (const {
        slice: { topic, flags },
        alive,
    } of survivors)
        for (let at = 0; at < alive.length; at++)
            tally[topic[at] * STANDINGS + (flags[at] % STANDINGS)] += alive[at];
    return tally;
}

/** @param {Place} a @param {Place} b */
function samePlace(a, b) {
    return a.file === b.file && a.line === b.line && a.column === b.column;
}

/** @param {Survivors[]} survivors @param {Shown} filter */
function foldRows(survivors, filter) {
    const admitted = Uint8Array.from(
        manifest.topics.flatMap((topic) =>
            countUp(STANDINGS).map((standing) => Number(filter.admits(topic, standing))),
        ),
    );
    /** @type {Group[]} */
    const groups = [];
    // By topic: its newest group, which still takes rows if it is not before `open`.
    const newest = new Int32Array(manifest.topics.length).fill(-1);
    /** @type {Place} */
    let place = { file: null, line: -1, column: 0 };
    let open = 0,
        owner = -1;
    for (const { slice, alive } of survivors) {
        for (let at = 0; at < alive.length; at++) {
            const topic = slice.topic[at];
            if (!alive[at] || !admitted[topic * STANDINGS + (slice.flags[at] % STANDINGS)])
                continue;
            const run = slice.runs[slice.run[at]],
                row = slice.first + at;
            // Without a line, the function is the place.
            if (
                (run !== place && !samePlace(run, place)) ||
                (!run.line && slice.owner[at] !== owner)
            )
                open = groups.length;
            place = run;
            owner = slice.owner[at];
            if (newest[topic] < open)
                newest[topic] = groups.push({ rows: [], best: row, hotness: 0, count: 0 }) - 1;
            const group = groups[newest[topic]];
            group.rows.push(row);
            group.count += slice.count[at];
            if (slice.hotness[at] > group.hotness) {
                group.hotness = slice.hotness[at];
                group.best = row;
            }
        }
    }
    return groups;
}

/** Starts to load what a search of all remarks needs, while its words are still being typed. */
function warmUpSearch() {
    const loading = openStore().then(() =>
        Promise.all([
            rowShelf.loadAll(remarkSlices()),
            messageShelf.loadAll(remarkSlices()),
            loadRemarkStrings(),
        ]),
    );
    loading.catch(() => "The search itself will report it.");
}

/**
 * The rows that the scope and the search leave.
 * @param {Scope} scope
 * @param {Term[]} terms
 */
async function findSurvivors(scope, terms) {
    const [slices] = await Promise.all([
        rowShelf.loadAll(scope.slices),
        (terms.length || scope.named !== undefined) && messageShelf.loadAll(scope.slices),
        terms.length && loadRemarkStrings(),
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
    const survivors = await findSurvivors({ ...scope, least }, parseTerms(setting("q")));
    const tally = tallyRows(survivors);
    /** @param {Shown} filter */
    const countFor = (filter) => sumTally(tally, filter.admits.bind(filter));
    const asked = Shown.parse(show === null ? "missed" : show),
        everything = Shown.parse("all");
    const widened = show === null && !countFor(asked) && countFor(everything) > 0;
    const filter = widened ? everything : asked;
    return { groups: foldRows(survivors, filter), shown: countFor(filter), tally, filter, widened };
}

/**
 * Every remark in the scope, whatever the address says.
 * @param {Scope} scope
 */
async function allRemarks(scope) {
    const everything = new Shown(
        SHOW_WORDS.map(({ word }) => word),
        null,
        null,
    );
    return foldRows(await findSurvivors(scope, []), everything);
}

/** @param {{hotness: number, count: number}} a @param {{hotness: number, count: number}} b */
function hottestFirst(a, b) {
    return b.hotness - a.hotness || b.count - a.count;
}
