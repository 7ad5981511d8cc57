// CURVE keys, and the file that holds one side's secret key and the public keys that it trusts.
#pragma once

#include "proto/base/array.h"
#include "proto/base/buffer.h"
#include "proto/base/error.h"

enum { KEY_SIZE = 32, KEY_TEXT_SIZE = 40 };

struct key {
    char text[KEY_TEXT_SIZE + 1]; // Z85
};

// A coordinator's peers are its allow-list. A worker has one: its coordinator.
struct keys {
    struct key secret;
    ARRAY(struct key) peers;
};

bool key_generate(struct key *secret, struct error *err);
struct key key_public(const struct key *secret);

// `path` may be "-" for standard input. Call keys_free either way.
bool keys_load(struct keys *keys, const char *path, struct error *err);
void keys_free(struct keys *keys);

// Each appends a line of a key file.
void keys_print_secret(const struct key *secret, struct buffer *out);
void keys_print_peer(const struct key *peers_secret, const char *name, struct buffer *out);
