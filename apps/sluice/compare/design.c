#include "design.h"

#include "job/tables.h"
#include "program.h"
#include "spelling.h"
#include "text.h"

#include <inttypes.h>
#include <sluice/tables.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    job *run;
    const compare_arguments *asked;
    const sluice_table *table;
    bool *is_used, *is_factor; /* of each of the table's columns */
    int64_t terms;             /* the model's columns */
    double *values;
    const char *names[SLUICE_MAX_DESIGN_COLUMNS];
} reading;

typedef struct {
    int64_t count;
    const char **items;
} word_list;

static const char *cell_of(const reading *from, int64_t row, int64_t column) {
    return from->table->cells[row * from->table->columns + column];
}

static sluice_status split_words(job *run, const char *text, word_list *list) {
    *list = (word_list){0};
    const char *copy = NULL;
    SLUICE_TRY(job_format(run, &copy, "%s", text ? text : ""));
    JOB_ALLOCATE(run, list->items, (int64_t)strlen(copy));
    char *rest = NULL;
    for (char *word = strtok_r((char *)copy, ",", &rest); word; word = strtok_r(NULL, ",", &rest))
        list->items[list->count++] = word + strspn(word, " ");
    return SLUICE_OK;
}

/* Cut short where it is long. */
static short_text join_words(const word_list *list) {
    short_text words = {""};
    size_t used = 0;
    for (int64_t i = 0; i < list->count && used < sizeof words.text; i++)
        used += snprintf(words.text + used, sizeof words.text - used, "%s%s", i > 0 ? ", " : "",
                         list->items[i]);
    if (used >= sizeof words.text)
        memcpy(words.text + sizeof words.text - sizeof "...", "...", sizeof "...");
    return words;
}

static sluice_status use_column(const reading *from, const char *role, const char *name,
                                int64_t *column) {
    SLUICE_TRY(explain(role, sluice_table_find(from->table, name, column)));
    if (from->is_used[*column])
        return REFUSAL("%s: the column %s is already in use; name each column once", role, name);
    from->is_used[*column] = true;
    for (int64_t row = 0; row < from->table->rows; row++)
        SLUICE_TRY(sluice_table_require(from->table, row, *column));
    return SLUICE_OK;
}

static int alphabetically(const void *first, const void *second) {
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    int order = strcasecmp(a, b);
    return order != 0 ? order : strcmp(a, b);
}

static sluice_status find_levels(const reading *from, int64_t column, word_list *levels) {
    int64_t rows = from->table->rows;
    const char **items = NULL;
    JOB_ALLOCATE(from->run, items, rows);
    for (int64_t row = 0; row < rows; row++)
        items[row] = cell_of(from, row, column);
    qsort((void *)items, rows, sizeof *items, alphabetically);
    *levels = (word_list){1, items};
    for (int64_t row = 1; row < rows; row++)
        if (strcmp(items[row], items[levels->count - 1]) != 0)
            items[levels->count++] = items[row];
    const char *pair[2];
    SLUICE_TRY(find_lookalikes(from->run, items, levels->count, pair));
    if (pair[0])
        return REFUSAL("%s has both '%s' and '%s' in the column %s; spell them alike, in one case "
                       "and with accents stored in one way (Unicode's NFC or NFD)",
                       from->asked->design, pair[0], pair[1], from->table->names[column]);
    return SLUICE_OK;
}

static sluice_status add_term(reading *from, const char *name, double **values) {
    if (from->terms == SLUICE_MAX_DESIGN_COLUMNS)
        return REFUSAL("with %s the model has more than %d terms; leave out covariates", name,
                       SLUICE_MAX_DESIGN_COLUMNS);
    from->names[from->terms] = name;
    *values = from->values + from->terms++ * from->table->rows;
    return SLUICE_OK;
}

/* Sites and diagnoses are often numbered. With two of them it makes no difference. */
static bool looks_like_codes(const double *values, int64_t count) {
    enum { MOST_CODE = 9 };
    unsigned seen = 0;
    for (int64_t row = 0; row < count; row++) {
        if (!(values[row] >= 0 && values[row] <= MOST_CODE) || values[row] != (int)values[row])
            return false;
        seen |= 1U << (int)values[row];
    }
    return __builtin_popcount(seen) > 2;
}

static sluice_status add_numbers(reading *from, int64_t column) {
    double *values = NULL;
    SLUICE_TRY(add_term(from, from->table->names[column], &values));
    for (int64_t row = 0; values && row < from->table->rows; row++)
        if (sluice_table_number(from->table, row, column, &values[row]) != SLUICE_OK)
            return REFUSAL("%s. If the column holds categories, name it in --factors",
                           sluice_last_error());
    if (values && looks_like_codes(values, from->table->rows))
        summary_line(
            job_summary(from->run), "note",
            "%s is taken as a quantity; if its numbers stand for categories, name it in --factors",
            from->table->names[column]);
    return SLUICE_OK;
}

