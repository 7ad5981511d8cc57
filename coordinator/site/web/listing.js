"use strict";
// A file's text with its remarks and heat. Lines are drawn a block at a time, as they come near;
// until then a block is plain text, which the browser's own search still finds.

/**
 * @typedef {object} Heat one column of the gutter
 * @property {string} title
 * @property {Map<number, number>} values by line
 * @property {number} largest
 * @property {(value: number) => string} brief
 * @property {(value: number) => string} exact
 */

const BLOCK_LINES = 60,
    LINE_HEIGHT = 20,
    NOTES_PER_LINE = 3,
    MAP_CELLS = 160;

/**
 * How strongly to colour a value; the root keeps lukewarm lines visible.
 * @param {number} share
 */
function heatStrength(share) {
    return String(Math.sqrt(share).toFixed(2));
}

/** @param {Heat} heat @param {number} line */
function heatCell(heat, line) {
    const value = heat.values.get(line);
    if (!value) return el("span", "heat");
    const cell = titled(
        `${heat.title}: ${heat.exact(value)}`,
        el("span", "heat", heat.brief(value)),
    );
    cell.style.setProperty("--strength", heatStrength(value / heat.largest));
    return cell;
}

/** @param {Group} group */
function isNamedGroup(group) {
    return isNamedNote(remarkAt(group.best));
}

/** @param {Group[]} hottest first, which only the one that the address names goes before */
async function noteNodes(hottest) {
    const named = hottest.filter(isNamedGroup);
    const groups = named.length ? [...new Set([...named, ...hottest])] : hottest;
    const nodes = await groupNodes(groups.slice(0, NOTES_PER_LINE), NOTE_LAYOUT);
    if (groups.length > NOTES_PER_LINE)
        nodes.push(
            moreButton(
                groups.slice(NOTES_PER_LINE),
                "here",
                (some) => groupNodes(some, NOTE_LAYOUT),
                NOTE_LAYOUT.wrap,
            ).end,
        );
    return nodes;
}

class Listing {
    /**
     * @param {string[]} lines none if the source is missing: only lines with remarks are listed
     * @param {(first: number, end: number) => Piece[][]} highlight
     * @param {Map<number, Group[]>} shown by line
     * @param {Map<number, Group[]>} all by line, whatever the filters
     * @param {Heat[]} heats
     */
    constructor(lines, highlight, shown, all, heats) {
        this.lines = lines;
        this.highlight = highlight;
        this.shown = shown;
        this.all = all;
        this.heats = heats;
        const listed = [all, ...heats.map((heat) => heat.values)].flatMap((map) => [...map.keys()]);
        /** The line that each row of the listing shows. */
        this.numbers = lines.length
            ? lines.map((_, index) => index + 1)
            : [...new Set(listed)].filter(Boolean).sort(compareValues);
        this.blocks = countUp(Math.ceil(this.numbers.length / BLOCK_LINES)).map((block) =>
            this.plainBlock(block),
        );
        /** @type {Promise<void>[]} */
        this.drawings = [];
        this.current = 0;
        this.node = el("div", "listing", this.blocks);
        this.node.tabIndex = -1;
        this.node.style.setProperty("--heats", String(heats.length));
        const watcher = new IntersectionObserver(
            (entries) => {
                for (const { target, isIntersecting } of entries)
                    if (isIntersecting && target instanceof HTMLElement)
                        this.draw(Number(target.dataset.block)).catch(showFailure);
            },
            { root: this.node, rootMargin: "600px" },
        );
        this.blocks.forEach((block) => watcher.observe(block));
    }

    /** @param {number} block */
    plainBlock(block) {
        const first = block * BLOCK_LINES;
        const node = el(
            "div",
            "block plain",
            this.lines.slice(first, first + BLOCK_LINES).join("\n"),
        );
        node.style.height = `${Math.min(BLOCK_LINES, this.numbers.length - first) * LINE_HEIGHT}px`;
        node.dataset.block = String(block);
        return node;
    }

    /** @param {number} line @param {Piece[]} pieces */
    async lineNode(line, pieces) {
        const groups = this.shown.get(line) || [],
            all = this.all.get(line) || [];
        const hidden = countRemarks(all) - countRemarks(groups);
        const notes = el("div", "notes", groups.length > 0 && (await noteNodes(groups)));
        const columns = new Set(groups.map((group) => remarkAt(group.best).place.column));
        const reveal =
            hidden > 0 &&
            button("hidden", `+${COMPACT.format(hidden)}`, async () => {
                const opening = node.classList.toggle("revealed");
                notes.replaceChildren(...(await noteNodes(opening ? all : groups)));
            });
        const node = el(
            "div",
            "line",
            el(
                "div",
                "row",
                this.heats.map((heat) => heatCell(heat, line)),
                link(addressWith({ line, note: null }), "line-number", String(line)),
                el("code", "", codeNodes(pieces, columns)),
                reveal && titled(`${counted(hidden, "hidden remark")} on this line`, reveal),
            ),
            notes,
        );
        node.dataset.line = String(line);
        return node;
    }

