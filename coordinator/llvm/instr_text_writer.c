// The text form of an instrumentation profile, as LLVM 22 writes it.
#include "coordinator/llvm/instr_writer.h"

struct text_writer {
    const struct instr_output *output;
    bool *has_record; // by name
    struct buffer *out;
};

struct bytes instr_guid_name(const struct instr_set *set, uint64_t guid)
{
    uint32_t name;
    return id_map_find(&set->names.guids, guid, &name) ? profile_name_text(&set->names, name)
                                                       : BYTES("");
}

struct bytes instr_value_name(const struct instr_set *set, const struct instr_value *value)
{
    return instr_guid_name(set, value->value);
}

static void add_line(struct buffer *out, const char *before, uint64_t number)
{
    buffer_add_text(out, before);
    buffer_add_decimal(out, number);
    buffer_add_byte(out, '\n');
}

static void add_header(uint32_t flags, struct buffer *out)
{
    if (flags & INSTR_CONTEXT_SENSITIVE)
        buffer_add_text(out, "# CSIR level Instrumentation Flag\n:csir\n");
    else if (flags & INSTR_IR)
        buffer_add_text(out, "# IR level Instrumentation Flag\n:ir\n");
    if (flags & INSTR_ENTRY_FIRST)
        buffer_add_text(out, "# Always instrument the function entry block\n:entry_first\n");
    if (flags & INSTR_LOOP_ENTRIES)
        buffer_add_text(out,
                        "# Always instrument the loop entry blocks\n:instrument_loop_entries\n");
    if (flags & INSTR_BYTE_COVERAGE)
        buffer_add_text(out, "# Instrument block coverage\n:single_byte_coverage\n");
}

// LLVM names a call target only if the file has a record of it.
static struct bytes target_name(const struct text_writer *writer, const struct instr_value *value)
{
    const struct profile_names *names = &writer->output->set->names;
    uint32_t name;
    bool known = id_map_find(&names->guids, value->value, &name) &&
                 (instr_value_kind(value) == VALUE_VTABLE ? writer->output->vtable_names
                                                          : writer->has_record[name]);
    return known ? profile_name_text(names, name) : BYTES(INSTR_UNKNOWN_TARGET);
}

static void add_values(const struct text_writer *writer, const struct instr_record *record)
{
    static const char *const kind_names[VALUE_KIND_COUNT] = {"IndirectCallTarget", "MemOPSize",
                                                             "VTableTarget"};
    struct buffer *out = writer->out;
    if (instr_record_value_kinds(record))
        add_line(out, "# Num Value Kinds:\n", instr_record_value_kinds(record));
    size_t at = 0;
    for (uint32_t kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        uint32_t sites = record->shape.site_counts[kind];
        if (sites)
            buffer_printf(out, "# ValueKind = IPVK_%s:\n%u\n# NumValueSites:\n%u\n",
                          kind_names[kind], kind, sites);
        for (uint32_t site = 0; site < sites; site++) {
            size_t first = at;
            add_line(out, "", instr_values_take(&record->values, &at, instr_site(kind, site)));
            for (; first < at; first++) {
                const struct instr_value *value = &record->values.items[first];
                if (kind == VALUE_MEMORY_SIZE)
                    buffer_add_decimal(out, value->value);
                else
                    buffer_add(out, target_name(writer, value));
                add_line(out, ":", value->count);
            }
        }
    }
}

static void add_record(const struct text_writer *writer, const struct instr_record *record)
{
    struct buffer *out = writer->out;
    profile_name_print(&writer->output->set->names, record->name, out);
    add_line(out, "\n# Func Hash:\n", record->hash);
    add_line(out, "# Num Counters:\n", record->shape.counter_count);
    buffer_add_text(out, "# Counter Values:\n");
    for (size_t i = 0; i < record->shape.counter_count; i++)
        add_line(out, "", record->counters[i]);
    if (record->shape.bitmap_size) {
        add_line(out, "# Num Bitmap Bytes:\n$", record->shape.bitmap_size);
        buffer_add_text(out, "# Bitmap Byte Values:\n");
        for (size_t i = 0; i < record->shape.bitmap_size; i++)
            buffer_printf(out, "0x%x\n", record->bitmap[i]);
        buffer_add_byte(out, '\n');
    }
    add_values(writer, record);
    buffer_add_byte(out, '\n');
}

static void add_traces(const struct instr_output *output, struct buffer *out)
{
    add_line(out, ":temporal_prof_traces\n# Num Temporal Profile Traces:\n", output->traces.count);
    add_line(out, "# Temporal Profile Trace Stream Size:\n", output->traces.runs);
    for (size_t i = 0; i < output->traces.count; i++) {
        const struct instr_trace *trace = &output->traces.items[i];
        add_line(out, "# Weight:\n", trace->weight);
        for (size_t at = 0; at < trace->length; at++) {
            buffer_add(out, instr_guid_name(output->set, trace->guids[at]));
            buffer_add_byte(out, ',');
        }
        buffer_add_byte(out, '\n');
    }
    buffer_add_byte(out, '\n');
}

void instr_write_text_records(const struct instr_output *output, const struct instr_record *records,
                              size_t count, struct buffer *out)
{
    const struct instr_profile *profile = output->profile;
    struct text_writer writer = {
        output, memory_zeroed(profile_names_count(&output->set->names), sizeof(bool)), out};
    for (size_t i = 0; i < profile->records.count; i++)
        writer.has_record[profile->records.items[i].name] = true;
    for (size_t i = 0; i < count; i++)
        add_record(&writer, &records[i]);
    free(writer.has_record);
}

void instr_write_text(const struct instr_output *output, struct buffer *out)
{
    const struct instr_profile *profile = output->profile;
    add_header(profile->flags, out);
    if (profile->flags & INSTR_TEMPORAL)
        add_traces(output, out);
    instr_write_text_records(output, profile->records.items, profile->records.count, out);
}
