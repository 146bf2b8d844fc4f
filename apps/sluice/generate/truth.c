#include "truth.h"

#include <math.h>
#include <sluice/tables.h>
#include <stdio.h>

enum { DISPLACEMENT = SLUICE_PHANTOM_MOTIONS };

static const char *const motion_names[] = {
    "trans_x", "trans_y", "trans_z", "rot_x", "rot_y", "rot_z", "framewise_displacement"};

sluice_status save_truth(sluice_output *output, const planted *known) {
    const sluice_phantom *phantom = &known->phantom;
    const sluice_phantom_truth *truth = &known->truth;
    int64_t frames = known->frames, networks = phantom->networks;
    const sluice_extent coupling = {SLUICE_F64, 3, {phantom->states, networks, networks}};
    SLUICE_TRY(sluice_output_write(output, "/truth/coupling", &coupling, truth->coupling));
    SLUICE_TRY(sluice_output_write_list(output, "/truth/region_networks", SLUICE_I32,
                                        phantom->regions, truth->region_networks));
    SLUICE_TRY(
        sluice_output_write_list(output, "/truth/states", SLUICE_I32, frames, truth->states));
    SLUICE_TRY(sluice_output_write_list(output, "/truth/switches", SLUICE_I64, truth->switch_count,
                                        truth->switches));
    char path[64];
    for (int i = 0; i < networks; i++) {
        snprintf(path, sizeof path, "/truth/signals/%02d", i + 1);
        SLUICE_TRY(sluice_output_write_list(output, path, SLUICE_F64, frames,
                                            truth->signals + i * frames));
    }
    for (int i = 0; i <= DISPLACEMENT; i++) {
        snprintf(path, sizeof path, "/truth/motion/%s", motion_names[i]);
        SLUICE_TRY(
            sluice_output_write_list(output, path, SLUICE_F64, frames, truth->motion + i * frames));
    }
    return SLUICE_OK;
}

sluice_status save_confounds(sluice_new_file *file, const char *path, const planted *known) {
    sluice_table_writer *writer = NULL;
    SLUICE_TRY(sluice_table_writer_create(file, path, &writer));
    for (int i = 0; i <= DISPLACEMENT; i++)
        sluice_table_put_text(writer, motion_names[i]);
    for (int64_t frame = 0; sluice_table_end_row(writer) == SLUICE_OK && frame < known->frames;
         frame++)
        for (int i = 0; i <= DISPLACEMENT; i++)
            sluice_table_put_f64(writer, frame == 0 && i == DISPLACEMENT
                                             ? NAN
                                             : known->truth.motion[i * known->frames + frame]);
    return sluice_table_writer_finish(writer);
}
