#include "coordinator/analysis/enrich/enrich.h"

#include "coordinator/analysis/enrich/name_recovery.h"
#include "coordinator/analysis/enrich/object_repeats.h"
#include "coordinator/analysis/enrich/remark_identity.h"
#include "coordinator/analysis/enrich/trace_identity.h"
#include "coordinator/merge/board.h"
#include "proto/model/object/function_table.h"
#include "proto/model/profile/recording_table.h"

// Puts a copy in the table's place, as a snapshot would give it back, and returns that.
static void *take_copy(struct enriched *enriched, enum table_id id, unsigned threads)
{
    table_set_add_table(&enriched->copies, id, enriched->dataset.tables[id]);
    table_type_of(id)->finish(enriched->copies.tables[id], threads);
    enriched->dataset.tables[id] = enriched->copies.tables[id];
    return enriched->copies.tables[id];
}

static struct sample_table *copy_samples(struct enriched *enriched, unsigned threads)
{
    const struct sample_table *samples = enriched->dataset.tables[TABLE_SAMPLES];
    if (!samples->depot)
        return take_copy(enriched, TABLE_SAMPLES, threads);
    sample_table_copy_outline(enriched->copies.tables[TABLE_SAMPLES], samples);
    enriched->dataset.tables[TABLE_SAMPLES] = enriched->copies.tables[TABLE_SAMPLES];
    return enriched->copies.tables[TABLE_SAMPLES];
}

// Their functions have tidy paths already, but the spellings are wanted too.
static void add_files_of_objects(struct file_names *files, const struct dataset *dataset)
{
    const struct function_table *functions = dataset->tables[TABLE_FUNCTIONS];
    const struct location_table *locations = dataset->tables[TABLE_LOCATIONS];
    for (uint32_t id = 0; id < interner_count(&functions->spellings); id++)
        file_names_add(files, interner_get(&functions->spellings, id));
    struct id_map seen = {0};
    const struct recording_table *recordings = dataset->tables[TABLE_RECORDINGS];
    for (size_t i = 0; i < recordings->frames.count; i++) {
        size_t known = seen.keys.count;
        if (id_map_add(&seen, recordings->frames.items[i].key.file) == known)
            file_names_add(files, recording_text(recordings, recordings->frames.items[i].key.file));
    }
    id_map_free(&seen);
    for (size_t i = 0; i < locations->units.count; i++)
        file_names_add(files, locations->units.items[i].name);
    for (size_t i = 0; i < locations->variable_files.count; i++)
        file_names_add(files, locations->variable_files.items[i]);
}

static void take_census(uint64_t census[CENSUS_COUNT], const struct remark_table *table)
{
    census[CENSUS_ROWS] = table->rows.count;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        census[CENSUS_UNLOCATED] += !remark_is_located(row);
        census[CENSUS_RECORDED] += row->hotness_source == HOTNESS_RECORDED;
        census[CENSUS_ESTIMATED] += row->hotness_source == HOTNESS_ESTIMATED;
        census[CENSUS_HOT] += row->hotness > 0;
    }
}

// A partition no longer has the answers of that meeting.
static void share_census(struct dataset *dataset)
{
    board_take_all(dataset->board, NOTE_CENSUS, dataset->census, CENSUS_COUNT);
    uint64_t any = 0;
    for (unsigned i = 0; i < CENSUS_COUNT; i++)
        any |= (uint64_t)(dataset->census[i] > 0) << i;
    any = board_announce_number(dataset->board, NEWS_CENSUS, any);
    for (unsigned i = 0; board_is_partitions(dataset->board) && i < CENSUS_COUNT; i++)
        dataset->census[i] = any >> i & 1;
}

enum { WANTS_NAMES = 1, WANTS_STARTS = 2 };

// Gives sample profiles their names, and the lines that their offsets count from.
static bool join_samples(struct enriched *enriched, unsigned threads)
{
    const struct dataset *dataset = &enriched->dataset;
    const struct sample_table *samples = dataset->tables[TABLE_SAMPLES];
    const struct function_table *functions = dataset->tables[TABLE_FUNCTIONS];
    struct board *board = dataset->board;
    bool any = profile_names_count(&samples->names);
    uint64_t wants = board_announce_number(board, NEWS_WANTS,
                                           (sample_names_are_hashed(samples) ? WANTS_NAMES : 0) |
                                               (any && !functions->has_lines ? WANTS_STARTS : 0));
    struct buffer starts = {0};
    if (wants & WANTS_STARTS && (!board || board_listens(board)))
        starts = declarations_survey(&enriched->remarks);
    board_send(wants & WANTS_STARTS ? board : NULL, LETTER_STARTS, buffer_bytes(&starts));
    if (wants & WANTS_NAMES && board_listens(board))
        sample_names_exchange(dataset);
    bool met = !wants || board_meet(board);
    if (!met || !any) {
        buffer_free(&starts);
        return met;
    }
    if (wants & WANTS_NAMES) {
        sample_names_receive(dataset, &enriched->remarks.strings);
        recover_sample_names(copy_samples(enriched, threads), dataset, true, threads);
    }
    declarations_build(&enriched->declarations, dataset, starts);
    return true;
}

bool enrich(struct enriched *enriched, const struct dataset *as_read, unsigned threads)
{
    *enriched = (struct enriched){.dataset = *as_read};
    struct dataset *dataset = &enriched->dataset;
    table_set_init(&enriched->copies);
    struct problem_table *problems = take_copy(enriched, TABLE_PROBLEMS, threads);
    object_repeats_list_units(dataset->tables[TABLE_LOCATIONS], problems);
    object_repeats_list_probes(dataset->tables[TABLE_PROBES], problems);

    dataset->files = &enriched->files;
    dataset->as_read = as_read;
    dataset->declarations = &enriched->declarations;
    add_files_of_objects(&enriched->files, as_read);
    traces_identify(&enriched->traces, as_read->tables[TABLE_TRACES], &enriched->files);
    dataset->tables[TABLE_TRACES] = &enriched->traces;
    take_census(dataset->census, as_read->tables[TABLE_REMARKS]);
    board_add_all(dataset->board, NOTE_CENSUS, dataset->census, CENSUS_COUNT);
    if (!remarks_identify(&enriched->remarks, as_read, &enriched->files, problems))
        return false;
    share_census(dataset);
    dataset->tables[TABLE_REMARKS] = &enriched->remarks;
    if (!join_samples(enriched, threads) || !remark_heat_estimate(&enriched->heat, dataset))
        return false;
    enriched->remarks.estimates = enriched->heat.estimates;
    dataset->out_of_line_samples = enriched->heat.out_of_line_samples;
    dataset->profile_fit = enriched->heat.fit;
    return true;
}

void enriched_free(struct enriched *enriched)
{
    if (!enriched->dataset.as_read)
        return;
    table_set_free(&enriched->copies);
    declarations_free(&enriched->declarations);
    free(enriched->heat.estimates);
    free(enriched->heat.out_of_line_samples);
    identified_remarks_free(&enriched->remarks);
    trace_table_free(&enriched->traces);
    file_names_free(&enriched->files);
}
