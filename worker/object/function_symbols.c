#include "worker/object/function_symbols.h"

#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"
#include "worker/object/reading.h"

// Symbols may share the bytes of their names, so that a small file could cost any amount of time.
enum { NAME_REUSE_LIMIT = 256 };

enum { SEGMENT_SIZE = 1 << 20 };

bool function_symbols_read(struct elf_file *elf, struct function_symbols *list, struct error *err)
{
    if (!elf_load_symbols(elf, err))
        return false;
    uint64_t name_bytes = 0;
    struct elf_symbol symbol;
    for (size_t i = 1; elf_symbol_at(elf, i, &symbol) && !error_is_set(err); i++) {
        if (!symbol.is_function || !symbol.section)
            continue;
        struct bytes name = section_string_at(&elf->symbol_names, symbol.name, err);
        name_bytes += name.size;
        if (name_bytes > NAME_REUSE_LIMIT * elf->symbol_names.size + MIB)
            return fail_with(err, "its symbols reuse names past the limit of %d times their size",
                             NAME_REUSE_LIMIT);
        // The low bit marks Thumb code.
        uint64_t address = elf->machine == EM_ARM ? symbol.value & ~UINT64_C(1) : symbol.value;
        address += elf->sections.items[symbol.section].base;
        array_push(&list->symbols,
                   (struct function_symbol){name, address, symbol.size, symbol.section});
    }
    return !error_is_set(err);
}

// Of several names for one piece of code, the first in bytewise order is not the alias, so that an
// object and its program agree.
static int compare_symbols(const void *left, const void *right, void *context)
{
    (void)context;
    const struct function_symbol *a = left, *b = right;
    int order = number_compare(a->address, b->address);
    if (!order)
        order = number_compare(b->size, a->size);
    return order ? order : bytes_compare(a->name, b->name);
}

void read_symbols(const struct reading *reading)
{
    struct function_symbols list = {0};
    struct error err = {0};
    if (!function_symbols_read(&reading->debug->elf, &list, &err))
        job_damaged(reading->job, reading->member, &err);
    const struct function_symbol *symbols = list.symbols.items;
    sort_items(list.symbols.items, list.symbols.count, sizeof *symbols, compare_symbols, NULL);
    struct buffer segment = {0};
    for (size_t i = 0, first = 0; i < list.symbols.count; i++) {
        if (symbols[i].address != symbols[first].address)
            first = i;
        struct function_fact fact = {.name = symbols[i].name,
                                     .alias = !bytes_equal(symbols[i].name, symbols[first].name),
                                     .symbol_size = symbols[i].size};
        if (fact.name.size)
            function_fact_encode(&fact, &segment);
        if (segment.size >= SEGMENT_SIZE || (segment.size && i + 1 == list.symbols.count)) {
            job_emit(reading->job, TABLE_FUNCTIONS, buffer_bytes(&segment));
            segment.size = 0;
        }
    }
    buffer_free(&segment);
    array_free(&list.symbols);
}
