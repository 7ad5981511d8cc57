#include "coordinator/analysis/findings/finders.h"
#include "coordinator/analysis/findings/misses.h"
#include "proto/model/profile/recording_table.h"

enum { USUAL_LIMIT = 200 };

#define FIELD(name) offsetof(struct findings_settings, name)

static const struct option options[] = {
    {"project-code", 0, OPTION_LIST, FIELD(ownership.project), "PATTERN",
     "only these source folders or files are the project's own (default: inferred)"},
    {"third-party", 0, OPTION_LIST, FIELD(ownership.third_party), "PATTERN",
     "these source folders or files are not the project's own"},
    {"max-findings", 0, OPTION_NUMBER, FIELD(limit), "N",
     "keep the first N findings about speed (default: 200)"},
};

const struct option_group findings_options = {"Findings", options, COUNT_OF(options)};

struct finding *findings_add(struct findings *findings, enum cause_id cause)
{
    array_push(&findings->rows, (struct finding){.cause = cause, .count = 1});
    return array_last(&findings->rows);
}

void findings_add_place(struct findings *findings, struct finding *finding,
                        struct finding_place place)
{
    if (!finding->places)
        finding->places = arena_alloc(&findings->arena, FINDING_MOST_PLACES, sizeof place);
    if (finding->place_count < FINDING_MOST_PLACES)
        finding->places[finding->place_count++] = place;
}

struct bytes findings_printf(struct findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&findings->arena, format, arguments);
    va_end(arguments);
    return bytes_of(text);
}

static void keep_selected(struct triage *triage, const struct remark_selection *selection)
{
    size_t kept = 0;
    for (size_t i = 0; i < triage->misses.count; i++)
        if (selection_holds(selection, triage->misses.items[i].row) ||
            selection_holds(selection, triage->misses.items[i].reason))
            triage->misses.items[kept++] = triage->misses.items[i];
    triage->misses.count = kept;
    misses_sort(triage);
    misses_drop_outweighed(triage);
}

bool findings_triage(struct findings *findings, const struct findings_request *request)
{
    struct triage *triage = memory_alloc(1, sizeof *triage);
    *findings = (struct findings){.triage = triage};
    if (!triage_run(triage, request->dataset, request->ownership))
        return false;
    findings->fates = triage->fates;
    keep_selected(triage, request->selection);
    for (size_t i = 0; i < request->selection->count; i++)
        findings->fate_counts[triage->fates[selection_row(request->selection, i)]]++;
    board_add_all(triage->board, NOTE_FATES, findings->fate_counts, FATE_COUNT);
    if (board_is_partitions(triage->board) && board_listens(triage->board))
        misses_send(triage);
    compiles_send(request->dataset);
    return true;
}

void findings_rank(struct findings *findings, const struct findings_request *request)
{
    struct triage *triage = findings->triage;
    board_take_all(triage->board, NOTE_FATES, findings->fate_counts, FATE_COUNT);
    findings->ranking = !triage->tally[TALLY_HOT]  ? RANKED_BY_ESTIMATE
                        : triage->table->estimates ? RANKED_BY_PROFILE
                                                   : RANKED_BY_REMARKS;
    const struct recording_table *recordings = request->dataset->tables[TABLE_RECORDINGS];
    struct recorded_events events = recording_events(recordings);
    if (findings->ranking == RANKED_BY_PROFILE && events.all.count) {
        findings->ranking = RANKED_BY_RECORDING;
        // Without lines, every place in a function has all of its samples.
        if (event_is_time(events.all.items->name) && recording_has_lines(recordings))
            findings->run_samples = events.all.items->samples;
    }
    recorded_events_free(&events);
    enum lto_state lto = findings_lto_state(request, triage);
    struct compiles compiles;
    compiles_check(&compiles, request->dataset);
    findings_add_setup(findings, request, triage, &compiles, lto);
    findings_add_speed(findings, triage, lto,
                       request->limit.given ? request->limit.value : USUAL_LIMIT);
    findings_add_compile_time(findings, request);
    findings_add_debugging(findings, request);
    findings_add_suspected(findings, request, triage, &compiles, lto);
    compiles_free(&compiles);
}

void findings_free(struct findings *findings)
{
    array_free(&findings->rows);
    if (findings->triage)
        triage_free(findings->triage);
    free(findings->triage);
    arena_free(&findings->arena);
    *findings = (struct findings){0};
}
