/* What is used of ScaLAPACK, which installs no header. */
#ifndef SCALAPACK_PBLAS_H
#define SCALAPACK_PBLAS_H

/* The long form of a descriptor, with the sizes of the first blocks. Each pair is rows, columns. */
enum {
    DESCRIPTOR_CONTEXT = 1,
    DESCRIPTOR_FIRST_BLOCK = 4,
    DESCRIPTOR_BLOCK = 6,
    DESCRIPTOR_SOURCE = 8,
    DESCRIPTOR_LEADING = 10,
    DESCRIPTOR_LENGTH
};

enum { BLACS_GRID_COMMUNICATOR = 10 };

void Cblacs_gridinfo(int grid, int *rows, int *columns, int *row, int *column);
void blacs_get_(const int *grid, const int *what, int *value);

/* Gives indices from 0, and the long form of either kind of descriptor. */
void PB_CargFtoC(int row, int column, const int *descriptor, int *first_row, int *first_column,
                 int *long_form);

/* Collective. Leaves in `info` the first wrong argument that any process has found. */
void PB_Cchkmat(int grid, const char *routine, const char *name, int rows, int rows_position,
                int columns, int columns_position, int first_row, int first_column,
                const int *long_form, int descriptor_position, int *info);

/* A program may have its own, which return. */
void PB_Cwarn(int grid, int line, const char *routine, const char *format, ...);
void PB_Cabort(int grid, const char *routine, int info);

#endif
