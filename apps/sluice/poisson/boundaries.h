/* --bc and --boundary. */
#ifndef APPS_BOUNDARIES_H
#define APPS_BOUNDARIES_H

#include <sluice/status.h>
#include <stdbool.h>

enum { MAX_AXES = 3, SIDES = 2 };

extern const char *const side_names[SIDES];

typedef struct {
    bool is_given;
    double constant;
    const char *dataset; /* in its place, or NULL */
} face_argument;

typedef struct {
    int rank;                   /* 0 until there are letters */
    char letters[3 * MAX_AXES]; /* such as "pp,dn,nn" */
    face_argument faces[MAX_AXES][SIDES];
} boundaries;

static inline const char *letters_of(const boundaries *walls, int axis) {
    return &walls->letters[3L * axis];
}

sluice_status parse_boundary_letters(const char *text, boundaries *walls);

/* AXIS:SIDE=VALUE. `text` is kept. */
sluice_status parse_boundary_value(const char *text, boundaries *walls);

/* Once both are parsed: each value needs a face that can have one. */
sluice_status check_boundaries(const boundaries *walls);

#endif
