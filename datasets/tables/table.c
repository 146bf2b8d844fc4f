/* Makes a table of a file's records: passes over what people put around one, and squares it up. */
#include "header.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

bool sluice_is_table_name(const char *path) {
    static const char *const endings[] = {".csv", ".tsv", ".txt", ".1D", ".par"};
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++)
        if (has_ending(path, endings[i]))
            return true;
    return false;
}

static const char *first_cell(const records *found, int64_t index) {
    return found->cells[found->list[index].first];
}

static bool is_text(const char *cell) {
    double value;
    return cell_read(cell, &value) == CELL_TEXT;
}

/* Not #DIV/0! and its like, nor a lone # that names the column of row numbers. */
static bool is_comment(const records *found, int64_t index) {
    const char *cell = first_cell(found, index);
    bool is_error = !strchr(cell, ' ') && (has_ending(cell, "!") || has_ending(cell, "?"));
    return cell[0] == '#' && is_text(cell) && !is_error &&
           (cell[1] || found->separator == ' ' || found->list[index].width == 1);
}

/* One cell of text, above what cannot be the rows of a column of that name. */
static bool is_title(const records *found, int64_t index) {
    if (found->list[index].width > 1 || !is_text(first_cell(found, index)))
        return false;
    int32_t last_width = found->list[found->count - 1].width;
    return last_width > 2 || (last_width == 2 && is_text(first_cell(found, index + 1)));
}

/* NumPy and C-PAC put a header behind #. Words between spaces could be any comment. */
static bool uncomment_header(records *found, int64_t index, sluice_header header) {
    if (header == SLUICE_HEADER_NO || !is_comment(found, index) ||
        is_text(first_cell(found, index + 1)))
        return false;
    record names = found->list[index];
    if (strcmp(first_cell(found, index), "#") == 0)
        names = (record){names.first + 1, names.count - 1, names.width - 1, names.line};
    bool is_clear = header == SLUICE_HEADER_YES || (found->separator != ' ' && names.width > 1);
    if (!is_clear || names.width != found->list[index + 1].width)
        return false;
    for (const char **name = found->cells + names.first;
         name < found->cells + names.first + names.width; name++)
        *name += strspn(*name, "# ");
    found->list[index] = names;
    return true;
}

/* Below the first row, a cell such as #12 in a whole row is a value. */
static void drop_comments(records *found, sluice_header *header) {
    int64_t first = 0, kept = 0;
    while (first < found->count && (is_comment(found, first) || is_title(found, first)))
        first++;
    if (first > 0 && first < found->count && uncomment_header(found, first - 1, *header)) {
        *header = SLUICE_HEADER_YES;
        first--;
    }
    for (int64_t i = first; i < found->count; i++) {
        const char *cell = first_cell(found, i);
        bool is_dropped =
            kept > 0 && is_comment(found, i) &&
            (!cell[1] || cell[1] == ' ' || found->list[i].count < found->list[0].width);
        if (!is_dropped)
            found->list[kept++] = found->list[i];
    }
    found->count = kept;
}

/* R's write.table() numbers the rows, and has no name above the numbers. */
static bool has_row_numbers(const records *found) {
    bool has = found->count > 1;
    for (int64_t i = 1; has && i < found->count; i++) {
        double value;
        cell_read(first_cell(found, i), &value);
        has = value == (double)i && found->list[i].count == found->list[0].count + 1;
    }
    return has;
}

