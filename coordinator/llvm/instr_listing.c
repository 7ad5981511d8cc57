#include "coordinator/llvm/instr_listing.h"

#include "coordinator/llvm/instr_writer.h"
#include "coordinator/llvm/profile_listing.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <inttypes.h>

// Each kind of value, in the order of the listing.
static const struct value_texts {
    enum instr_value_kind kind;
    const char *sites, *results, *statistics;
} value_texts[VALUE_KIND_COUNT] = {
    {VALUE_CALL_TARGET, "Indirect Call Site Count", "Indirect Target Results",
     "indirect call sites"},
    {VALUE_VTABLE, "Number of instrumented vtables", "VTable Results", "vtable"},
    {VALUE_MEMORY_SIZE, "Number of Memory Intrinsics Calls", "Memory Intrinsic Size Results",
     "memory intrinsic calls sizes"},
};

struct lister {
    const struct instr_listing *listing;
    const struct instr_set *set;
    struct buffer *out;
    size_t shown, below;
    struct count_summary summary;
    ARRAY(struct instr_record) as_text; // each with values of its own
    ARRAY(struct sort_entry) hottest;   // ids are names
    // How many of the shown sites have each number of values.
    uint64_t site_sizes[VALUE_KIND_COUNT][INSTR_MAX_SITE_VALUES + 1];
};

static const char *name_of(const struct lister *lister, uint32_t name)
{
    return profile_name_text(&lister->set->names, name).data;
}

static void add_site(struct lister *lister, const struct instr_value *values, size_t count)
{
    uint64_t sum = 0;
    struct sort_entry as_read[INSTR_MAX_SITE_VALUES];
    for (uint32_t i = 0; i < count; i++) {
        sum = number_add(sum, values[i].count);
        as_read[i] = (struct sort_entry){values[i].place, i};
    }
    sort_by_key(as_read, count);
    for (size_t i = 0; i < count; i++) {
        const struct instr_value *value = &values[as_read[i].id];
        buffer_printf(lister->out, "\t[ %2u, ", value->site & INSTR_MAX_SITES);
        if (instr_value_kind(value) == VALUE_MEMORY_SIZE)
            buffer_printf(lister->out, "%4" PRIu64, value->value);
        else
            buffer_add(lister->out, instr_value_name(lister->set, value));
        buffer_printf(lister->out, ", %10" PRIu64 " ] (%.2f%%)\n", value->count,
                      listing_percent(value->count, sum));
    }
}

static bool shows_values(const struct lister *lister, const struct instr_record *record,
                         enum instr_value_kind kind)
{
    return lister->listing->values[kind] &&
           (kind != VALUE_MEMORY_SIZE || record->shape.site_counts[kind]);
}

static void add_values(struct lister *lister, const struct instr_record *record,
                       enum instr_value_kind kind)
{
    size_t at = 0;
    while (at < record->values.count && instr_value_kind(&record->values.items[at]) < kind)
        at++;
    for (uint32_t site = 0; site < record->shape.site_counts[kind]; site++) {
        size_t count = instr_values_take(&record->values, &at, instr_site(kind, site));
        lister->site_sizes[kind][count]++;
        if (count)
            add_site(lister, &record->values.items[at - count], count);
    }
}

static void add_details(struct lister *lister, const struct instr_record *record)
{
    struct buffer *out = lister->out;
    buffer_printf(out, "%s  %s:\n    Hash: 0x%016" PRIx64 "\n    Counters: %u",
                  lister->shown++ ? "" : "Counters:\n", name_of(lister, record->name), record->hash,
                  record->shape.counter_count);
    if (record->shape.is_mark) {
        buffer_printf(out, "    <Pseudo%s>\n",
                      record->counters[0] == INSTR_MARK_HOT ? "Hot" : "Warm");
        return;
    }
    buffer_add_byte(out, '\n');
    size_t first_block = record->shape.flags & INSTR_IR ? 0 : 1;
    if (first_block)
        buffer_printf(out, "    Function count: %" PRIu64 "\n", record->counters[0]);
    for (const struct value_texts *texts = value_texts; texts < value_texts + VALUE_KIND_COUNT;
         texts++)
        if (shows_values(lister, record, texts->kind))
            buffer_printf(out, "    %s: %u\n", texts->sites,
                          record->shape.site_counts[texts->kind]);
    if (lister->listing->counts) {
        buffer_add_text(out, "    Block counts: [");
        for (size_t i = first_block; i < record->shape.counter_count; i++)
            buffer_printf(out, "%s%" PRIu64, i > first_block ? ", " : "", record->counters[i]);
        buffer_add_text(out, "]\n");
    }
    for (size_t i = 0; i < VALUE_KIND_COUNT; i++) {
        if (shows_values(lister, record, value_texts[i].kind)) {
            buffer_printf(out, "    %s:\n", value_texts[i].results);
            add_values(lister, record, value_texts[i].kind);
        }
    }
}

