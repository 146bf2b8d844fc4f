#include <sluice/parameters.h>

#include <errno.h>
#include <math.h>
#include <out_of_memory.h>
#include <spelling.h>
#include <string.h>

#define SPACES " \t"

struct sluice_parameters {
    const sluice_parameter_table *table;
    bool *is_set; /* lies after the values */
    double values[];
};

#define ENTRY_BYTES (sizeof(double) + sizeof(bool))

static sluice_status refuse_null(const char *call) {
    sluice_fail(SLUICE_ERROR_INPUT, "%s was given NULL", call);
    return SLUICE_ERROR_INPUT;
}

sluice_status sluice_parameters_create(const sluice_parameter_table *table,
                                       sluice_parameters **parameters) {
    if (!table || !parameters)
        return refuse_null(__func__);
    *parameters = calloc(1, sizeof **parameters + table->count * ENTRY_BYTES);
    if (!*parameters)
        return out_of_memory();
    (*parameters)->table = table;
    (*parameters)->is_set = (bool *)((*parameters)->values + table->count);
    for (int i = 0; i < table->count; i++)
        (*parameters)->values[i] = table->entries[i].standard;
    return SLUICE_OK;
}

sluice_status sluice_parameters_copy(const sluice_parameters *parameters,
                                     sluice_parameters **copy) {
    if (!parameters || !copy)
        return refuse_null(__func__);
    SLUICE_TRY(sluice_parameters_create(parameters->table, copy));
    memcpy((*copy)->values, parameters->values, parameters->table->count * ENTRY_BYTES);
    return SLUICE_OK;
}

void sluice_parameters_destroy(sluice_parameters *parameters) {
    free(parameters);
}

const sluice_parameter_table *sluice_parameters_table(const sluice_parameters *parameters) {
    return parameters->table;
}

const double *sluice_parameters_values(const sluice_parameters *parameters) {
    return parameters->values;
}

bool sluice_parameters_is_set(const sluice_parameters *parameters, int index) {
    return index >= 0 && index < parameters->table->count && parameters->is_set[index];
}

/* Spaces around `text` do not count. */
static bool is_word(const char *text, const char *word) {
    text += strspn(text, SPACES);
    size_t length = strlen(word);
    return strncasecmp_l(text, word, length, plain_locale()) == 0 &&
           !text[length + strspn(text + length, SPACES)];
}

sluice_status sluice_parameters_find(const sluice_parameter_table *table, const char *name,
                                     int *index) {
    if (!table || !name || !index)
        return refuse_null(__func__);
    for (*index = 0; *index < table->count; ++*index)
        if (is_word(name, table->entries[*index].name))
            return SLUICE_OK;
    suggestion best = NO_SUGGESTION;
    for (int i = 0; i < table->count; i++)
        consider_spelling(&best, name, table->entries[i].name, strlen(table->entries[i].name));
    sluice_fail(SLUICE_ERROR_INPUT, "there is no parameter '%.80s'; the nearest name is %.*s", name,
                best.length, best.name);
    return SLUICE_ERROR_INPUT;
}

static bool allows(const sluice_parameter *entry, double value) {
    int choices = 0;
    while (entry->choices && entry->choices[choices])
        choices++;
    if (entry->choices)
        return value >= 0 && value < choices && value == floor(value);
    return value >= entry->least && value <= entry->most &&
           (!entry->whole || value == floor(value));
}

static sluice_status refuse(const sluice_parameter *entry, const char *given, const char *advice) {
    sluice_fail(SLUICE_ERROR_INPUT, "%s is '%.80s'; give", entry->name, given);
    if (!entry->choices)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s a %snumber from %s to %s%s%s%s",
                           sluice_last_error(), entry->whole ? "whole " : "",
                           exact_number(entry->least).text, exact_number(entry->most).text,
                           *entry->unit ? ", in " : "", entry->unit, advice);
    for (int i = 0; entry->choices[i]; i++)
        sluice_fail(SLUICE_ERROR_INPUT, "%s%s %s", sluice_last_error(),
                    i ? "," : " one of:", entry->choices[i]);
    return SLUICE_ERROR_INPUT;
}

static sluice_status assign(sluice_parameters *parameters, int index, double value,
                            const char *given) {
    const sluice_parameter *entry = &parameters->table->entries[index];
    if (!allows(entry, value))
        return refuse(entry, given, "");
    parameters->values[index] = value == 0 ? 0 : value; /* never -0 */
    parameters->is_set[index] = true;
    return SLUICE_OK;
}

sluice_status sluice_parameters_set(sluice_parameters *parameters, const char *name, double value) {
    if (!parameters)
        return refuse_null(__func__);
    int index;
    SLUICE_TRY(sluice_parameters_find(parameters->table, name, &index));
    return assign(parameters, index, value, exact_number(value).text);
}

sluice_status sluice_parameters_parse(sluice_parameters *parameters, const char *name,
                                      const char *text) {
    if (!parameters || !text)
        return refuse_null(__func__);
    int index;
    SLUICE_TRY(sluice_parameters_find(parameters->table, name, &index));
    const sluice_parameter *entry = &parameters->table->entries[index];
    if (entry->choices) {
        int choice = 0;
        while (entry->choices[choice] && !is_word(text, entry->choices[choice]))
            choice++;
        return assign(parameters, index, choice, text);
    }
    char *end = NULL;
    errno = 0;
    double value = strtod_l(text, &end, plain_locale());
    if (end == text || (errno && isinf(value)))
        return refuse(entry, text, "");
    if (!is_word(end, "") && !is_word(end, entry->unit))
        return refuse(entry, text,
                      *end == ',' ? ", with a point for decimals and no comma"
                                  : ", with nothing after the number");
    return assign(parameters, index, value, text);
}
