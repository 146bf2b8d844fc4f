/* Parses a .dot file, which is far too long for a table: a part at a time, on several threads. */
#include "boxes.h"
#include "dot.h"
#include "images/byte_stream.h"
#include "text.h"

#include <float.h>
#include <inttypes.h>
#include <stdatomic.h>

enum { PIECE_BYTES = 64 << 10, QUICK_DIGITS = 15, SHOWN_BYTES = 60 };

typedef struct {
    const sluice_dot *matrix;
    entry_visitor *visit;
    void *data;
    int64_t lines; /* in the parts before */
    atomic_bool has_size;
} scan;

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r';
}

static const char *skip_blanks(const char *text) {
    while (is_blank(*text))
        text++;
    return text;
}

/* Returns where the next starts, or NULL if this is no number. */
static const char *scan_number(const char *text, double *value) {
    const char *end = text;
    int64_t whole = 0;
    for (; *end >= '0' && *end <= '9' && end - text < QUICK_DIGITS; end++)
        whole = 10 * whole + (*end - '0');
    *value = (double)whole;
    if (!is_blank(*end) && *end != '\n')
        *value = strtod_l(text, (char **)&end, plain_locale());
    return end > text && (is_blank(*end) || *end == '\n') ? skip_blanks(end) : NULL;
}

static bool is_index(double value, int64_t count) {
    return value >= 1 && value <= (double)count && value == (double)(int64_t)value;
}

/* Returns the next line, or NULL if this one is wrong. */
static const char *scan_line(scan *state, const char *text) {
    const sluice_csr_form *form = &state->matrix->form;
    const struct sluice_dot_source *source = state->matrix->source;
    text = skip_blanks(text);
    if (*text == '\n' || *text == '#')
        return (const char *)rawmemchr(text, '\n') + 1;
    double numbers[3];
    for (int i = 0; i < 3; i++)
        if (!(text = scan_number(text, &numbers[i])))
            return NULL;
    if (*text != '\n' || !is_index(numbers[0], form->rows) ||
        !is_index(numbers[1], form->columns) || !(fabs(numbers[2]) <= FLT_MAX))
        return NULL;
    int64_t row = (int64_t)numbers[0], column = (int64_t)numbers[1];
    if (numbers[2] != 0)
        state->visit(source->seeds.ranks[row - 1], source->targets.ranks[column - 1], numbers[2],
                     state->data);
    else if (row == form->rows && column == form->columns)
        state->has_size = true;
    return text + 1;
}

static sluice_status refuse_line(const scan *state, const char *text, int64_t offset) {
    const sluice_dot *matrix = state->matrix;
    char *const *paths = matrix->source->paths;
    int64_t line = state->lines + 1;
    for (int64_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    int shown = 0;
    for (const char *at = text + offset;
         shown < SHOWN_BYTES && (*at == '\t' || (*at >= ' ' && *at <= '~')); at++)
        shown++;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s, line %" PRId64 ": \"%.*s\" is not a row from 1 to %" PRId64
                       ", a column from 1 to %" PRId64
                       " and a finite value, with spaces between them and LF or CRLF after them; "
                       "mend it, or check that %s and %s are this matrix's",
                       paths[SLUICE_DOT_ENTRIES], line, shown, text + offset, matrix->form.rows,
                       matrix->form.columns, paths[SLUICE_DOT_SEEDS], paths[SLUICE_DOT_TARGETS]);
}

/* `text` ends with a newline. A piece has the lines that start within it. */
static sluice_status scan_part(scan *state, const char *text, int64_t bytes, int threads) {
    int64_t lines = 0, first_wrong = bytes;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(+ : lines)               \
    reduction(min : first_wrong)
    for (int64_t start = 0; start < bytes; start += PIECE_BYTES) {
        const char *line = start ? (const char *)rawmemchr(text + start - 1, '\n') + 1 : text;
        for (const char *end = text + least(bytes, start + PIECE_BYTES); line && line < end;) {
            const char *next = scan_line(state, line);
            if (!next)
                first_wrong = least(first_wrong, line - text);
            line = next;
            lines++;
        }
    }
    if (first_wrong < bytes)
        return refuse_line(state, text, first_wrong);
    state->lines += lines;
    return SLUICE_OK;
}

static sluice_status scan_stream(scan *state, byte_stream *stream, const dot_scanner *scanner) {
    char *text = scanner->text;
    int64_t room = scanner->capacity - 2, kept = 0; /* for a newline, and a zero that ends strtod */
    for (bool is_last = false; !is_last;) {
        int64_t got = 0;
        SLUICE_TRY(byte_stream_read_some(stream, text + kept, room - kept, &got));
        int64_t bytes = kept + got;
        is_last = bytes < room;
        if (is_last)
            text[bytes++] = '\n';
        text[bytes] = '\0';
        if (state->lines == 0 && strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            memset(text, ' ', strlen(BYTE_ORDER_MARK));
        const char *last_end = memrchr(text, '\n', bytes);
        if (!last_end)
            return refuse_line(state, text, 0);
        SLUICE_TRY(scan_part(state, text, last_end + 1 - text, scanner->threads));
        kept = text + bytes - (last_end + 1);
        memmove(text, last_end + 1, kept);
    }
    return SLUICE_OK;
}

sluice_status dot_scan(const sluice_dot *matrix, const dot_scanner *scanner, entry_visitor *visit,
                       void *data) {
    const char *path = matrix->source->paths[SLUICE_DOT_ENTRIES];
    scan state = {.matrix = matrix, .visit = visit, .data = data};
    byte_stream stream;
    sluice_status status = byte_stream_open(path, &stream);
    if (status == SLUICE_OK)
        status = scan_stream(&state, &stream, scanner);
    byte_stream_close(&stream);
    if (status != SLUICE_OK || state.has_size)
        return status;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s does not end with its size, \"%" PRId64 " %" PRId64 " 0\", so it is cut "
                       "short or the tables of voxels are another matrix's; copy them all again",
                       path, matrix->form.rows, matrix->form.columns);
}
