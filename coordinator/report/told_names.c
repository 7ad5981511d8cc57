#include "coordinator/report/told_names.h"

#include "coordinator/console/messages.h"
#include "coordinator/merge/board.h"

// The first letter is the coordinator's own.
static bool answer_letters(struct report *report, const char *command, struct buffer own)
{
    struct board *board = report->dataset->board;
    struct buffer answer = {0};
    struct error err = {0};
    for (struct letters letters = board_letters(board, LETTER_NAMES, own); letters_next(&letters);
         answer.size = 0) {
        if (error_is_set(&err) ||
            !glosses_ask(command, cursor_bytes(&letters.c, cursor_left(&letters.c)), &answer, &err))
            continue;
        struct cursor c = cursor_over(buffer_bytes(&answer), &err);
        if (letters.number == 1)
            glosses_decode(&report->names.glosses, &c, NULL, NULL);
        else
            array_push(&report->glosses.all,
                       board_reply(&letters, PORT_GLOSSES, buffer_bytes(&answer)));
    }
    buffer_free(&answer);
    if (error_is_set(&err))
        complain("%s", err.what);
    return !error_is_set(&err);
}

bool told_names_learn(struct report *report, const char *command)
{
    struct board *board = report->dataset->board;
    if (!board_announce_number(board, NEWS_HAS_DEMANGLER, command != NULL))
        return true;
    struct buffer lines = {0};
    if (!board || board_listens(board))
        remark_names_list(&report->names, &lines);
    board_send(board, LETTER_NAMES, buffer_bytes(&lines));
    bool met = board_meet(board);
    if (met && command)
        return answer_letters(report, command, lines);
    buffer_free(&lines);
    if (!met)
        return false;
    struct cursor c =
        cursor_over(board_announce(board, PORT_GLOSSES, BYTES("")), board_depot(board)->err);
    glosses_decode(&report->names.glosses, &c, NULL, NULL);
    return true;
}

void told_names_recall(const struct report *report, struct glosses *glosses,
                       bool (*wanted)(const void *context, struct bytes name), const void *context)
{
    struct buffer content = {0};
    for (size_t i = 0; i < report->glosses.all.count; i++) {
        const struct depot *depot = board_depot(report->dataset->board);
        struct cursor c =
            cursor_over(depot->load(depot, &report->glosses.all.items[i], &content), depot->err);
        glosses_decode(glosses, &c, wanted, context);
    }
    buffer_free(&content);
}

static bool is_among(const void *names, struct bytes name)
{
    return interner_find(names, name, &(uint32_t){0});
}

void told_names_recall_quoted(struct report *report)
{
    struct interner quoted = {0};
    for (size_t i = 0; report->glosses.all.count && i < report->findings.rows.count; i++) {
        const struct finding *finding = &report->findings.rows.items[i];
        for (size_t at = 0; at < finding->place_count; at++) {
            const struct quote *reason = finding->places[at].reason;
            for (size_t n = 0; reason && n < reason->count; n++)
                interner_add(&quoted, reason->arguments[n].value);
        }
    }
    told_names_recall(report, &report->names.glosses, is_among, &quoted);
    interner_free(&quoted);
}
