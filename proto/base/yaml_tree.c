#include "proto/base/yaml_tree.h"

#include "proto/base/memory.h"

#include <yaml.h>

struct builder {
    struct arena *arena;
    const struct tree *document;
    const struct tree **tails[YAML_MAX_DEPTH + 1]; // where each open level's next child goes
    size_t depth;
};

static bool fail_as_parser_says(const yaml_parser_t *parser, struct bytes text, struct error *err)
{
    // An unclosed quote is only noticed at the end; the context is where it opened.
    bool use_context = parser->error == YAML_SCANNER_ERROR && parser->context;
    uint64_t line = (use_context ? parser->context_mark : parser->problem_mark).line;
    if (parser->error == YAML_READER_ERROR) {
        line = 0;
        for (size_t i = 0; i < parser->problem_offset && i < text.size; i++)
            line += text.data[i] == '\n';
    }
    return fail_at_line(err, line + 1, "not valid YAML: %s%s%s",
                        parser->problem ? parser->problem : "out of memory",
                        parser->context ? " " : "", parser->context ? parser->context : "");
}

static struct tree *add_node(struct builder *builder, const yaml_event_t *event,
                             enum tree_type type, const yaml_char_t *tag)
{
    struct tree *node = arena_alloc(builder->arena, 1, sizeof *node);
    *node = (struct tree){
        .type = type,
        .line = event->start_mark.line + 1,
        .column = event->start_mark.column,
        .end_column = event->end_mark.column,
        .tag = tag ? arena_copy(builder->arena, bytes_of((const char *)tag)).data : NULL,
        .text = BYTES(""),
    };
    *builder->tails[builder->depth] = node;
    builder->tails[builder->depth] = &node->next;
    return node;
}

static bool open_level(struct builder *builder, struct tree *node, struct error *err)
{
    if (builder->depth == YAML_MAX_DEPTH)
        return fail_at_line(err, node->line, "nested deeper than the limit of %d levels",
                            YAML_MAX_DEPTH);
    builder->tails[++builder->depth] = &node->first;
    return true;
}

static bool add_event(struct builder *builder, const yaml_event_t *event, struct error *err)
{
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        builder->tails[0] = &builder->document;
        return true;
    case YAML_SCALAR_EVENT: {
        struct tree *node = add_node(builder, event, TREE_SCALAR, event->data.scalar.tag);
        node->text = arena_copy(builder->arena, (struct bytes){(char *)event->data.scalar.value,
                                                               event->data.scalar.length});
        node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        return true;
    }
    case YAML_SEQUENCE_START_EVENT:
        return open_level(builder,
                          add_node(builder, event, TREE_LIST, event->data.sequence_start.tag), err);
    case YAML_MAPPING_START_EVENT:
        return open_level(builder,
                          add_node(builder, event, TREE_MAP, event->data.mapping_start.tag), err);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        builder->depth--;
        return true;
    case YAML_ALIAS_EVENT:
        return fail_at_line(err, event->start_mark.line + 1,
                            "YAML aliases are not supported; quote text that starts with *");
    default:
        return true;
    }
}

bool yaml_tree_parse(struct bytes text, struct arena *arena,
                     bool (*take)(void *context, const struct tree *document, struct error *err),
                     void *context, struct error *err)
{
    yaml_parser_t parser;
    memory_checked(yaml_parser_initialize(&parser) ? &parser : NULL);
    yaml_parser_set_input_string(&parser, (const unsigned char *)(text.size ? text.data : ""),
                                 text.size);
    struct builder builder = {.arena = arena};
    builder.tails[0] = &builder.document;
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            ok = fail_as_parser_says(&parser, text, err);
            break;
        }
        ok = event.type == YAML_DOCUMENT_END_EVENT ? take(context, builder.document, err)
                                                   : add_event(&builder, &event, err);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ok;
}
