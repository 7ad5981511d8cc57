#include "coordinator/llvm/overlap_listing.h"

#include "coordinator/llvm/profile_listing.h"
#include "proto/base/sort.h"

#include <inttypes.h>

static void add_heading(const struct overlap_listing *listing, struct buffer *out)
{
    buffer_printf(out,
                  "Profile overlap information for base_profile: %s and test_profile: %s\n"
                  "Program level:\n",
                  listing->paths[SIDE_BASE], listing->paths[SIDE_TEST]);
}

// True, with a line that says so, if a side has no counts.
static bool add_if_empty(const struct overlap_listing *listing, const char *what, bool base_empty,
                         bool test_empty, struct buffer *out)
{
    if (base_empty || test_empty)
        buffer_printf(out, "Sum of %s counts for profile %s is 0.\n", what,
                      listing->paths[base_empty ? SIDE_BASE : SIDE_TEST]);
    return base_empty || test_empty;
}

static void add_set(const char *title, const char *members, const struct set_overlap *set,
                    struct buffer *out)
{
    buffer_printf(out,
                  "  %s overlap: %.3f%%\n    overlap %s: %" PRIu64
                  "\n    %s unique in base profile: %" PRIu64
                  "\n    %s unique in test profile: %" PRIu64 "\n",
                  title, listing_percent(set->both, set->either), members, set->both, members,
                  set->sides[SIDE_BASE] - set->both, members, set->sides[SIDE_TEST] - set->both);
}

static void add_sample_totals(const struct sample_overlap *overlap, struct buffer *out)
{
    const struct sample_match *whole = &overlap->whole;
    const uint64_t *samples = whole->samples.sides;
    buffer_printf(out,
                  "  Whole program profile similarity: %.3f%%\n"
                  "  Whole program sample overlap: %.3f%%\n"
                  "    percentage of samples unique in base profile: %.3f%%\n"
                  "    percentage of samples unique in test profile: %.3f%%\n"
                  "    total samples in base profile: %" PRIu64 "\n"
                  "    total samples in test profile: %" PRIu64 "\n",
                  whole->similarity * 100,
                  listing_percent(whole->samples.both, whole->samples.either),
                  listing_percent(whole->unique[SIDE_BASE], samples[SIDE_BASE]),
                  listing_percent(whole->unique[SIDE_TEST], samples[SIDE_TEST]), samples[SIDE_BASE],
                  samples[SIDE_TEST]);
    add_set("Function", "functions", &overlap->functions, out);
    add_set("Hot-function", "hot functions", &overlap->hot_functions, out);
    add_set("Hot-block", "hot blocks", &overlap->hot_blocks, out);
}

static void add_sample_row(const struct sample_match *match, const struct sample_match *whole,
                           struct buffer *out)
{
    static const size_t columns[] = {15, 30, 43, 53, 67, 81, 96, 111};
    const uint64_t *samples = match->samples.sides;
    const double percents[] = {
        listing_percent(samples[SIDE_BASE], whole->samples.sides[SIDE_BASE]),
        listing_percent(samples[SIDE_TEST], whole->samples.sides[SIDE_TEST]),
        match->similarity * 100,
        listing_percent(match->samples.both, match->samples.either),
        listing_percent(match->unique[SIDE_BASE], samples[SIDE_BASE]),
        listing_percent(match->unique[SIDE_TEST], samples[SIDE_TEST]),
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (i < COUNT_OF(percents))
            buffer_printf(out, "%.2f%%", percents[i]);
        else
            buffer_add_decimal(out, samples[i - COUNT_OF(percents)]);
        listing_pad(out, columns[i]);
    }
}

static bool is_picked(const struct overlap_listing *listing, const struct function_match *function,
                      const char *name)
{
    return function->largest >= listing->value_cutoff ||
           (function->in_base &&
            (function->match.similarity < (double)listing->similarity_cutoff / SUMMARY_SCALE ||
             (listing->function && strstr(name, listing->function))));
}

