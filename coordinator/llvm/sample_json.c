// Inlining nests deeper than a json_writer can, so that only quotes the names.
#include "coordinator/llvm/sample_json.h"

#include "coordinator/llvm/sample_writer.h"
#include "coordinator/print/json_writer.h"

struct printer {
    const struct profile_names *names;
    const struct sample_tree *tree;
    struct sample_tree targets;
    struct buffer name;
    struct json_writer quoter;
    struct buffer *out;
    size_t depth;
    bool follows; // another item at this depth
};

static void start_line(struct printer *printer)
{
    buffer_add_byte(printer->out, '\n');
    buffer_add_repeated(printer->out, ' ', 2 * printer->depth);
}

// `key` is NULL in an array.
static void start_item(struct printer *printer, const char *key)
{
    if (printer->follows)
        buffer_add_byte(printer->out, ',');
    if (printer->depth)
        start_line(printer);
    if (key)
        buffer_printf(printer->out, "\"%s\": ", key);
    printer->follows = true;
}

static void begin(struct printer *printer, const char *key, char bracket)
{
    start_item(printer, key);
    buffer_add_byte(printer->out, (uint8_t)bracket);
    printer->depth++;
    printer->follows = false;
}

static void end(struct printer *printer, char bracket)
{
    printer->depth--;
    if (printer->follows)
        start_line(printer);
    buffer_add_byte(printer->out, (uint8_t)bracket);
    printer->follows = true;
}

static void add_number(struct printer *printer, const char *key, uint64_t number)
{
    start_item(printer, key);
    buffer_add_decimal(printer->out, number);
}

static void add_name(struct printer *printer, const char *key, uint32_t name)
{
    start_item(printer, key);
    printer->name.size = 0;
    profile_name_print(printer->names, name, &printer->name);
    json_bytes(&printer->quoter, NULL, buffer_bytes(&printer->name));
    printer->out->size -= printer->out->data[printer->out->size - 1] == '\n';
}

static void begin_place(struct printer *printer, const struct sample_entry *entry)
{
    begin(printer, NULL, '{');
    add_number(printer, "line", sample_offset(entry));
    if (sample_discriminator(entry))
        add_number(printer, "discriminator", sample_discriminator(entry));
}

// Returns the index after its call targets.
static size_t add_body(struct printer *printer, size_t at)
{
    begin_place(printer, &printer->tree->items[at]);
    add_number(printer, "samples", printer->tree->items[at].count);
    at = sample_targets_of(printer->tree, at, &printer->targets);
    if (printer->targets.count) {
        begin(printer, "calls", '[');
        for (size_t i = 0; i < printer->targets.count; i++) {
            begin(printer, NULL, '{');
            add_name(printer, "function", printer->targets.items[i].name);
            add_number(printer, "samples", printer->targets.items[i].count);
            end(printer, '}');
        }
        end(printer, ']');
    }
    end(printer, '}');
    return at;
}

// Returns the index after the node.
static size_t add_node(struct printer *printer, size_t node, uint32_t name)
{
    const struct sample_tree *tree = printer->tree;
    uint32_t depth = sample_depth(&tree->items[node]) + 1;
    begin(printer, NULL, '{');
    add_name(printer, "name", name);
    add_number(printer, "total", tree->items[node].count);
    if (!node)
        add_number(printer, "head", tree->items[1].count);
    size_t at = sample_tree_first(tree, node, SAMPLE_BODY);
    if (sample_tree_has(tree, at, depth, SAMPLE_BODY)) {
        begin(printer, "body", '[');
        while (sample_tree_has(tree, at, depth, SAMPLE_BODY))
            at = add_body(printer, at);
        end(printer, ']');
    }
    if (sample_tree_has(tree, at, depth, SAMPLE_NODE)) {
        begin(printer, "callsites", '[');
        while (sample_tree_has(tree, at, depth, SAMPLE_NODE)) {
            begin_place(printer, &tree->items[at]);
            begin(printer, "samples", '[');
            at = add_node(printer, at, tree->items[at].name);
            end(printer, ']');
            end(printer, '}');
        }
        end(printer, ']');
    }
    end(printer, '}');
    return at;
}

void sample_json_print(const struct profile_names *names, const struct sample_profile *profile,
                       struct buffer *out)
{
    struct printer printer = {.names = names, .out = out};
    json_open(&printer.quoter, out, JSON_LINES);
    begin(&printer, NULL, '[');
    for (size_t i = 0; i < profile->functions.count; i++) {
        printer.tree = &profile->functions.items[i]->tree;
        add_node(&printer, 0, sample_function_name(profile->functions.items[i]));
    }
    end(&printer, ']');
    json_close(&printer.quoter);
    buffer_add_byte(out, '\n');
    buffer_free(&printer.name);
    array_free(&printer.targets);
}