static int compare_as_read(const void *a, const void *b, void *context)
{
    (void)context;
    const struct instr_value *left = a, *right = b;
    return left->site != right->site ? number_compare(left->site, right->site)
                                     : number_compare(left->place, right->place);
}

static void keep_for_text(struct lister *lister, struct instr_record record)
{
    struct instr_values ranked = record.values;
    record.values = (struct instr_values){0};
    for (size_t i = 0; i < ranked.count; i++)
        array_push(&record.values, ranked.items[i]);
    sort_items(record.values.items, ranked.count, sizeof *ranked.items, compare_as_read, NULL);
    array_push(&lister->as_text, record);
}

static void add_text(struct lister *lister, const struct instr_profile *profile)
{
    instr_write_text_records(&(struct instr_output){lister->set, profile, .vtable_names = true},
                             lister->as_text.items, lister->as_text.count, lister->out);
    for (size_t i = 0; i < lister->as_text.count; i++)
        array_free(&lister->as_text.items[i].values);
    array_free(&lister->as_text);
}

static void add_record(struct lister *lister, const struct instr_record *record)
{
    const struct instr_listing *listing = lister->listing;
    const char *name = name_of(lister, record->name);
    bool wanted = listing->all_functions || (listing->function && strstr(name, listing->function));
    if (wanted && listing->as_text) {
        keep_for_text(lister, *record);
        return;
    }
    uint64_t peak = instr_record_peak(record);
    count_summary_add_record(&lister->summary, record);
    if (listing->covered) {
        if (peak || record->shape.is_mark)
            buffer_printf(lister->out, "%s\n", name);
        return;
    }
    if (!record->shape.is_mark) {
        lister->below += peak < listing->cutoff;
        if (peak < listing->cutoff && listing->only_below)
            buffer_printf(lister->out, "  %s: (Max = %" PRIu64 " Sum = %" PRIu64 ")\n", name, peak,
                          instr_record_total(record));
        if (peak < listing->cutoff || listing->only_below)
            return;
        array_push(&lister->hottest, (struct sort_entry){~peak, record->name});
    }
    if (wanted)
        add_details(lister, record);
}

static int compare_hottest(const void *a, const void *b, void *context)
{
    (void)context;
    const struct sort_entry *left = a, *right = b;
    return left->key != right->key ? number_compare(left->key, right->key)
                                   : number_compare(left->id, right->id);
}

static void add_hottest(struct lister *lister)
{
    struct sort_entry *hottest = lister->hottest.items;
    sort_items(hottest, lister->hottest.count, sizeof *hottest, compare_hottest, NULL);
    buffer_printf(lister->out,
                  "Top %" PRIu64 " functions with the largest internal block counts: \n",
                  lister->listing->top);
    for (size_t i = 0; i < number_min(lister->listing->top, lister->hottest.count); i++)
        buffer_printf(lister->out, "  %s, max count = %" PRIu64 "\n",
                      name_of(lister, hottest[i].id), ~hottest[i].key);
}

static void add_value_statistics(const struct lister *lister, const struct value_texts *texts)
{
    const uint64_t *sizes = lister->site_sizes[texts->kind];
    uint64_t sites = 0, values = 0;
    for (size_t size = 0; size <= INSTR_MAX_SITE_VALUES; size++) {
        sites += sizes[size];
        values += sizes[size] * size;
    }
    buffer_printf(lister->out,
                  "Statistics for %s profile:\n  Total number of sites: %" PRIu64
                  "\n  Total number of sites with values: %" PRIu64
                  "\n  Total number of profiled values: %" PRIu64
                  "\n  Value sites histogram:\n\tNumTargets, SiteCount\n",
                  texts->statistics, sites, sites - sizes[0], values);
    for (size_t size = 1; size <= INSTR_MAX_SITE_VALUES; size++)
        if (sizes[size])
            buffer_printf(lister->out, "\t%zu, %" PRIu64 "\n", size, sizes[size]);
}

