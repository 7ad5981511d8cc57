#include "coordinator/analysis/remarks/ownership.h"

#include "proto/base/path.h"

#include <fnmatch.h>

// Runs of folders that hold what compilers, systems and package managers install.
static const char *const system_folders[] = {
    "/usr/include/",   "/usr/local/include/", "/usr/lib/",         "/usr/lib64/",
    "/usr/local/lib/", "/include/c++/",       "/lib/gcc/",         "/lib/clang/",
    "/nix/store/",     "/gnu/store/",         "/opt/homebrew/",    "/Library/Developer/",
    "/Xcode.app/",     "/Windows Kits/",      "/VC/Tools/MSVC/",   "/.cargo/registry/",
    "/.cargo/git/",    "/.rustup/",           "/rust/deps/",       "/library/core/",
    "/library/alloc/", "/library/std/",       "/library/stdarch/", "/.conan/",
    "/.conan2/",       "/vcpkg_installed/",   "/site-packages/",   "/[hashbrown]/",
};

// Folders in which projects keep copies of other projects.
static const char *const vendor_folders[] = {
    "/third_party/", "/third-party/", "/thirdparty/",   "/3rdparty/",    "/3rd_party/",
    "/vendor/",      "/vendored/",    "/external/",     "/externals/",   "/extern/",
    "/deps/",        "/_deps/",       "/node_modules/", "/subprojects/",
};

static const char *const source_endings[] = {".c", ".cc", ".cpp", ".cxx",   ".c++", ".C",
                                             ".m", ".mm", ".rs",  ".swift", ".cu"};

// How linkage names in the standard libraries of C++ and Rust start.
static const char *const library_prefixes[] = {
    "_ZSt",
    "_ZNSt",
    "_ZNKSt",
    "_ZNSs",
    "_ZNKSs",
    "_ZNSa",
    "_ZZNSt",
    "_ZZSt",
    "_ZN9__gnu_cxx",
    "_ZN4core",
    "_ZN5alloc",
    "_ZN3std",
    "__clang_call_terminate",
};

struct pattern {
    const char *glob; // starts with a slash, as comparable paths do
    bool anchored, owned;
};

struct ownership_rules {
    ARRAY(struct pattern) patterns;
    bool project_is_listed;
    struct buffer root; // what the compiled files' comparable paths share, up to a slash
    struct arena arena;
};

// Tidy, with forward slashes, and with a slash in front so that every folder has one on each side.
static const char *comparable_path(struct bytes path, struct buffer *out)
{
    struct buffer slashed = {0};
    buffer_add_byte(&slashed, '/');
    for (size_t i = 0; i < path.size; i++)
        buffer_add_byte(&slashed, path.data[i] == '\\' ? '/' : (uint8_t)path.data[i]);
    out->size = 0;
    path_tidy(buffer_bytes(&slashed), out);
    buffer_free(&slashed);
    return buffer_text(out);
}

static void add_patterns(struct ownership_rules *rules, struct text_list texts, bool owned)
{
    struct buffer path = {0};
    for (size_t i = 0; i < texts.count; i++) {
        const char *glob = comparable_path(bytes_of(texts.items[i]), &path);
        // "." and "/" stand for everything.
        glob = arena_printf(&rules->arena, "%s", strcmp(glob, "/") == 0 ? "/*" : glob);
        array_push(&rules->patterns, (struct pattern){glob, texts.items[i][0] == '/', owned});
    }
    buffer_free(&path);
}

static bool pattern_matches(const struct pattern *pattern, const char *path)
{
    for (const char *at = path; at; at = pattern->anchored ? NULL : strchr(at + 1, '/'))
        if (fnmatch(pattern->glob, at, FNM_LEADING_DIR) == 0)
            return true;
    return false;
}

// The longest pattern that matches is the most particular. Of equals, the later one wins.
static const struct pattern *find_pattern(const struct ownership_rules *rules, const char *path)
{
    const struct pattern *best = NULL;
    for (size_t i = 0; i < rules->patterns.count; i++) {
        const struct pattern *pattern = &rules->patterns.items[i];
        if ((!best || strlen(pattern->glob) >= strlen(best->glob)) &&
            pattern_matches(pattern, path))
            best = pattern;
    }
    return best;
}

