#include "coordinator/print/sarif.h"

#include "coordinator/names/short_name.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"

#include <ctype.h>
#include <inttypes.h>

#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// GitHub refuses more results, or more than 10 MB after gzip.
enum { MOST_RESULTS = 25000, MOST_NOTIFICATIONS = 1000 };
#define LARGEST_FILE (48 * MIB)

static const char *const level_names[] = {
    [SARIF_NOTE] = "note", [SARIF_WARNING] = "warning", [SARIF_ERROR] = "error"};

// In a message, "{0}" is a placeholder and "[text](target)" is a link.
static void add_message(struct sarif_writer *sarif, const char *key, struct bytes text)
{
    bool like_link = bytes_find(text, BYTES("](")) != NULL;
    sarif->text.size = 0;
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        if (byte == '{' || byte == '}')
            buffer_add_byte(&sarif->text, (uint8_t)byte);
        else if (like_link && (byte == '[' || byte == ']' || byte == '\\'))
            buffer_add_byte(&sarif->text, '\\');
        buffer_add_byte(&sarif->text, (uint8_t)byte);
    }
    json_begin_object(&sarif->json, key);
    json_bytes(&sarif->json, "text", buffer_bytes(&sarif->text));
    json_end_object(&sarif->json);
}

static bool starts_with_drive(struct bytes path)
{
    return path.size > 2 && isalpha((uint8_t)path.data[0]) && path.data[1] == ':' &&
           (path.data[2] == '\\' || path.data[2] == '/');
}

static bool is_absolute(struct bytes path)
{
    return starts_with_drive(path) || bytes_starts_with(path, BYTES("/"));
}

static void add_artifact(struct sarif_writer *sarif, struct bytes path)
{
    struct buffer *uri = &sarif->text;
    bool windows = starts_with_drive(path), absolute = is_absolute(path);
    uri->size = 0;
    if (absolute)
        buffer_add_text(uri, windows ? "file:///" : "file://");
    for (size_t i = 0; i < path.size; i++) {
        uint8_t byte = windows && path.data[i] == '\\' ? '/' : (uint8_t)path.data[i];
        if (isalnum(byte) || (byte && strchr("/-._~", byte)) || (windows && i == 1))
            buffer_add_byte(uri, byte);
        else
            buffer_printf(uri, "%%%02X", byte);
    }
    json_begin_object(&sarif->json, "artifactLocation");
    json_bytes(&sarif->json, "uri", buffer_bytes(uri));
    if (!absolute)
        json_text(&sarif->json, "uriBaseId", "%SRCROOT%");
    json_end_object(&sarif->json);
}

static void add_physical_location(struct sarif_writer *sarif, const struct sarif_place *place)
{
    struct json_writer *json = &sarif->json;
    json_begin_object(json, "physicalLocation");
    add_artifact(sarif, place->file);
    json_begin_object(json, "region");
    json_uint(json, "startLine", number_max(place->line, 1));
    if (place->line && place->column)
        json_uint(json, "startColumn", place->column);
    json_end_object(json);
    json_end_object(json);
}

static void add_logical_location(struct sarif_writer *sarif, struct bytes function)
{
    struct json_writer *json = &sarif->json;
    sarif->text.size = 0;
    short_name_add(&sarif->text, function);
    json_begin_array(json, "logicalLocations");
    json_begin_object(json, NULL);
    json_bytes(json, "name", buffer_bytes(&sarif->text));
    json_bytes(json, "decoratedName", function);
    json_text(json, "kind", "function");
    json_end_object(json);
    json_end_array(json);
}

// The schema wants the locations of a list to differ, which their ids see to.
static void add_location(struct sarif_writer *sarif, const struct sarif_place *place, size_t id)
{
    json_begin_object(&sarif->json, NULL);
    json_uint(&sarif->json, "id", id);
    add_physical_location(sarif, place);
    if (place->function.size)
        add_logical_location(sarif, place->function);
    if (place->note.size)
        add_message(sarif, "message", place->note);
    json_end_object(&sarif->json);
}

// GitHub refuses the whole file for one location without a file, and annotates only the first
// location, if that is in the repository.
static void add_locations(struct sarif_writer *sarif, const struct sarif_result *result)
{
    ARRAY(struct sarif_place) places = {0};
    size_t first = 0;
    for (size_t i = 0; i <= result->related_count; i++) {
        struct sarif_place place = i ? result->related[i - 1] : result->place;
        if (!place.file.size)
            continue;
        place.file = review_path_of(&sarif->paths, place.file);
        array_push(&places, place);
        if (is_absolute(places.items[first].file) && !is_absolute(place.file))
            first = places.count - 1;
    }
    if (!places.count) {
        if (!sarif->any_file.size)
            sarif->any_file = review_path_of_project(&sarif->paths);
        array_push(&places,
                   (struct sarif_place){sarif->any_file, .function = result->place.function,
                                        result->place.note});
    }
    json_begin_array(&sarif->json, "locations");
    add_location(sarif, &places.items[first], 0);
    json_end_array(&sarif->json);
    if (places.count > 1 && sarif->out->size < LARGEST_FILE / 2) {
        json_begin_array(&sarif->json, "relatedLocations");
        for (size_t i = 0; i < places.count; i++)
            if (i != first)
                add_location(sarif, &places.items[i], i + (i < first));
        json_end_array(&sarif->json);
    }
    array_free(&places);
}

