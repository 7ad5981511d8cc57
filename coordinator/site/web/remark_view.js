"use strict";
// Shows remarks, as rows of a table or as notes under a source line. Call prepareRemarks first.

const UNFOLDED_AT_ONCE = 20;

/** @param {ReturnType<typeof argumentsOfRow>[0]} argument @returns {Children} */
function argumentNode({ value, role, place: { file, line } }) {
    const target = file && hasLine(file, line) ? sourceAddress(file, line) : null;
    if (role) return nameNode(value, target || (role & HAS_PAGE ? functionAddress(value) : null));
    const text = readableString(value);
    return file && target
        ? link(target, "", text, el("small", "", ` ${fileName(file.path)}:${line}`))
        : textNode(text);
}

/** @param {number} row */
function messageNodes(row) {
    const { topic, flags } = remarkAt(row),
        nodes = argumentsOfRow(row).flatMap(argumentNode);
    return [
        ...(nodes.length ? nodes : [topic.name]),
        ...SHOW_WORDS.filter(({ bit }) => flags & bit).map(({ label, hint }) =>
            titled(hint, el("span", "tag", label.toLowerCase())),
        ),
    ];
}

/** @param {Topic} topic */
function kindNode({ kind, family, sign, pass, name }) {
    return titled(`${kind}: ${name}`, el("span", `kind ${family}`, sign + (pass || name)));
}

/** @param {Remark} remark @returns {Child[]} */
function hotnessNodes({ flags, hotness }) {
    if (!manifest.hottest || !(flags & (HOTNESS_RECORDED | HOTNESS_ESTIMATED))) return [];
    const estimated = flags & HOTNESS_ESTIMATED;
    const title = `Hotness ${formatCount(hotness)}${estimated ? ", estimated from a profile" : ""}`;
    return [
        titled(title, el("span", "", (estimated ? "~" : "") + formatHotness(hotness))),
        barNode(hotness, manifest.hottest),
    ];
}

/**
 * A button that inserts more items before `end`, a few at a time.
 * @template T
 * @param {T[]} items
 * @param {string} noun
 * @param {(some: T[]) => Promise<HTMLElement[]>} draw
 * @param {(button: HTMLElement) => HTMLElement} wrap
 */
function moreButton(items, noun, draw, wrap) {
    let left = items;
    const label = () => `${formatCount(left.length)} more ${noun}`;
    const more = button("more", label(), async () => {
        const some = left.slice(0, UNFOLDED_AT_ONCE);
        left = left.slice(UNFOLDED_AT_ONCE);
        end.before(...(await draw(some)));
        more.textContent = label();
        if (!left.length) end.remove();
    });
    const end = wrap(more);
    return { end, more };
}

/**
 * @typedef {object} Layout how a remark looks in one setting
 * @property {(row: number, count: number, control: Child) => HTMLElement} remark
 * @property {(button: HTMLElement) => HTMLElement} wrap
 */

/**
 * A group's hottest remark, which unfolds to the others.
 * @param {Group} group
 * @param {Layout} layout
 */
function groupNode(group, layout) {
    const others = group.size - 1;
    /** @type {HTMLElement[]} */
    let unfolded = [];
    /** @param {number[]} rows */
    const draw = async (rows) => {
        await prepareRemarks(rows);
        const nodes = rows.map((row) => layout.remark(row, remarkAt(row).count, null));
        nodes.forEach((node) => node.classList.add("repeat"));
        unfolded.push(...nodes);
        return nodes;
    };
    const toggle =
        others > 0 &&
        button("fold", `${formatCount(others)} similar`, async () => {
            const rows = await similarRows(group);
            const opening = !unfolded.length;
            unfolded.forEach((node) => node.remove());
            unfolded = [];
            /** @type {HTMLElement} */ (toggle).setAttribute("aria-expanded", String(opening));
            if (!opening) return;
            const { end, more } = moreButton(rows, "similar", draw, layout.wrap);
            unfolded.push(end);
            node.after(end);
            more.click();
        });
    const node = layout.remark(group.best, group.count, toggle);
    return node;
}

/** @param {Group[]} groups @param {Layout} layout */
async function groupNodes(groups, layout) {
    await prepareRemarks(groups.map((group) => group.best));
    return groups.map((group) => groupNode(group, layout));
}

/** @param {boolean} withFunction @returns {Layout} */
function tableLayout(withFunction) {
    return {
        remark(row, count, fold) {
            const remark = remarkAt(row),
                { file, line, column } = remark.place;
            return el(
                "tr",
                "remark",
                manifest.hottest > 0 && el("td", "number hot", hotnessNodes(remark)),
                el("td", "number", formatCount(count)),
                el("td", "pass", kindNode(remark.topic)),
                el("td", "message", messageNodes(row), fold),
                el(
                    "td",
                    "where",
                    file ? placeNode(file, line, column) : el("span", "quiet", "no location"),
                    withFunction && functionNode(remark.owner),
                ),
            );
        },
        wrap: (more) => el("tr", "repeat", Object.assign(el("td", "", more), { colSpan: 5 })),
    };
}

/** @type {Layout} */
const NOTE_LAYOUT = {
    remark(row, count, fold) {
        const remark = remarkAt(row),
            { line, column } = remark.place;
        const node = el(
            "div",
            `remark ${remark.topic.family}`,
            el("div", "message", kindNode(remark.topic), " ", messageNodes(row), fold),
            el(
                "div",
                "context",
                "in ",
                functionNode(remark.owner),
                !hasLine(/** @type {SourceFile} */ (remark.place.file), line) &&
                    line > 0 &&
                    ` · line ${line}`,
                count > 1 && titled("Occurrences", el("span", "", ` · ×${formatCount(count)}`)),
            ),
            el("div", "number hot", hotnessNodes(remark)),
        );
        node.dataset.column = String(column);
        return node;
    },
    wrap: (more) => el("div", "rest", more),
};
