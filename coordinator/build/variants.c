#include "coordinator/build/variants.h"

#include "coordinator/build/tree_copy.h"
#include "coordinator/console/messages.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/utf8.h"

#include <stdio.h>
#include <sys/stat.h>

enum { LONGEST_COMPLAINT = 300 };

static bool copy_tree(const struct variants *variants, const char *from, const char *to)
{
    struct error err = {0};
    if (!tree_copy_run(&(struct tree_copy){from, to, .interrupt = variants->shop->interrupt}, &err))
        complain("%s", err.what);
    return !error_is_set(&err);
}

bool variants_keep_original(struct variants *variants)
{
    variants->parked = workshop_path(variants->shop, "parked");
    variants->trial_steps = workshop_path(variants->shop, "trial-steps");
    return copy_tree(variants, variants->shop->copy, variants->parked);
}

void variants_select(struct variants *variants, bool original)
{
    if (variants->original_is_in == original)
        return;
    const struct workshop *shop = variants->shop;
    char *aside = memory_printf("%s/aside", shop->folder);
    interrupt_hold(shop->interrupt);
    if (rename(shop->copy, aside) != 0 || rename(variants->parked, shop->copy) != 0 ||
        rename(aside, variants->parked) != 0)
        complain("cannot swap the builds in %s: %m", shop->folder);
    interrupt_release(shop->interrupt);
    variants->original_is_in = original;
    free(aside);
}

static bool apply_edits(const struct workshop *shop, const struct edits *edits)
{
    struct error err = {0};
    struct buffer text = {0};
    for (size_t at = 0; at < edits->count && !error_is_set(&err); text.size = 0) {
        const char *path =
            path_join(shop->arena, bytes_of(shop->copy), bytes_of(edits->items[at].file->path));
        edits_apply(edits, &at, &text);
        remove(path); // it may be read-only
        if (!file_save(path, buffer_bytes(&text), &err))
            complain_about(path, &err);
    }
    buffer_free(&text);
    return !error_is_set(&err);
}

// The first line that speaks of an error, or else the last.
static const char *complaint_in(const char *log, struct errand_end end, struct arena *arena)
{
    struct buffer text = {0}, shown = {0};
    struct bytes line = BYTES("");
    file_load(log, GIB, &text, &(struct error){0});
    for (struct bytes rest = buffer_bytes(&text);
         bytes_next_line(&rest, &line) && !bytes_find(line, BYTES("error:"));)
        continue;
    utf8_add_printable(&shown, utf8_prefix(line, LONGEST_COMPLAINT));
    const char *complaint =
        end.timed_out ? "it did not finish in time"
                      : arena_printf(arena, "status %d: %s", end.status, buffer_text(&shown));
    buffer_free(&shown);
    buffer_free(&text);
    return complaint;
}

static const char *run(const struct variants *variants, struct errand errand)
{
    errand.errors = workshop_path(variants->shop, "log");
    struct errand_end end = workshop_run(variants->shop, &errand);
    return end.status ? complaint_in(errand.errors, end, variants->shop->arena) : NULL;
}

static uint64_t modified(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? file_time(status.st_mtim) : 0;
}

static const char *build_in_fresh_tree(struct variants *variants, const struct trial *trial,
                                       struct errand build)
{
    if (!workshop_refresh(variants->shop) || !apply_edits(variants->shop, &trial->edits))
        return "the checkout could not be copied";
    return run(variants, build);
}

