/* Tables of the library's own formats. */
#ifndef DATASETS_TABLES_WRITER_H
#define DATASETS_TABLES_WRITER_H

#include <sluice/tables.h>

/* As sluice_table_writer_create(), with this between the cells. */
sluice_status table_writer_create(sluice_new_file *file, const char *path, char separator,
                                  sluice_table_writer **writer);

#endif
