// How the wrapper learns its job, through whatever build system lies between: by the environment.
#pragma once

// The hidden command: `optmill wrap-compiler PROGRAM ARGV0 ARGUMENT...`.
#define WRAPPER_COMMAND "wrap-compiler"

#define WRAPPER_PROGRAM "OPTMILL_WRAPPER" // optmill itself; nothing is wrapped without it
#define WRAPPER_STEPS "OPTMILL_STEPS"     // the folder for what compilers leave; may be unset
// Each has flags to add, one on a line. One that is for a single source has a tab and its path
// after it.
#define WRAPPER_CLANG_FLAGS "OPTMILL_CLANG_FLAGS"
#define WRAPPER_GCC_FLAGS "OPTMILL_GCC_FLAGS"
#define WRAPPER_RUSTC_FLAGS "OPTMILL_RUSTC_FLAGS"
#define WRAPPER_PATH_MAP "OPTMILL_PATH_MAP" // COPY=CHECKOUT, where the build sees the copy
// A wrapper's process id. Its child is not wrapped again, although that one's children are.
#define WRAPPER_PARENT "OPTMILL_WRAPPER_ID"
// From the wrapper of clang's driver to that of its compiler proper: how to start file names.
#define WRAPPER_STEP_PREFIX "OPTMILL_STEP_PREFIX"
