/* An INI file, and its values as parameters. */
#include "fuzz.h"
#include "parameters/lines.h"

#include <math.h>
#include <sluice/parameters.h>
#include <string.h>

static const sluice_parameter entries[] = {
    {.name = "rate", .unit = "1/h", .most = INFINITY},
    {.name = "count", .unit = "", .least = -5, .most = 100, .whole = true},
    {.name = "kind", .unit = "", .most = 1, .choices = (const char *const[]){"rest", "cut", NULL}}};
static const sluice_parameter_table table = {entries, sizeof entries / sizeof *entries};

static sluice_status take(void *parameters, int line, const char *section, const char *name,
                          const char *value) {
    REQUIRE(line > 0 && !strpbrk(section, "\r\n") && !strpbrk(value, "\r\n"));
    return sluice_parameters_parse(parameters, name, value);
}

bool fuzz(char *bytes, size_t count) {
    sluice_parameters *parameters = NULL;
    REQUIRE(sluice_parameters_create(&table, &parameters) == SLUICE_OK);
    bool is_read = accepted(visit_ini_file(saved("study.ini", bytes, count), take, parameters));
    const double *values = sluice_parameters_values(parameters);
    for (int i = 0; i < table.count; i++)
        REQUIRE(values[i] >= entries[i].least && values[i] <= entries[i].most);
    sluice_parameters_destroy(parameters);
    return is_read;
}
