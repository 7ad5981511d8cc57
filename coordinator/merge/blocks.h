// Cuts a build's functions into *blocks*: ranges of linkage names, of some 16,000 remarks each. The
// snapshot and the HTML report are laid out by block, and a partition is a run of blocks. So
// however many partitions the memory and the workers call for, the reports are the same.
//
// The cuts come from a sample that is chosen by hashes of content. Repeats are sampled alike, so it
// is the same before and after merging, and a change in one place moves few cuts. The lines of
// compiled files are no part of that content, since every edit moves them. A second sample has the
// lines, and tells where the first is far too small.
//
// A *giant* is a name with too many remarks for one block. It is cut by place into *stretches*,
// each of which begins a block. Its remarks at one place stay together.
#pragma once

#include "proto/base/cursor.h"
#include "proto/base/id_map.h"
#include "proto/model/remarks/remark_table.h"

// For tests: divides every size below by its number, so that a small build is cut as a large one.
#define GRAIN_VARIABLE "OPTMILL_GRAIN"

enum {
    SMALL_BUILD_ROWS = 1 << 19, // such a build is one block, and is never split
    ROWS_PER_SAMPLE = 2048,
};

// What the environment asks for: 1 to ROWS_PER_SAMPLE.
unsigned grain_of_run(void);

static inline bool is_sampled(uint64_t hash, unsigned one_in, unsigned grain)
{
    return one_in <= grain || hash % (one_in / grain) == 0;
}

struct sampled_name {
    uint32_t rows, picks;   // the picks are those rows, and perhaps the function itself
    ARRAY(uint64_t) places; // of the second sample's rows, as `from` below
};

// Set `grain` and zero the rest.
struct name_sample {
    unsigned grain;
    struct id_map picks;
    struct interner names;
    ARRAY(struct sampled_name) counts; // by name
};

// Appends the picks among a table's rows and functions, for name_sample_add.
void name_sample_pick(const struct remark_table *table, unsigned grain, struct buffer *picks);
void name_sample_add(struct name_sample *sample, struct cursor *picks);

struct block {
    struct bytes start; // no name in it is less
    bool is_stretch;    // of the giant `start`; later names may follow its last
    uint64_t from;      // its first place, in an order of their own; 0 unless it is a later stretch
    uint32_t samples;   // of its rows
};

// All of a build's blocks, or one partition's.
struct blocks {
    unsigned grain;
    ARRAY(struct block) own;
    struct arena arena;
};

// Frees the sample.
void blocks_from_sample(struct blocks *blocks, struct name_sample *sample);

// For a table as it was read, that has all remarks.
void blocks_of_table(struct blocks *blocks, const struct remark_table *table, unsigned grain);

void blocks_encode(const struct blocks *blocks, size_t first, size_t end, struct buffer *out);
void blocks_decode(struct blocks *blocks, struct cursor *c);
void blocks_free(struct blocks *blocks);

// Stands for the block in every partition, and from night to night.
uint64_t block_hash(const struct block *block);

// The index in `own` of the first block that has this name.
size_t blocks_find(const struct blocks *blocks, struct bytes name);

// By row, for the caller to free: the index of its block.
uint32_t *blocks_of_rows(const struct blocks *blocks, const struct remark_table *table);

// The first of the name's stretches among these blocks. NULL unless it is a giant's.
const struct block *blocks_find_giant(const struct blocks *blocks, struct bytes name);

// By row, for the caller to free: one more than the index of its block if its function is a giant,
// and otherwise 0. NULL if none is.
uint32_t *blocks_number_stretches(const struct blocks *blocks, const struct remark_table *table);
