// The forms that `analyze` and `diff` write their reports in.
#pragma once

#include "proto/base/error.h"

enum format { FORMAT_HTML, FORMAT_JSON, FORMAT_TEXT, FORMAT_SARIF, FORMAT_MARKDOWN, FORMAT_COUNT };

#define FORMAT_HELP \
    "any of html, json, text, sarif and markdown, between commas (default: html,json,text)"

// Sets a bit for each format in the value of --format, which may be NULL.
bool formats_parse(const char *list, unsigned *formats, struct error *err);
