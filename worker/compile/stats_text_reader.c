// Reads -stats, -time-passes and -ftime-report output, alone or inside a build log.
#include "proto/base/number.h"
#include "proto/base/stream.h"
#include "worker/compile/stat_text.h"

#include <inttypes.h>

enum { BLOCK_SIZE = 256 << 10, LINE_SIZE_LIMIT = 64 << 10 };

static void read_lines(struct stat_text *text, struct stream *stream, struct error *err)
{
    struct buffer block = {0};
    for (uint64_t reported = 0; stream_read(stream, BLOCK_SIZE, &block, err);) {
        struct bytes rest = buffer_bytes(&block), line;
        if (!text->line)
            rest = bytes_skip_bom(rest);
        const char *last = memrchr(rest.data, '\n', rest.size);
        size_t unfinished = last ? (size_t)(rest.data + rest.size - last - 1) : rest.size;
        for (rest.size -= unfinished; bytes_next_line(&rest, &line);)
            stat_text_add_line(text, line, true);
        // No row is that long, but a rule may stand at the end of any line.
        buffer_consume(&block, block.size - number_min(unfinished, LINE_SIZE_LIMIT));
        job_progress(text->collector.job, stream->offset - reported);
        reported = stream->offset;
    }
    if (block.size)
        stat_text_add_line(text, buffer_bytes(&block), false);
    buffer_free(&block);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static bool check_for_tears(const struct stat_text *text, struct error *err)
{
    if (!text->first_fault_line)
        return true;
    if (!text->torn_rows && !text->stray_rows)
        return fail_at_line(err, text->first_fault_line, "a table is cut short");
    return fail_at_line(err, text->first_fault_line,
                        "left out %" PRIu64 " torn row%s, and %" PRIu64
                        " row%s that no table is certain to own; if compilers wrote here at the "
                        "same time, give each its own file or use -save-stats=obj",
                        text->torn_rows, plural(text->torn_rows), text->stray_rows,
                        plural(text->stray_rows));
}

static bool read_input(struct job *job, struct error *err)
{
    struct stat_text text = {.collector.job = job};
    struct stream stream;
    if (stream_open(&stream, job->fd, job->input->size, err))
        read_lines(&text, &stream, err);
    stream_close(&stream);
    stat_text_finish(&text);
    if (text.has_tables)
        return !error_is_set(err) && check_for_tears(&text, err);
    *err = (struct error){0};
    if (text.says_disabled)
        job_skipped(job, NULL,
                    "the compiler keeps no statistics: that needs an LLVM built with assertions or "
                    "LLVM_FORCE_ENABLE_STATS");
    else if (text.has_gcc_report)
        job_skipped(job, NULL, "GCC's -ftime-report is not read, only LLVM's");
    else
        job_pass_over(job);
    return true;
}

const struct reader stats_text_reader = {.read = read_input};
