// The DWARF that a file keeps elsewhere: in dwz's supplement, in .dwo files or in a .dwp package.
#pragma once

#include "worker/job.h"
#include "worker/object/dwarf/unit.h"

struct debug_file {
    struct object_file object;
    struct dwarf_file dwarf;
    bool open;
};

// Zero all but the first two.
struct debug_files {
    struct job *job;
    const struct object_file *file; // the program or object
    struct debug_file supplement, package, dwo;
    bool package_sought;
};

// Gives `dwarf`, which is that of `debug`, its supplement. `sought` is empty if it needs none.
bool debug_files_open_supplement(struct debug_files *files, struct object_file *debug,
                                 struct dwarf_file *dwarf, struct bytes *sought, struct error *err);

struct split_unit {
    struct dwarf_unit *unit; // NULL if it was not found; lasts until the next search
    const char *path;        // of the file that has it
    bool stale;              // a file was there, but from another compilation
};

struct split_unit debug_files_find_split(struct debug_files *files, struct dwarf_unit *skeleton,
                                         struct error *err);
// Adds to an error, if there is one, which file it is in.
void debug_file_blame(const char *path, struct error *err);
void debug_files_close(struct debug_files *files);
