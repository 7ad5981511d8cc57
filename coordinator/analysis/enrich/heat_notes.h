// What remarks learn of a profile's heat. They ask about their functions and lines, whoever has the
// profile tells of all, and after a meeting they have just their answers. It is the same without a
// board, so a profile is never held for the sake of the remarks.
#pragma once

#include "coordinator/analysis/enrich/profile_heat.h"
#include "proto/model/remarks/remark_table.h"

// Set the first two and zero the rest.
struct heat_notes {
    struct board *board;
    const struct remark_table *remarks;

    struct id_map asked;               // without a board
    ARRAY(struct heat_answer) answers; // by id in `asked`
    struct buffer value;
    struct arena arena;
};

// Before the meeting, and in this order. A function is a string of the remarks.
void heat_notes_ask_function(struct heat_notes *notes, uint32_t function);
void heat_notes_ask_line(struct heat_notes *notes, uint64_t file_key, uint32_t line);
void heat_notes_ask_loop(struct heat_notes *notes, uint64_t file_key, uint32_t line);
void heat_notes_tell(struct heat_notes *notes, const struct profile_heat *heat);

// NULL if the profile has no such function. Suffixes such as ".llvm.123" need not agree. It has no
// texts, and lasts as long as the notes.
const struct function_heat *heat_notes_function(struct heat_notes *notes, uint32_t function);

// Of a sample profile, over all functions. False if it has no record of the line.
bool heat_notes_line(const struct heat_notes *notes, uint64_t file_key, uint32_t line,
                     uint64_t *count);

// Of a recording: the last line of the shortest loop that starts at this one, or else that.
uint32_t heat_notes_end_of_loop(const struct heat_notes *notes, uint64_t file_key, uint32_t line);

void heat_notes_free(struct heat_notes *notes);
