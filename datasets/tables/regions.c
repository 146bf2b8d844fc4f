/* Region time series. */
#include "names.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Fewer values can rise evenly by chance. */
enum { LEAST_CLOCK_FRAMES = 8 };

static double first_value(const sluice_table *table, int64_t row) {
    double value;
    cell_read(table->cells[row * table->columns], &value);
    return value;
}

/* Within what rounding the times to a few decimals leaves. */
static bool first_column_is_clock(const sluice_table *table) {
    double start = first_value(table, 0);
    double step = (first_value(table, table->rows - 1) - start) / (double)(table->rows - 1);
    bool even = table->rows >= LEAST_CLOCK_FRAMES && table->columns > 1 && step > 0;
    for (int64_t row = 0; even && row < table->rows; row++)
        even = fabs(first_value(table, row) - start - step * (double)row) <= step / 50;
    return even;
}

static bool is_name_of_clock(const char *name) {
    static const char *const starts[] = {"time", "frame", "index", "vol", "scan", "sample", "sec"};
    for (size_t i = 0; i < sizeof starts / sizeof starts[0]; i++)
        if (name_after(name, starts[i]))
            return true;
    return names_match(name, "t") || names_match(name, "tr");
}

/* A masker gives such a column for a region with no voxel. */
static bool is_all_missing(const sluice_table *table, int64_t column) {
    bool missing = true;
    for (int64_t row = 0; missing && row < table->rows; row++) {
        double value;
        missing = cell_read(table->cells[row * table->columns + column], &value) == CELL_MISSING;
    }
    return missing;
}

static sluice_status take_series(const sluice_table *table, sluice_region_table *series) {
    int64_t first = first_column_is_clock(table);
    if (first && !(table->names && is_name_of_clock(table->names[0])))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s: column %" PRId64
                           " rises evenly (%.20s, %.20s ...), like a time and "
                           "not a region; remove it, or name it \"time\" in a header",
                           table->source->path, table->source->index_columns + 1, table->cells[0],
                           table->cells[table->columns]);
    series->regions = table->columns - first;
    series->frames = table->rows;
    series->values = malloc(series->regions * series->frames * sizeof(double));
    series->names = table->names ? strings_copy(table->names + first, series->regions) : NULL;
    if (!series->values || (table->names && !series->names))
        return out_of_memory();
    double *next = series->values;
    for (int64_t column = first; column < table->columns; column++) {
        bool is_empty = is_all_missing(table, column);
        for (int64_t row = 0; row < table->rows; row++, next++) {
            *next = NAN;
            if (!is_empty)
                SLUICE_TRY(sluice_table_number(table, row, column, next));
        }
    }
    return SLUICE_OK;
}

sluice_status sluice_region_table_read(const char *path, sluice_header header,
                                       sluice_region_table *series) {
    *series = (sluice_region_table){0};
    sluice_table table;
    SLUICE_TRY(sluice_table_read(path, header, &table));
    sluice_status status = take_series(&table, series);
    sluice_table_free(&table);
    if (status != SLUICE_OK)
        sluice_region_table_free(series);
    return status;
}

void sluice_region_table_free(sluice_region_table *series) {
    free(series->values);
    free(series->names);
    *series = (sluice_region_table){0};
}
