#include "failure.h"

#include <string.h>

/* The end of the first place where the message has `words` on their own, or NULL. */
static const char *find_words(const char *words) {
    const char *message = sluice_last_error();
    size_t length = strlen(words);
    for (const char *at = message; (at = strstr(at, words)); at++)
        if ((at == message || at[-1] == ' ') && strchr(" ,;", at[length]))
            return at + length;
    return NULL;
}

static bool name_input(sluice_status status, const char *words, const poisson_input *input) {
    const char *message = sluice_last_error(), *end = find_words(words);
    if (end && input->info)
        sluice_fail(status, "%.*s (%s:%s)%s", (int)(end - message), message, input->info->file,
                    input->info->path, end);
    return end;
}

static void name_inputs(sluice_status status, const poisson_inputs *inputs) {
    static const char *const mentions[INPUT_COUNT][2] = {[SOURCE] = {"f"},
                                                         [COEFFICIENT] = {"k", "coefficient"},
                                                         [MASK] = {"mask"},
                                                         [GUESS] = {"guess"},
                                                         [WIDTHS] = {"widths", "width"}};
    for (int i = SOURCE; i < INPUT_COUNT; i++)
        if (!name_input(status, mentions[i][0], &inputs->of[i]) && mentions[i][1])
            name_input(status, mentions[i][1], &inputs->of[i]);
    for (int axis = 0; axis < MAX_AXES; axis++)
        for (int side = 0; side < SIDES; side++) {
            char words[32];
            snprintf(words, sizeof words, "%s face of axis %d", side_names[side], axis);
            name_input(status, words, &inputs->faces[axis][side]);
        }
}

static void name_option(sluice_status status, const char *words, const char *option) {
    const char *message = sluice_last_error(), *end = find_words(words);
    if (end)
        sluice_fail(status, "%.*s%s%s", (int)(end - strlen(words) - message), message, option, end);
}

sluice_status explain_failure(sluice_status status, const poisson_inputs *inputs) {
    if (status == SLUICE_ERROR_CONVERGENCE)
        return sluice_fail(status, "%s; raise %s--tol%s", sluice_last_error(),
                           find_words("rounding") ? "" : "--max-cycles or ",
                           inputs->grid.type == SLUICE_F32 ? ", or give --type f64" : "");
    name_option(status, "remove_mean", "--remove-mean");
    name_option(status, "the method", "--method");
    name_inputs(status, inputs);
    return status;
}