void sarif_open(struct sarif_writer *sarif, struct source_finder *sources,
                const void *const tables[TABLE_COUNT], struct buffer *out)
{
    *sarif = (struct sarif_writer){.out = out};
    review_paths_open(&sarif->paths, sources, tables);
    struct json_writer *json = &sarif->json;
    json_open(json, out, JSON_INDENTED);
    json_begin_object(json, NULL);
    json_text(json, "$schema", SCHEMA);
    json_text(json, "version", "2.1.0");
    json_begin_array(json, "runs");
    json_begin_object(json, NULL);
    json_begin_array(json, "results");
}

void sarif_add_result(struct sarif_writer *sarif, const struct sarif_result *result)
{
    struct json_writer *json = &sarif->json;
    if (++sarif->results > MOST_RESULTS || sarif->out->size > LARGEST_FILE) {
        sarif->left_out++;
        return;
    }
    uint32_t rule = interner_add(&sarif->rule_ids, bytes_of(result->rule.id));
    if (rule == sarif->rules.count)
        array_push(&sarif->rules, result->rule);

    json_begin_object(json, NULL);
    json_text(json, "ruleId", result->rule.id);
    json_uint(json, "ruleIndex", rule);
    json_text(json, "level", level_names[result->level]);
    add_message(sarif, "message", result->message);
    add_locations(sarif, result);
    if (result->identity.size) {
        sarif->text.size = 0;
        buffer_printf(&sarif->text, "%016" PRIx64, hash_bytes(result->identity));
        json_begin_object(json, "partialFingerprints");
        json_bytes(json, "optmillIdentity/v1", buffer_bytes(&sarif->text));
        json_end_object(json);
    }
    json_begin_object(json, "properties");
    if (result->hotness)
        json_uint(json, "hotness", result->hotness);
    if (result->count)
        json_uint(json, "count", result->count);
    json_end_object(json);
    json_end_object(json);
}

void sarif_add_problems(struct sarif_writer *sarif, const struct problem_table *problems)
{
    for (size_t i = 0; i < problems->rows.count; i++)
        if (problems->rows.items[i].severity == SEVERITY_DAMAGED)
            array_push(&sarif->problems, &problems->rows.items[i]);
}

static void add_tool(struct sarif_writer *sarif)
{
    struct json_writer *json = &sarif->json;
    json_begin_object(json, "tool");
    json_begin_object(json, "driver");
    json_text(json, "name", "optmill");
    json_begin_array(json, "rules");
    for (size_t i = 0; i < sarif->rules.count; i++) {
        const struct sarif_rule *rule = &sarif->rules.items[i];
        json_begin_object(json, NULL);
        json_text(json, "id", rule->id);
        add_message(sarif, "shortDescription", bytes_of(rule->title));
        // GitHub requires both.
        const char *description = rule->description ? rule->description : rule->title;
        add_message(sarif, "fullDescription", bytes_of(description));
        add_message(sarif, "help", bytes_of(rule->help ? rule->help : description));
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
}

// Takes the text, and leaves its buffer empty.
static void add_notification(struct sarif_writer *sarif, struct buffer *text)
{
    json_begin_object(&sarif->json, NULL);
    json_text(&sarif->json, "level", level_names[SARIF_WARNING]);
    add_message(sarif, "message", buffer_bytes(text));
    json_end_object(&sarif->json);
    buffer_free(text);
}

static void add_invocation(struct sarif_writer *sarif)
{
    struct json_writer *json = &sarif->json;
    struct buffer description = {0};
    json_begin_array(json, "invocations");
    json_begin_object(json, NULL);
    json_bool(json, "executionSuccessful", true);
    json_begin_array(json, "toolExecutionNotifications");
    if (sarif->left_out) {
        buffer_printf(&description, "%zu more results are left out, to keep this file small enough",
                      sarif->left_out);
        add_notification(sarif, &description);
    }
    for (size_t i = 0; i < number_min(sarif->problems.count, MOST_NOTIFICATIONS); i++) {
        problem_describe(sarif->problems.items[i], &description);
        add_notification(sarif, &description);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_array(json);
}

void sarif_close(struct sarif_writer *sarif)
{
    struct json_writer *json = &sarif->json;
    json_end_array(json);
    add_tool(sarif);
    add_invocation(sarif);
    json_end_object(json);
    json_end_array(json);
    json_end_object(json);
    json_close(json);
    review_paths_close(&sarif->paths);
    interner_free(&sarif->rule_ids);
    array_free(&sarif->rules);
    array_free(&sarif->problems);
    buffer_free(&sarif->text);
}