static void add_binary_ids(const struct interner *ids, struct buffer *out)
{
    buffer_add_text(out, interner_count(ids) ? "Binary IDs: \n" : "");
    for (uint32_t i = 0; i < interner_count(ids); i++) {
        struct bytes id = interner_get(ids, i);
        for (size_t at = 0; at < id.size; at++)
            buffer_printf(out, "%02x", (uint8_t)id.data[at]);
        buffer_add_byte(out, '\n');
    }
}

static void add_traces(const struct instr_set *set, struct buffer *out)
{
    struct trace_sample traces = instr_traces_sample(&set->traces, UINT64_MAX);
    buffer_printf(out, "Temporal Profile Traces (samples=%zu seen=%" PRIu64 "):\n", traces.count,
                  traces.runs);
    for (size_t i = 0; i < traces.count; i++) {
        const struct instr_trace *trace = &traces.items[i];
        buffer_printf(out, "  Temporal Profile Trace %zu (weight=%" PRIu64 " count=%zu):\n", i,
                      trace->weight, trace->length);
        for (size_t at = 0; at < trace->length; at++) {
            struct bytes name = instr_guid_name(set, trace->guids[at]);
            buffer_printf(out, "    %.*s\n", BYTES_FORMAT(name));
        }
    }
    free(traces.items);
}

static void add_totals(struct lister *lister, uint32_t flags)
{
    const struct instr_listing *listing = lister->listing;
    struct buffer *out = lister->out;
    if (flags & INSTR_IR)
        buffer_printf(out,
                      "Instrumentation level: IR  entry_first = %d  instrument_loop_entries = %d\n",
                      !!(flags & INSTR_ENTRY_FIRST), !!(flags & INSTR_LOOP_ENTRIES));
    else
        buffer_add_text(out, "Instrumentation level: Front-end\n");
    if (listing->all_functions || listing->function)
        buffer_printf(out, "Functions shown: %zu\n", lister->shown);
    listing_add_totals(&lister->summary, out);
    if (listing->cutoff)
        buffer_printf(out,
                      "Number of functions with maximum count (< %" PRIu64 "): %zu\n"
                      "Number of functions with maximum count (>= %" PRIu64 "): %" PRIu64 "\n",
                      listing->cutoff, lister->below, listing->cutoff,
                      lister->summary.functions - lister->below);
    if (listing->top)
        add_hottest(lister);
    for (size_t i = 0; lister->shown && i < VALUE_KIND_COUNT; i++)
        if (listing->values[value_texts[i].kind])
            add_value_statistics(lister, &value_texts[i]);
    if (listing->summary)
        listing_add_cutoffs(&lister->summary, out);
    if (listing->binary_ids)
        add_binary_ids(&lister->set->binary_ids, out);
    if (listing->shows_version)
        buffer_printf(out, "Profile version: %" PRIu64 "\n", listing->version);
    if (listing->traces)
        add_traces(lister->set, out);
}

void instr_listing_print(const struct instr_listing *listing, const struct instr_set *set,
                         const struct instr_profile *profile, struct buffer *out)
{
    struct lister lister = {.listing = listing, .set = set, .out = out};
    lister.summary.asked = listing->cutoffs;
    lister.summary.asked_count = listing->cutoff_count;
    if (listing->only_below)
        buffer_printf(out,
                      "The list of functions with the maximum counter less than %" PRIu64 ":\n",
                      listing->cutoff);
    if (listing->as_text && profile->flags & INSTR_IR)
        buffer_add_text(out, ":ir\n");
    const struct instr_record **records = instr_records_as_read(profile);
    for (size_t i = 0; i < profile->records.count; i++)
        if (!(profile->flags & INSTR_IR) ||
            instr_record_is_context_sensitive(records[i]) == listing->context_sensitive)
            add_record(&lister, records[i]);
    free(records);
    count_summary_finish(&lister.summary);
    if (listing->as_text)
        add_text(&lister, profile);
    else if (!listing->covered)
        add_totals(&lister, profile->flags);
    array_free(&lister.hottest);
}
