#include "program.h"

#include "launch.h"
#include "text.h"
#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <text_stream.h>
#include <unistd.h>

static const char *program_name = "";
static char *command_line;
static bool is_out_of_time;

/* What argp says while it parses. It ends the program after a wrong call, which all ranks have
 * probably made. */
static struct {
    FILE *true_stderr; /* NULL unless the messages are being held */
    char *text;
} held;

static void write_message(FILE *stream, const char *message) {
    flockfile(stream);
    fprintf(stream, "%s: ", program_name);
    write_plain_lines(stream, message);
    fputc('\n', stream);
    funlockfile(stream);
}

void print_message(const char *format, ...) {
    if (!held.true_stderr && (sluice_ranks_index(launch_ranks()) > 0 || watch_has_failure()))
        return;
    char *message = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    write_message(stderr, message);
    free(message);
}

sluice_status program_stop_in_time(const char *limit, const char *advice) {
    is_out_of_time = true;
    return sluice_fail(SLUICE_ERROR_CONVERGENCE, "stopped unfinished, ahead of %s: %s", limit,
                       advice);
}

int program_fail(sluice_status status) {
    int exit_status = is_out_of_time ? EXIT_TIME_LIMIT
                      : status == SLUICE_ERROR_INPUT || status == SLUICE_ERROR_SINGULAR
                          ? EXIT_BAD_INPUT
                          : EXIT_FAILURE;
    char text[MAX_FAILURE_TEXT] = "";
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    if (stream) {
        write_message(stream, sluice_last_error());
        fclose(stream);
    }
    if (!watch_fail(exit_status, text))
        write_message(stderr, sluice_last_error());
    return exit_status;
}

static void hold_messages(void) {
    FILE *stream = launch_ranks() ? text_stream_open(&held.text) : NULL;
    if (stream) {
        held.true_stderr = stderr;
        stderr = stream;
    }
}

static void release_messages(int exit_status) {
    if (!held.true_stderr)
        return;
    fclose(stderr);
    stderr = held.true_stderr;
    held.true_stderr = NULL;
    if (exit_status != EXIT_SUCCESS)
        watch_fail(exit_status, held.text);
    else if (sluice_ranks_index(launch_ranks()) == 0)
        fputs(held.text, stderr);
    free(held.text);
}

void require_argument(const struct argp_state *state, sluice_status status) {
    if (status == SLUICE_OK)
        return;
    print_message("%s", sluice_last_error());
    argp_state_help(state, stderr, ARGP_HELP_STD_ERR);
}

static sluice_status parse_with_flags(const struct argp *parser, int argc, char **argv,
                                      unsigned flags, void *input) {
    hold_messages();
    error_t error = argp_parse(parser, argc, argv, flags, NULL, input);
    release_messages(EXIT_SUCCESS);
    if (error)
        return sluice_fail(SLUICE_ERROR_MEMORY, "cannot parse the arguments: %s", strerror(error));
    return SLUICE_OK;
}

sluice_status parse_arguments(const struct argp *parser, int argc, char **argv, void *input) {
    return parse_with_flags(parser, argc, argv, 0, input);
}

typedef struct {
    const subcommand_table *table;
    const subcommand *chosen;
    int position; /* of its name in argv */
} selection;

static sluice_status select_entry(selection *found, const char *name) {
    const subcommand_table *table = found->table;
    for (size_t i = 0; name && i < table->count; i++)
        if (strcmp(table->entries[i].name, name) == 0) {
            found->chosen = &table->entries[i];
            return SLUICE_OK;
        }
    if (name)
        sluice_fail(SLUICE_ERROR_INPUT, "'%s' is not a %s; give one of:", name, table->placeholder);
    else
        sluice_fail(SLUICE_ERROR_INPUT, "%s is missing; give one of:", table->placeholder);
    for (size_t i = 0; i < table->count; i++)
        sluice_fail(SLUICE_ERROR_INPUT, "%s%s %s", sluice_last_error(), i ? "," : "",
                    table->entries[i].name);
    return SLUICE_ERROR_INPUT;
}