static sluice_status add_level(reading *from, int64_t column, const char *level) {
    const char *name = NULL;
    double *values = NULL;
    SLUICE_TRY(job_format(from->run, &name, "%s=%s", from->table->names[column], level));
    SLUICE_TRY(add_term(from, name, &values));
    for (int64_t row = 0; values && row < from->table->rows; row++)
        values[row] = strcmp(cell_of(from, row, column), level) == 0;
    return SLUICE_OK;
}

/* One number makes it so, or a stray word would turn ages into categories. */
static bool is_numeric(const reading *from, int64_t column) {
    for (int64_t row = 0; !from->is_factor[column] && row < from->table->rows; row++)
        if (sluice_table_number(from->table, row, column, &(double){0}) == SLUICE_OK)
            return true;
    return false;
}

static sluice_status find_factor(const reading *from, int64_t column, word_list *levels) {
    SLUICE_TRY(find_levels(from, column, levels));
    if (levels->count > 1 && levels->count < from->table->rows)
        return SLUICE_OK;
    return REFUSAL("%s has %s value of %s in every row (%s); a model cannot use that column",
                   from->asked->design, levels->count == 1 ? "the same" : "another",
                   from->table->names[column], join_words(levels).text);
}

static bool has_word(const word_list *list, const char *word) {
    for (int64_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], word) == 0)
            return true;
    return false;
}

static sluice_status choose_levels(const reading *from, const word_list *levels, word_list *pair) {
    SLUICE_TRY(split_words(from->run, from->asked->levels, pair));
    if (!from->asked->levels && levels->count == 2) {
        JOB_ALLOCATE(from->run, pair->items, pair->count = 2);
        pair->items[0] = levels->items[1];
        pair->items[1] = levels->items[0];
    }
    if (pair->count == 2 && has_word(levels, pair->items[0]) && has_word(levels, pair->items[1]) &&
        strcmp(pair->items[0], pair->items[1]) != 0)
        return SLUICE_OK;
    return REFUSAL("%s has the levels %s; give two of them as --levels A,B to test A minus B",
                   from->asked->contrast, join_words(levels).text);
}

/* The subtracted level has no term, so the first term's coefficient is the difference. */
static sluice_status add_contrast(reading *from) {
    summary *said = job_summary(from->run);
    int64_t column = 0;
    SLUICE_TRY(use_column(from, "--contrast", from->asked->contrast, &column));
    const char *name = from->table->names[column];
    summary_field(said, "contrast", json_text(name));
    if (!from->asked->levels && is_numeric(from, column)) {
        summary_line(said, "contrast", "%s: the change for each unit of it", name);
        return add_numbers(from, column);
    }
    word_list levels, pair;
    SLUICE_TRY(find_factor(from, column, &levels));
    SLUICE_TRY(choose_levels(from, &levels, &pair));
    summary_line(said, "contrast", "%s: %s minus %s", name, pair.items[0], pair.items[1]);
    summary_field(said, "levels",
                  json_pack("[oo]", json_text(pair.items[0]), json_text(pair.items[1])));
    SLUICE_TRY(add_level(from, column, pair.items[0]));
    for (int64_t i = 0; i < levels.count; i++)
        if (!has_word(&pair, levels.items[i]))
            SLUICE_TRY(add_level(from, column, levels.items[i]));
    return SLUICE_OK;
}

static sluice_status add_covariate(reading *from, const char *name) {
    int64_t column = 0;
    SLUICE_TRY(use_column(from, "--covariates", name, &column));
    if (is_numeric(from, column))
        return add_numbers(from, column);
    word_list levels;
    SLUICE_TRY(find_factor(from, column, &levels));
    for (int64_t i = 1; i < levels.count; i++)
        SLUICE_TRY(add_level(from, column, levels.items[i]));
    return SLUICE_OK;
}

/* Repeated IDs may be visits, or numbers that start again in each group. */
static sluice_status refuse_repeated_ids(const reading *from) {
    static const char *const usual[] = {"subject", "subject_id", "participant", "participant_id",
                                        "sub",     "sub_id",     "subj",        "subj_id",
                                        "id",      "pid",        "patient_id",  "person"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        int64_t column = 0;
        word_list ids;
        if (sluice_table_find(from->table, usual[i], &column) != SLUICE_OK)
            continue;
        SLUICE_TRY(find_levels(from, column, &ids));
        const char *name = from->table->names[column];
        if (ids.count < from->table->rows)
            return REFUSAL("%s repeats values in the column %s; give --subject %s if those rows "
                           "are visits of one person, or --subject none if they are not",
                           from->asked->design, name, name);
    }
    return SLUICE_OK;
}

