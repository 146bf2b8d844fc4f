#include "checks.h"

#include <stdlib.h>
#include <string.h>

bool has_all(const char *text, const char *const *words) {
    for (; *words; words++)
        if (!strstr(text, *words)) {
            printf("\nno \"%s\" in: %.2000s\n", *words, text);
            return false;
        }
    return true;
}

const char *output_of_success(const outcome *result, const char *file, unsigned line) {
    if (result->status != 0)
        printf("\n%s:%u: status %d: %s\n", file, line, result->status, result->err);
    CU_assertImplementation(result->status == 0, line, "the command succeeds", file, "", CU_TRUE);
    return result->out;
}

json_t *parse_object(const char *text) {
    static json_t *latest;
    json_decref(latest);
    latest = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(latest))
        printf("\nnot a JSON object: %s\n", text);
    CU_ASSERT_FATAL(json_is_object(latest));
    return latest;
}

bool has_fields(const json_t *object, const char *expected) {
    char text[1024];
    snprintf(text, sizeof text, "%s", expected);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *fields = json_loads(text, 0, NULL);
    bool found = json_object_size(fields) > 0;
    for (void *at = json_object_iter(fields); at; at = json_object_iter_next(fields, at))
        found &= json_equal(json_object_iter_value(at),
                            json_object_get(object, json_object_iter_key(at)));
    json_decref(fields);
    if (!found) {
        printf("\nno %s in: ", text);
        json_dumpf(object, stdout, 0);
    }
    return found;
}

int64_t integer_field(const json_t *object, const char *key) {
    CU_ASSERT(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

double real_field(const json_t *object, const char *key) {
    CU_ASSERT(json_is_real(json_object_get(object, key)));
    return json_real_value(json_object_get(object, key));
}

const char *grid_budgets(void) {
    return strstr(tested_devices(), "cuda") ? "--host-memory 8M --device-memory 64M"
                                            : "--host-memory 2M --device-memory 2M";
}

static const char list_folder[] = "find . -type f -exec cksum {} + -o -print | sort";
static char remembered[MAX_OUTPUT];

void remember_folder(void) {
    snprintf(remembered, sizeof remembered, "%s", SUCCEED("%s", list_folder));
}

bool folder_is_unchanged(void) {
    const char *now = SUCCEED("%s", list_folder);
    bool same = strcmp(now, remembered) == 0;
    if (!same)
        printf("\nthe folder was:\n%sand is:\n%s", remembered, now);
    return same;
}

bool is_refused(int status, const char *command, const char *const *words) {
    remember_folder();
    const outcome *result = shell("%s", command);
    bool refused = result->status == status && !result->out[0] && has_all(result->err, words);
    if (!refused)
        printf("\n%s\nstatus %d: %s%s\n", command, result->status, result->out, result->err);
    return folder_is_unchanged() && refused;
}
