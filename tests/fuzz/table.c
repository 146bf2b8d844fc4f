/* The text of --regress, a line "==", and a table: as cells, as regions and as confounds. */
#include "fuzz.h"

#include <escape.h>
#include <math.h>
#include <sluice/tables.h>
#include <string.h>

static void read_cells(const sluice_table *table, const char *name) {
    int64_t found = 0;
    REQUIRE(table->rows > 0 && table->columns > 0);
    if (table->names && accepted(sluice_table_find(table, name, &found)))
        REQUIRE(found >= 0 && found < table->columns);
    for (int64_t row = 0; row < table->rows; row++)
        for (int64_t column = 0; column < table->columns; column++) {
            const char *cell = table->cells[row * table->columns + column];
            double value = 0;
            REQUIRE(valid_text_length(cell) == strlen(cell) && sluice_table_line(table, row) > 0);
            REQUIRE(!accepted(sluice_table_number(table, row, column, &value)) || isfinite(value));
        }
}

static void read_confounds(const char *path, int64_t frames, const sluice_confound_choice *choice) {
    sluice_confounds confounds;
    if (!accepted(sluice_confounds_read(path, frames, choice, &confounds)))
        return;
    for (int64_t i = 0; i < frames * confounds.count; i++)
        REQUIRE(isfinite(confounds.values[i]));
    sluice_confounds_free(&confounds);
}

bool fuzz(char *bytes, size_t count) {
    char *text = bytes;
    const char *columns = next_part(&text, "\n==\n");
    const char *path = saved(count % 2 ? "table.csv" : "table.tsv", text, bytes + count - text);
    bool any = false;
    for (int header = SLUICE_HEADER_AUTO; header <= SLUICE_HEADER_NO; header++) {
        sluice_table table;
        sluice_region_table regions;
        if (!accepted(sluice_table_read(path, header, &table)))
            continue;
        any = true;
        read_cells(&table, columns);
        if (accepted(sluice_region_table_read(path, header, &regions)))
            sluice_region_table_free(&regions);
        read_confounds(path, table.rows,
                       &(sluice_confound_choice){.columns = columns, .header = header});
        read_confounds(path, table.rows, &(sluice_confound_choice){NULL, 0.5, 1, 2, true, header});
        sluice_table_free(&table);
    }
    return any;
}
