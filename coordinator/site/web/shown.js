"use strict";
// The switches above a list of remarks, and what they let through.

/** @typedef {number[]} Tally how many remarks there are, by topic and standing */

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
 * @param {Tally} tally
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
