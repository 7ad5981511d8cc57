"use strict";
// The controls above and beside a list of remarks. Each is a link to another address.

const HOTNESS_STEPS = ["0.01", "1", "10"];

/** @param {Picked} picked @param {typeof SHOW_WORDS[0]} choice */
function showToggle({ tally, filter, exact }, { word, label, bit, hint }) {
    const on = filter.words.includes(word),
        others = filter.words.filter((other) => other !== word);
    /** @param {Topic} topic @param {number} standing */
    const concerns = (topic, standing) => (bit ? (standing & bit) > 0 : topic.family === word);
    if (bit && exact && !sumTally(tally, concerns)) return null;
    const including = new Shown([...others, word], filter.pass, filter.name);
    const count = sumTally(
        tally,
        (topic, standing) => concerns(topic, standing) && including.admits(topic, standing),
    );
    const toggle = link(
        addressWith({ show: (on ? others : including.words).join(",") }),
        `toggle ${bit ? "" : word}`,
        label,
        el("b", "", formatBound(count, exact)),
    );
    toggle.setAttribute("role", "switch");
    toggle.setAttribute("aria-checked", String(on));
    return control(word, titled(hint, toggle));
}

/**
 * How many remarks are shown and hidden, and one link that shows the rest.
 * @param {Picked} picked
 */
function shownSummary({ tally, filter, shown, widened, exact }) {
    const everything = Shown.parse("all");
    const hidden = sumTally(tally, everything.admits.bind(everything)) - shown;
    const mayHide = hidden > 0 || (!exact && setting("show") !== "all");
    const canReset = !mayHide && !widened && setting("show") !== null;
    return el(
        "p",
        "summary",
        el("b", "", countedBound(shown, "remark", exact)),
        widened && el("span", "", "none is a miss in the project's code, so all are shown"),
        hidden > 0 && el("span", "", `${formatBound(hidden, exact)} hidden`),
        mayHide && control("all", link(addressWith({ show: "all" }), "", "Show all")),
        canReset && control("all", link(addressWith({ show: null }), "", "Only misses to look at")),
        filter.pass !== null &&
            pill(`pass: ${filter.pass || "none"}`, { pass: null, remark: null }),
        filter.name !== null && pill(`remark: ${filter.name}`, { remark: null }),
    );
}

function hotnessMenu() {
    const current = setting("hot") || "";
    const steps = new Set(["", ...HOTNESS_STEPS, current]);
    const menu = el(
        "select",
        "",
        [...steps].map(
            (step) =>
                new Option(
                    step ? `Hotness ≥ ${step}%` : "Any hotness",
                    step,
                    false,
                    step === current,
                ),
        ),
    );
    menu.setAttribute("aria-label", "Least hotness");
    menu.addEventListener("change", () => {
        location.hash = addressWith({ hot: menu.value || null });
    });
    return control("hot", menu);
}

/** @param {Picked} picked @param {Child[]} pills of the page's own filters */
function remarkToolbar(picked, pills = []) {
    const summary = shownSummary(picked);
    summary.append(...presentNodes(pills));
    return el(
        "div",
        "filters",
        el(
            "div",
            "toolbar",
            filterBox("Filter remarks"),
            manifest.hottest > 0 && hotnessMenu(),
            SHOW_WORDS.map((choice) => showToggle(picked, choice)),
        ),
        summary,
        partialNote(picked.reading),
    );
}

/** @param {string} target @param {string} label @param {string} figure @param {string} classes */
function facetLink(target, label, figure, classes = "") {
    return titled(
        label,
        link(target, `facet ${classes}`, el("span", "", label), el("b", "", figure)),
    );
}

/** @param {string} title @param {Child[]} links */
function facetGroup(title, links) {
    return links.some(Boolean) && el("nav", "facets", el("h3", "", title), links);
}

/**
 * Each pass or name with its count, largest first.
 * @param {Tally} tally
 * @param {Shown} filter
 * @param {"pass" | "name"} field
 */
function countsBy(tally, filter, field) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    tally.forEach((count, at) => {
        const topic = manifest.topics[Math.floor(at / STANDINGS)];
        if (count && filter.admits(topic, at % STANDINGS))
            counts.set(topic[field], (counts.get(topic[field]) || 0) + count);
    });
    return [...counts].sort((a, b) => b[1] - a[1]);
}

/**
 * The passes, and under the chosen one its remarks' names.
 * @param {Picked} picked
 */
function passFacets({ tally, filter, exact }) {
    /** @param {string} pass */
    const names = (pass) =>
        countsBy(tally, new Shown(filter.words, pass, null), "name").map(([name, count]) =>
            control(
                `remark-${name}`,
                facetLink(
                    addressWith({ remark: name === filter.name ? null : name }),
                    name,
                    formatBound(count, exact),
                    name === filter.name ? "inner active" : "inner",
                ),
            ),
        );
    const passes = countsBy(tally, new Shown(filter.words, null, null), "pass");
    return facetGroup(
        "Passes",
        passes.flatMap(([pass, count]) => {
            const active = pass === filter.pass;
            const target = addressWith({ pass: active ? null : pass, remark: null });
            const facet = facetLink(
                target,
                pass || "(no pass)",
                formatBound(count, exact),
                active ? "active" : "",
            );
            return [control(`pass-${pass}`, facet), ...(active ? names(pass) : [])];
        }),
    );
}
