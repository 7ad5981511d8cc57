// What users write, and the names that compilers do.
#include "coordinator/analysis/diff/rules.h"
#include "coordinator/cli/arguments.h"
#include "coordinator/cli/weighted_inputs.h"
#include "coordinator/names/same_function.h"
#include "coordinator/names/short_name.h"
#include "proto/cache/address.h"
#include "proto/wire/endpoint.h"
#include "proto/wire/keys.h"
#include "tests/fuzz/targets.h"
#include "worker/compile/template_family.h"

#include <unistd.h>

static void parse_rules(const struct command *command, const char *settings)
{
    struct rule_settings rules = {0};
    struct bound_option bound;
    for (size_t i = 0; command_option_at(command, i, &bound); i++) {
        const void *field = settings + bound.group_field + bound.option->field;
        if (strcmp(bound.option->name, "fail-on") == 0)
            rules.fail_on = *(const struct text_list *)field;
        else if (strcmp(bound.option->name, "suppress") == 0)
            rules.suppress = *(const struct text_list *)field;
    }
    struct rule_book book = {0};
    rule_book_parse(&book, &rules, &(struct error){0});
    rule_book_free(&book);
}

static void parse_addresses(struct bytes data)
{
    struct arena arena = {0};
    const char *text = arena_copy(&arena, data).data;
    struct cache_address address;
    if (cache_address_parse(&address, text, &arena, &(struct error){0}))
        cache_address_export(&address, false, "/", &arena);
    endpoint_parse(&(struct endpoint){0}, text, false, &(struct error){0});
    arena_free(&arena);
}

// The text as every command's configuration file, a list of inputs, a key file and an address.
void fuzz_config(const struct fuzz_case *given)
{
    struct memory_file file = memory_file_of(given->data);
    for (size_t i = 0; command_at(i); i++) {
        struct arena arena = {0};
        struct invocation call = {.command = command_at(i), .arena = &arena};
        call.settings = arena_alloc(&arena, 1, call.command->settings_size + 1);
        struct arguments arguments = {.call = &call};
        struct error err = {0};
        bool configured =
            arguments_parse(&arguments, (char *[]){"--config", file.path, NULL}, &err) &&
            arguments_configure(&arguments, &err);
        if (configured)
            parse_rules(call.command, call.settings);
        arena_free(&arena);
        if (!configured)
            break;
    }
    struct weighted_inputs inputs = {0};
    weighted_inputs_load(&inputs, file.path, &(struct error){0});
    weighted_inputs_free(&inputs);
    struct keys keys = {0};
    keys_load(&keys, file.path, &(struct error){0});
    keys_free(&keys);
    parse_addresses(given->data);
    close(file.fd);
}

void fuzz_symbol(const struct fuzz_case *given)
{
    struct buffer out = {0};
    short_name_add(&out, given->data);
    stable_name_add(&out, given->data);
    stable_name_add_without_parameters(&out, given->data);
    template_family_add(&out, given->data);
    buffer_add(&out, function_stem(given->data));
    buffer_add(&out, function_c_name(given->data));
    buffer_free(&out);
}