    /** @param {number} block */
    async drawNow(block) {
        const first = block * BLOCK_LINES,
            numbers = this.numbers.slice(first, first + BLOCK_LINES);
        const pieces = this.highlight(first, first + numbers.length);
        const nodes = await Promise.all(
            numbers.map((line, index) => this.lineNode(line, pieces[index] || [])),
        );
        this.blocks[block].replaceChildren(...nodes);
        this.blocks[block].className = "block";
        this.blocks[block].style.height = "";
    }

    /** @param {number} block */
    draw(block) {
        return this.drawings[block] || (this.drawings[block] = this.drawNow(block));
    }

    /**
     * The row that shows the line, or else the nearest.
     * @param {number} line
     */
    rowOf(line) {
        const row = this.numbers.findIndex((number) => number >= line);
        return row < 0 ? this.numbers.length - 1 : row;
    }

    /**
     * Draws all that can be in view together with the line.
     * @param {number} line
     */
    drawAround(line) {
        const row = this.rowOf(line);
        const blocks = [row - BLOCK_LINES / 2, row, row + BLOCK_LINES / 2]
            .map((near) => Math.floor(near / BLOCK_LINES))
            .filter((block) => this.blocks[block]);
        return Promise.all(blocks.map((block) => this.draw(block)));
    }

    /**
     * Scrolls so that a drawn line is a share of the way down.
     * @param {number} line
     * @param {number} share
     */
    scrollTo(line, share) {
        const node = this.node.querySelector(`[data-line="${this.numbers[this.rowOf(line)]}"]`);
        if (node)
            this.node.scrollTop +=
                node.getBoundingClientRect().top -
                this.node.getBoundingClientRect().top -
                share * this.node.clientHeight;
    }

    /** @param {number} line a drawn one */
    mark(line) {
        this.node.querySelectorAll(".current").forEach((node) => node.classList.remove("current"));
        this.node
            .querySelectorAll(`[data-line="${line}"]`)
            .forEach((node) => node.classList.add("current"));
    }

    /** So that Tab goes on to the marked line's links. */
    focusMark() {
        const marked = this.node.querySelector(".current");
        const node = marked instanceof HTMLElement ? marked : this.node;
        node.tabIndex = -1;
        node.focus({ preventScroll: true });
    }

    /** @param {number} line */
    async goTo(line) {
        // The next key may come before the line is drawn.
        this.current = line;
        await this.drawAround(line);
        if (this.current !== line) return;
        this.mark(line);
        this.scrollTo(line, 1 / 4);
    }

    /** @param {number} line */
    async moveTo(line) {
        await this.goTo(line);
        this.focusMark();
    }

    /**
     * To the next or previous line that has remarks.
     * @param {number} step
     */
    async step(step) {
        const lines = [...this.shown.keys()]
            .filter((line) => (line - this.current) * step > 0)
            .sort((a, b) => (a - b) * step);
        if (lines.length) await this.moveTo(lines[0]);
    }

    topLine() {
        const box = this.node.getBoundingClientRect();
        const node = document.elementFromPoint(box.left + 8, box.top + 4);
        const found = node && node.closest("[data-line], [data-block]");
        return !(found instanceof HTMLElement)
            ? 0
            : Number(found.dataset.line) || this.numbers[Number(found.dataset.block) * BLOCK_LINES];
    }

    /**
     * The whole file's heat as a strip; a click goes to the hottest line there.
     * @param {Heat} heat
     */
    mapNode(heat) {
        const last = this.numbers[this.numbers.length - 1],
            count = Math.min(MAP_CELLS, last);
        const cells = countUp(count).map((at) => ({
            line: Math.ceil(((at + 1) * last) / count),
            value: 0,
        }));
        for (const [line, value] of heat.values) {
            const at = Math.floor(((line - 1) * count) / last);
            if (cells[at] && value > cells[at].value) cells[at] = { line, value };
        }
        return el(
            "div",
            "heat-map",
            cells.map(({ line, value }) => {
                const cell = titled(`Line ${line}`, el("i", ""));
                cell.style.setProperty("--strength", heatStrength(value / heat.largest));
                cell.addEventListener("click", () => this.moveTo(line).catch(showFailure));
                return cell;
            }),
        );
    }
}
