/* Finds the datasets that a name covers, and the one that it means. */
#include "input_file.h"
#include "listing.h"
#include "text.h"

#include <inttypes.h>
#include <string.h>

/* A message stays readable, and within what sluice_fail() keeps. */
enum { MAX_LISTED = 12, LISTING_BYTES = 1400 };

typedef struct {
    char text[LISTING_BYTES];
} listing;

static void append_shape(listing *lines, const sluice_dataset_info *info) {
    if (info->rank == 0 && !info->problem[0])
        APPEND(lines->text, "scalar");
    for (int d = 0; d < info->rank; d++)
        APPEND(lines->text, "%s%" PRId64, d ? " x " : "", info->shape[d]);
}

static bool has_rank(const sluice_dataset_info *info, int rank) {
    if (rank == SLUICE_VECTOR_RANK)
        return info->rank == 1 || (info->rank == 2 && (info->shape[0] == 1 || info->shape[1] == 1));
    return rank == SLUICE_ANY_RANK || info->rank == rank;
}

static int rank_in_messages(int rank) {
    return rank == SLUICE_VECTOR_RANK ? 1 : rank;
}

static bool fits(const sluice_dataset_info *info, int rank) {
    return !info->problem[0] && has_rank(info, rank);
}

/* A line for each dataset, those that fit first. */
static listing format_list(const sluice_dataset_list *list, int rank, bool with_problems) {
    listing lines = {""};
    int64_t listed = 0;
    APPEND(lines.text, "%s", list->count ? "It holds:" : "It holds no datasets.");
    for (int fitting = 1; fitting >= 0; fitting--)
        for (int64_t i = 0; i < list->count; i++) {
            const sluice_dataset_info *info = &list->datasets[i];
            if (fits(info, rank) != fitting || listed == MAX_LISTED ||
                strlen(lines.text) > LISTING_BYTES / 2)
                continue;
            listed++;
            APPEND(lines.text, "\n  %s  ", info->path);
            append_shape(&lines, info);
            APPEND(lines.text, "%s%s", info->rank || !info->problem[0] ? "  " : "",
                   info->stored_type);
            if (info->problem[0])
                APPEND(lines.text, "  (%s)", with_problems ? info->problem : "unreadable");
        }
    if (listed < list->count)
        APPEND(lines.text, "\n  and %" PRId64 " more: see sluice info", list->count - listed);
    return lines;
}

static sluice_status fail_as_missing(hid_t file, const sluice_dataset_info *which, int rank) {
    char root_path[] = "/";
    sluice_dataset_info whole = *which;
    whole.path = root_path;
    inspection root;
    inspect(file, &whole, &root);
    sluice_dataset_list list = {0};
    sluice_status status = list_group(file, &root, &list);
    if (status == SLUICE_OK)
        status = sluice_fail(SLUICE_ERROR_INPUT, "%s has no dataset %s. %s", which->file,
                             which->path, format_list(&list, rank, false).text);
    sluice_dataset_list_free(&list);
    hdf5_release(&root.object);
    return status;
}

/* The object at which->path, or what lies under it if that is a group. */
static sluice_status list_path(const sluice_dataset_info *which, int rank,
                               sluice_dataset_list *list) {
    SCOPED_ID file = H5I_INVALID_HID;
    SLUICE_TRY(input_file_open(which->file, &file));
    inspection found;
    inspect(file, which, &found);
    sluice_status status;
    if (found.missing && which->path[1])
        status = fail_as_missing(file, which, rank);
    else if (found.plain_group && H5Iget_type(found.object) == H5I_GROUP)
        status = list_group(file, &found, list);
    else
        status = list_add(list, &found.info);
    hdf5_release(&found.object);
    return status;
}

/* Takes the lock. The caller frees `which` and `list` whatever the result. */
static sluice_status list_name(const char *name, int rank, const sluice_input_options *options,
                               sluice_dataset_info *which, sluice_dataset_list *list) {
    if (options)
        which->options = *options;
    SLUICE_TRY(input_name_split(name, &which->file, &which->path));
    hdf5_lock();
    return hdf5_unlock_reader(list_path(which, rank, list), which->file);
}

sluice_status sluice_dataset_list_read(const char *name, const sluice_input_options *options,
                                       sluice_dataset_list *list) {
    sluice_dataset_info which = {0};
    *list = (sluice_dataset_list){0};
    sluice_status status = list_name(name, SLUICE_ANY_RANK, options, &which, list);
    sluice_dataset_info_free(&which);
    if (status != SLUICE_OK)
        sluice_dataset_list_free(list);
    return status;
}

static sluice_status explain_misfit(const sluice_dataset_info *info, int rank) {
    if (info->problem[0])
        return fail_with_problem(info);
    listing shape = {""};
    append_shape(&shape, info);
    return sluice_fail(SLUICE_ERROR_INPUT, "%s:%s is %d-D (%s), but a %d-D dataset is needed",
                       info->file, info->path, info->rank, shape.text, rank_in_messages(rank));
}

/* What a bare name could mean. What cannot be read counts too, lest the choice quietly fall on its
 * neighbour. */
static bool is_candidate(const sluice_dataset_info *info, int rank) {
    if (info->content == SLUICE_CONTENT_UNKNOWN)
        return true;
    return info->content == SLUICE_CONTENT_NUMBERS && !info->is_alias && has_rank(info, rank);
}

static sluice_status choose(const char *name, const sluice_dataset_info *which,
                            const sluice_dataset_list *list, int rank, sluice_dataset_info *info) {
    const sluice_dataset_info *chosen = NULL;
    int64_t candidates = 0;
    bool any_unreadable = false;
    for (int64_t i = 0; i < list->count; i++) {
        const sluice_dataset_info *entry = &list->datasets[i];
        if (!is_candidate(entry, rank))
            continue;
        candidates++;
        any_unreadable |= !fits(entry, rank);
        if (!chosen || fits(entry, rank))
            chosen = entry;
    }
    if (list->count == 1)
        chosen = list->datasets;
    if (chosen && candidates <= 1)
        return fits(chosen, rank) ? copy_info(chosen, info) : explain_misfit(chosen, rank);

    char kind[16] = "";
    if (rank != SLUICE_ANY_RANK)
        APPEND(kind, "%d-D ", rank_in_messages(rank));
    if (candidates == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s has no readable %sdataset of %snumbers. %s",
                           name, kind, which->options.allow_complex ? "" : "real ",
                           format_list(list, rank, true).text);
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s has %" PRId64 " %sdatasets%s; name one, as %s:%s. %s", name, candidates,
                       any_unreadable ? "" : kind, any_unreadable ? " that could be meant" : "",
                       which->file, chosen->path, format_list(list, rank, any_unreadable).text);
}

sluice_status sluice_dataset_describe(const char *name, int rank,
                                      const sluice_input_options *options,
                                      sluice_dataset_info *info) {
    sluice_dataset_info which = {0};
    sluice_dataset_list list = {0};
    *info = (sluice_dataset_info){0};
    sluice_status status = list_name(name, rank, options, &which, &list);
    if (status == SLUICE_OK)
        status = choose(name, &which, &list, rank, info);
    sluice_dataset_list_free(&list);
    sluice_dataset_info_free(&which);
    return status;
}
