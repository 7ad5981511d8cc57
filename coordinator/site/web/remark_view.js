"use strict";
// Shows remarks, as rows of a table or as notes under a source line. Call prepareRemarks first.

const UNFOLDED_AT_ONCE = 20;

/** @param {ReturnType<typeof argumentsOfRow>[0]} argument @returns {Children} */
function argumentNode({ value, role, place: { file, line } }) {
    const target = file && hasLine(file, line) ? sourceAddress(file, line) : null;
    if (role) return nameNode(value, target || (role & HAS_PAGE ? definitionAddress(value) : null));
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
 * @property {(row: number, head: GroupHead | null) => HTMLElement} remark
 * @property {(content: HTMLElement) => HTMLElement} wrap puts anything else among remarks
 *
 * @typedef {object} GroupHead what a remark shows of the group that it leads
 * @property {number} count of the group's occurrences
 * @property {Child} similar the control that unfolds the other remarks
 * @property {Child} owners the one that lists their functions, unless there is just one
 */

/**
 * A button that shows and hides a long list under a remark.
 * @template T
 * @param {string} classes
 * @param {string} label
 * @param {object} list
 * @param {string} list.noun
 * @param {() => Promise<T[]>} list.load
 * @param {(some: T[]) => Promise<HTMLElement[]>} list.draw
 * @param {Layout} layout
 */
function foldButton(classes, label, { noun, load, draw }, layout) {
    /** @type {HTMLElement[]} */
    let unfolded = [];
    /** @param {T[]} some */
    const drawAndKeep = async (some) => {
        const nodes = await draw(some);
        unfolded.push(...nodes);
        return nodes;
    };
    const toggle = button(classes, label, async () => {
        const items = await load();
        const opening = !unfolded.length;
        unfolded.forEach((node) => node.remove());
        unfolded = [];
        toggle.setAttribute("aria-expanded", String(opening));
        if (!opening) return;
        const { end, more } = moreButton(items, noun, drawAndKeep, layout.wrap);
        unfolded.push(end);
        /** @type {Element} */ (toggle.closest(".remark")).after(end);
        more.click();
    });
    return toggle;
}

/** @param {Group} group @param {Layout} layout */
function similarButton(group, layout) {
    /** @param {number[]} rows */
    const draw = async (rows) => {
        await prepareRemarks(rows);
        const nodes = rows.map((row) => layout.remark(row, null));
        nodes.forEach((node) => node.classList.add("repeat"));
        return nodes;
    };
    const list = { noun: "similar", load: () => similarRows(group), draw };
    return foldButton("fold", `${formatCount(group.size - 1)} similar`, list, layout);
}

/** @param {Group} group @param {Layout} layout */
function ownersButton(group, layout) {
    const count = countOwners(group);
    if (count === 1) return null;
    /** @param {{row: number, count: number}[]} owners */
    const draw = async (owners) => {
        await loadOwners(owners.map(({ row }) => row));
        return owners.map(({ row, count: times }) =>
            layout.wrap(
                el("div", "owner", `×${formatCount(times)} in `, functionNode(remarkAt(row).owner)),
            ),
        );
    };
    const where = count ? counted(count, "function") : "all functions";
    const list = { noun: "functions", load: () => ownersOf(group), draw };
    return foldButton("owners", `×${formatCount(group.count)} in ${where}`, list, layout);
}

/**
 * A group's best remark, which unfolds to the others.
 * @param {Group} group
 * @param {Layout} layout
 */
function groupNode(group, layout) {
    return layout.remark(group.best, {
        count: group.count,
        similar: group.size > 1 && similarButton(group, layout),
        owners: ownersButton(group, layout),
    });
}

/** @param {Group[]} groups @param {Layout} layout */
async function groupNodes(groups, layout) {
    await prepareRemarks(groups.map((group) => group.best));
    return groups.map((group) => groupNode(group, layout));
}

/** @param {boolean} withFunction @param {Values} filters of the list @returns {Layout} */
function tableLayout(withFunction, filters) {
    return {
        remark(row, head) {
            const remark = remarkAt(row),
                { file, line, column } = remark.place;
            /** @type {Values} */
            const toNote = { ...filters, note: noteKey(remark) };
            // Or else it would be folded under another function's.
            if (!head) toNote.in = rawString(remark.owner);
            return el(
                "tr",
                "remark",
                manifest.hottest > 0 && el("td", "number hot", hotnessNodes(remark)),
                el("td", "number", formatCount((head || remark).count)),
                el("td", "pass", kindNode(remark.topic)),
                el("td", "message", messageNodes(row), head && head.similar),
                el(
                    "td",
                    "where",
                    file
                        ? placeNode(file, line, column, toNote)
                        : el("span", "quiet", "no location"),
                    withFunction && [functionNode(remark.owner), head && head.owners],
                ),
            );
        },
        wrap: (more) => el("tr", "repeat", Object.assign(el("td", "", more), { colSpan: 5 })),
    };
}

/**
 * Whether the address leads to the remark's group.
 * @param {Remark} remark
 */
function isNamedNote(remark) {
    const { file, line } = remark.place;
    const shownLine = file && hasLine(file, line) ? line : 0;
    return shownLine === Number(setting("line")) && noteKey(remark) === setting("note");
}

/** @type {Layout} */
const NOTE_LAYOUT = {
    remark(row, head) {
        const remark = remarkAt(row),
            { line, column } = remark.place,
            { similar, owners } = head || { similar: null, owners: null };
        const { count } = head || remark;
        const times =
            count > 1 && titled("Occurrences", el("span", "", ` · ×${formatCount(count)}`));
        const node = el(
            "div",
            `remark ${remark.topic.family}`,
            el("div", "message", kindNode(remark.topic), " ", messageNodes(row), similar),
            el(
                "div",
                "context",
                "in ",
                functionNode(remark.owner),
                !hasLine(/** @type {SourceFile} */ (remark.place.file), line) &&
                    line > 0 &&
                    ` · line ${line}`,
                owners || times,
            ),
            el("div", "number hot", hotnessNodes(remark)),
        );
        node.dataset.column = String(column);
        if (head && isNamedNote(remark)) node.classList.add("named");
        return node;
    },
    wrap: (more) => el("div", "rest", more),
};
