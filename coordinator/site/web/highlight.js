"use strict";
// Cuts source lines into coloured pieces, with Prism. Only the lines in view are ever parsed.

/** @typedef {{text: string, type: string}} Piece */

/** Whatever is not here is taken for C++, as <vector> must be. */
const LANGUAGES = new Map(
    Object.entries({
        c: "c",
        i: "c",
        m: "objectivec",
        mm: "objectivec",
        rs: "rust",
        swift: "swift",
        zig: "zig",
        ll: "llvm",
        f: "fortran",
        for: "fortran",
        f77: "fortran",
        f90: "fortran",
        f95: "fortran",
        f03: "fortran",
        f08: "fortran",
        s: "none",
        jl: "none",
        pyx: "none",
        pxd: "none",
    }),
);
const WITHOUT_BLOCK_COMMENTS = ["fortran", "llvm", "zig"];
const PLAIN_TOKENS = ["punctuation", "operator", "expression"];
// Generated code has lines that would keep Prism's patterns busy for minutes.
const LONGEST_HIGHLIGHTED_LINE = 2000;

/** @type {Promise<unknown> | undefined} */
let prismLoading;

/**
 * 1 for each line that starts inside a block comment.
 * @param {string[]} lines
 */
function findCommentedLines(lines) {
    const commented = new Uint8Array(lines.length);
    const marks = /\/\/|\/\*|"(?:\\.|[^"\\]){0,500}"|'(?:\\.|[^'\\])'/g;
    let inside = false;
    lines.forEach((line, index) => {
        commented[index] = Number(inside);
        for (let at = 0, mark; at < line.length;) {
            if (inside) {
                at = line.indexOf("*/", at) + 2;
                inside = at === 1;
                if (inside) return;
            }
            marks.lastIndex = at;
            if (!(mark = marks.exec(line)) || mark[0] === "//") return;
            inside = mark[0] === "/*";
            at = marks.lastIndex;
        }
    });
    return commented;
}

/** @param {PrismContent} content @param {string} type @param {Piece[][]} lines */
function addPieces(content, type, lines) {
    if (Array.isArray(content)) {
        content.forEach((inner) => addPieces(inner, type, lines));
    } else if (typeof content !== "string") {
        addPieces(content.content, PLAIN_TOKENS.includes(content.type) ? "" : content.type, lines);
    } else {
        content.split("\n").forEach((text, index) => {
            if (index) lines.push([]);
            lines[lines.length - 1].push({ text, type });
        });
    }
}

/**
 * Gives a function from a range of line indexes to each line's pieces.
 * @param {string} path
 * @param {string[]} lines
 * @returns {Promise<(first: number, end: number) => Piece[][]>}
 */
async function highlighterFor(path, lines) {
    /** @param {number} first @param {number} end */
    const plain = (first, end) => lines.slice(first, end).map((text) => [{ text, type: "" }]);
    const language = LANGUAGES.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase()) || "cpp";
    if (!manifest.highlight || language === "none" || !lines.length) return plain;
    await (prismLoading || (prismLoading = loadScript("prism.js")));
    const commented = findCommentedLines(WITHOUT_BLOCK_COMMENTS.includes(language) ? [] : lines);
    return (first, end) => {
        const some = lines.slice(first, end);
        if (some.some((line) => line.length > LONGEST_HIGHLIGHTED_LINE)) return plain(first, end);
        // A line is put on either side, to open and close a comment that crosses the range's edge.
        const text = [commented[first] ? "/*" : "", ...some, commented[end] ? "*/" : ""].join("\n");
        /** @type {Piece[][]} */
        const pieces = [[]];
        addPieces(Prism.tokenize(text, Prism.languages[language]), "", pieces);
        return pieces.slice(1, -1);
    };
}

/**
 * A line's pieces, with the token at each of some columns marked. Compilers count columns in bytes.
 * @param {Piece[]} pieces
 * @param {Set<number>} columns
 */
function codeNodes(pieces, columns) {
    const encoder = new TextEncoder();
    let column = 1;
    /** @param {string} word */
    const marked = (word) => {
        const start = column;
        column += encoder.encode(word).length;
        if (!columns.has(start)) return word;
        const spot = el("u", "", word);
        spot.dataset.column = String(start);
        return spot;
    };
    return pieces.flatMap(({ text, type }) => {
        const parts =
            columns.size && text.length <= LONGEST_HIGHLIGHTED_LINE
                ? (text.match(/\w+|\s+|[^]/gu) || []).map(marked)
                : [text];
        return type ? [el("span", `t-${type}`, parts)] : parts;
    });
}
