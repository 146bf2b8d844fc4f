/* The options that the subcommands have in common. */
#ifndef APPS_OPTIONS_H
#define APPS_OPTIONS_H

#include <argp.h>
#include <sluice/datasets.h>

typedef struct {
    sluice_settings settings;
    sluice_input_options input; /* its order is the output's too */
    const char *output, *report;
    const char *xdmf; /* no option: the job names it after the output */
    bool force, json;
    double time_limit, record_seconds;          /* either may be INFINITY */
    bool asks_for_time_limit, asks_for_records; /* and those are not just the defaults */
} common_options;

/* What a subcommand does, and so which options it takes. */
enum {
    READS_FILES = 1,
    WRITES_FILE = 2,
    READS_COMPLEX = 4,
    WRITES_XDMF = 8,
    SPREADS = 16,
    USES_INT8 = 32, /* the summary gives their share of the arithmetic */
    STOPS_IN_TIME = 64,
    KEEPS_RECORDS = 128,
    ENDS_WITH_CARD = 256 /* if that is lost: it has a state there, or keeps to a clock */
};

/* Keys for a subcommand's own long options start here. */
enum { FIRST_OPTION = 0x100 };

/* Parses the common options together with those of `own`, whose input is `arguments`. */
sluice_status parse_command_line(const struct argp *own, void *arguments, int abilities, int argc,
                                 char **argv, common_options *options);

/* Of a key that the list has. */
static inline const struct argp_option *option_with_key(const struct argp_option *option, int key) {
    while (option->key != key)
        option++;
    return option;
}

static inline const char *long_name_of(const struct argp_option *options, int key) {
    return option_with_key(options, key)->name;
}

/* For --type: f32 or f64. */
sluice_status parse_real_type(const char *text, sluice_type *type);

const char *type_name(sluice_type type);

#endif