static bool is_system_path(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        if (strstr(path, system_folders[i]))
            return true;
    return strncmp(path, "/rustc/", strlen("/rustc/")) == 0 || strcmp(path, "/<built-in>") == 0;
}

static bool is_compiled_file(struct bytes path)
{
    for (size_t i = 0; i < COUNT_OF(source_endings); i++)
        if (bytes_ends_with(path, bytes_of(source_endings[i])))
            return true;
    return false;
}

// How much of `path`, up to and with a slash, `folder` starts with too.
static size_t shared_folders(struct bytes folder, const char *path)
{
    size_t shared = 1;
    for (size_t i = 0; i < folder.size && folder.data[i] == path[i]; i++)
        if (path[i] == '/')
            shared = i + 1;
    return shared;
}

static void find_root(struct buffer *root, const struct remark_table *table)
{
    struct buffer path = {0};
    for (size_t i = 0; i < table->files.count; i++) {
        struct bytes file = remark_string(table, table->files.items[i]);
        if (!is_compiled_file(file) || is_system_path(comparable_path(file, &path)))
            continue;
        if (!root->size)
            buffer_add(root, buffer_bytes(&path));
        root->size = shared_folders(buffer_bytes(root), buffer_text(&path));
    }
    buffer_free(&path);
}

static bool infer_owned(const struct ownership_rules *rules, struct bytes file, const char *path)
{
    if (is_system_path(path))
        return false;
    // A project may itself live in a folder called "vendor", or in /opt.
    size_t shared = shared_folders(buffer_bytes(&rules->root), path);
    for (size_t i = 0; i < COUNT_OF(vendor_folders); i++)
        if (strcasestr(path + shared - 1, vendor_folders[i]))
            return false;
    return !bytes_starts_with(file, BYTES("/opt/")) || is_compiled_file(file) ||
           shared > strlen("/opt/");
}

bool ownership_owns_path(const struct ownership *ownership, struct bytes path)
{
    if (!path.size)
        return true;
    const struct ownership_rules *rules = ownership->rules;
    struct buffer scratch = {0};
    const char *comparable = comparable_path(path, &scratch);
    const struct pattern *pattern = find_pattern(rules, comparable);
    bool owned = pattern ? pattern->owned
                         : !rules->project_is_listed && infer_owned(rules, path, comparable);
    buffer_free(&scratch);
    return owned;
}

static bool has_library_name(struct bytes linkage_name)
{
    if (!bytes_starts_with(linkage_name, BYTES("_")))
        return false;
    for (size_t i = 0; i < COUNT_OF(library_prefixes); i++)
        if (bytes_starts_with(linkage_name, bytes_of(library_prefixes[i])))
            return true;
    return false;
}

bool ownership_owns_function(const struct ownership *ownership, struct bytes linkage_name,
                             struct bytes file)
{
    return file.size ? ownership_owns_path(ownership, file) : !has_library_name(linkage_name);
}

// A function may be declared in a library's header and defined in the project.
static void find_homes(struct ownership *ownership, const struct remark_table *table)
{
    for (size_t i = 0; i < table->homes.count; i++) {
        const struct remark_home *offer = &table->homes.items[i];
        struct remark_place *home = &ownership->homes[offer->name];
        if (offer->witness != HOME_IN_OBJECT &&
            (home->file == REMARK_NO_FILE ||
             (!ownership->own_files[home->file] && ownership->own_files[offer->file])))
            *home = (struct remark_place){offer->file, offer->line, 0};
    }
}

static void find_own_files(struct ownership *ownership, const struct remark_table *table)
{
    bool *is_file = memory_zeroed(interner_count(&table->strings), sizeof *is_file);
    for (size_t i = 0; i < table->files.count; i++)
        is_file[table->files.items[i]] = true;
    for (size_t i = 0; i < table->homes.count; i++)
        is_file[table->homes.items[i].file] = true;
    for (uint32_t id = 0; id < interner_count(&table->strings); id++)
        ownership->own_files[id] =
            is_file[id] && ownership_owns_path(ownership, remark_string(table, id));
    free(is_file);
}

