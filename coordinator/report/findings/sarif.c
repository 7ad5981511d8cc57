#include "coordinator/report/findings/formats.h"

#include "coordinator/report/findings/wording.h"

// What stays the same from night to night, while lines and counts move.
static void add_identity(struct buffer *out, const struct finding *finding)
{
    const struct cause *cause = cause_of(finding->cause);
    buffer_add_sized(out, bytes_of(cause->name));
    buffer_add_sized(out, finding->subject);
    if (cause->grouping == GROUP_BY_CALLEE || cause->grouping == GROUP_BY_CLOBBER)
        buffer_add_sized(out, finding->callee);
    if (cause->grouping == GROUP_BY_FUNCTION || cause->grouping == GROUP_BY_CLOBBER ||
        cause->area == AREA_COMPILE_TIME)
        buffer_add_sized(out, finding_first_place(finding).function);
}

struct identities {
    struct interner texts;
    ARRAY(uint64_t) uses;
};

// Several stores in one function may each make a finding; those are told apart by their order.
static void make_unique(struct buffer *identity, struct identities *taken)
{
    uint32_t id = interner_add(&taken->texts, buffer_bytes(identity));
    if (id == taken->uses.count)
        array_push(&taken->uses, 0);
    buffer_add_uleb(identity, taken->uses.items[id]++);
}

static void add_finding(const struct report *report, size_t index, struct identities *identities,
                        struct sarif_writer *sarif)
{
    const struct finding *finding = &report->findings.rows.items[index];
    const struct cause *cause = cause_of(finding->cause);
    struct arena arena = {0};
    struct buffer text = {0}, identity = {0};
    struct sarif_place places[FINDING_MOST_PLACES] = {0};
    for (size_t i = 0; i < finding->place_count; i++) {
        const struct finding_place *place = &finding->places[i];
        text.size = 0;
        finding_add_detail(&text, report, place);
        places[i] = (struct sarif_place){place->file, place->line, place->column, place->function,
                                         arena_copy(&arena, buffer_bytes(&text))};
    }
    text.size = 0;
    finding_add_title(&text, finding);
    buffer_printf(&text, ". %s", cause->advice);
    add_identity(&identity, finding);
    make_unique(&identity, identities);
    sarif_add_result(
        sarif, &(struct sarif_result){
                   .rule = {cause->name, cause->summary, cause->explanation, cause->advice},
                   .level = finding_leads(&report->findings, index) ? SARIF_WARNING : SARIF_NOTE,
                   .message = buffer_bytes(&text),
                   .place = places[0],
                   .related = places + 1,
                   .related_count = finding->place_count ? finding->place_count - 1 : 0,
                   .identity = buffer_bytes(&identity),
                   .hotness = finding->hotness,
                   .count = finding->count,
               });
    buffer_free(&text);
    buffer_free(&identity);
    arena_free(&arena);
}

void findings_add_to_sarif(const struct report *report, struct sarif_writer *sarif)
{
    struct identities identities = {0};
    for (size_t i = 0; i < report->findings.rows.count; i++)
        add_finding(report, i, &identities, sarif);
    interner_free(&identities.texts);
    array_free(&identities.uses);
}