/* Moves the cells together, in place, as rows of the widest record's width. */
static sluice_status square_up(sluice_table *table) {
    records *found = &table->source->found;
    table->source->index_columns = has_row_numbers(found);
    for (record *row = found->list + 1;
         table->source->index_columns && row < found->list + found->count; row++)
        *row = (record){row->first + 1, row->count - 1, row->width - 1, row->line};
    const record *widest = found->list;
    for (int64_t i = 1; i < found->count; i++)
        widest = found->list[i].width > widest->width ? &found->list[i] : widest;
    table->rows = found->count;
    table->columns = widest->width;
    table->cells = found->cells;
    table->source->rows = found->list;
    for (int64_t i = 0; i < found->count; i++) {
        const record *row = &found->list[i];
        if (row->count < widest->width)
            return sluice_fail(
                SLUICE_ERROR_INPUT,
                "%s has %d cell%s on line %d, which starts with \"%.40s\", but %d on "
                "line %d; give every row as many, and start any other line with #",
                table->source->path, row->count, row->count == 1 ? "" : "s", row->line,
                first_cell(found, i), widest->width, widest->line);
        memmove(table->cells + i * table->columns, found->cells + row->first,
                table->columns * sizeof(char *));
    }
    return SLUICE_OK;
}

static void drop_index_columns(sluice_table *table) {
    int64_t dropped = 0;
    while (dropped < table->columns - 1 && is_index_column(table, dropped))
        dropped++;
    int64_t kept = table->columns - dropped;
    for (int64_t row = 0; row <= table->rows; row++)
        memmove(table->names + row * kept, table->names + row * table->columns + dropped,
                kept * sizeof(char *));
    table->columns = kept;
    table->cells = table->names + kept;
    table->source->index_columns += dropped;
}

/* 0,25 is one number or two. */
static sluice_status refuse_split_decimals(const sluice_table *table) {
    bool could_be = table->source->found.separator == ',' && table->columns == 2, longer = false;
    for (int64_t i = 0; could_be && i < 2 * table->rows; i++) {
        const char *cell = table->cells[i];
        could_be = !cell[strspn(cell, i % 2 ? "0123456789" : "0123456789-")];
        longer |= i % 2 && strlen(cell) > 1;
    }
    if (!could_be || !longer)
        return SLUICE_OK;
    return sluice_fail(
        SLUICE_ERROR_INPUT,
        "%s, line %d: %.20s,%.20s could be two numbers, or one with a decimal "
        "comma; add a header that names the columns, and write decimals with a point",
        table->source->path, table->source->rows[0].line, table->cells[0], table->cells[1]);
}

static sluice_status refuse_empty(const char *path) {
    return sluice_fail(SLUICE_ERROR_INPUT, "%s has no rows of values; copy or write it again",
                       path);
}

static sluice_status read_table(const char *path, sluice_header header, sluice_table *table) {
    struct sluice_table_source *source = table->source;
    SLUICE_TRY(records_read(path, &source->found));
    drop_comments(&source->found, &header);
    if (source->found.count == 0)
        return refuse_empty(path);
    SLUICE_TRY(square_up(table));
    bool has_header = header == SLUICE_HEADER_YES || source->index_columns > 0;
    if (!has_header && header == SLUICE_HEADER_AUTO) {
        SLUICE_TRY(refuse_split_decimals(table));
        SLUICE_TRY(detect_header(table, &has_header));
    }
    if (has_header) {
        table->names = table->cells;
        table->cells += table->columns;
        source->rows++;
        if (--table->rows == 0)
            return refuse_empty(path);
        drop_index_columns(table);
    }
    find_decimal_marks(table);
    return SLUICE_OK;
}

sluice_status sluice_table_read(const char *path, sluice_header header, sluice_table *table) {
    *table = (sluice_table){.source = calloc(1, sizeof *table->source)};
    if (!table->source)
        return out_of_memory();
    table->source->path = strdup(path);
    sluice_status status = table->source->path ? read_table(path, header, table) : out_of_memory();
    if (status != SLUICE_OK)
        sluice_table_free(table);
    return status;
}

int sluice_table_line(const sluice_table *table, int64_t row) {
    return table->source->rows[row].line;
}

void sluice_table_free(sluice_table *table) {
    if (table->source) {
        records_free(&table->source->found);
        free(table->source->path);
    }
    free(table->source);
    *table = (sluice_table){0};
}
