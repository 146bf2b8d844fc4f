#include "header.h"

#include <math.h>
#include <string.h>

/* So many rising whole numbers above rows of fractions are no accident. */
enum { SURELY_LABELS = 6 };

typedef struct {
    int64_t texts, fractions, wholes;
    bool rises, repeats;
    double first;
} row_survey;

static row_survey survey_row(const sluice_table *table, int64_t row, int64_t first_column) {
    row_survey survey = {.rises = true};
    double before = -INFINITY;
    for (int64_t column = first_column; column < table->columns; column++) {
        double value;
        cell_kind kind = cell_read(table->cells[row * table->columns + column], &value);
        survey.texts += kind == CELL_TEXT;
        survey.wholes += kind == CELL_NUMBER && value == floor(value);
        survey.fractions += kind == CELL_NUMBER && value != floor(value);
        survey.rises &= value > before;
        survey.repeats |= value == before;
        survey.first = column == first_column ? value : survey.first;
        before = value;
    }
    return survey;
}

static sluice_status fail_as_unclear(const sluice_table *table, const char *why) {
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s, line %d, which starts with \"%.40s\", could be a header or values: %s; "
                       "give --header yes or --header no",
                       table->source->path, table->source->rows[0].line, table->cells[0], why);
}

/* Whole numbers are the labels of regions if no row of values looks as they do. */
static sluice_status detect_labels(const sluice_table *table, const row_survey *first,
                                   bool *has_header) {
    bool others_whole = false, others_rise = false;
    for (int64_t row = 1; row < table->rows; row++) {
        row_survey other = survey_row(table, row, 0);
        others_whole |= other.wholes == table->columns;
        others_rise |= other.wholes == table->columns && other.rises;
    }
    bool counts = table->columns > 2 && (first->first == 0 || first->first == 1);
    *has_header = !others_whole && first->rises && (counts || table->columns >= SURELY_LABELS);
    bool stands_out = !others_whole || (first->rises && !others_rise && table->columns > 2);
    return stands_out && !*has_header
               ? fail_as_unclear(table, "its whole numbers are unlike the rows below")
               : SLUICE_OK;
}

sluice_status detect_header(const sluice_table *table, bool *has_header) {
    row_survey first = survey_row(table, 0, 0);
    *has_header = first.texts > 0;
    if (first.texts > 0)
        return first.fractions > 0 ? fail_as_unclear(table, "it has both text and fractions")
                                   : SLUICE_OK;
    if (table->rows == 1 || table->columns == 1)
        return SLUICE_OK;
    if (first.wholes == table->columns && !first.repeats)
        return detect_labels(table, &first, has_header);
    /* As pandas writes an array: no name for the index, and then 0, 1, 2 ... */
    row_survey rest = survey_row(table, 0, 1);
    *has_header = !table->cells[0][0] && rest.wholes == table->columns - 1 && !rest.repeats;
    return SLUICE_OK;
}

bool is_index_column(const sluice_table *table, int64_t column) {
    static const char unnamed[] = "Unnamed: 0";
    const char *name = table->names[column];
    bool is_index =
        !name[0] || strcmp(name, "#") == 0 || strncmp(name, unnamed, strlen(unnamed)) == 0;
    double before = -INFINITY, value;
    for (int64_t row = 0; is_index && row < table->rows; row++) {
        cell_read(table->cells[row * table->columns + column], &value);
        is_index = value > before || value == floor(value);
        before = value;
    }
    return is_index;
}
