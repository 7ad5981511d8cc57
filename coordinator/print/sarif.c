#include "coordinator/print/sarif.h"

#include "coordinator/names/short_name.h"
#include "proto/base/hash.h"

#include <ctype.h>
#include <inttypes.h>

#define SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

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

static void add_artifact(struct sarif_writer *sarif, struct bytes path)
{
    struct buffer *uri = &sarif->text;
    bool windows = starts_with_drive(path),
         absolute = windows || bytes_starts_with(path, BYTES("/"));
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
    if (place->line) {
        json_begin_object(json, "region");
        json_uint(json, "startLine", place->line);
        if (place->column)
            json_uint(json, "startColumn", place->column);
        json_end_object(json);
    }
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
static void add_locations(struct sarif_writer *sarif, const char *key,
                          const struct sarif_place *places, size_t count, size_t first_id)
{
    json_begin_array(&sarif->json, key);
    for (size_t i = 0; i < count; i++) {
        json_begin_object(&sarif->json, NULL);
        json_uint(&sarif->json, "id", first_id + i);
        if (places[i].file.size)
            add_physical_location(sarif, &places[i]);
        if (places[i].function.size)
            add_logical_location(sarif, places[i].function);
        if (places[i].note.size)
            add_message(sarif, "message", places[i].note);
        json_end_object(&sarif->json);
    }
    json_end_array(&sarif->json);
}

void sarif_open(struct sarif_writer *sarif, struct buffer *out)
{
    *sarif = (struct sarif_writer){0};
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
    uint32_t rule = interner_add(&sarif->rule_ids, bytes_of(result->rule.id));
    if (rule == sarif->rules.count)
        array_push(&sarif->rules, result->rule);

    json_begin_object(json, NULL);
    json_text(json, "ruleId", result->rule.id);
    json_uint(json, "ruleIndex", rule);
    json_text(json, "level", level_names[result->level]);
    add_message(sarif, "message", result->message);
    if (result->place.file.size || result->place.function.size)
        add_locations(sarif, "locations", &result->place, 1, 0);
    if (result->related_count)
        add_locations(sarif, "relatedLocations", result->related, result->related_count, 1);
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
        if (rule->description)
            add_message(sarif, "fullDescription", bytes_of(rule->description));
        if (rule->help)
            add_message(sarif, "help", bytes_of(rule->help));
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
}

static void add_invocation(struct sarif_writer *sarif)
{
    struct json_writer *json = &sarif->json;
    struct buffer description = {0};
    json_begin_array(json, "invocations");
    json_begin_object(json, NULL);
    json_bool(json, "executionSuccessful", true);
    json_begin_array(json, "toolExecutionNotifications");
    for (size_t i = 0; i < sarif->problems.count; i++) {
        description.size = 0;
        problem_describe(sarif->problems.items[i], &description);
        json_begin_object(json, NULL);
        json_text(json, "level", level_names[SARIF_WARNING]);
        add_message(sarif, "message", buffer_bytes(&description));
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_array(json);
    buffer_free(&description);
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
    interner_free(&sarif->rule_ids);
    array_free(&sarif->rules);
    array_free(&sarif->problems);
    buffer_free(&sarif->text);
}
