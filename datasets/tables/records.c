#include "records.h"

#include "text.h"

#include <cannot_open.h>
#include <csv.h>
#include <errno.h>
#include <escape.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SAMPLED_LINES = 24, CELL_GROWTH = 1 << 20 };

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : line[0] != '\0');
}

static sluice_status check_text(const char *path, const char *text, size_t bytes) {
    size_t valid = valid_text_length(text);
    if (valid == bytes)
        return SLUICE_OK;
    int64_t line = 1;
    for (size_t i = 0; i < valid; i++)
        line += text[i] == '\n';
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is not UTF-8 text: line %" PRId64
                       " has the byte 0x%02x; save the table as CSV or TSV in UTF-8",
                       path, line, (unsigned char)text[valid]);
}

/* The caller frees `text` whatever the result. */
static sluice_status read_text(const char *path, char **text) {
    struct stat status;
    if (stat(path, &status) != 0)
        return cannot_open(path);
    if (!S_ISREG(status.st_mode))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is not a regular file; name a CSV or TSV file",
                           path);
    if (status.st_size > SLUICE_MAX_TABLE_BYTES)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has %" PRId64 " bytes, but a table may have %" PRId64
                           " MiB; store the values in an HDF5 file",
                           path, (int64_t)status.st_size, SLUICE_MAX_TABLE_BYTES >> 20);
    *text = calloc(status.st_size + 1, 1);
    if (!*text)
        return out_of_memory();
    FILE *file = fopen(path, "re");
    if (!file)
        return cannot_open(path);
    size_t bytes = fread(*text, 1, status.st_size, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    return error ? sluice_fail(SLUICE_ERROR_IO, "cannot read %s: %s", path, strerror(error))
                 : check_text(path, *text, bytes);
}

/* Whether half of the first lines have it outside quotes. */
static bool separates(const char *text, char separator) {
    int lines = 0, having = 0;
    for (const char *line = text; *line && lines < SAMPLED_LINES;) {
        line += strspn(line, " \r\n");
        bool counts = *line && *line != '#', quoted = false, has = false;
        for (; *line && (quoted || (*line != '\r' && *line != '\n')); line++) {
            quoted ^= counts && *line == '"';
            has |= !quoted && *line == separator;
        }
        lines += counts;
        having += counts && has;
    }
    return having > 0 && 2 * having >= lines;
}

/* A comma comes last, since it is also a decimal mark. */
static char choose_separator(const char *path, const char *text) {
    for (const char *candidate = "\t;,"; *candidate; candidate++)
        if (separates(text, *candidate))
            return *candidate;
    return separates(text, ' ') && !has_ending(path, ".tsv") ? ' ' : '\t';
}

typedef struct {
    records *found;
    char *free_text;
    int64_t cell_count;
    record open; /* the one that is being read */
    int32_t line;
    bool too_many, no_memory;
} cutter;

/* Capacities are powers of two. */
static bool make_room(cutter *state, void *list, int64_t count, size_t size) {
    if ((count & (count - 1)) != 0)
        return true;
    void *grown = realloc(*(void **)list, (2 * count + 1) * size);
    if (grown)
        *(void **)list = grown;
    state->no_memory |= !grown;
    return grown;
}

/* No-break spaces come with cells that are pasted from a page, and would make another category. */
static void trim(const char **cell, size_t *length) {
    static const char *const spaces[] = {" ", "\u00a0"};
    for (size_t before = 0; before != *length;) {
        before = *length;
        for (size_t i = 0; i < sizeof spaces / sizeof spaces[0]; i++) {
            size_t width = strlen(spaces[i]);
            if (*length >= width && memcmp(*cell + *length - width, spaces[i], width) == 0)
                *length -= width;
            if (*length >= width && memcmp(*cell, spaces[i], width) == 0) {
                *cell += width;
                *length -= width;
            }
        }
    }
}

static void add_cell(void *bytes, size_t length, void *data) {
    cutter *state = data;
    records *found = state->found;
    if (!bytes && found->separator == ' ')
        return;
    state->too_many |= state->cell_count == SLUICE_MAX_TABLE_CELLS;
    if (state->too_many ||
        !make_room(state, (void *)&found->cells, state->cell_count, sizeof(char *)))
        return;
    const char *cell = bytes ? bytes : "";
    trim(&cell, &length);
    found->cells[state->cell_count++] = memcpy(state->free_text, cell, length);
    state->free_text += length + 1;
    if (state->open.count++ == 0)
        state->open.line = state->line;
    if (length > 0)
        state->open.width = state->open.count;
}

static void end_record(int terminator, void *data) {
    (void)terminator;
    cutter *state = data;
    records *found = state->found;
    if (state->open.width > 0 &&
        make_room(state, (void *)&found->list, found->count, sizeof(record)))
        found->list[found->count++] = state->open;
    state->open = (record){.first = (int32_t)state->cell_count, .line = state->line + 1};
}

/* A line at a time, to know each record's. */
static sluice_status cut(const char *path, const char *text, struct csv_parser *parser,
                         cutter *state) {
    for (const char *line = text, *next; *line; line = next) {
        next = next_line(line);
        state->line++;
        size_t length = next - line;
        if (csv_parse(parser, line, length, add_cell, end_record, state) != length)
            return out_of_memory();
        if (state->too_many || state->no_memory)
            break;
    }
    csv_set_opts(parser, CSV_EMPTY_IS_NULL | CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(parser, add_cell, end_record, state) == 0;
    if (state->too_many)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has more than %" PRId64 " cells; store the values in an HDF5 file",
                           path, SLUICE_MAX_TABLE_CELLS);
    if (state->no_memory)
        return out_of_memory();
    return closed
               ? SLUICE_OK
               : sluice_fail(SLUICE_ERROR_INPUT,
                             "%s has a quote on line %d that is never closed; close or remove it",
                             path, state->open.line);
}

static sluice_status cut_text(const char *path, char *text, records *found) {
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    found->separator = choose_separator(path, text);
    for (char *tab = text; found->separator == ' ' && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    found->text = calloc(strlen(text) + 1, 1); /* a cell's end takes the place of its separator */
    if (!found->text)
        return out_of_memory();
    struct csv_parser parser;
    csv_init(&parser, CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, found->separator);
    csv_set_blk_size(&parser, CELL_GROWTH);
    cutter state = {.found = found, .free_text = found->text, .open.line = 1};
    sluice_status status = cut(path, text, &parser, &state);
    csv_free(&parser);
    return status;
}

sluice_status records_read(const char *path, records *found) {
    *found = (records){0};
    char *text = NULL;
    sluice_status status = read_text(path, &text);
    if (status == SLUICE_OK && text)
        status = cut_text(path, text, found);
    free(text);
    return status;
}

void records_free(records *found) {
    free(found->text);
    free(found->cells);
    free(found->list);
}
