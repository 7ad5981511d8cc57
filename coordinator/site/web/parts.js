"use strict";
// Loads the site's data, which comes as scripts: see part.h.

const SITE_SCRIPT = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src);
const DIGITS = 32,
    LAST_DIGIT = 35,
    MORE_DIGIT = 93,
    BLANK = 33;

class Part {
    /** @param {string} numbers @param {string[]} texts */
    constructor(numbers, texts = []) {
        this.digits = new Uint8Array(numbers.length);
        new TextEncoder().encodeInto(numbers, this.digits);
        this.at = 0;
        this.texts = texts;
    }

    hasMore() {
        return this.at < this.digits.length;
    }

    /** The next number, rounded if it has more than 53 bits. */
    number() {
        const digits = this.digits;
        let at = this.at,
            value = 0,
            scale = 1;
        for (; digits[at] >= MORE_DIGIT; scale *= DIGITS)
            value += (digits[at++] - MORE_DIGIT) * scale;
        this.at = at + 1;
        return value + (digits[at] - LAST_DIGIT) * scale;
    }

    /**
     * The next number in full, or null for a blank.
     * @returns {Cell}
     */
    cell() {
        const start = this.at;
        if (this.digits[start] === BLANK) {
            this.at++;
            return null;
        }
        const value = this.number();
        if (Number.isSafeInteger(value)) return value;
        let exact = BigInt(this.digits[this.at - 1] - LAST_DIGIT);
        for (let at = this.at - 2; at >= start; at--)
            exact = exact * BigInt(DIGITS) + BigInt(this.digits[at] - MORE_DIGIT);
        return exact;
    }

    /** A count, and then that many numbers. */
    list() {
        const numbers = [];
        for (let count = this.number(); count > 0; count--) numbers.push(this.number());
        return numbers;
    }

    /** A list whose numbers are each the distance from the one before. */
    ascending() {
        let sum = 0;
        return this.list().map((distance) => (sum += distance));
    }
}

/** @type {Map<string, Part>} */
const arrivedParts = new Map();
window.optmillPart = (name, carrier, texts) => {
    const numbers = String(carrier).slice("() => {// ".length, -1).trimEnd();
    arrivedParts.set(name, new Part(numbers, texts.split("\x1F").slice(0, -1)));
};

/** @param {string} name within site/ @param {string} query keeps caches from mixing reports */
function loadScript(name, query = SITE_SCRIPT.search) {
    return new Promise((resolve, reject) => {
        const script = el("script", "");
        script.src = new URL(name + query, SITE_SCRIPT).href;
        script.onload = () => resolve(script.remove());
        script.onerror = () =>
            reject(new Error(`Cannot load site/${name}. index.html needs the whole folder site/.`));
        document.head.append(script);
    });
}

/** @param {string} name */
async function loadPart(name) {
    await loadScript(`data/${name}.js`);
    const part = arrivedParts.get(name);
    if (!part) throw new Error(`site/data/${name}.js is damaged.`);
    arrivedParts.delete(name);
    return part;
}

/** Whether another run has written over the report since this page was opened. */
async function reportWasReplaced() {
    await loadScript("data/stamp-0.js", `?${Date.now()}`);
    const part = /** @type {Part} */ (arrivedParts.get("stamp-0"));
    return `?${part.texts[0]}` !== SITE_SCRIPT.search;
}

/**
 * The parts of one kind, each loaded and decoded once.
 * @template T
 */
class Shelf {
    /** @param {string} kind @param {(part: Part, index: number) => T} decode */
    constructor(kind, decode) {
        this.kind = kind;
        this.decode = decode;
        /**
         * By index, once loaded.
         * @type {T[]}
         */
        this.items = [];
        /** @type {Promise<T>[]} */
        this.promises = [];
    }

    /** @param {number} index */
    load(index) {
        if (!this.promises[index])
            this.promises[index] = loadPart(`${this.kind}-${index}`).then(
                (part) => (this.items[index] = this.decode(part, index)),
                (error) => {
                    delete this.promises[index];
                    throw error;
                },
            );
        return this.promises[index];
    }

    /** @param {Iterable<number>} indexes */
    loadAll(indexes) {
        return Promise.all([...new Set(indexes)].map((index) => this.load(index)));
    }
}

/** @param {number} first @param {number} end */
function countFrom(first, end) {
    const numbers = [];
    for (let number = first; number < end; number++) numbers.push(number);
    return numbers;
}

/** @param {number} count */
function countUp(count) {
    return countFrom(0, count);
}
