#include "coordinator/cli/command.h"

bool command_option_at(const struct command *command, size_t index, struct bound_option *bound)
{
    for (size_t i = 0; i < COMMAND_MAX_GROUPS && command->groups[i].group; i++) {
        const struct option_group *group = command->groups[i].group;
        if (index < group->count) {
            *bound = (struct bound_option){&group->options[index], command->groups[i].field};
            return true;
        }
        index -= group->count;
    }
    return false;
}

int usage_error(const struct command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
    complain("see `optmill %s --help`", command->name);
    return command->usage_status ? command->usage_status : EXIT_NOTHING_PRODUCED;
}