static sluice_status read_subjects(const reading *from, const char ***subjects) {
    if (!from->asked->subject)
        return refuse_repeated_ids(from);
    if (strcmp(from->asked->subject, "none") == 0)
        return SLUICE_OK;
    int64_t column = 0;
    SLUICE_TRY(use_column(from, "--subject", from->asked->subject, &column));
    SLUICE_TRY(find_levels(from, column, &(word_list){0}));
    JOB_ALLOCATE(from->run, *subjects, from->table->rows);
    for (int64_t row = 0; row < from->table->rows; row++)
        (*subjects)[row] = cell_of(from, row, column);
    return SLUICE_OK;
}

static sluice_status read_names(const reading *from, study_design *design) {
    const char *table = from->asked->design, *slash = strrchr(table, '/');
    int64_t column = 0;
    SLUICE_TRY(use_column(from, "the scans are listed under 'file'", "file", &column));
    design->count = from->table->rows;
    JOB_ALLOCATE(from->run, design->listed, design->count);
    JOB_ALLOCATE(from->run, design->names, design->count);
    for (int64_t row = 0; row < design->count; row++) {
        const char *cell = design->listed[row] = cell_of(from, row, column);
        int folder = slash && cell[0] != '/' ? (int)(slash + 1 - table) : 0;
        SLUICE_TRY(job_format(from->run, &design->names[row], "%.*s%s", folder, table, cell));
    }
    return SLUICE_OK;
}

static sluice_status add_terms(reading *from) {
    word_list factors, covariates;
    SLUICE_TRY(split_words(from->run, from->asked->factors, &factors));
    for (int64_t i = 0, column = 0; i < factors.count; i++) {
        SLUICE_TRY(explain("--factors", sluice_table_find(from->table, factors.items[i], &column)));
        from->is_factor[column] = true;
    }
    SLUICE_TRY(add_contrast(from));
    SLUICE_TRY(split_words(from->run, from->asked->covariates, &covariates));
    for (int64_t i = 0; i < covariates.count; i++)
        SLUICE_TRY(add_covariate(from, covariates.items[i]));
    return SLUICE_OK;
}

static sluice_status summarise_terms(reading *from) {
    summary *said = job_summary(from->run);
    const word_list nuisance = {from->terms - 1, from->names + 1};
    summary_line(said, "covariates", "%s", nuisance.count ? join_words(&nuisance).text : "none");
    summary_field(said, "covariates", json_array());
    for (int64_t i = 0; i < nuisance.count; i++)
        summary_append(said, "covariates", json_text(nuisance.items[i]));
    word_list unused = {0};
    JOB_ALLOCATE(from->run, unused.items, from->table->columns);
    for (int64_t column = 0; column < from->table->columns; column++)
        if (!from->is_used[column]) {
            unused.items[unused.count++] = from->table->names[column];
            summary_append(said, "unused_columns", json_text(from->table->names[column]));
        }
    if (unused.count > 0)
        summary_line(said, "", "not in the model, unless named in --covariates: %s",
                     join_words(&unused).text);
    return SLUICE_OK;
}

static sluice_status destroy_model(void *model) {
    sluice_model_destroy(model);
    return SLUICE_OK;
}

sluice_status read_design(job *run, const compare_arguments *asked, study_design *design) {
    const sluice_table *table = NULL;
    SLUICE_TRY(job_read_table(run, "design", asked->design, SLUICE_HEADER_YES, &table));
    if (table->rows > SLUICE_MAX_SCANS)
        return REFUSAL("%s has %" PRId64 " rows; give at most %d scans", asked->design, table->rows,
                       SLUICE_MAX_SCANS);
    reading from = {.run = run, .asked = asked, .table = table};
    const char **subjects = NULL;
    JOB_ALLOCATE(run, from.is_used, table->columns);
    JOB_ALLOCATE(run, from.is_factor, table->columns);
    JOB_ALLOCATE(run, from.values, SLUICE_MAX_DESIGN_COLUMNS * table->rows);
    SLUICE_TRY(read_names(&from, design));
    SLUICE_TRY(read_subjects(&from, &subjects));
    SLUICE_TRY(add_terms(&from));
    const sluice_design made = {table->rows, from.terms, from.values, from.names, subjects};
    SLUICE_TRY(explain(asked->design, sluice_model_create(&made, &design->model)));
    SLUICE_TRY(job_defer(run, destroy_model, design->model));
    return summarise_terms(&from);
}
