"use strict";
// Builds elements. Strings only ever become text nodes, so users' text cannot become markup.

/** @typedef {Node | string | null | false} Child */
/** @typedef {Child | Child[]} Children */

/** @param {Children[]} children */
function presentNodes(children) {
    return /** @type {(Node | string)[]} */ (children.flat().filter(Boolean));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Children[]} children
 */
function el(tag, classes, ...children) {
    const element = document.createElement(tag);
    if (classes) element.className = classes;
    for (const child of presentNodes(children)) element.append(child);
    return element;
}

/** @template {HTMLElement} E @param {string} title @param {E} element */
function titled(title, element) {
    element.title = title;
    return element;
}

/**
 * Names a control, so that it gets the focus back when its page is drawn again.
 * @template {HTMLElement} E
 * @param {string} name
 * @param {E} element
 */
function control(name, element) {
    element.dataset.control = name;
    return element;
}

/** @param {string} target @param {string} classes @param {Children[]} children */
function link(target, classes, ...children) {
    return Object.assign(el("a", classes, ...children), { href: target });
}

/** @param {string} classes @param {Children} label @param {() => unknown} action */
function button(classes, label, action) {
    const element = el("button", classes, label);
    element.addEventListener("click", () => Promise.resolve(action()).catch(showFailure));
    return element;
}

/** @param {string} selector of something that every page has */
function pageElement(selector) {
    return /** @type {HTMLElement} */ (document.querySelector(selector));
}
