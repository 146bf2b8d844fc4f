/* Lists of datasets, and the walk through a group that makes one. */
#ifndef DATASETS_LISTING_H
#define DATASETS_LISTING_H

#include "inspect.h"

/* `to` gets strings of its own. */
sluice_status copy_info(const sluice_dataset_info *from, sluice_dataset_info *to);

sluice_status list_add(sluice_dataset_list *list, const sluice_dataset_info *info);

/* Adds all that links of any kind lead to from `group`, in the order of the paths. Of several paths
 * to one dataset, all but one are aliases; that one is of hard links, if any is. */
sluice_status list_group(hid_t file, const inspection *group, sluice_dataset_list *list);

#endif
