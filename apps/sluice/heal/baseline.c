#include "baseline.h"

#include "job/tables.h"
#include "names.h"
#include "program.h"

#include <plain_text.h>

typedef struct {
    job *run;
    const char *path;
    const sluice_table *table;
    sluice_parameters *parameters;
    int lines[SLUICE_CHEMICAL_COUNT]; /* that gave each level, or 0 */
    double levels[SLUICE_CHEMICAL_COUNT];
} reading;

static int chemical_in(const char *text) {
    return series_in(text, SLUICE_CHEMICAL_COUNT);
}

static sluice_status refuse_line(const reading *from, int64_t row) {
    return REFUSAL("%s, line %d: %s", from->path, sluice_table_line(from->table, row),
                   sluice_last_error());
}

/* A gap leaves the level as it is. */
static sluice_status take_level(reading *from, int chemical, int64_t row, int64_t column) {
    if (sluice_table_require(from->table, row, column) != SLUICE_OK)
        return SLUICE_OK;
    double level;
    const char *name = NULL;
    SLUICE_TRY(sluice_table_number(from->table, row, column, &level));
    SLUICE_TRY(job_format(from->run, &name, "%s.baseline", sluice_tissue_field_name(chemical)));
    if (from->lines[chemical] && level != from->levels[chemical]) {
        REFUSAL("%s is %s, but %s on line %d; keep one level of each chemical, from one subject",
                name, exact_number(level).text, exact_number(from->levels[chemical]).text,
                from->lines[chemical]);
        return refuse_line(from, row);
    }
    from->lines[chemical] = sluice_table_line(from->table, row);
    from->levels[chemical] = level;
    return sluice_parameters_set(from->parameters, name, level) == SLUICE_OK
               ? SLUICE_OK
               : refuse_line(from, row);
}

static sluice_status read_wide(reading *from) {
    const sluice_table *table = from->table;
    for (int64_t column = 0; column < table->columns; column++) {
        const char *heading = table->names[column];
        if (is_label_heading(heading))
            continue;
        if (chemical_in(heading) < 0)
            return explain(from->path, refuse_heading(heading, SLUICE_CHEMICAL_COUNT));
        for (int64_t row = 0; row < table->rows; row++)
            SLUICE_TRY(take_level(from, chemical_in(heading), row, column));
    }
    return SLUICE_OK;
}

typedef struct {
    int64_t names, levels, units; /* or -1 */
} long_form;

/* The names are in the first column that has a chemical. */
static int64_t find_names(const sluice_table *table) {
    for (int64_t column = 0; column < table->columns; column++)
        for (int64_t row = 0; row < table->rows; row++)
            if (chemical_in(table->cells[row * table->columns + column]) >= 0)
                return column;
    return 0;
}

static sluice_status find_columns(const reading *from, long_form *form) {
    const sluice_table *table = from->table;
    *form = (long_form){find_names(table), -1, -1};
    int candidates = 0;
    for (int64_t column = 0; column < table->columns; column++) {
        const char *heading = table->names ? table->names[column] : column == 2 ? "unit" : "level";
        bare_name bare = bare_name_of(heading);
        if (is_among(&bare, (const char *const[]){"unit", "units", NULL}))
            form->units = column;
        else if (column != form->names && !is_label_heading(heading)) {
            form->levels = column;
            candidates++;
        }
    }
    if (candidates != 1)
        return REFUSAL("%s has no chemicals as headings, and %d columns that could be their "
                       "levels; give a column of names and one of levels, such as tnf,2.5",
                       from->path, candidates);
    const char *heading = table->names ? table->names[form->levels] : "";
    if (names_other_unit(heading))
        return REFUSAL("%s has the column '%.80s'; give levels in pg/mL", from->path, heading);
    return SLUICE_OK;
}

static sluice_status read_long(reading *from) {
    const sluice_table *table = from->table;
    long_form form;
    SLUICE_TRY(find_columns(from, &form));
    for (int64_t row = 0; row < table->rows; row++) {
        const char *const *cells = table->cells + row * table->columns;
        const char *unit = form.units < 0 ? "" : cells[form.units];
        bare_name bare = bare_name_of(unit);
        if (chemical_in(cells[form.names]) < 0)
            refuse_heading(cells[form.names], SLUICE_CHEMICAL_COUNT);
        else if (!is_among(&bare, (const char *const[]){"", "pgml", NULL}))
            REFUSAL("the unit is '%.80s'; give levels in pg/mL", unit);
        else {
            SLUICE_TRY(take_level(from, chemical_in(cells[form.names]), row, form.levels));
            continue;
        }
        return refuse_line(from, row);
    }
    return SLUICE_OK;
}

/* Two of three signs will do, so that a misspelt first name is not taken for a heading. */
static bool starts_with_level(const sluice_table *table) {
    if (table->columns < 2 || !*table->cells[0])
        return false;
    return (chemical_in(table->cells[0]) >= 0) +
               (sluice_table_number(table, 0, 1, &(double){0}) == SLUICE_OK) +
               (table->rows > 1 && chemical_in(table->cells[table->columns]) >= 0) >=
           2;
}

static sluice_status choose_header(const char *path, sluice_header *header) {
    sluice_table table;
    sluice_status status = sluice_table_read(path, SLUICE_HEADER_NO, &table);
    bool is_list = status == SLUICE_OK && starts_with_level(&table);
    sluice_table_free(&table);
    *header = is_list ? SLUICE_HEADER_NO : SLUICE_HEADER_YES;
    return status == SLUICE_ERROR_INPUT ? SLUICE_OK : status;
}

static sluice_status summarise(const reading *from) {
    const char *said = "";
    json_t *levels = json_object();
    summary_field(job_summary(from->run), "baseline", levels);
    for (int chemical = 0; chemical < SLUICE_CHEMICAL_COUNT; chemical++) {
        const char *name = sluice_tissue_field_name(chemical);
        if (!from->lines[chemical])
            continue;
        json_object_set_new(levels, name, json_real(from->levels[chemical]));
        SLUICE_TRY(job_format(from->run, &said, "%s%s%s %s", said, *said ? ", " : "", name,
                              exact_number(from->levels[chemical]).text));
    }
    if (!*said)
        return REFUSAL("%s has no level of any chemical; fill it in", from->path);
    summary_line(job_summary(from->run), "", "%s pg/mL", said);
    return SLUICE_OK;
}

sluice_status read_baseline(job *run, const char *path, sluice_parameters *parameters) {
    reading from = {.run = run, .path = path, .parameters = parameters};
    sluice_header header;
    SLUICE_TRY(choose_header(path, &header));
    SLUICE_TRY(job_read_table(run, "baseline", path, header, &from.table));
    bool is_wide = false;
    for (int64_t column = 0; from.table->names && column < from.table->columns; column++)
        is_wide |= chemical_in(from.table->names[column]) >= 0;
    SLUICE_TRY(is_wide ? read_wide(&from) : read_long(&from));
    return summarise(&from);
}