static void add_sample_functions(const struct overlap_listing *listing,
                                 const struct profile_names *names,
                                 const struct sample_overlap *overlap, struct buffer *out)
{
    struct sort_entry *order = sort_entries_new(overlap->matches.count);
    for (size_t i = 0; i < overlap->matches.count; i++)
        order[i].key = ~overlap->matches.items[i].match.samples.sides[SIDE_BASE];
    sort_by_key(order, overlap->matches.count);
    struct buffer name = {0};
    for (size_t i = 0, listed = 0; i < overlap->matches.count; i++) {
        const struct function_match *function = &overlap->matches.items[order[i].id];
        name.size = 0;
        sample_key_print(names, &function->function->key, &name);
        if (!is_picked(listing, function, buffer_text(&name)))
            continue;
        if (!listed++)
            buffer_add_text(out, "Function-level details:\n"
                                 "Base weight    Test weight    Similarity   Overlap   Base unique"
                                 "   Test unique   Base samples   Test samples   Function name\n");
        add_sample_row(&function->match, &overlap->whole, out);
        buffer_printf(out, "%s\n", buffer_text(&name));
    }
    buffer_free(&name);
    free(order);
}

void overlap_list_samples(const struct overlap_listing *listing,
                          const struct sample_side sides[SIDE_COUNT], struct buffer *out)
{
    struct sample_overlap overlap;
    sample_overlap_build(&overlap, sides);
    const uint64_t *samples = overlap.whole.samples.sides;
    if (!add_if_empty(listing, "sample", !samples[SIDE_BASE], !samples[SIDE_TEST], out)) {
        add_heading(listing, out);
        add_sample_totals(&overlap, out);
        add_sample_functions(listing, sides[SIDE_TEST].names, &overlap, out);
    }
    array_free(&overlap.matches);
}

static void add_measures(const struct instr_match *match, const char *entries, struct buffer *out)
{
    static const char *const names[MEASURE_COUNT] = {"Edge", "IndirectCall", "MemOP", "VTable"};
    buffer_printf(out, "  # of %s overlap: %" PRIu64 "\n", entries, match->overlap.entries);
    if (match->mismatched.entries)
        buffer_printf(out, "  # of %s mismatch: %" PRIu64 "\n", entries, match->mismatched.entries);
    if (match->only_in_test.entries)
        buffer_printf(out, "  # of %s only in test_profile: %" PRIu64 "\n", entries,
                      match->only_in_test.entries);
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (i != MEASURE_EDGES && match->base.of[i] < 1 && match->test.of[i] < 1)
            continue;
        buffer_printf(out, "  %s profile overlap: %.3f%%\n", names[i], match->overlap.of[i] * 100);
        if (match->mismatched.entries)
            buffer_printf(out, "  Mismatched count percentage (%s): %.3f%%\n", names[i],
                          match->mismatched.of[i] * 100);
        if (match->only_in_test.entries)
            buffer_printf(out, "  Percentage of %s profile only in test_profile: %.3f%%\n",
                          names[i], match->only_in_test.of[i] * 100);
        buffer_printf(out, "  %s profile base count sum: %.0f\n  %s profile test count sum: %.0f\n",
                      names[i], match->base.of[i], names[i], match->test.of[i]);
    }
}

static void add_instr_functions(const struct overlap_listing *listing,
                                const struct profile_names *names,
                                const struct instr_overlap *overlap, struct buffer *out)
{
    for (size_t i = 0; i < overlap->matches.count; i++) {
        const struct record_match *found = &overlap->matches.items[i];
        const char *name = profile_name_text(names, found->record->name).data;
        if (instr_record_peak(found->record) < listing->value_cutoff &&
            !(listing->function && strstr(name, listing->function)))
            continue;
        buffer_printf(out, "Function level:\n  Function: %s (Hash=%" PRIu64 ")\n", name,
                      found->record->hash);
        add_measures(&found->match, "edge counters", out);
    }
}

void overlap_list_records(const struct overlap_listing *listing,
                          const struct instr_side sides[SIDE_COUNT], struct buffer *out)
{
    struct instr_overlap overlap;
    instr_overlap_build(&overlap, sides[SIDE_BASE], sides[SIDE_TEST], listing->context_sensitive);
    if (!add_if_empty(listing, "edge", overlap.whole.base.of[MEASURE_EDGES] < 1,
                      overlap.whole.test.of[MEASURE_EDGES] < 1, out)) {
        add_instr_functions(listing, sides[SIDE_TEST].names, &overlap, out);
        add_heading(listing, out);
        add_measures(&overlap.whole, "functions", out);
    }
    array_free(&overlap.matches);
}
