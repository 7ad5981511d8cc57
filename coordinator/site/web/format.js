"use strict";
// Numbers as the other reports print them.

const GROUPED = new Intl.NumberFormat("en-US");
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

/** @param {number | bigint} count */
function formatCount(count) {
    return GROUPED.format(count);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * As printf's "%.*f", which rounds a tie to an even digit where toFixed rounds it up.
 * @param {number} value
 * @param {number} decimals
 */
function formatFixed(value, decimals) {
    const text = value.toFixed(decimals);
    // A double lies exactly halfway only at an odd multiple of 1/4 for one decimal, 1/8 for two.
    const tie = (value * 2 ** (decimals + 1)) % 2 === 1;
    return tie ? text.slice(0, -1) + (Number(text.slice(-1)) & ~1) : text;
}

/** @param {number | bigint} bytes */
function formatBytes(bytes) {
    const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = 0;
    while (bytes >= 1024 ** (unit + 1)) unit++;
    return `${formatFixed(Number(bytes) / 1024 ** unit, unit ? 1 : 0)} ${units[unit]}`;
}

/** @param {number} microseconds */
function formatTime(microseconds) {
    return microseconds < 1e3
        ? `${microseconds} µs`
        : microseconds < 1e6
          ? `${formatFixed(microseconds / 1e3, 1)} ms`
          : `${formatFixed(microseconds / 1e6, 2)} s`;
}

/** @param {number | bigint} hundredths of a percent */
function formatPercent(hundredths) {
    const digits = String(hundredths).padStart(3, "0");
    return `${digits.slice(0, -2)}.${digits.slice(-2)}%`;
}

/**
 * tests/data/twins.json holds this and format_number to the same cases.
 * @param {string} type a column's
 * @param {number | bigint} number
 */
function formatNumber(type, number) {
    switch (type) {
        case "count":
            return formatCount(number);
        case "bytes":
            return formatBytes(number);
        case "time":
            return formatTime(Number(number));
        case "percent":
            return formatPercent(number);
        case "hex":
            return `0x${number.toString(16)}`;
        default:
            return String(number);
    }
}

/**
 * As a share of the hottest remark's.
 * @param {number} hotness
 */
function formatHotness(hotness) {
    return formatNumber("percent", Math.floor((hotness * 1e4) / manifest.hottest));
}
