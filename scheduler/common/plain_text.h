/* Text that does not depend on the locale, for every folder of the project. It is not installed. */
#ifndef SLUICE_PLAIN_TEXT_H
#define SLUICE_PLAIN_TEXT_H

#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* "C", whatever the program has set. glibc has it built in, so it is never freed. */
static inline locale_t plain_locale(void) {
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

typedef struct {
    char text[32];
} number_text;

/* As short as reads back to the same bits. Use it in place: puts(exact_number(x).text). */
static inline number_text exact_number(double value) {
    number_text number;
    locale_t callers = uselocale(plain_locale());
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    uselocale(callers);
    return number;
}

#endif
