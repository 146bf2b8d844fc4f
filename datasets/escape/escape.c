#include "escape.h"

#include <stdint.h>

typedef enum { AS_PLAIN, AS_LINES, AS_MARKUP, AS_VALID } text_form;

/* The length of the UTF-8 character at `text`, or 0 if there is none. Unlike mbrtowc(), it does not
 * depend on the locale. */
static int decode_character(const unsigned char *text, uint32_t *code) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc0 || text[0] > 0xf4)
        return 0;
    int length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    *code &= 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least_code[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_shown_as_bytes(uint32_t code, text_form form) {
    if (form == AS_VALID || (form == AS_LINES && code == '\n'))
        return false;
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0xfffe || code == 0xffff;
}

static bool is_markup(uint32_t code) {
    return code == '<' || code == '>' || code == '&' || code == '"' || code == '\'';
}

static void write_text(FILE *stream, const char *text, text_form form) {
    const unsigned char *next = (const unsigned char *)text;
    while (*next) {
        uint32_t code = 0;
        int length = decode_character(next, &code);
        if (length == 0 || is_shown_as_bytes(code, form))
            fprintf(stream, "\\x%02x", *next++);
        else if (form == AS_MARKUP && is_markup(code))
            fprintf(stream, "&#%d;", *next++);
        else
            for (int i = 0; i < length; i++)
                fputc(*next++, stream);
    }
}

void write_plain_text(FILE *stream, const char *text) {
    write_text(stream, text, AS_PLAIN);
}

void write_plain_lines(FILE *stream, const char *text) {
    write_text(stream, text, AS_LINES);
}

void write_markup_text(FILE *stream, const char *text) {
    write_text(stream, text, AS_MARKUP);
}

void write_valid_text(FILE *stream, const char *text) {
    write_text(stream, text, AS_VALID);
}

bool is_printable_text(const char *text) {
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        uint32_t code = 0;
        int length = decode_character(next, &code);
        if (length == 0 || is_shown_as_bytes(code, AS_MARKUP))
            return false;
        next += length;
    }
    return true;
}

size_t valid_text_length(const char *text) {
    size_t valid = 0;
    uint32_t code = 0;
    for (int length = 1; length > 0 && text[valid]; valid += length)
        length = decode_character((const unsigned char *)text + valid, &code);
    return valid;
}
