/* A value, as given to each kind of option and setting, and as a name in what we write. */
#include "fuzz.h"
#include "parse.h"
#include "poisson/boundaries.h"

#include <escape.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 3 };

static bool parse_settings(const char *text) {
    static const char *const names[] = {"device-memory", "host-memory", "streams",      "movers",
                                        "threads",       "tile",        "reproducible", "math"};
    sluice_settings settings = sluice_settings_default();
    bool any = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        any |= accepted(sluice_settings_set(&settings, names[i], text));
    REQUIRE(settings.host_memory == SLUICE_AUTO || settings.host_memory > 0);
    REQUIRE(settings.streams <= SLUICE_MAX_STREAMS);
    return any;
}

static bool parse_lists(const char *text) {
    int64_t integers[CAPACITY];
    double reals[CAPACITY];
    int count = 0;
    bool are_integers = accepted(parse_integer_list("--a", text, 1, CAPACITY, integers, &count));
    for (int i = 0; are_integers && i < count; i++)
        REQUIRE(integers[i] >= 1);
    bool are_reals = accepted(parse_positive_list("--b", text, CAPACITY, reals, &count));
    for (int i = 0; are_reals && i < count; i++)
        REQUIRE(reals[i] > 0 && isfinite(reals[i]));
    REQUIRE(are_reals || !are_integers);
    return are_reals;
}

static bool parse_walls(const char *text) {
    boundaries walls = {0};
    return accepted(parse_boundary_letters(text, &walls)) ||
           accepted(parse_boundary_value(text, &walls));
}

static void check_written(void (*write)(FILE *, const char *), const char *text,
                          const char *forbidden) {
    char *written = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&written, &length);
    REQUIRE(stream);
    write(stream, text);
    REQUIRE(fclose(stream) == 0);
    REQUIRE(valid_text_length(written) == length && !strpbrk(written, forbidden));
    free(written);
}

bool fuzz(char *bytes, size_t count) {
    (void)count;
    check_written(write_markup_text, bytes, "<>\"'\x01\x1b");
    check_written(write_plain_text, bytes, "\n\r\x1b");
    check_written(write_valid_text, bytes, "");
    return parse_settings(bytes) + parse_lists(bytes) + parse_walls(bytes) > 0;
}
