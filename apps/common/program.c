#include "program.h"

#include "launch.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *program_name = "";
static char *command_line;

void print_message(const char *format, ...) {
    char *message = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    flockfile(stderr);
    fprintf(stderr, "%s: ", program_name);
    write_plain_lines(stderr, message);
    fputc('\n', stderr);
    funlockfile(stderr);
    free(message);
}

void require_argument(const struct argp_state *state, sluice_status status) {
    if (status == SLUICE_OK)
        return;
    print_message("%s", sluice_last_error());
    argp_state_help(state, stderr, ARGP_HELP_STD_ERR);
}

static sluice_status parse_with_flags(const struct argp *parser, int argc, char **argv,
                                      unsigned flags, void *input) {
    error_t error = argp_parse(parser, argc, argv, flags, NULL, input);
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

/* At exit, since argp ends the program itself after --help. */
static void check_standard_output(void) {
    errno = EIO;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    print_message("cannot write to standard output: %s", strerror(errno));
    _exit(EXIT_FAILURE);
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
    size_t length = 0;
    FILE *stream = open_memstream(&command_line, &length);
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
    program_name = name;
    argv[0] = (char *)name;
    argp_err_exit_status = EXIT_BAD_INPUT;
    argp_program_version_hook = print_version;
    /* A closed pipe or a file-size limit then fails the write, which is reported and tidied up. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, 0);
    atexit(check_standard_output);

    sluice_status status = keep_command_line(argc, argv);
    if (status == SLUICE_OK)
        status = launch_join();
    if (status == SLUICE_OK)
        status = subcommand_dispatch(table, argc, argv);
    free(command_line);
    if (status == SLUICE_OK) {
        launch_leave();
        return EXIT_SUCCESS;
    }
    print_message("%s", sluice_last_error());
    return status == SLUICE_ERROR_INPUT || status == SLUICE_ERROR_SINGULAR ? EXIT_BAD_INPUT
                                                                           : EXIT_FAILURE;
}
