#include "companions.h"

#include "beside.h"
#include "destinations.h"
#include "state.h"

#include <string.h>
#include <unistd.h>

sluice_status job_keep_snapshots(job *run, const char *folder) {
    const char *own = NULL;
    SLUICE_TRY(job_name_beside(run, SNAPSHOT_FOLDER_ENDING, &own));
    run->keeps_snapshots |= strcmp(folder, own) == 0 || are_one_file(folder, own);
    return SLUICE_OK;
}

static bool has_snapshots(const char *output) {
    sluice_input *input = NULL;
    bool has_some = sluice_input_open(output, NULL, &input) == SLUICE_OK &&
                    sluice_input_find(input, SNAPSHOT_GROUP) == SLUICE_OBJECT_GROUP;
    sluice_input_close(input);
    return has_some;
}

sluice_status find_companions(job *run, companions *found) {
    const char *output = run->options.output, *folder = NULL, *xdmf = NULL;
    *found = (companions){0};
    if (!run->earlier_output || sluice_ranks_index(run->ranks) > 0)
        return SLUICE_OK;
    if (sluice_xdmf_belongs_to(run->xdmf_path, basename(output)))
        found->xdmf = run->xdmf_path;
    SLUICE_TRY(job_name_beside(run, SNAPSHOT_FOLDER_ENDING, &folder));
    if (run->keeps_snapshots || access(folder, R_OK | X_OK) != 0 || !has_snapshots(output))
        return SLUICE_OK;
    SLUICE_TRY(job_name_beside(run, SNAPSHOT_XDMF_ENDING, &xdmf));
    if (sluice_xdmf_belongs_to(xdmf, basename(folder)))
        found->snapshots_xdmf = xdmf;
    if (list_snapshot_folder(run, folder, &found->snapshots) != SLUICE_OK)
        found->snapshots = (snapshot_folder){0}; /* which is no reason to lose the result */
    return SLUICE_OK;
}

static void remove_unless_used(job *run, const char *path) {
    if (path && job_check_destination(run, "a stale file", path) == SLUICE_OK)
        unlink(path);
}

void remove_companions(job *run, const companions *found) {
    remove_unless_used(run, found->xdmf);
    remove_unless_used(run, found->snapshots_xdmf);
    for (int64_t i = 0; i < found->snapshots.count; i++)
        remove_unless_used(run, found->snapshots.files[i]);
    if (found->snapshots.path)
        rmdir(found->snapshots.path);
}
