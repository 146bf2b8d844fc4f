#include "vessel.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
sluice_status vessel_create(sluice_flow *flow, const sluice_flow_setup *setup) {
    return sluice_fail(SLUICE_ERROR_INPUT, "not built yet");
}
void vessel_destroy(vessel *own) {
}
vessel_size vessel_measure_size(const vessel *own) {
    return (vessel_size){0};
}
sluice_status vessel_retime(sluice_flow *flow) {
    return sluice_fail(SLUICE_ERROR_INPUT, "not built yet");
}
void vessel_add_force(const sluice_flow *flow, stage_list *list, const double drive[GRID_AXES]) {
}
void vessel_add_update(const sluice_flow *flow, stage_list *list) {
}
sluice_status vessel_shear_stress(sluice_flow *flow, double *mean) {
    return sluice_fail(SLUICE_ERROR_INPUT, "not built yet");
}
sluice_array *vessel_distance(const vessel *own) {
    return 0;
}
sluice_array *vessel_hold(const vessel *own) {
    return 0;
}
