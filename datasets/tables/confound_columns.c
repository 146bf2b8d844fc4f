#include "confound_columns.h"

#include "text.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const expansion_endings[EXPANSIONS] = {"", "_derivative1", "_power2",
                                                   "_derivative1_power2"};

enum { MOTIONS = 6, SIGNALS = 9, MAX_NAME = 256 };

static const char *const signals[SIGNALS] = {"trans_x",      "trans_y", "trans_z",
                                             "rot_x",        "rot_y",   "rot_z",
                                             "white_matter", "csf",     "global_signal"};

/* A preset takes signals from `first` to `end`, or numbered columns. */
typedef struct {
    const char *name;
    int first, end, expansions;
    const char *starts[2]; /* as fMRIPrep names them now, and did before */
    int64_t least, most;   /* of those columns */
} preset;

static const preset presets[] = {
    {"motion6", .end = MOTIONS, .expansions = 1},
    {"motion12", .end = MOTIONS, .expansions = 2},
    {"motion24", .end = MOTIONS, .expansions = EXPANSIONS},
    {"wm_csf", .first = MOTIONS, .end = SIGNALS - 1, .expansions = 1},
    {"global", .first = SIGNALS - 1, .end = SIGNALS, .expansions = 1},
    {"9p", .end = SIGNALS, .expansions = 1},
    {"36p", .end = SIGNALS, .expansions = EXPANSIONS},
    {"acompcor", .starts = {"a_comp_cor_"}, .least = 1, .most = 6},
    {"cosine", .starts = {"cosine"}, .least = 1, .most = INT64_MAX},
    {"aroma", .starts = {"aroma_motion_", "AROMAAggrComp"}, .least = 1, .most = INT64_MAX},
    {"spikes", .starts = {"motion_outlier"}, .most = INT64_MAX},
    {.name = "none"},
};

const char *sluice_confound_presets(void) {
    return "motion6, motion12, motion24, wm_csf, global, 9p, 36p, acompcor, cosine, aroma, spikes, "
           "all, none";
}

typedef struct {
    const sluice_table *table;
    regressors *chosen;
    bool (*taken)[EXPANSIONS]; /* of each column */
} chooser;

static void take(const chooser *state, int64_t column, int expansion) {
    if (!state->taken[column][expansion])
        state->chosen->list[state->chosen->count++] = (regressor){column, expansion};
    state->taken[column][expansion] = true;
}

/* Columns without names have numbers from 1. Old tables have X for trans_x. */
static sluice_status find_column(const sluice_table *table, const char *name, int64_t *column) {
    if (!table->names) {
        char *end = NULL;
        int64_t number = strtoll(name, &end, 10);
        *column = !*end && number >= 1 && number <= table->columns ? number - 1 : -1;
        return SLUICE_OK;
    }
    SLUICE_TRY(look_up_column(table, name, column));
    const char *axis = name_after(name, "trans");
    return *column < 0 && axis && strlen(axis) == 1 ? look_up_column(table, axis, column)
                                                    : SLUICE_OK;
}

/* Takes that column, or one that it can be worked out from. */
static sluice_status take_name(const chooser *state, const char *name, bool *found) {
    *found = false;
    for (int expansion = 0; expansion < EXPANSIONS && !*found; expansion++) {
        if (!has_ending(name, expansion_endings[expansion]))
            continue;
        char base[MAX_NAME] = "";
        APPEND(base, "%.*s", (int)(strlen(name) - strlen(expansion_endings[expansion])), name);
        int64_t column = -1;
        SLUICE_TRY(find_column(state->table, base, &column));
        *found = column >= 0;
        if (*found)
            take(state, column, expansion);
    }
    return SLUICE_OK;
}

/* Six columns without names are the motions, in an order that makes no difference to a fit. */
static sluice_status take_signals(const chooser *state, const preset *wanted) {
    const sluice_table *table = state->table;
    bool is_plain_motion = !table->names && table->columns == MOTIONS && wanted->end <= MOTIONS;
    for (int signal = wanted->first; signal < wanted->end; signal++)
        for (int expansion = 0; expansion < wanted->expansions; expansion++) {
            char name[MAX_NAME] = "";
            APPEND(name, "%s%s", signals[signal], expansion_endings[expansion]);
            bool found = true;
            if (is_plain_motion)
                take(state, signal, expansion);
            else
                SLUICE_TRY(take_name(state, name, &found));
            if (!found) {
                sluice_status status = fail_as_unknown(table, name, "");
                return sluice_fail(status, "for %s: %s", wanted->name, sluice_last_error());
            }
        }
    return SLUICE_OK;
}

bool is_numbered(const char *name, const char *start) {
    const char *number = start ? name_after(name, start) : NULL;
    return number && *number && !number[strspn(number, "0123456789")];
}

/* By their numbers, since the first components matter most wherever their columns are. */
static sluice_status take_numbered(const chooser *state, const preset *wanted) {
    const sluice_table *table = state->table;
    int64_t count = 0;
    for (int64_t column = 0; table->names && column < table->columns; column++)
        for (int age = 0; age < 2; age++) {
            const char *name = table->names[column], *start = wanted->starts[age];
            if (is_numbered(name, start) &&
                strtoll(name_after(name, start), NULL, 10) < wanted->most) {
                take(state, column, AS_IT_IS);
                count++;
            }
        }
    if (count >= wanted->least)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "%s has no columns such as %s01; leave out %s",
                       table->source->path, wanted->starts[0], wanted->name);
}

static sluice_status take_pattern(const chooser *state, const char *pattern) {
    const sluice_table *table = state->table;
    bool found = false;
    for (int64_t column = 0; column < table->columns; column++)
        if (fnmatch(pattern, table->names ? table->names[column] : "", FNM_CASEFOLD) == 0) {
            take(state, column, AS_IT_IS);
            found = true;
        }
    return found ? SLUICE_OK : fail_as_unknown(table, pattern, "");
}

static sluice_status take_item(const chooser *state, const char *item) {
    bool found = false;
    SLUICE_TRY(take_name(state, item, &found));
    if (found)
        return SLUICE_OK;
    for (size_t i = 0; i < sizeof presets / sizeof presets[0]; i++)
        if (names_match(item, presets[i].name))
            return presets[i].starts[0] ? take_numbered(state, &presets[i])
                                        : take_signals(state, &presets[i]);
    if (names_match(item, "all"))
        return take_pattern(state, "*");
    if (strpbrk(item, "*?["))
        return take_pattern(state, item);
    return fail_as_unknown(state->table, item, sluice_confound_presets());
}

static sluice_status take_items(const chooser *state, const char *names) {
    int64_t items = 0;
    for (const char *next = names; *(next += strspn(next, ", ")); next += strcspn(next, ",")) {
        size_t length = strcspn(next, ",");
        while (next[length - 1] == ' ')
            length--;
        char item[MAX_NAME] = "";
        APPEND(item, "%.*s", (int)length, next);
        SLUICE_TRY(take_item(state, item));
        items++;
    }
    if (items > 0)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "choose among the %" PRId64 " columns of %s with --regress: names, "
                       "patterns such as 'rot_*', or the presets %s",
                       state->table->columns, state->table->source->path,
                       sluice_confound_presets());
}

sluice_status choose_regressors(const sluice_table *table, const char *names, regressors *chosen) {
    *chosen = (regressors){.list = malloc(table->columns * EXPANSIONS * sizeof(regressor))};
    const chooser state = {table, chosen, calloc(table->columns, sizeof *state.taken)};
    sluice_status status =
        chosen->list && state.taken ? take_items(&state, names) : out_of_memory();
    free(state.taken);
    return status;
}
