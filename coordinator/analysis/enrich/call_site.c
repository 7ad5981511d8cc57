#include "coordinator/analysis/enrich/call_site.h"

// After the marker come the function, ":" and the offset.
enum { FUNCTION_AFTER_MARKER = 1, OFFSET_AFTER_MARKER = 3 };

bool call_site_marker(const struct remark_table *table, uint32_t *marker)
{
    return interner_find(&table->strings, BYTES(" at callsite "), marker);
}

bool call_site_of(const struct remark_table *table, const struct remark *remark, uint32_t marker,
                  struct call_site *site)
{
    if (!remark_is_located(remark) || remark_topic_of(table, remark)->kind != REMARK_PASSED)
        return false;
    const struct remark_argument *arguments = table->arguments.items;
    struct remark_message message = table->messages.items[remark->message];
    size_t at = 0;
    while (at < message.count && arguments[message.arguments[at]].value != marker)
        at++;
    uint64_t offset;
    if (at + OFFSET_AFTER_MARKER >= message.count ||
        !bytes_to_uint(
            remark_string(table, arguments[message.arguments[at + OFFSET_AFTER_MARKER]].value),
            &offset) ||
        offset >= remark->place.line)
        return false;
    *site = (struct call_site){arguments[message.arguments[at + FUNCTION_AFTER_MARKER]].value,
                               remark->place.line - (uint32_t)offset};
    return true;
}
