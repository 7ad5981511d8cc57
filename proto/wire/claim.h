// Decides what kind of input a file is, from its name and first bytes.
#pragma once

#include "proto/base/bytes.h"
#include "proto/model/input.h"

enum { CANDIDATE_HEAD_SIZE = 1024 };

struct candidate {
    struct bytes name; // without folders, and without a final ".gz" or ".zst"
    struct bytes head; // up to CANDIDATE_HEAD_SIZE bytes, unpacked; empty if they cannot be read
    uint64_t size;     // as stored
    bool compressed;
    bool named; // by the user, as opposed to found in a folder
};

// The strongest claim on a file wins.
enum claim_strength {
    CLAIM_NONE,
    CLAIM_POSSIBLE, // only reading it will tell; the reader may call job_pass_over
    CLAIM_BY_NAME,
    CLAIM_BY_CONTENT,
};

struct claim {
    enum claim_strength strength;
    enum input_kind kind;
    uint32_t parts; // how many workers may share the file; 0 means 1. Must depend on the file alone
    bool linked;    // a program or a shared library
    bool correlated;        // a raw profile that is read with the help of its program
    const char *unreadable; // set for a file that is known by its name to be of no use: why
};

struct claim claim_input(const struct candidate *candidate);

// What a snapshot starts with.
#define SNAPSHOT_MAGIC BYTES("\x89optmill")

// One for each family of formats, in claim_FAMILY.c.
struct claim claim_remarks(const struct candidate *candidate);
struct claim claim_object(const struct candidate *candidate);
struct claim claim_profile(const struct candidate *candidate);
struct claim claim_compile(const struct candidate *candidate);

// As in run/ and under --stats: "remarks-yaml".
const char *input_kind_name(enum input_kind kind);
