/* A program of subcommands: dispatch, messages and exit statuses. */
#ifndef APPS_PROGRAM_H
#define APPS_PROGRAM_H

#include <argp.h>
#include <sluice/status.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_BAD_INPUT = 2, EXIT_TIME_LIMIT = 75 /* EX_TEMPFAIL */ };

/* `run` gets the words from its own name on, with an argv[0] such as "sluice gemm". It fails
 * through sluice_fail(), and program_main() prints the message. */
typedef struct {
    const char *name;
    const char *summary; /* one line of --help */
    sluice_status (*run)(int argc, char **argv);
} subcommand;

typedef struct {
    const char *placeholder; /* for --help, such as "COMMAND" */
    const char *doc;         /* as in argp: the text after a '\v' follows the list */
    const subcommand *entries;
    size_t count;
} subcommand_table;

/* Runs the entry that the first argument names. An entry may dispatch in turn. */
sluice_status subcommand_dispatch(const subcommand_table *table, int argc, char **argv);

/* All of main(). Returns 0, EXIT_BAD_INPUT for SLUICE_ERROR_INPUT and SLUICE_ERROR_SINGULAR, or 1
 * for any other failure, which includes a failed write to standard output. */
int program_main(const char *name, const subcommand_table *table, int argc, char **argv);

/* The call as it was made, quoted as for a shell. */
const char *program_command_line(void);

/* argp_parse(). A wrong call ends the program with EXIT_BAD_INPUT. */
sluice_status parse_arguments(const struct argp *parser, int argc, char **argv, void *input);

/* Within an argp parser: if `status` is a failure, ends the program with its message. */
void require_argument(const struct argp_state *state, sluice_status status);

/* The same, for a mistake that the parser finds itself. */
#define REFUSE_ARGUMENTS(state, ...) require_argument(state, REFUSAL(__VA_ARGS__))
#define REFUSAL(...) sluice_fail(SLUICE_ERROR_INPUT, __VA_ARGS__)

/* Puts `subject` in front of the message, if `status` is a failure. */
static inline sluice_status explain(const char *subject, sluice_status status) {
    return status == SLUICE_OK ? status
                               : sluice_fail(status, "%s: %s", subject, sluice_last_error());
}

/* A line on standard error, after the program's name. Of a job's ranks, only the first prints. */
void print_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A failure that says that `limit` is near, after which the exit status is EXIT_TIME_LIMIT. */
sluice_status program_stop_in_time(const char *limit, const char *advice);

/* Tells of the latest failure, as program_main() does, and returns its exit status. Under a
 * launcher this ends the job, at any moment from now on, and only the first call counts. */
int program_fail(sluice_status status);

#endif
