#include "table.h"

#include "figures.h"
#include "text.h"
#include "units.h"

#include <string.h>

static int column_width(const table_column *column) {
    static const int least[] = {
        [CELL_NUMBER] = 7, [CELL_PERCENT] = 6,  [CELL_RATIO] = 6, [CELL_ERROR] = 7,
        [CELL_BYTES] = 8,  [CELL_DURATION] = 8, [CELL_COUNT] = 0, [CELL_TEXT] = 0};
    int heading = (int)strlen(column->heading);
    return heading > least[column->kind] ? heading : least[column->kind];
}

int decimals_for(double value) {
    return value >= 100 ? 0 : value >= 10 || value == 0 ? 1 : value >= 1 ? 2 : value >= 0.1 ? 3 : 4;
}

static short_text format_cell(const table_column *column, const json_t *row) {
    short_text cell = {"-"};
    if (!json_object_get(row, column->key))
        return cell;
    double value = get_figure(row, column->key);
    switch (column->kind) {
    case CELL_NUMBER:
        snprintf(cell.text, sizeof cell.text, "%.*f", decimals_for(value), value);
        break;
    case CELL_COUNT:
        snprintf(cell.text, sizeof cell.text, "%.0f", value);
        break;
    case CELL_PERCENT:
        snprintf(cell.text, sizeof cell.text, "%.1f%%", 100 * value);
        break;
    case CELL_RATIO:
        snprintf(cell.text, sizeof cell.text, "%.2fx", value);
        break;
    case CELL_ERROR:
        snprintf(cell.text, sizeof cell.text, "%.1e", value);
        break;
    case CELL_BYTES:
        return format_bytes((int64_t)value);
    case CELL_DURATION:
        return format_duration(value);
    case CELL_TEXT:
        snprintf(cell.text, sizeof cell.text, "%s", get_text(row, column->key));
        break;
    }
    return cell;
}

static void print_line(const table *layout, const json_t *row) {
    fprintf(layout->stream, "  %-*s", layout->label_width,
            row ? get_text(row, "label") : "setting");
    for (const table_column *column = layout->columns; column->heading; column++)
        fprintf(layout->stream, column->kind == CELL_TEXT ? "  %-*s" : "  %*s",
                column_width(column), row ? format_cell(column, row).text : column->heading);
    if (*get_text(row, "note")) {
        fputs("  ", layout->stream);
        write_plain_text(layout->stream, get_text(row, "note"));
    }
    fputc('\n', layout->stream);
    fflush(layout->stream);
}

void table_print_heading(const table *layout) {
    print_line(layout, NULL);
}

void table_print_row(const table *layout, const json_t *row) {
    print_line(layout, row);
}
