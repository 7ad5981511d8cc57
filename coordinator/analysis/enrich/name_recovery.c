#include "coordinator/analysis/enrich/name_recovery.h"

#include "coordinator/analysis/enrich/function_times.h"
#include "coordinator/merge/board.h"
#include "coordinator/names/same_function.h"
#include "proto/base/hash.h"
#include "proto/base/sort.h"
#include "proto/model/object/function_table.h"
#include "proto/model/profile/instr_table.h"
#include "proto/model/remarks/remark_table.h"

struct recovery {
    struct profile_names *names;
    bool found;
};

static void offer_exact(struct recovery *recovery, struct bytes name, uint64_t guid)
{
    uint32_t id;
    if (name.size && id_map_find(&recovery->names->guids, guid, &id) &&
        !profile_name_text(recovery->names, id).size) {
        profile_names_add(recovery->names, name);
        recovery->found = true;
    }
}

// Profile generators cut some suffixes before they hash a name.
static void offer(struct recovery *recovery, struct bytes name, uint64_t guid)
{
    offer_exact(recovery, name, guid);
    for (size_t i = 0; i < FUNCTION_MOST_SUFFIXES && function_cut_suffix(&name); i++)
        offer_exact(recovery, name, hash_md5_low(name));
}

static void offer_all(struct recovery *recovery, const struct interner *names)
{
    for (uint32_t i = 0; i < interner_count(names); i++)
        offer(recovery, interner_get(names, i), hash_md5_low(interner_get(names, i)));
}

static void offer_traced(void *recovery, const struct function_time *time)
{
    offer(recovery, time->name, hash_md5_low(time->name));
}

bool sample_names_are_hashed(const struct sample_table *table)
{
    // Bare hashes sort first.
    return profile_names_count(&table->names) && !profile_name_text(&table->names, 0).size;
}

void recover_sample_names(struct sample_table *table, const struct dataset *sources,
                          bool from_symbol_lists, unsigned threads)
{
    if (!sample_names_are_hashed(table))
        return;
    struct recovery recovery = {.names = &table->names};
    for (struct function_reader functions = {.table = sources->tables[TABLE_FUNCTIONS]};
         function_reader_next(&functions);)
        offer(&recovery, functions.rows.items->name, hash_md5_low(functions.rows.items->name));
    struct instr_parts parts = {.whole = sources->tables[TABLE_INSTRUMENTATION]};
    for (size_t part = 0; part < instr_part_count(parts.whole); part++) {
        const struct profile_names *names = &instr_parts_get(&parts, part)->set.names;
        for (uint32_t i = 0; i < profile_names_count(names); i++)
            offer(&recovery, profile_name_text(names, i), profile_name_guid(names, i));
    }
    instr_parts_free(&parts);
    offer_all(&recovery, &((const struct remark_table *)sources->tables[TABLE_REMARKS])->strings);
    function_times_each(sources->tables[TABLE_TRACES], offer_traced, &recovery);
    for (size_t kind = 0; from_symbol_lists && kind < SAMPLE_KIND_COUNT; kind++)
        offer_all(&recovery, &table->profiles[kind].symbols);
    if (recovery.found || table->depot)
        sample_table_reorder(table, threads);
}

static size_t count_hashed(const struct profile_names *names)
{
    return COUNT_BEFORE(profile_names_count(names), i, !profile_name_text(names, (uint32_t)i).size);
}

void sample_names_exchange(const struct dataset *dataset)
{
    const struct remark_table *remarks = dataset->tables[TABLE_REMARKS];
    const struct sample_table *samples = dataset->tables[TABLE_SAMPLES];
    for (uint32_t id = 0; id < interner_count(&remarks->strings); id++) {
        struct bytes name = remark_string(remarks, id);
        for (size_t cuts = 0; cuts <= FUNCTION_MOST_SUFFIXES; cuts++) {
            board_tell(dataset->board, note_key(NOTE_NAME_OF_HASH, hash_md5_low(name)), name);
            if (!function_cut_suffix(&name))
                break;
        }
    }
    for (uint32_t i = 0, count = (uint32_t)count_hashed(&samples->names); i < count; i++)
        board_ask(dataset->board,
                  note_key(NOTE_NAME_OF_HASH, profile_name_guid(&samples->names, i)));
}

void sample_names_receive(const struct dataset *dataset, struct interner *strings)
{
    const struct sample_table *samples = dataset->tables[TABLE_SAMPLES];
    for (uint32_t i = 0, count = (uint32_t)count_hashed(&samples->names); i < count; i++) {
        struct answer answer = board_answer(
            dataset->board, note_key(NOTE_NAME_OF_HASH, profile_name_guid(&samples->names, i)));
        if (answer.count)
            interner_add(strings, cursor_sized(&answer.values));
    }
}
