// optmill opt-diff: stands in for opt-diff.py.
#include "coordinator/cli/pipeline.h"
#include "coordinator/llvm/exact_difference.h"
#include "coordinator/llvm/remark_yaml.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

enum { USUAL_MAX_SIZE = 100000, SCRIPT_FAILED = 1, WIDEST_FIELD = 64 };

struct opt_diff_settings {
    struct optional_number max_size;
    const char *output;
    bool quiet;
    struct pipeline_settings pipeline;
};

static const struct option options[] = {
    {"output", 'o', OPTION_TEXT, offsetof(struct opt_diff_settings, output), "NAME",
     "name the files so, with {} for each one's number (default: diff{}.opt.yaml)"},
    {"max-size", 'm', OPTION_NUMBER, offsetof(struct opt_diff_settings, max_size), "N",
     "put at most N remarks in a file (default: 100000)"},
    {"no-progress-indicator", 'n', OPTION_FLAG, offsetof(struct opt_diff_settings, quiet), NULL,
     "show no progress"},
};

static const struct option_group opt_diff_options = {"Options", options, COUNT_OF(options)};

struct difference {
    const struct remark_table *tables[SIDE_COUNT];
    uint64_t hottest[SIDE_COUNT];
    ARRAY(const struct remark *) rows; // the removed ones first
    size_t removed;

    const char *pattern;
    size_t per_file;
    struct error *errors; // by file
};

// The script formats a float, so "{}" gives "0.0". Returns false for a field that is not known.
static bool add_field(struct buffer *name, struct bytes field, size_t number)
{
    field = bytes_after(field, bytes_starts_with(field, BYTES("0")));
    if (!field.size || bytes_equal(field, BYTES(":")) || bytes_equal(field, BYTES(":g"))) {
        buffer_printf(name, field.size == 2 ? "%zu" : "%zu.0", number);
        return true;
    }
    const char *point = memchr(field.data, '.', field.size), *end = field.data + field.size - 1;
    uint64_t width = 0, precision;
    if (field.data[0] != ':' || !point || *end != 'f' ||
        (point > field.data + 1 && !bytes_to_uint(bytes_between(field.data + 1, point), &width)) ||
        !bytes_to_uint(bytes_between(point + 1, end), &precision) ||
        number_max(width, precision) > WIDEST_FIELD)
        return false;
    buffer_printf(name, field.data[1] == '0' ? "%0*.*f" : "%*.*f", (int)width, (int)precision,
                  (double)number);
    return true;
}

// Python's str.format with one argument.
static bool add_file_name(struct buffer *name, const char *pattern, size_t number)
{
    for (const char *at = pattern; *at; at++) {
        bool brace = *at == '{' || *at == '}';
        if (!brace || at[1] == *at) {
            buffer_add_byte(name, (uint8_t)*at);
            at += brace;
            continue;
        }
        const char *end = strchr(at, '}');
        if (!end || end == at || !add_field(name, bytes_between(at + 1, end), number))
            return false;
        at = end;
    }
    return true;
}

static void write_file(void *context, size_t number)
{
    struct difference *difference = context;
    struct buffer name = {0}, content = {0};
    size_t first = number * difference->per_file;
    size_t end = first + number_min(difference->per_file, difference->rows.count - first);
    for (size_t i = first; i < end; i++) {
        enum side side = i < difference->removed ? OLD : NEW;
        remark_yaml_add_difference(&content, difference->tables[side], difference->rows.items[i],
                                   side == OLD ? REMARK_REMOVED : REMARK_ADDED,
                                   difference->hottest[side]);
    }
    add_file_name(&name, difference->pattern, number);
    struct error cause = {0};
    if (!file_save(buffer_text(&name), buffer_bytes(&content), &cause))
        error_record(&difference->errors[number], ERROR_NO_PLACE, 0, "%s: %s", buffer_text(&name),
                     cause.what);
    buffer_free(&name);
    buffer_free(&content);
}

