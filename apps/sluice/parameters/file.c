#include "file.h"

#include "lines.h"
#include "parse.h"
#include "program.h"

#include <spelling.h>
#include <string.h>

typedef struct {
    int line; /* or 0 */
    const char *value;
} earlier_setting;

/* Keys are numbered through the table's entries, and then the command's own. */
typedef struct {
    job *run;
    const own_keys *own;
    sluice_parameters *parameters;
    const char *path;
    earlier_setting *earlier; /* for each key */
    int64_t count;
} settings;

static sluice_status destroy_parameters(void *parameters) {
    sluice_parameters_destroy(parameters);
    return SLUICE_OK;
}

sluice_status own_parameters(job *run, sluice_parameters *parameters) {
    return job_keep(run, destroy_parameters, parameters);
}

static int table_size(const settings *to) {
    return sluice_parameters_table(to->parameters)->count;
}

static int key_count(const settings *to) {
    return table_size(to) + to->own->count;
}

static const char *key_name(const settings *to, int key) {
    return key < table_size(to) ? sluice_parameters_table(to->parameters)->entries[key].name
                                : to->own->keys[key - table_size(to)].name;
}

/* Or -1. */
static int key_named(const settings *to, const char *name) {
    int key = key_count(to) - 1;
    while (key >= 0 && strcasecmp(name, key_name(to, key)) != 0)
        key--;
    return key;
}

static sluice_status find_key(const settings *to, const char *name, int *key) {
    *key = key_named(to, name);
    if (*key >= 0)
        return SLUICE_OK;
    suggestion best = NO_SUGGESTION;
    for (int other = 0; other < key_count(to); other++)
        consider_spelling(&best, name, key_name(to, other), strlen(key_name(to, other)));
    REFUSAL("there is no parameter '%.80s'; the nearest name is %.*s", name, best.length,
            best.name);
    return SLUICE_ERROR_INPUT;
}

/* A name that is whole by itself counts under any heading. But a number for a path is more likely
 * a parameter under a misspelt one. */
static bool stands_alone(const settings *to, const char *name, const char *value) {
    int key = key_named(to, name);
    if (key >= table_size(to) && to->own->keys[key - table_size(to)].is_path)
        return scan_reals(value, 1, &(double){0}) == 0;
    return key >= 0 || strchr(name, '.');
}

static sluice_status set_key(const settings *to, int key, const char *value) {
    if (key < table_size(to))
        return sluice_parameters_parse(to->parameters, key_name(to, key), value);
    const own_key *own = &to->own->keys[key - table_size(to)];
    if (!*value)
        return REFUSAL("%s has no value; give one such as %s", own->name, own->example);
    if (own->is_path && to->path && value[0] != '/')
        SLUICE_TRY(job_format(to->run, &value, "%.*s%s", (int)(basename(to->path) - to->path),
                              to->path, value));
    return to->own->take(to->own->data, key - table_size(to), own->name, value);
}

static sluice_status take_line(void *data, int line, const char *section, const char *name,
                               const char *value) {
    settings *to = data;
    const char *full = NULL;
    int key;
    SLUICE_TRY(job_format(to->run, &full, "%s%s%s", section, *section ? "." : "", name));
    SLUICE_TRY(job_format(to->run, &value, "%s", value));
    bool is_alone = key_named(to, full) < 0 && stands_alone(to, name, value);
    SLUICE_TRY(find_key(to, is_alone ? name : full, &key));
    bool in_table = key < table_size(to);
    const double *values = sluice_parameters_values(to->parameters);
    double before = in_table ? values[key] : 0;
    SLUICE_TRY(set_key(to, key, value));
    earlier_setting *earlier = &to->earlier[key];
    if (earlier->line && (in_table ? values[key] != before
                                   : !to->own->keys[key - table_size(to)].repeats &&
                                         strcmp(value, earlier->value) != 0))
        return REFUSAL("%s is '%s', but '%s' on line %d; remove one of them", key_name(to, key),
                       value, earlier->value, earlier->line);
    *earlier = (earlier_setting){line, value};
    to->count++;
    return SLUICE_OK;
}

sluice_status read_parameter_file(job *run, const char *path, const own_keys *own,
                                  sluice_parameters *parameters) {
    settings to = {.run = run, .own = own, .parameters = parameters, .path = path};
    JOB_ALLOCATE(run, to.earlier, key_count(&to));
    SLUICE_TRY(visit_ini_file(path, take_line, &to));
    if (to.count == 0)
        print_message("warning: %s sets nothing", path);
    job_summarise_input(run, "parameters",
                        &(file_content){path, NULL, 1, &to.count, "settings", NULL});
    return job_spare_file(run, path);
}

static sluice_status copy_trimmed(job *run, const char *start, const char *end, const char **copy) {
    start += strspn(start, " \t");
    while (end > start && isblank((unsigned char)end[-1]))
        end--;
    return job_format(run, copy, "%.*s", (int)(end - start), start);
}

sluice_status split_setting(job *run, const char *option, const char *text, const char **key,
                            const char **value) {
    const char *sign = strchr(text, '=');
    if (!sign) {
        REFUSAL("%s is '%s'; give a parameter's name, then = and its value", option, text);
        return SLUICE_ERROR_INPUT;
    }
    SLUICE_TRY(copy_trimmed(run, text, sign, key));
    return copy_trimmed(run, sign + 1, sign + strlen(sign), value);
}

sluice_status apply_setting(job *run, const char *text, const own_keys *own,
                            sluice_parameters *parameters) {
    const settings to = {.run = run, .own = own, .parameters = parameters};
    const char *name = NULL, *value = NULL;
    int key;
    SLUICE_TRY(split_setting(run, "--set", text, &name, &value));
    sluice_status status = find_key(&to, name, &key);
    return explain("--set", status == SLUICE_OK ? set_key(&to, key, value) : status);
}

sluice_status apply_key_options(const own_keys *own, const char *const *values, int count) {
    for (int key = 0; key < count; key++) {
        char option[32];
        snprintf(option, sizeof option, "--%s", own->keys[key].name);
        if (values[key])
            SLUICE_TRY(own->take(own->data, key, option, values[key]));
    }
    return SLUICE_OK;
}
