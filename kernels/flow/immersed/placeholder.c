#include "immersed.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
int64_t immersed_room(const sluice_suspension *cells) {
    return 0;
}
sluice_status immersed_create(sluice_flow *flow, const sluice_flow_setup *setup) {
    return sluice_fail(SLUICE_ERROR_INPUT, "not built yet");
}
void immersed_destroy(immersed *own) {
}
double immersed_longest_step(const sluice_flow *flow, bool implicit) {
    return 0;
}
sluice_status immersed_force(sluice_flow *flow) {
    return sluice_fail(SLUICE_ERROR_INPUT, "not built yet");
}
sluice_status immersed_move(sluice_flow *flow) {
    return sluice_fail(SLUICE_ERROR_INPUT, "not built yet");
}
sluice_status immersed_retime(sluice_flow *flow, double ratio) {
    return sluice_fail(SLUICE_ERROR_INPUT, "not built yet");
}
sluice_status immersed_judge(sluice_flow *flow) {
    return sluice_fail(SLUICE_ERROR_INPUT, "not built yet");
}
