// The heat of an instrumentation profile.
#include "coordinator/analysis/enrich/profile_heat.h"

#include "coordinator/names/namesakes.h"
#include "proto/base/path.h"
#include "proto/model/profile/instr_table.h"

// A static function's name follows its file's and a semicolon, or a colon in older and front-end
// profiles. Objective-C's names, which end in a bracket, have colons of their own.
static struct bytes without_file(struct bytes name)
{
    const char *end = memrchr(name.data, ';', name.size);
    if (!end && !bytes_ends_with(name, BYTES("]")))
        end = memrchr(name.data, ':', name.size);
    return end ? bytes_between(end + 1, name.data + name.size) : name;
}

static struct bytes home_named(const struct dataset *dataset, struct bytes whole, struct bytes name)
{
    const struct remark_table *remarks = dataset->tables[TABLE_REMARKS];
    if (name.size == whole.size || !name_is_shared(remarks, name))
        return BYTES("");
    struct buffer file = {0};
    path_tidy(bytes_between(whole.data, name.data - 1), &file);
    const struct remark_namesake *namesake = namesake_find(remarks, name, buffer_bytes(&file));
    buffer_free(&file);
    return namesake ? remark_string(remarks, namesake->file) : BYTES("");
}

static void add_records(struct profile_heat *heat, const struct dataset *dataset,
                        const struct profile_names *names, const struct instr_profile *profile)
{
    bool counts_entries = !(profile->flags & INSTR_IR) || profile->flags & INSTR_ENTRY_FIRST;
    bool context_sensitive = instr_profile_is_context_sensitive(profile);
    for (size_t i = 0; i < profile->records.count; i++) {
        const struct instr_record *record = &profile->records.items[i];
        if (record->shape.is_mark || instr_record_is_context_sensitive(record) != context_sensitive)
            continue;
        struct bytes whole = profile_name_text(names, record->name), name = without_file(whole);
        uint64_t total = instr_record_total(record);
        profile_heat_add(heat, &(struct function_heat){
                                   name,
                                   name.size == whole.size ? profile_name_guid(names, record->name)
                                                           : hash_md5_low(name),
                                   home_named(dataset, whole, name), .self = total, .total = total,
                                   .entries = counts_entries ? record->counters[0] : 0,
                                   .peak = instr_record_peak(record)});
    }
}

void profile_heat_from_records(struct profile_heat *heat, const struct dataset *dataset,
                               size_t kind)
{
    struct instr_parts parts = {.whole = dataset->tables[TABLE_INSTRUMENTATION]};
    profile_heat_begin(heat, dataset);
    heat->kind = instr_kind_name(parts.whole->profiles.items[kind].flags, &heat->arena);
    for (size_t i = 0; i < instr_part_count(parts.whole); i++) {
        const struct instr_table *part = instr_parts_get(&parts, i);
        add_records(heat, dataset, &part->set.names, &part->profiles.items[kind]);
    }
    instr_parts_free(&parts);
    profile_heat_finish(heat);
}
