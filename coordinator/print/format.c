#include "coordinator/print/format.h"

#include "coordinator/console/options.h"

bool formats_parse(const char *list, unsigned *formats, struct error *err)
{
    static const char *const names[FORMAT_COUNT] = {"html", "json", "text", "sarif", "markdown"};
    return option_choose_several("--format", list ? list : "html,json,text", names, FORMAT_COUNT,
                                 formats, err);
}