static void find_own_functions(struct ownership *ownership, const struct remark_table *table)
{
    uint32_t count = interner_count(&table->strings);
    for (uint32_t id = 0; id < count; id++)
        ownership->own_functions[id] = ownership_owns_place(ownership, ownership->homes[id]);

    // A function with no known home is judged by its name, and by where its remarks lie. No
    // partition sees all of a giant's.
    enum { UNSEEN, ONLY_NOWHERE, IN_LIBRARY, IN_PROJECT };
    uint8_t *evidence = memory_zeroed(count, 1);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *remark = &table->rows.items[i];
        uint8_t seen = remark_stretch(table, i)                   ? IN_PROJECT
                       : !remark_is_located(remark)               ? ONLY_NOWHERE
                       : ownership->own_files[remark->place.file] ? IN_PROJECT
                                                                  : IN_LIBRARY;
        if (seen > evidence[remark->function])
            evidence[remark->function] = seen;
    }
    for (uint32_t id = 0; id < count; id++)
        if (ownership->homes[id].file == REMARK_NO_FILE &&
            (evidence[id] == ONLY_NOWHERE || evidence[id] == IN_PROJECT))
            ownership->own_functions[id] = !has_library_name(remark_string(table, id));
    free(evidence);
}

// A name that several functions share has no one home, and is the project's if any of them is.
static void settle_namesakes(struct ownership *ownership, const struct remark_table *table)
{
    for (uint32_t i = 0; i < table->namesakes.count; i++) {
        const struct remark_namesake *namesake = &table->namesakes.items[i];
        uint32_t id = table->first_namesake + i;
        ownership->homes[id] = (struct remark_place){namesake->file, namesake->line, 0};
        ownership->own_functions[id] = ownership->own_files[namesake->file];
        ownership->homes[namesake->name] = REMARK_NOWHERE;
        ownership->own_functions[namesake->name] |= ownership->own_functions[id];
    }
}

void ownership_build(struct ownership *ownership, const struct remark_table *table,
                     const struct ownership_settings *settings, struct board *board)
{
    uint32_t count = interner_count(&table->strings);
    *ownership = (struct ownership){
        .own_files = memory_zeroed(count, sizeof(bool)),
        .own_functions = memory_zeroed(count, sizeof(bool)),
        .homes = memory_alloc(count, sizeof(struct remark_place)),
        .rules = memory_zeroed(1, sizeof(struct ownership_rules)),
    };
    if (settings) {
        add_patterns(ownership->rules, settings->project, true);
        add_patterns(ownership->rules, settings->third_party, false);
        ownership->rules->project_is_listed = settings->project.count > 0;
    }
    struct buffer root = {0};
    if (!board_is_partitions(board))
        find_root(&root, table);
    buffer_add(&ownership->rules->root,
               board_announce(board, NEWS_PROJECT_ROOT, buffer_bytes(&root)));
    buffer_free(&root);
    find_own_files(ownership, table);
    for (uint32_t id = 0; id < count; id++)
        ownership->homes[id] = REMARK_NOWHERE;
    find_homes(ownership, table);
    find_own_functions(ownership, table);
    settle_namesakes(ownership, table);
}

void ownership_free(struct ownership *ownership)
{
    if (ownership->rules) {
        array_free(&ownership->rules->patterns);
        buffer_free(&ownership->rules->root);
        arena_free(&ownership->rules->arena);
    }
    free(ownership->rules);
    free(ownership->own_files);
    free(ownership->own_functions);
    free(ownership->homes);
    *ownership = (struct ownership){0};
}

struct remark_place ownership_place_of(const struct ownership *ownership,
                                       const struct remark *remark)
{
    struct remark_place home = ownership->homes[remark->function];
    bool in_project = ownership_owns_place(ownership, remark->place);
    if (in_project && remark->place.line)
        return remark->place;
    return ownership_owns_place(ownership, home) ? home : remark->place;
}
