"use strict";
// The keyboard.

const ITEMS = "main:not([hidden]) :is(tbody > tr, .findings > li)";

/** @param {string} name a control's, on the page that is shown */
function findControl(name) {
    const found = document.querySelector(`main:not([hidden]) [data-control="${CSS.escape(name)}"]`);
    return found instanceof HTMLElement ? found : null;
}

/** @param {string} name */
function pressControl(name) {
    const found = findControl(name);
    if (found) found.click();
}

/** @param {number} step */
function stepThroughItems(step) {
    if (stage.view && stage.view.step) return stage.view.step(step);
    const items = [...document.querySelectorAll(ITEMS)];
    const at = items.findIndex((item) => item.contains(document.activeElement));
    const next =
        at >= 0
            ? items[at + step]
            : items.find(
                  (item) => item.getBoundingClientRect().top > pageElement(".top").offsetHeight,
              );
    return focusItem(next, false);
}

/** @param {Element | undefined} item @param {boolean} preventScroll */
function focusItem(item, preventScroll) {
    if (!(item instanceof HTMLElement)) return;
    item.tabIndex = -1;
    item.focus({ preventScroll });
}

/** Those that the page has when it is drawn again: not what was unfolded. */
function lastingItems() {
    return [...document.querySelectorAll(`${ITEMS}:not(.repeat)`)];
}

/** Which of those has the focus, or was unfolded to what has it. */
function focusedItem() {
    let item = document.activeElement && document.activeElement.closest(ITEMS);
    while (item && item.matches(".repeat")) item = item.previousElementSibling;
    return item ? lastingItems().indexOf(item) : undefined;
}

/**
 * Clicks the first of these that the focused item has.
 * @param {string[]} selectors
 */
function clickInItem(...selectors) {
    const focused = document.activeElement;
    const item = focused && focused.matches(ITEMS) ? focused : document.querySelector(".current");
    const found = item && selectors.map((selector) => item.querySelector(selector)).find(Boolean);
    if (found instanceof HTMLElement) found.click();
}

/** @param {HTMLElement | null} box */
function focusBox(box) {
    if (box instanceof HTMLInputElement) {
        box.focus();
        box.select();
    }
}

/** @type {{keys: string[], help: string, act: (index: number) => unknown}[]} */
const SHORTCUTS = [
    { keys: ["/"], help: "Search everything", act: () => focusBox(pageElement(".top input")) },
    { keys: ["f"], help: "Filter this page", act: () => focusBox(findControl("filter")) },
    {
        keys: ["j", "k"],
        help: "Next or previous row; in source, line with remarks",
        act: (index) => stepThroughItems(index ? -1 : 1),
    },
    {
        keys: ["Enter"],
        help: "Open the row",
        act: () => clickInItem(".where a", ".context a", "a"),
    },
    { keys: ["o"], help: "Unfold the row", act: () => clickInItem(".fold", "summary", ".hidden") },
    {
        keys: ["n", "p"],
        help: "Next or previous page",
        act: (index) => pressControl(index ? "previous" : "next"),
    },
    { keys: ["a"], help: "Show or hide the other remarks", act: () => pressControl("all") },
    {
        keys: ["1", "2", "3", "4", "5"],
        help: "Overview, remarks, files, functions, tables",
        act: (index) => pageElement(`.top nav a:nth-child(${index + 1})`).click(),
    },
    { keys: ["t"], help: "Light or dark", act: switchTheme },
    { keys: ["?"], help: "This list", act: showShortcuts },
];

function showShortcuts() {
    const dialog = el(
        "dialog",
        "panel",
        el("h3", "", "Keyboard"),
        el(
            "dl",
            "",
            SHORTCUTS.flatMap(({ keys, help }) => [
                el(
                    "dt",
                    "",
                    keys.map((key) => el("kbd", "", key)),
                ),
                el("dd", "", help),
            ]),
        ),
    );
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
    const { target, key } = event;
    if (
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        !(target instanceof HTMLElement) ||
        document.querySelector("dialog")
    )
        return;
    if (target.matches("input, select")) {
        if (key === "Escape") {
            event.preventDefault();
            target.blur();
        }
        return;
    }
    const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
    if (!shortcut || (key === "Enter" && target.matches("a, button, summary"))) return;
    event.preventDefault();
    Promise.resolve(shortcut.act(shortcut.keys.indexOf(key))).catch(showFailure);
}
