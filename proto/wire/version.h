#pragma once

// The release and a digest of the C sources, as in "1.0.0+5f0c2a9e41d7b380".
// Two programs with the same one make the same results, so they may share a run or a cache.
// deploy/compile.mk defines it.
extern const char reader_version[];
