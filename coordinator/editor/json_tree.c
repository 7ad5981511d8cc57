#include "coordinator/editor/json_tree.h"

#include "proto/base/file.h"
#include "proto/base/number.h"

#define LARGEST_FILE (256 * MIB)

// The reader bounds the depth.
static struct json_node *read_node(struct json_reader *json, struct arena *arena)
{
    struct json_node *node = arena_alloc(arena, 1, sizeof *node);
    struct bytes text = BYTES("");
    *node = (struct json_node){json_read_peek(json), .key = text, .text = text};
    if (node->type != JSON_OBJECT && node->type != JSON_ARRAY) {
        if (node->type < JSON_CLOSE && json_read_text(json, node->type, &text))
            node->text = arena_copy(arena, text);
        return node;
    }
    json_read_enter(json, node->type);
    for (const struct json_node **link = &node->first;
         node->type == JSON_OBJECT ? json_read_key(json, &text) : json_read_item(json);) {
        struct bytes key = text.size ? arena_copy(arena, text) : BYTES("");
        struct json_node *child = read_node(json, arena);
        child->key = key;
        *link = child;
        link = &child->next;
    }
    return node;
}

const struct json_node *json_tree_parse(struct bytes text, struct arena *arena, struct error *err)
{
    struct stream stream = stream_over(text);
    struct json_reader json;
    json_reader_open(&json, &stream, err);
    const struct json_node *root = read_node(&json, arena);
    bool ok = json_read_finish(&json) && (root->type < JSON_CLOSE || fail_with(err, "no JSON"));
    json_reader_close(&json);
    return ok ? root : NULL;
}

const struct json_node *json_tree_load(const char *path, struct arena *arena, struct error *err)
{
    struct buffer text = {0};
    const struct json_node *root = file_load(path, LARGEST_FILE, &text, err)
                                       ? json_tree_parse(buffer_bytes(&text), arena, err)
                                       : NULL;
    buffer_free(&text);
    return root;
}

const struct json_node *json_at(const struct json_node *node, const char *path)
{
    while (node && *path) {
        struct bytes key = {path, strcspn(path, ".")};
        path += key.size + (path[key.size] == '.');
        node = node->type == JSON_OBJECT ? node->first : NULL;
        while (node && !bytes_equal(node->key, key))
            node = node->next;
    }
    return node;
}

static struct bytes text_at(const struct json_node *node, const char *path, enum json_type type)
{
    node = json_at(node, path);
    return json_is(node, type) ? node->text : BYTES("");
}

const struct json_node *json_items_at(const struct json_node *node, const char *path)
{
    node = json_at(node, path);
    return json_is(node, JSON_ARRAY) ? node->first : NULL;
}

struct bytes json_string_at(const struct json_node *node, const char *path)
{
    return text_at(node, path, JSON_STRING);
}

bool json_true_at(const struct json_node *node, const char *path)
{
    return bytes_equal(text_at(node, path, JSON_LITERAL), BYTES("true"));
}

uint64_t json_count_at(const struct json_node *node, const char *path)
{
    uint64_t value;
    return json_uint_at(node, path, &value) ? value : 0;
}

bool json_uint_at(const struct json_node *node, const char *path, uint64_t *value)
{
    return bytes_to_uint(text_at(node, path, JSON_NUMBER), value);
}

bool json_real_at(const struct json_node *node, const char *path, double *value)
{
    return json_number_value(text_at(node, path, JSON_NUMBER), value);
}

bool json_lists_at(const struct json_node *node, const char *path, const char *word)
{
    for (node = json_items_at(node, path); node; node = node->next)
        if (bytes_equal(json_string_at(node, ""), bytes_of(word)))
            return true;
    return false;
}