static bool write_difference(struct difference *difference, unsigned threads)
{
    bool *only[SIDE_COUNT];
    exact_difference(difference->tables, threads, only);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        difference->removed = difference->rows.count;
        for (size_t i = 0; i < difference->tables[side]->rows.count; i++) {
            const struct remark *row = &difference->tables[side]->rows.items[i];
            if (remark_is_located(row))
                difference->hottest[side] = number_max(difference->hottest[side], row->hotness);
            if (only[side][i])
                array_push(&difference->rows, row);
        }
        free(only[side]);
    }
    size_t files = number_divide_up(difference->rows.count, difference->per_file), good = 0;
    difference->errors = memory_zeroed(files, sizeof *difference->errors);
    parallel_for(files, threads, write_file, difference);
    while (good < files && !error_is_set(&difference->errors[good]))
        good++;
    if (good < files)
        complain("%s", difference->errors[good].what);
    free(difference->errors);
    array_free(&difference->rows);
    return good == files;
}

// The script would write each file over the last if they all had one name. We write one file.
static bool check_pattern(struct difference *difference)
{
    struct buffer first = {0}, second = {0};
    bool valid = add_file_name(&first, difference->pattern, 0) &&
                 add_file_name(&second, difference->pattern, 1);
    if (bytes_equal(buffer_bytes(&first), buffer_bytes(&second)))
        difference->per_file = SIZE_MAX;
    buffer_free(&first);
    buffer_free(&second);
    return valid;
}

static int run(const struct invocation *call)
{
    struct opt_diff_settings *settings = call->settings;
    struct difference difference = {
        .pattern = settings->output ? settings->output : "diff{}.opt.yaml",
        .per_file = settings->max_size.given ? number_min(settings->max_size.value, SIZE_MAX)
                                             : USUAL_MAX_SIZE};
    if (call->operands.count != SIDE_COUNT || settings->pipeline.files_from.count)
        return usage_error(call->command, "name the old and the new file or folder");
    if (!difference.per_file)
        return usage_error(call->command, "--max-size must be at least 1");
    if (!check_pattern(&difference))
        return usage_error(call->command, "--output takes {} or {:.0f} for a file's number, and "
                                          "{{ or }} for a brace");
    settings->pipeline.no_progress |= settings->quiet;

    struct pipeline pipelines[SIDE_COUNT];
    size_t opened = 0;
    int status = EXIT_DONE;
    bool ok = true;
    for (; ok && opened < SIDE_COUNT; opened++) {
        const struct pipeline_request request = {
            &settings->pipeline, .paths = {&call->operands.items[opened], 1},
            .kinds = KIND_BIT(INPUT_REMARKS_YAML) | KIND_BIT(INPUT_REMARKS_BITSTREAM) |
                     KIND_BIT(INPUT_REMARKS_GCC),
            .fallback = INPUT_REMARKS_YAML};
        ok = (settings->quiet || print_result(BYTES("Reading YAML files...\n")));
        ok = pipeline_run(&pipelines[opened], &request, call) && ok;
        difference.tables[opened] = pipelines[opened].merged.tables[TABLE_REMARKS];
        if (ok && pipeline_complain(&pipelines[opened], false) != EXIT_DONE)
            status = EXIT_INPUT_DAMAGED;
    }
    ok = ok && write_difference(&difference, pipelines[NEW].threads);
    while (opened)
        pipeline_close(&pipelines[--opened]);
    return ok ? status : SCRIPT_FAILED;
}

const struct command opt_diff_command = {
    .name = "opt-diff",
    .operands = "OLD NEW",
    .summary = "Write the remarks that only one of two builds has, as YAML.",
    .stands_in_for = "opt-diff.py",
    .style = FLAGS_PYTHON,
    .settings_size = sizeof(struct opt_diff_settings),
    .groups = {{&opt_diff_options, 0},
               {&pipeline_options, offsetof(struct opt_diff_settings, pipeline)}},
    .run = run,
};
