// Sends files to workers that cannot read them by themselves, and vouches for their copies.
#pragma once

#include "proto/wire/message.h"

struct file_service {
    struct buffer plain, packed;
    struct error fault;
};

// Answers a FETCH or a CHECK from a worker whose task has `inputs`; valid until the next call.
struct message file_service_answer(struct file_service *service, const struct message *request,
                                   const struct input *inputs, size_t count);
void file_service_free(struct file_service *service);
