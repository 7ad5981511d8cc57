// Emits the pseudo probes of an ELF file. An object may have any number of sections of each name.
#include "proto/model/object/function_table.h"
#include "worker/object/probe_decoder.h"
#include "worker/object/reading.h"

static const char records_name[] = ".pseudo_probe", descriptors_name[] = ".pseudo_probe_desc";

static bool is_probe_section(struct elf_named_section section)
{
    return bytes_equal(section.name, bytes_of(records_name)) ||
           bytes_equal(section.name, bytes_of(descriptors_name));
}

static bool has_probes(const struct elf_file *elf)
{
    for (size_t i = 0; i < elf->named.count; i++)
        if (is_probe_section(elf->named.items[i]))
            return true;
    return false;
}

static bool decode_section(struct probe_decoder *decoder, struct elf_named_section named,
                           struct error *err)
{
    bool records = bytes_equal(named.name, bytes_of(records_name));
    struct section section;
    if (!elf_relocated_section(decoder->elf, named.index, records ? records_name : descriptors_name,
                               SECTIONS_APART, &section, err))
        return false;
    if (!records)
        return probe_decode_descriptors(decoder->file, &section, err);
    return probe_decode_records(decoder, &section, decoder->elf->sections.items[named.index].link,
                                err);
}

static void decode_sections(const struct reading *reading, struct object_file *object,
                            struct probe_decoder *decoder)
{
    const struct elf_file *elf = &object->elf;
    uint64_t stored = 0;
    for (size_t i = 0; i < elf->named.count; i++) {
        struct elf_named_section named = elf->named.items[i];
        if (!is_probe_section(named))
            continue;
        const struct elf_section *section = &elf->sections.items[named.index];
        struct error err = {0};
        if (stored > object->image.size) {
            fail_at(&err, section->offset, "the probe sections overlap");
            job_damaged(reading->job, reading->member, &err);
            return;
        }
        if (decode_section(decoder, named, &err) ||
            image_holds(&object->image, section->offset, section->size))
            stored += section->size + elf->sections.items[section->relocations].size;
        if (error_is_set(&err))
            reading_report(reading, object, &err);
    }
}

static void emit(const struct reading *reading, const struct probe_file *file)
{
    struct buffer segment = {0};
    probe_file_encode(file, &segment);
    job_emit(reading->job, TABLE_PROBES, buffer_bytes(&segment));
    reading->job->rows += file->probes.count;
    if (!(reading->job->input->options & OBJECT_TOTALS_ONLY) && file->descriptors.count) {
        segment.size = 0;
        for (size_t i = 0; i < file->descriptors.count; i++)
            function_fact_encode(&(struct function_fact){.name = file->descriptors.items[i].name},
                                 &segment);
        job_emit(reading->job, TABLE_FUNCTIONS, buffer_bytes(&segment));
    }
    buffer_free(&segment);
}

bool read_probes(const struct reading *reading)
{
    // Some strip tools leave the probes in the program, and some move them out with the rest.
    struct object_file *object = has_probes(&reading->file->elf) ? reading->file : reading->debug;
    if (!has_probes(&object->elf))
        return false;
    struct function_symbols symbols = {0};
    struct error err = {0};
    if (!function_symbols_read(&reading->debug->elf, &symbols, &err))
        job_damaged(reading->job, reading->member, &err);
    struct probe_file file = {.source = reading->source};
    struct probe_decoder decoder;
    probe_decoder_open(&decoder, &file, &object->elf, &symbols);
    decode_sections(reading, object, &decoder);
    emit(reading, &file);
    probe_decoder_close(&decoder);
    probe_file_free(&file);
    array_free(&symbols.symbols);
    return true;
}
