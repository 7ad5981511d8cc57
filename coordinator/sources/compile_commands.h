// What compile_commands.json files say about the folders that compilers ran in.
#pragma once

#include "coordinator/console/options.h"
#include "proto/base/interner.h"

struct compile_entry {
    struct bytes folder, file;
    // An entry has one of these.
    struct bytes command;
    struct text_list arguments;
};

// An entry lasts for one call of `take`.
bool compile_commands_read(const char *path,
                           void (*take)(void *context, const struct compile_entry *entry),
                           void *context, struct error *err);

struct compile_commands {
    struct interner folders;        // in the order met
    struct interner files;          // as the entries spell them
    ARRAY(uint32_t) folder_of_file; // by file
    struct interner paths_given, folders_searched;
};

struct compile_commands *compile_commands_new(void);
void compile_commands_free(struct compile_commands *commands); // takes NULL

// Reads the compile_commands.json in `path` and in each folder above it, once each. A damaged one
// gets a complaint, and its whole entries still count. A NUL must follow `path`.
void compile_commands_seek(struct compile_commands *commands, struct bytes path);

// The folder of the first entry that compiles `file`.
bool compile_commands_folder_of(const struct compile_commands *commands, struct bytes file,
                                struct bytes *folder);
