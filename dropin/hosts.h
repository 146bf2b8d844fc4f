/* Finds the host: the function that a caller would have reached without the drop-in. */
#ifndef DROPIN_HOSTS_H
#define DROPIN_HOSTS_H

#include "objects.h"

typedef enum { FORTRAN_INTERFACE, CBLAS_INTERFACE } interface_kind;

/* An exported name. It holds no addresses, so that loading the library has nothing to relocate. */
typedef struct {
    char name[24];
    char plain_name[16]; /* without its family's prefix and suffix */
    char dot_name[16];   /* DDOT in its family */
    interface_kind interface;
    int integer_bits;
    _Atomic(const struct route *) routes;
} entry_point;

typedef struct {
    void (*function)(void); /* NULL if there is none */
    int integer_bits;
    char library[64];
} host_blas;

/* `caller` is NULL for code outside any library. The host's library stays loaded from then on. */
host_blas host_find(const entry_point *entry, const loaded_object *caller);

#endif
