// Where a coordinator listens: tcp://HOST:PORT or ipc://PATH.
#pragma once

#include "proto/base/bytes.h"
#include "proto/base/error.h"

struct endpoint {
    const char *path;  // for ipc; otherwise NULL
    struct bytes host; // an IPv6 address keeps its brackets
    const char *port;
};

// The endpoint points into `text`. One that other machines can reach is refused without a key.
bool endpoint_parse(struct endpoint *endpoint, const char *text, bool has_key, struct error *err);
