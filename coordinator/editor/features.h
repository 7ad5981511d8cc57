// What the editor is shown of a document; a file each. Those that answer a request write its
// "result", or else set `err` because its parameters are wrong.
#pragma once

#include "coordinator/editor/workspace.h"

void diagnostics_publish(struct workspace *workspace, const struct document *document);
void diagnostics_withdraw(struct client *client, const struct document *document);

struct document_request {
    struct workspace *workspace;
    struct document *document;
    const struct json_node *params;
    struct json_writer *json;
};

bool hover_answer(const struct document_request *request, struct error *err);
bool hints_answer(const struct document_request *request, struct error *err);
bool actions_answer(const struct document_request *request, struct error *err);
