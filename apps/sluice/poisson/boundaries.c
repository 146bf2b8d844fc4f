#include "boundaries.h"

#include "parse.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *const side_names[SIDES] = {"low", "high"};

sluice_status parse_boundary_letters(const char *text, boundaries *walls) {
    size_t length = 0;
    bool is_valid = true;
    memset(walls->letters, 0, sizeof walls->letters);
    for (const char *next = text; *next && is_valid; next++) {
        if (isspace((unsigned char)*next))
            continue;
        char letter = (char)tolower((unsigned char)*next);
        is_valid =
            length + 1 < sizeof walls->letters && strchr(length % 3 == 2 ? "," : "pdn", letter);
        if (is_valid)
            walls->letters[length++] = letter;
    }
    walls->rank = (int)(length + 1) / 3;
    if (is_valid && length % 3 == 2 && walls->rank >= 2)
        return SLUICE_OK;
    return sluice_fail(
        SLUICE_ERROR_INPUT,
        "--bc is '%s'; give two letters for each of 2 or 3 axes, low face then high, "
        "as in pp,dn,nn: p is periodic, d Dirichlet and n Neumann",
        text);
}

static int side_named(const char *word) {
    for (int side = 0; side < SIDES; side++)
        if (strcasecmp(word, side_names[side]) == 0)
            return side;
    return -1;
}

sluice_status parse_boundary_value(const char *text, boundaries *walls) {
    char digit = 0, word[8] = "";
    int used = 0;
    bool has_form = sscanf(text, " %c : %7[a-zA-Z] = %n", &digit, word, &used) == 2 && used > 0;
    int axis = digit - '0', side = side_named(word);
    const char *value = text + used;
    if (!has_form || axis < 0 || axis >= MAX_AXES || side < 0 || !*value)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "--boundary is '%s'; give an axis from 0 to 2, low or high, and a "
                           "number or a dataset, as in 0:low=1.5 or 2:high=wall.h5:/u",
                           text);
    face_argument *face = &walls->faces[axis][side];
    if (face->is_given)
        return sluice_fail(SLUICE_ERROR_INPUT, "--boundary names %d:%s twice; give each face once",
                           axis, side_names[side]);
    face->is_given = true;
    const char *end = scan_real(value, &face->constant);
    /* 1,5 is a mistyped number, not the name of a file. */
    if ((end && !*end) || !value[strspn(value, "0123456789+-.,eE ")])
        return parse_real("the value of --boundary", value, &face->constant);
    face->dataset = value;
    return SLUICE_OK;
}

sluice_status check_boundaries(const boundaries *walls) {
    if (walls->rank == 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "--bc is missing; give two letters an axis, as in --bc pp,dn,nn");
    for (int axis = 0; axis < MAX_AXES; axis++)
        for (int side = 0; side < SIDES; side++) {
            if (!walls->faces[axis][side].is_given)
                continue;
            if (axis >= walls->rank)
                return sluice_fail(SLUICE_ERROR_INPUT,
                                   "--boundary names axis %d, but --bc %s has only axes 0 and 1",
                                   axis, walls->letters);
            if (letters_of(walls, axis)[side] == 'p')
                return sluice_fail(SLUICE_ERROR_INPUT,
                                   "--boundary gives %d:%s a value, but that face is periodic in "
                                   "--bc %s; make it d or n, and count axes from 0",
                                   axis, side_names[side], walls->letters);
        }
    return SLUICE_OK;
}