static const char *build_with(struct variants *variants, const struct trial *trial,
                              const struct wrapper_orders *orders)
{
    struct workshop *shop = variants->shop;
    const struct errand build = {workshop_words(shop, variants->build), .orders = orders,
                                 .variable = "LLVM_PROFILE_FILE=/dev/null",
                                 .time_limit_us = variants->build_limit_us};
    if (!copy_tree(variants, variants->original_steps, variants->trial_steps))
        return "the original could not be copied";
    if (variants->needs_fresh_tree)
        return build_in_fresh_tree(variants, trial, build);
    if (!copy_tree(variants, variants->parked, shop->copy) || !apply_edits(shop, &trial->edits))
        return "the original could not be copied";
    if (trial->flags.count)
        tree_outdate(shop->copy);
    uint64_t before = modified(variants->trial_steps);
    const char *failure = run(variants, build);
    // A Makefile need not know which files include the one that was edited.
    if (!failure && !trial->flags.count && modified(variants->trial_steps) == before) {
        tree_outdate(shop->copy);
        failure = run(variants, build);
    }
    if (failure && !build_in_fresh_tree(variants, trial, build)) {
        variants->needs_fresh_tree = true;
        failure = NULL;
    }
    return failure;
}

static struct wrapper_orders orders_for(const struct variants *variants, const struct trial *trial,
                                        const char *for_clang, const char *for_gcc)
{
    const struct workshop *shop = variants->shop;
    for (const struct added_flag *flag = trial->flags.items;
         flag && flag < trial->flags.items + trial->flags.count; flag++) {
        if (strcmp(flag->text, "-fprofile-use") == 0)
            continue;
        const char *line = flag->file ? arena_printf(shop->arena, "%s\t%s", flag->text,
                                                     path_join(shop->arena, bytes_of(shop->seen_as),
                                                               bytes_of(flag->file)))
                                      : flag->text;
        for_clang =
            flag->for_clang ? arena_printf(shop->arena, "%s%s\n", for_clang, line) : for_clang;
        for_gcc = flag->for_gcc ? arena_printf(shop->arena, "%s%s\n", for_gcc, line) : for_gcc;
    }
    return (struct wrapper_orders){variants->trial_steps,
                                   {[COMPILER_CLANG] = for_clang, [COMPILER_GCC] = for_gcc}};
}

static const char *build_with_profile(struct variants *variants, const struct trial *trial)
{
    struct workshop *shop = variants->shop;
    struct arena *arena = shop->arena;
    const char *counts = workshop_path(shop, "counts"),
               *merged = workshop_path(shop, "counts.profdata");
    struct wrapper_orders orders =
        orders_for(variants, trial, "-fprofile-generate\n",
                   arena_printf(arena, "-fprofile-generate=%s\n", counts));
    orders.steps = NULL;
    const char *failure = build_with(variants, trial, &orders);
    if (failure)
        return arena_printf(arena, "the instrumented build: %s", failure);
    file_remove_tree(counts);
    file_remove_tree(merged);
    run(variants,
        (struct errand){
            workshop_shell(shop, variants->workload), .time_limit_us = variants->run_limit_us,
            .variable = arena_printf(arena, "LLVM_PROFILE_FILE=%s/clang/%%m.profraw", counts)});
    if (!modified(counts))
        return "the instrumented workload left no profile";
    const char *merge[] = {shop->self, "profdata", "merge", arena_printf(arena, "%s/clang", counts),
                           "-o",       merged};
    if (modified(merge[3]) &&
        (failure = run(variants, (struct errand){.words = {merge, COUNT_OF(merge)}})))
        return arena_printf(arena, "merging the profile: %s", failure);
    orders = orders_for(
        variants, trial,
        modified(merged) ? arena_printf(arena, "-fprofile-use=%s\n-Wno-backend-plugin\n", merged)
                         : "",
        arena_printf(arena, "-fprofile-use=%s\n-fprofile-correction\n-Wno-missing-profile\n",
                     counts));
    return build_with(variants, trial, &orders);
}

const char *variants_build(struct variants *variants, const struct trial *trial)
{
    variants_select(variants, false);
    if (trial->needs_profile)
        return build_with_profile(variants, trial);
    const struct wrapper_orders orders = orders_for(variants, trial, "", "");
    return build_with(variants, trial, &orders);
}
