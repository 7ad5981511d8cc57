#include "proto/model/profile/profile_inputs.h"

void profile_inputs_add(struct profile_inputs *inputs, const struct input *input)
{
    if (id_map_add(&inputs->positions, input->position) < inputs->files.count)
        return;
    const char *path = arena_copy(&inputs->arena, bytes_of(input->path)).data;
    array_push(&inputs->files, (struct profile_input){path, input->position, input->weight});
}

const char *profile_inputs_path(const struct profile_inputs *inputs, uint32_t position)
{
    uint32_t id;
    return id_map_find(&inputs->positions, position, &id) ? inputs->files.items[id].path
                                                          : "an input";
}

void profile_inputs_free(struct profile_inputs *inputs)
{
    array_free(&inputs->files);
    id_map_free(&inputs->positions);
    arena_free(&inputs->arena);
}
