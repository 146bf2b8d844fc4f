/* The field, its masks and its seeds, as tables that each device reads. */
#ifndef CONNECTOME_TRACK_TABLES_H
#define CONNECTOME_TRACK_TABLES_H

#include "kernels.h"

#include <crew.h>
#include <sluice/tracks.h>

typedef struct {
    sluice_context *context;
    const sluice_tracking *tracking;
    terrain land; /* less the addresses */
    sluice_array *fibres, *sites, *seeds, *targets;
} track_tables;

/* `tracks` may be NULL, here and below. */
sluice_status check_tracking(const sluice_tracking *tracking, const sluice_tracks *tracks);

/* From millimetres to voxels, of a field that was checked. */
void invert_axes(const sluice_fibre_field *field, double inverse[3][3]);

/* Of a tracking that was checked. Destroy them whatever the result. */
sluice_status track_tables_create(sluice_context *context, const sluice_tracking *tracking,
                                  const sluice_tracks *tracks, track_tables *tables);
void track_tables_destroy(track_tables *tables);

int32_t voxel_with_margin(const track_tables *tables, int64_t number);

enum { TERRAIN_OPERANDS = 3 };

/* The operands that a task starts with, and the terrain that their tiles give. */
void terrain_operands(const track_tables *tables, sluice_operand *operands);
terrain terrain_in(terrain land, const sluice_tile *tiles);

sluice_cost cost_of_streamlines(double count);

/* Devices with room for the tables and `least_bytes` more. `room` is what they have beside them. */
sluice_status choose_trackers(const track_tables *tables, const sluice_operation *operation,
                              const int64_t least_bytes[2] /* on the CPU, and on a card */,
                              crew *members, int64_t *room);

#endif
