#include "coordinator/build/workshop.h"

#include "coordinator/build/private_view.h"
#include "coordinator/build/tree_copy.h"
#include "coordinator/console/messages.h"
#include "coordinator/sources/repository.h"
#include "proto/base/file.h"

#include <limits.h>
#include <unistd.h>

static const char *resolve(const char *path, struct arena *arena)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_copy(arena, bytes_of(resolved)).data : NULL;
}

static bool is_within(const char *path, const char *folder)
{
    return strcmp(path, folder) == 0 || repository_relative(folder, path);
}

// Some people keep their home folder in git.
static const char *find_checkout(const char *start, struct arena *arena)
{
    const char *top = repository_root_of(arena, start), *home = getenv("HOME");
    return top && strcmp(top, "/") != 0 && !(home && strcmp(top, home) == 0) ? top : start;
}

static void remove_folder(void *shop)
{
    file_remove_tree(((struct workshop *)shop)->folder);
}

static bool make_folder(struct workshop *shop, const char *work_dir, bool in_place,
                        struct error *err)
{
    const char *usual = getenv("TMPDIR"), *parent;
    usual = usual && *usual ? resolve(usual, shop->arena) : NULL;
    // LD_PRELOAD splits at these.
    if (!usual || is_within(usual, shop->checkout) || strpbrk(usual, " :"))
        usual = "/var/tmp";
    if (work_dir && !file_make_folders(work_dir, err))
        return false;
    parent = resolve(work_dir ? work_dir : usual, shop->arena);
    if (!parent || strpbrk(parent, " :") || (!in_place && is_within(parent, shop->checkout)))
        return fail_with(
            err, "--work-dir must name a folder outside %s, with no space or colon in its path",
            shop->checkout);
    char *folder = arena_printf(shop->arena, "%s/optmill-build-XXXXXX", parent);
    interrupt_hold(shop->interrupt);
    if (mkdtemp(folder)) {
        shop->folder = folder;
        interrupt_add_undo(shop->interrupt, remove_folder, shop);
    } else {
        fail_with(err, "cannot make a folder in %s: %m; give another with --work-dir", parent);
    }
    interrupt_release(shop->interrupt);
    return shop->folder && file_save(workshop_path(shop, "preload.so"), preload_library, err);
}

static bool prepare(struct workshop *shop, const struct workshop_settings *settings,
                    const char *work_dir, struct error *err)
{
    shop->start = resolve(".", shop->arena);
    shop->self = resolve("/proc/self/exe", shop->arena);
    if (!shop->start || !shop->self)
        return fail_with(err, "cannot find the working folder, or this program: %m");
    shop->checkout = settings->checkout ? resolve(settings->checkout, shop->arena)
                                        : find_checkout(shop->start, shop->arena);
    if (!shop->checkout)
        return fail_with(err, "--checkout %s: %m", settings->checkout);
    if (strcmp(shop->checkout, "/") == 0)
        return fail_with(err, "the checkout cannot be /; run this in the project's folder");
    shop->copy = shop->seen_as = shop->checkout;
    if (!make_folder(shop, work_dir, settings->in_place, err) || settings->in_place)
        return !error_is_set(err);
    shop->copy = workshop_path(shop, "tree");
    if (!file_make_folders(shop->copy, err))
        return false;
    if (!private_view_works(shop->copy, shop->checkout)) {
        shop->seen_as = shop->copy;
        if (is_within(shop->start, shop->checkout))
            shop->start =
                arena_printf(shop->arena, "%s%s", shop->copy, shop->start + strlen(shop->checkout));
    }
    return true;
}

bool workshop_open(struct workshop *shop, const struct workshop_settings *settings,
                   const char *work_dir, const char *output, struct arena *arena,
                   struct interrupt *interrupt)
{
    *shop = (struct workshop){
        .arena = arena, .interrupt = interrupt, .left_out = resolve(output, arena)};
    struct error err = {0};
    if (!prepare(shop, settings, work_dir, &err))
        complain("%s", err.what);
    else if (shop->left_out && is_within(resolve(".", arena), shop->left_out))
        shop->left_out = NULL;
    return !error_is_set(&err);
}

void workshop_close(struct workshop *shop)
{
    if (!shop->folder)
        return;
    interrupt_hold(shop->interrupt);
    remove_folder(shop);
    interrupt_forget_undo(shop->interrupt, shop);
    interrupt_release(shop->interrupt);
}

bool workshop_refresh(struct workshop *shop)
{
    if (shop->copy == shop->checkout)
        return true;
    struct tree_copy copy = {shop->checkout, shop->copy, shop->left_out,
                             shop->seen_as == shop->copy ? shop->copy : NULL,
                             .interrupt = shop->interrupt};
    struct error err = {0};
    if (!tree_copy_run(&copy, &err))
        complain("%s; --work-dir gives the copy another place, and --in-place needs none",
                 err.what);
    else if (copy.configured)
        complain("%s names the checkout's path, so the build would write there, and this system "
                 "allows no "
                 "private mount. Remove that build folder and configure within the command, or use "
                 "--in-place",
                 copy.configured);
    else
        tree_outdate(shop->copy);
    bool ok = !error_is_set(&err) && !copy.configured;
    free(copy.configured);
    return ok;
}

const char *workshop_path(const struct workshop *shop, const char *name)
{
    return arena_printf(shop->arena, "%s/%s", shop->folder, name);
}

struct surroundings workshop_surroundings(const struct workshop *shop)
{
    return (struct surroundings){.checkout = bytes_of(shop->checkout),
                                 .copy = bytes_of(shop->copy)};
}

struct text_list workshop_words(const struct workshop *shop, struct text_list words)
{
    if (shop->seen_as == shop->checkout)
        return words;
    struct text_list seen = {0};
    struct buffer word = {0};
    for (size_t i = 0; i < words.count; i++, word.size = 0) {
        const char *rest = words.items[i];
        for (const char *found; (found = strstr(rest, shop->checkout));) {
            buffer_add(&word, bytes_between(rest, found));
            rest = found + strlen(shop->checkout);
            buffer_add_text(&word, strchr("/ '\";:", *rest) ? shop->seen_as : shop->checkout);
        }
        text_list_add(shop->arena, &seen,
                      arena_printf(shop->arena, "%s%s", buffer_text(&word), rest));
    }
    buffer_free(&word);
    return seen;
}

struct text_list workshop_shell(const struct workshop *shop, const char *command)
{
    struct text_list words = {0};
    text_list_add(shop->arena, &words, "/bin/sh");
    text_list_add(shop->arena, &words, "-c");
    text_list_add(shop->arena, &words, command);
    return workshop_words(shop, words);
}
