/* A run of the `sluice` beside this program, from a file in the page cache to its output. */
#ifndef BENCH_WHOLE_COMMAND_H
#define BENCH_WHOLE_COMMAND_H

#include "scratch.h"
#include "sweep.h"

#include <sluice/results.h>

enum { MAX_OWN_WORDS = 20 };

typedef struct {
    scratch_path program, input, output;
    const sweep_point *point;
    json_t *summary; /* of the latest run, for the owner to release */
    double peak_bytes;
} whole_command;

/* Sets `program`. */
sluice_status whole_command_find(whole_command *command);

/* Runs `sluice WORD...` with the point's settings. A NULL ends `words`. */
sluice_status whole_command_time_words(whole_command *command, const char *const *words,
                                       double *seconds);

/* Runs `sluice NAME INPUT OPTION... -o OUTPUT` with the point's settings. A NULL ends `options`. */
sluice_status whole_command_time(whole_command *command, const char *name,
                                 const char *const *options, double *seconds);

/* Of the output's /matrix. */
sluice_status whole_command_open_matrix(const whole_command *command, sluice_csr *matrix);

/* Gives the row the latest summary, its phases as a note, its memory and the sizes of the files. */
void whole_command_describe(const whole_command *command, json_t *row);

/* A timed_call: reads the input. */
sluice_status whole_command_read(void *command, double *seconds);

/* Starting up, with the cards if the latest run used them, reading the input and writing as many
 * bytes as the output has. */
sluice_status whole_command_set_floor(whole_command *command, json_t *row);

/* The columns of what those two set. */
#define WHOLE_COMMAND_COLUMNS                                                                      \
    {"input", "input_bytes", CELL_BYTES}, {"output", "output_bytes", CELL_BYTES},                  \
        {"start-up", "start_up_seconds", CELL_DURATION}, {"read", "read_seconds", CELL_DURATION},  \
        {"write", "write_seconds", CELL_DURATION}, {"floor", "floor_seconds", CELL_DURATION}, {    \
        "of floor", "floor_ratio", CELL_RATIO                                                      \
    }

#endif
