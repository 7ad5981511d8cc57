#include "worker/remarks/yaml_general.h"

#include "proto/base/yaml_tree.h"

struct reading {
    struct remark_batch *batch;
    uint64_t *added;
    struct arena arena;
};

// Unknown keys are left alone, as opt-viewer leaves them: opt-diff and future compilers add some.
// `value` is NULL if the key is absent.
static bool find_field(const struct tree *map, const char *key, const struct tree **value,
                       struct error *err)
{
    *value = NULL;
    for (const struct tree *child = map->first; child; child = child->next->next) {
        if (!bytes_equal(child->text, bytes_of(key)))
            continue;
        if (*value)
            return fail_at_line(err, child->line, "the key %s is repeated", key);
        *value = child->next;
    }
    return true;
}

static bool need_scalar(const struct tree *map, const char *key, const struct tree **value,
                        struct error *err)
{
    if (!find_field(map, key, value, err))
        return false;
    if (!*value)
        return fail_at_line(err, map->line, "the key %s is missing", key);
    return (*value)->type == TREE_SCALAR ||
           fail_at_line(err, (*value)->line, "%s must be text or a number", key);
}

static bool read_string(struct reading *reading, const struct tree *map, const char *key,
                        uint32_t *id, struct error *err)
{
    const struct tree *value;
    if (!need_scalar(map, key, &value, err))
        return false;
    *id = remark_batch_string(reading->batch, value->text);
    return true;
}

static bool read_number(const struct tree *map, const char *key, unsigned bits, uint64_t *number,
                        struct error *err)
{
    const struct tree *value;
    if (!need_scalar(map, key, &value, err))
        return false;
    return (bytes_to_uint(value->text, number) && *number <= UINT64_MAX >> (64 - bits)) ||
           fail_at_line(err, value->line, "%s must be a whole number below 2^%u", key, bits);
}

// LLVM does not quote `a,b.c`, which YAML then reads as the file `a` and a key without a value.
static uint32_t rejoin_file(struct reading *reading, const struct tree *file)
{
    struct buffer name = {0};
    buffer_add(&name, file->text);
    for (const struct tree *last = file, *key = file->next;
         file->plain && key && key->line == file->line && tree_is_empty(key->next);
         last = key, key = key->next->next) {
        buffer_add_byte(&name, ',');
        if (key->column > last->end_column)
            buffer_add_repeated(&name, ' ', key->column - last->end_column - 1);
        buffer_add(&name, key->text);
    }
    uint32_t id = remark_batch_string(reading->batch, buffer_bytes(&name));
    buffer_free(&name);
    return id;
}

static bool read_place(struct reading *reading, const struct tree *owner,
                       struct remark_place *place, struct error *err)
{
    const struct tree *map, *file;
    uint64_t line, column;
    *place = REMARK_NOWHERE;
    if (!find_field(owner, "DebugLoc", &map, err))
        return false;
    if (!map)
        return true;
    if (map->type != TREE_MAP)
        return fail_at_line(err, map->line, "DebugLoc must hold File, Line and Column");
    if (!need_scalar(map, "File", &file, err) || !read_number(map, "Line", 32, &line, err) ||
        !read_number(map, "Column", 32, &column, err))
        return false;
    *place = (struct remark_place){rejoin_file(reading, file), (uint32_t)line, (uint32_t)column};
    return true;
}

static bool read_argument(struct reading *reading, const struct tree *item, uint32_t *id,
                          struct error *err)
{
    const struct tree *key = NULL;
    size_t keys = 0;
    if (item->type == TREE_MAP) {
        for (const struct tree *child = item->first; child; child = child->next->next) {
            if (!bytes_equal(child->text, BYTES("DebugLoc"))) {
                key = child;
                keys++;
            }
        }
    }
    if (keys != 1 || key->type != TREE_SCALAR || key->next->type != TREE_SCALAR)
        return fail_at_line(err, item->line,
                            "an argument must be one key with its text, and perhaps a DebugLoc");
    struct remark_argument argument;
    argument.key = remark_batch_string(reading->batch, key->text);
    argument.value = remark_batch_string(reading->batch, key->next->text);
    if (!read_place(reading, item, &argument.place, err))
        return false;
    *id = remark_batch_argument(reading->batch, argument);
    return true;
}

static bool read_message(struct reading *reading, const struct tree *document, uint32_t *id,
                         struct error *err)
{
    const struct tree *list;
    if (!find_field(document, "Args", &list, err))
        return false;
    if (list && list->type != TREE_LIST && !tree_is_empty(list))
        return fail_at_line(err, list->line, "Args must be a list");
    ARRAY(uint32_t) arguments = {0};
    bool ok = true;
    for (const struct tree *item = list ? list->first : NULL; ok && item; item = item->next) {
        array_push(&arguments, 0);
        ok = read_argument(reading, item, array_last(&arguments), err);
    }
    if (ok)
        *id = remark_batch_message(reading->batch,
                                   (struct remark_message){arguments.items, arguments.count});
    array_free(&arguments);
    return ok;
}

static bool read_topic(struct reading *reading, const struct tree *document, uint32_t *id,
                       struct error *err)
{
    enum remark_kind kind;
    if (!document->tag || document->type != TREE_MAP)
        return fail_at_line(err, document->line,
                            "not a remark: one starts with a line such as \"--- !Missed\"");
    if (!remark_kind_parse(bytes_after(bytes_of(document->tag), 1), &kind))
        return fail_at_line(err, document->line, "%.80s is no kind of remark", document->tag);
    struct remark_topic topic = {.kind = kind};
    const struct tree *added;
    if (!read_string(reading, document, "Pass", &topic.pass, err) ||
        !read_string(reading, document, "Name", &topic.name, err) ||
        !find_field(document, "Added", &added, err))
        return false;
    if (added && bytes_equal(added->text, BYTES("true")))
        topic.side = REMARK_ADDED;
    else if (added && bytes_equal(added->text, BYTES("false")))
        topic.side = REMARK_REMOVED;
    else if (added)
        return fail_at_line(err, added->line, "Added must be true or false");
    *id = remark_batch_topic(reading->batch, topic);
    return true;
}

static bool read_document(void *context, const struct tree *document, struct error *err)
{
    struct reading *reading = context;
    if (tree_is_empty(document) && !document->tag)
        return true;
    struct remark remark = {.count = 1};
    const struct tree *hotness;
    if (!read_topic(reading, document, &remark.topic, err) ||
        !read_place(reading, document, &remark.place, err) ||
        !read_string(reading, document, "Function", &remark.function, err) ||
        !find_field(document, "Hotness", &hotness, err) ||
        (hotness && !read_number(document, "Hotness", 64, &remark.hotness, err)) ||
        !read_message(reading, document, &remark.message, err))
        return false;
    remark.hotness_source = hotness ? HOTNESS_RECORDED : HOTNESS_NONE;
    remark_batch_add(reading->batch, &remark);
    ++*reading->added;
    return true;
}

bool yaml_general_read(struct bytes text, struct remark_batch *batch, uint64_t *added,
                       struct error *err)
{
    struct reading reading = {.batch = batch, .added = added};
    bool ok = yaml_tree_parse(text, &reading.arena, read_document, &reading, err);
    arena_free(&reading.arena);
    return ok;
}
