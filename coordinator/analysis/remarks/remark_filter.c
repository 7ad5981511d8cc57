#include "coordinator/analysis/remarks/remark_filter.h"

#include "proto/base/id_map.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define PATTERNS(field, name, what) \
    {name, 0, OPTION_LIST, offsetof(struct filter_settings, include[field]), "PATTERN", what}, \
        {"exclude-" name, 0, \
         OPTION_LIST,     offsetof(struct filter_settings, exclude[field]), \
         "PATTERN",       "all but those"}

static const struct option options[] = {
    PATTERNS(FIELD_PASS, "pass", "only remarks of this pass, such as inline or 'loop-.*'"),
    PATTERNS(FIELD_NAME, "name", "only remarks with this name, such as NoDefinition"),
    PATTERNS(FIELD_KIND, "kind", "only remarks of this kind: missed, passed, analysis or failure"),
    PATTERNS(FIELD_FUNCTION, "function", "only remarks whose function contains this"),
    PATTERNS(FIELD_PATH, "path", "only remarks whose source path contains this"),
    PATTERNS(FIELD_TEXT, "text", "only remarks whose message contains this"),
    {"min-hotness", 0, OPTION_NUMBER, offsetof(struct filter_settings, min_hotness), "N",
     "only remarks at least this hot"},
    {"max-hotness", 0, OPTION_NUMBER, offsetof(struct filter_settings, max_hotness), "N",
     "only remarks at most this hot"},
};

const struct option_group filter_options = {"Filters (regular expressions; each may be repeated)",
                                            options, COUNT_OF(options)};

struct patterns {
    ARRAY(pcre2_code *) compiled;
};

struct remark_filter {
    struct patterns include[REMARK_FIELD_COUNT], exclude[REMARK_FIELD_COUNT];
    uint64_t min_hotness, max_hotness;
    struct text_list function_patterns; // borrowed
    bool search_passes, shared;
    pcre2_match_data *match;
};

static bool any_matches(const struct remark_filter *filter, const struct patterns *patterns,
                        struct bytes text)
{
    for (size_t i = 0; i < patterns->compiled.count; i++)
        if (pcre2_match(patterns->compiled.items[i], (PCRE2_SPTR)(text.size ? text.data : ""),
                        text.size, 0, 0, filter->match, NULL) >= 0)
            return true;
    return false;
}

static bool matches_a_kind(const struct remark_filter *filter, pcre2_code *pattern)
{
    struct patterns one = {{&pattern, 1, 1}};
    for (enum remark_kind kind = 0; kind < REMARK_KIND_COUNT; kind++)
        if (any_matches(filter, &one, bytes_of(remark_kind_name(kind))))
            return true;
    return false;
}

// Passes, names and kinds must match whole, and a comma separates several.
static bool compile(struct remark_filter *filter, enum remark_field field, const char *flag,
                    struct text_list texts, struct patterns *patterns, struct error *err)
{
    bool whole = field == FIELD_PASS ? !filter->search_passes : field <= FIELD_KIND;
    uint32_t flags = whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0;
    for (size_t i = 0; i < texts.count && !error_is_set(err); i++) {
        char *text = memory_printf("%s", texts.items[i]);
        for (char *comma = text; flags && !strchr(text, '{') && (comma = strchr(comma, ','));)
            *comma = '|';
        int code;
        PCRE2_SIZE offset;
        pcre2_code *pattern =
            pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                          flags | (field == FIELD_KIND ? PCRE2_CASELESS : 0), &code, &offset, NULL);
        free(text);
        if (!pattern) {
            PCRE2_UCHAR cause[200];
            pcre2_get_error_message(code, cause, sizeof cause);
            return fail_with(err, "--%s \"%s\" is not a regular expression: %s at character %zu",
                             flag, texts.items[i], (const char *)cause, offset);
        }
        array_push(&patterns->compiled, pattern);
        if (field == FIELD_KIND && !matches_a_kind(filter, pattern))
            fail_with(err,
                      "--%s \"%s\" matches none of Passed, Missed, Analysis, AnalysisFPCommute, "
                      "AnalysisAliasing and Failure",
                      flag, texts.items[i]);
    }
    return !error_is_set(err);
}

struct remark_filter *remark_filter_new(const struct filter_settings *settings, struct error *err)
{
    struct remark_filter *filter = memory_zeroed(1, sizeof *filter);
    filter->min_hotness = settings->min_hotness.value;
    filter->max_hotness = settings->max_hotness.given ? settings->max_hotness.value : UINT64_MAX;
    filter->search_passes = settings->search_passes;
    filter->function_patterns = settings->include[FIELD_FUNCTION];
    filter->match = memory_checked(pcre2_match_data_create(1, NULL));
    for (enum remark_field field = 0; field < REMARK_FIELD_COUNT; field++) {
        const struct option *pair = &options[(size_t)field * 2];
        if (!compile(filter, field, pair[0].name, settings->include[field], &filter->include[field],
                     err) ||
            !compile(filter, field, pair[1].name, settings->exclude[field], &filter->exclude[field],
                     err)) {
            remark_filter_free(filter);
            return NULL;
        }
    }
    return filter;
}

struct remark_filter *remark_filter_share(const struct remark_filter *filter)
{
    struct remark_filter *share = memory_copy(filter, 1, sizeof *filter);
    share->shared = true;
    share->match = memory_checked(pcre2_match_data_create(1, NULL));
    return share;
}

static void patterns_free(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->compiled.count; i++)
        pcre2_code_free(patterns->compiled.items[i]);
    array_free(&patterns->compiled);
}

