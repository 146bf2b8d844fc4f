#include "lines.h"

#include "program.h"

#include <cannot_open.h>
#include <errno.h>
#include <ini.h>
#include <out_of_memory.h>
#include <plain_text.h>
#include <sizes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t"
#define NO_BREAK_SPACE "\u00a0" /* which comes with lines that are copied from a page */
#define QUOTES "\"'"

enum { MAX_FILE_BYTES = MIB };

typedef struct {
    const char *next;
    int line;
    sluice_status status;
    ini_visitor *visit;
    void *data;
} reading;

static sluice_status read_text(const char *path, char *text) {
    FILE *file = fopen(path, "re");
    if (!file)
        return cannot_open(path);
    size_t bytes = fread(text, 1, MAX_FILE_BYTES + 1, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error)
        return sluice_fail(error == EISDIR ? SLUICE_ERROR_INPUT : SLUICE_ERROR_IO,
                           "cannot read %s: %s", path, strerror(error));
    if (strlen(text) < bytes)
        return REFUSAL("%s is UTF-16, or no text at all; save the parameter file as UTF-8", path);
    if (bytes > MAX_FILE_BYTES)
        return REFUSAL("%s is larger than the 1 MiB that a parameter file may have", path);
    while ((text = strstr(text, NO_BREAK_SPACE)))
        memset(text, ' ', strlen(NO_BREAK_SPACE));
    return SLUICE_OK;
}

/* How much of a line comes before its comment and the spaces that end it. */
static int content_length(const char *line, int length) {
    int kept = 0;
    char quote = 0;
    for (int i = 0; i < length; i++) {
        if (!quote && strchr(";#", line[i]) && (i == 0 || i > kept))
            break;
        if (quote == line[i])
            quote = 0;
        else if (!quote && strchr(QUOTES, line[i]) && kept > 0 && strchr("=:", line[kept - 1]))
            quote = line[i];
        if (!strchr(SPACES, line[i]))
            kept = i + 1;
    }
    return kept;
}

/* inih would join an indented line to the one before, cut a long one in two, and pass over what
 * follows a heading. */
static char *next_line(char *buffer, int capacity, void *data) {
    reading *from = data;
    if (!*from->next || from->status != SLUICE_OK)
        return NULL;
    const char *line = from->next + strspn(from->next, SPACES), *end = line + strcspn(line, "\r\n");
    from->next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    from->line++;
    int length = content_length(line, (int)(end - line)), longest = capacity - (int)sizeof "\r\n";
    if (length > longest)
        from->status = REFUSAL("it has %d bytes before any comment; shorten it to %d, or give the "
                               "setting with --set",
                               length, longest);
    else if (line[0] == '[' && memchr(line, ']', length) != line + length - 1)
        from->status =
            REFUSAL("'%.*s' is no heading; write [group] on a line of its own", length, line);
    snprintf(buffer, capacity, "%.*s", length, line);
    return from->status == SLUICE_OK ? buffer : NULL;
}

static sluice_status visit_setting(reading *from, char *section, const char *name, char *value) {
    size_t length = strlen(value);
    if (length > 0 && strchr(QUOTES, value[0])) {
        if (strchr(value + 1, value[0]) != value + length - 1)
            return REFUSAL("%s is %s; put one pair of quotes around all of it, or none", name,
                           value);
        value[length - 1] = '\0';
        value++;
    }
    section[content_length(section, (int)strlen(section))] = '\0';
    return from->visit(from->data, from->line, section + strspn(section, SPACES), name, value);
}

static int take_setting(void *data, const char *section, const char *name, const char *value) {
    reading *from = data;
    char *own_section = strdup(section), *own_value = strdup(value);
    from->status = own_section && own_value ? visit_setting(from, own_section, name, own_value)
                                            : out_of_memory();
    free(own_section);
    free(own_value);
    return true;
}

static sluice_status visit_text(const char *path, reading *from) {
    if (strncmp(from->next, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        from->next += strlen(BYTE_ORDER_MARK);
    int wrong_line = ini_parse_stream(next_line, from, take_setting, from);
    if (wrong_line < 0)
        return out_of_memory();
    if (wrong_line > 0)
        return REFUSAL("%s, line %d: write NAME = VALUE or [group], or start a comment with #",
                       path, wrong_line);
    if (from->status != SLUICE_OK)
        sluice_fail(from->status, "%s, line %d: %s", path, from->line, sluice_last_error());
    return from->status;
}

sluice_status visit_ini_file(const char *path, ini_visitor *visit, void *data) {
    char *text = calloc(MAX_FILE_BYTES + 2, 1);
    if (!text)
        return out_of_memory();
    sluice_status status = read_text(path, text);
    if (status == SLUICE_OK)
        status = visit_text(path, &(reading){.next = text, .visit = visit, .data = data});
    free(text);
    return status;
}
