/* Tells a table's names and row numbers from its values. */
#ifndef DATASETS_TABLES_HEADER_H
#define DATASETS_TABLES_HEADER_H

#include "cells.h"

/* Whether the first row of a table names its columns. Fails where that cannot be told. */
sluice_status detect_header(const sluice_table *table, bool *has_header);

/* Whether a column of a table with names is an index that pandas or R has added. */
bool is_index_column(const sluice_table *table, int64_t column);

#endif