void remark_filter_free(struct remark_filter *filter)
{
    if (!filter)
        return;
    for (size_t field = 0; field < REMARK_FIELD_COUNT && !filter->shared; field++) {
        patterns_free(&filter->include[field]);
        patterns_free(&filter->exclude[field]);
    }
    pcre2_match_data_free(filter->match);
    free(filter);
}

bool remark_filter_uses(const struct remark_filter *filter, enum remark_field field)
{
    return filter->include[field].compiled.count || filter->exclude[field].compiled.count;
}

uint64_t remark_filter_min_hotness(const struct remark_filter *filter)
{
    return filter->min_hotness;
}

void remark_filter_add_function_words(const struct remark_filter *filter,
                                      struct pattern_words *words)
{
    for (size_t i = 0; i < filter->function_patterns.count; i++)
        pattern_words_add(words, filter->function_patterns.items[i]);
}

bool remark_filter_allows(const struct remark_filter *filter, enum remark_field field,
                          const struct bytes *forms, size_t count)
{
    bool included = !filter->include[field].compiled.count;
    for (size_t i = 0; i < count; i++) {
        if (any_matches(filter, &filter->exclude[field], forms[i]))
            return false;
        included = included || any_matches(filter, &filter->include[field], forms[i]);
    }
    return included;
}

// Rows share their topics, strings and messages, so each of those is matched once.
enum verdict { UNJUDGED, ALLOWED, REFUSED };

struct sieve {
    const struct remark_filter *filter;
    const struct remark_names *names;
    uint8_t *verdicts[REMARK_FIELD_COUNT]; // NULL for a field with no pattern
    struct id_map paths;                   // each with a spelling of it
    struct buffer message;
};

static uint32_t key_of(struct sieve *sieve, const struct remark *row, enum remark_field field)
{
    switch (field) {
    case FIELD_FUNCTION:
        return row->function;
    case FIELD_PATH:
        return id_map_add(
            &sieve->paths,
            sort_pair(row->place.file, remark_as_read(sieve->names->table, row)->place.file));
    case FIELD_TEXT:
        return row->message;
    default:
        return row->topic;
    }
}

static struct bytes text_of(struct sieve *sieve, const struct remark *row, enum remark_field field)
{
    const struct remark_table *table = sieve->names->table;
    const struct remark_topic *topic = remark_topic_of(table, row);
    switch (field) {
    case FIELD_PASS:
        return remark_string(table, topic->pass);
    case FIELD_NAME:
        return remark_string(table, topic->name);
    case FIELD_KIND:
        return bytes_of(remark_kind_name((enum remark_kind)topic->kind));
    case FIELD_FUNCTION:
        return remark_string(table, row->function);
    case FIELD_PATH:
        return remark_is_located(row) ? remark_string(table, row->place.file) : BYTES("");
    default:
        sieve->message.size = 0;
        remark_names_message(sieve->names, row->message, &sieve->message);
        return buffer_bytes(&sieve->message);
    }
}

// No data if there is none.
static struct bytes other_form(struct sieve *sieve, const struct remark *row,
                               enum remark_field field)
{
    const struct remark_table *table = sieve->names->table;
    if (field == FIELD_FUNCTION)
        return remark_names_readable(sieve->names, row->function, &sieve->message);
    if (field == FIELD_PATH && remark_is_located(row))
        return remark_string(table, remark_as_read(table, row)->place.file);
    return (struct bytes){0};
}

static bool passes(struct sieve *sieve, const struct remark *row)
{
    uint64_t hotness = remark_hotness(sieve->names->table, row);
    if (hotness < sieve->filter->min_hotness || hotness > sieve->filter->max_hotness)
        return false;
    for (enum remark_field field = 0; field < REMARK_FIELD_COUNT; field++) {
        if (!sieve->verdicts[field])
            continue;
        uint8_t *verdict = &sieve->verdicts[field][key_of(sieve, row, field)];
        if (*verdict == UNJUDGED) {
            struct bytes forms[] = {text_of(sieve, row, field), other_form(sieve, row, field)};
            *verdict = remark_filter_allows(sieve->filter, field, forms, forms[1].data ? 2 : 1)
                           ? ALLOWED
                           : REFUSED;
        }
        if (*verdict == REFUSED)
            return false;
    }
    return true;
}

bool remark_filter_is_active(const struct remark_filter *filter)
{
    if (!filter)
        return false;
    bool active = filter->min_hotness || filter->max_hotness != UINT64_MAX;
    for (enum remark_field field = 0; field < REMARK_FIELD_COUNT; field++)
        active |= remark_filter_uses(filter, field);
    return active;
}

struct remark_selection remark_filter_select(const struct remark_filter *filter,
                                             const struct remark_names *names)
{
    if (!remark_filter_is_active(filter))
        return selection_of_all(names->table);
    const struct remark_table *table = names->table;
    struct sieve sieve = {.filter = filter, .names = names};
    size_t keys = table->topics.count + interner_count(&table->strings) + table->rows.count +
                  table->messages.count;
    for (enum remark_field field = 0; field < REMARK_FIELD_COUNT; field++)
        if (remark_filter_uses(filter, field))
            sieve.verdicts[field] = memory_zeroed(keys, 1);
    struct remark_selection selection = {table,
                                         memory_alloc(table->rows.count + 1, sizeof(uint32_t)), 0};
    for (uint32_t row = 0; row < table->rows.count; row++)
        if (passes(&sieve, &table->rows.items[row]))
            selection.rows[selection.count++] = row;
    for (size_t field = 0; field < REMARK_FIELD_COUNT; field++)
        free(sieve.verdicts[field]);
    buffer_free(&sieve.message);
    id_map_free(&sieve.paths);
    return selection;
}
