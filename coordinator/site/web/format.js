"use strict";
// Numbers as the other reports print them: see format_number.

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

/** @param {number} bytes */
function formatBytes(bytes) {
    const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = 0;
    for (; bytes >= 1024; unit++) bytes /= 1024;
    return `${bytes.toFixed(unit ? 1 : 0)} ${units[unit]}`;
}

/** @param {number} microseconds */
function formatTime(microseconds) {
    return microseconds < 1e3
        ? `${microseconds} µs`
        : microseconds < 1e6
          ? `${(microseconds / 1e3).toFixed(1)} ms`
          : `${(microseconds / 1e6).toFixed(2)} s`;
}

/** @param {string} type a column's @param {number | bigint} number */
function formatNumber(type, number) {
    switch (type) {
        case "count":
            return formatCount(number);
        case "bytes":
            return formatBytes(Number(number));
        case "time":
            return formatTime(Number(number));
        case "percent":
            return `${(Number(number) / 100).toFixed(2)}%`;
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
