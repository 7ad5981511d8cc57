"use strict";
// Rules out the slices that cannot hold a word, by their signatures: see signature.h.

const SIGNATURE_INDEX_BITS = 13,
    WORD_DIGITS = 6,
    DIGIT_BITS = 5,
    BITS_PER_GRAM = 3,
    FIELD_BITS = 6,
    FOLD_CASE = 0x20;
// Each gram costs a part.
const MOST_GRAMS = 32;
// A word with few long grams is also asked for by its short ones, against chance matches.
const SHORT_WORD = 7;

const gramShelf = new Shelf("grams", (part) => part.digits);

/**
 * Only printable ASCII is sure to be the same bytes here as in the compiler's output.
 * @param {string[]} words
 */
function gramsOf(words) {
    const grams = new Set();
    for (const run of words.flatMap((word) => word.match(/[ -~]+/g) || []))
        for (const size of run.length <= SHORT_WORD ? [3, 4] : [4])
            for (let at = 0; at + size <= run.length; at++)
                grams.add(
                    [...run.slice(at, at + size)].reduce(
                        (gram, character) => (gram << 8) | character.charCodeAt(0) | FOLD_CASE,
                        0,
                    ),
                );
    const all = [...grams],
        count = Math.min(all.length, MOST_GRAMS);
    return countUp(count).map((at) => all[Math.floor((at * all.length) / count)]);
}

/**
 * Which word of a signature has the gram, and in which bits; as add_gram in signature.c.
 * @param {number} gram
 */
function gramProbe(gram) {
    let hash = Math.imul(gram, 0x9e3779b1),
        bits = 0;
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca77);
    hash ^= hash >>> 13;
    for (let at = 0; at < BITS_PER_GRAM; at++) {
        const field = (hash >>> (at * FIELD_BITS)) % (1 << FIELD_BITS);
        bits |= 1 << ((field * WORD_DIGITS * DIGIT_BITS) >> FIELD_BITS);
    }
    return { word: hash >>> (32 - SIGNATURE_INDEX_BITS), bits };
}

/**
 * Those of the slices that may hold all the words.
 * @param {ReportIndex} index
 * @param {number[]} slices
 * @param {string[]} words
 */
async function slicesWithWords({ gramShards }, slices, words) {
    const wordsPerShard = (1 << SIGNATURE_INDEX_BITS) / gramShards;
    const probes = gramsOf(words).map(gramProbe);
    await gramShelf.loadAll(probes.map(({ word }) => Math.floor(word / wordsPerShard)));
    return slices.filter((slice) =>
        probes.every(({ word, bits }) => {
            const digits = gramShelf.items[Math.floor(word / wordsPerShard)];
            const start = (slice * wordsPerShard + (word % wordsPerShard)) * WORD_DIGITS;
            let present = 0;
            for (let at = 0; at < WORD_DIGITS; at++)
                present |= (digits[start + at] - LAST_DIGIT) << (at * DIGIT_BITS);
            return (present & bits) === bits;
        }),
    );
}
