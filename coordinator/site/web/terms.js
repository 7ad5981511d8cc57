"use strict";
// What is typed into a search box: words that must all occur, "a phrase", !unwanted, file.c:12.

const UNKNOWN = 0,
    ABSENT = 1,
    PRESENT = 2;

class Term {
    /** @param {string} word @param {boolean} wanted */
    constructor(word, wanted) {
        this.word = word.toLowerCase();
        this.wanted = wanted;
        this.pattern = new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
        this.mayBeMangled = /^_+[ZR]/.test(word);
        const place = /^(.+?):(\d+)(?::\d+)?:?$/.exec(word);
        this.place = place && { path: place[1].toLowerCase(), line: Number(place[2]) };
        /** Whatever matches has this in one of its texts. */
        this.essence = place ? place[1] : word;
        this.ofString = new Uint8Array(manifest.stringCount);
        this.ofFile = new Uint8Array(manifest.fileCount);
        /** By string: 1 + what `advance` gives when nothing has matched yet. */
        this.fromStart = new Uint32Array(manifest.stringCount);
        /**
         * The same for a match that is under way, by how much has matched.
         * @type {Uint32Array[]}
         */
        this.fromPartial = [];
    }

    /** @param {string} text */
    inText(text) {
        return this.pattern.test(text);
    }

    /** @param {number} id a loaded string */
    inString(id) {
        if (this.ofString[id] === UNKNOWN) {
            const found =
                this.inText(readableString(id)) ||
                (this.mayBeMangled && this.inText(rawString(id)));
            this.ofString[id] = found ? PRESENT : ABSENT;
        }
        return this.ofString[id] === PRESENT;
    }

    /** @param {SourceFile} file @param {number} line */
    inPlace(file, line) {
        if (this.ofFile[file.id] === UNKNOWN)
            this.ofFile[file.id] = this.inText(file.path) ? PRESENT : ABSENT;
        return this.ofFile[file.id] === PRESENT || this.lineIn(file, line) > 0;
    }

    /**
     * The line that the term names in the file, or 0.
     * @param {SourceFile} file
     * @param {number} [line] the only one to look for
     */
    lineIn(file, line) {
        const { place } = this;
        if (!place || (line !== undefined && line !== place.line)) return 0;
        return file.path.toLowerCase().endsWith(place.path) ? place.line : 0;
    }

    /**
     * How much of the word stands at the end of `text`.
     * @param {string} text
     */
    overlap(text) {
        const tail = text.slice(-this.word.length).toLowerCase();
        let at = tail.indexOf(this.word[0]);
        while (at >= 0 && !this.word.startsWith(tail.slice(at)))
            at = tail.indexOf(this.word[0], at + 1);
        return at < 0 ? 0 : tail.length - at;
    }

    /**
     * A message is never joined to be searched, but read an argument at a time. Given how many of
     * the word's characters have matched before a string, says how many have after it.
     * @param {number} matched
     * @param {number} id
     */
    advance(matched, id) {
        const whole = this.word.length;
        if (!this.fromStart[id])
            this.fromStart[id] = 1 + (this.inString(id) ? whole : this.overlap(readableString(id)));
        if (!matched || this.fromStart[id] > whole) return this.fromStart[id] - 1;
        if (!this.fromPartial[matched])
            this.fromPartial[matched] = new Uint32Array(manifest.stringCount);
        const known = this.fromPartial[matched];
        if (!known[id]) known[id] = 1 + this.acrossSeam(matched, id);
        return known[id] - 1;
    }

    /** @param {number} matched @param {number} id a string that does not hold the word */
    acrossSeam(matched, id) {
        const text = readableString(id),
            whole = this.word.length;
        const seam = this.word.slice(0, matched) + text.slice(0, whole);
        if (this.inText(seam)) return whole;
        return text.length < whole ? this.overlap(seam) : this.fromStart[id] - 1;
    }

    /** @param {MessageSlice} messages @param {number} message */
    inMessage({ starts, codes, forms, values }, message) {
        let at = starts[message],
            matched = 0;
        const form = forms[codes[at]];
        for (let index = 0; index < form.length && matched < this.word.length; index++)
            matched = this.advance(matched, form[index] ? form[index] - 1 : values[codes[++at]]);
        return matched === this.word.length;
    }
}

/** @param {string | null} query */
function parseTerms(query) {
    return [...(query || "").matchAll(/(!?)(?:"([^"]+)"|(\S+))/g)].map(
        ([, not, phrase, word]) => new Term(phrase || word, !not),
    );
}

/** @param {Term[]} terms */
function wantedWords(terms) {
    return terms.filter((term) => term.wanted).map((term) => term.essence);
}