static error_t parse_entry_name(int key, char *argument, struct argp_state *state) {
    selection *found = state->input;
    if (key != ARGP_KEY_ARG && key != ARGP_KEY_NO_ARGS)
        return ARGP_ERR_UNKNOWN;
    require_argument(state, select_entry(found, argument));
    found->position = state->next - 1;
    state->next = state->argc; /* the rest is the entry's */
    return 0;
}

enum { MAX_ENTRIES = 62, MAX_NAME = 128 };

sluice_status subcommand_dispatch(const subcommand_table *table, int argc, char **argv) {
    char usage[MAX_NAME];
    char heading[MAX_NAME];
    snprintf(usage, sizeof usage, "%s [ARGUMENT...]", table->placeholder);
    snprintf(heading, sizeof heading, "%s is one of:", table->placeholder);
    struct argp_option listing[MAX_ENTRIES + 2] = {{.doc = heading, .group = 1}};
    for (size_t i = 0; i < table->count && i < MAX_ENTRIES; i++)
        listing[i + 1] = (struct argp_option){.name = table->entries[i].name,
                                              .flags = OPTION_DOC | OPTION_NO_USAGE,
                                              .doc = table->entries[i].summary,
                                              .group = 1};
    const struct argp parser = {
        .options = listing, .parser = parse_entry_name, .args_doc = usage, .doc = table->doc};
    selection found = {.table = table};
    SLUICE_TRY(parse_with_flags(&parser, argc, argv, ARGP_IN_ORDER, &found));

    char full_name[MAX_NAME];
    snprintf(full_name, sizeof full_name, "%s %s", argv[0], found.chosen->name);
    char **words = argv + found.position;
    char *own_name = words[0];
    words[0] = full_name;
    sluice_status status = found.chosen->run(argc - found.position, words);
    words[0] = own_name;
    return status;
}

static void print_version(FILE *stream, struct argp_state *state) {
    (void)state;
    fprintf(stream, "%s %s\n", program_name, sluice_version());
}

/* At exit, since argp ends the program itself after --help or a wrong call. */
static void conclude(int exit_status, void *unused) {
    (void)unused;
    release_messages(exit_status);
    int final_status = exit_status;
    errno = EIO;
    if (fflush(stdout) != 0 || ferror(stdout))
        final_status = program_fail(
            sluice_fail(SLUICE_ERROR_IO, "cannot write to standard output: %s", strerror(errno)));
    final_status = launch_leave(final_status);
    if (final_status != exit_status)
        _exit(final_status);
}

/* Otherwise an output could get a closed stream's number, and messages would land in its data. */
static void occupy_closed_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY); /* so that writes still fail */
}

static void write_shell_word(FILE *stream, const char *word) {
    if (word[0] && !strpbrk(word, " \t\n!\"#$&'()*;<>?[\\]`{|}~")) {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(*word, stream);
    fputc('\'', stream);
}

/* Before argp reorders the words. */
static sluice_status keep_command_line(int argc, char **argv) {
    FILE *stream = text_stream_open(&command_line);
    for (int i = 0; stream && i < argc; i++) {
        fputs(i ? " " : "", stream);
        write_shell_word(stream, argv[i]);
    }
    if (!stream || fclose(stream) != 0)
        return sluice_fail(SLUICE_ERROR_MEMORY, "out of memory");
    return SLUICE_OK;
}

const char *program_command_line(void) {
    return command_line;
}

int program_main(const char *name, const subcommand_table *table, int argc, char **argv) {
    occupy_closed_streams();
    watch_json_memory();
    program_name = name;
    argp_err_exit_status = EXIT_BAD_INPUT;
    argp_program_version_hook = print_version;
    /* A closed pipe or a file-size limit then fails the write, which is reported and tidied up. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, 0);

    sluice_status status = launch_join(argc, argv);
    on_exit(conclude, NULL); /* after MPI's own handlers, so that it runs before them */
    argv[0] = (char *)name;
    if (status == SLUICE_OK)
        status = keep_command_line(argc, argv);
    if (status == SLUICE_OK)
        status = subcommand_dispatch(table, argc, argv);
    free(command_line);
    return status == SLUICE_OK ? EXIT_SUCCESS : program_fail(status);
}
