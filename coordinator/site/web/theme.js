"use strict";
// Light or dark: the system's choice, until the reader makes another.

const THEME_KEY = "optmill-theme";

/**
 * Storage is denied in a sandboxed frame.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
    try {
        use(localStorage);
    } catch (denied) {
        // The choice then lasts as long as the page.
    }
}

function restoreTheme() {
    withStorage((storage) => {
        document.documentElement.dataset.theme = storage.getItem(THEME_KEY) || "";
    });
}

function switchTheme() {
    const root = document.documentElement;
    const dark = root.dataset.theme
        ? root.dataset.theme === "dark"
        : matchMedia("(prefers-color-scheme: dark)").matches;
    const theme = (root.dataset.theme = dark ? "light" : "dark");
    withStorage((storage) => storage.setItem(THEME_KEY, theme));
}
