/* Simulated voxels, and the tests of <sluice/fibres.h>. */
#ifndef TESTS_FIBRES_VOXELS_H
#define TESTS_FIBRES_VOXELS_H

#include "harness.h"

#include <math.h>
#include <sluice/fibres.h>
#include <stdlib.h>
#include <string.h>

extern const char *devices;

enum { VOXELS = 400, MOST_VOLUMES = 301 };

/* Equal fibres, and an isotropic rest. Each is a tensor of 1.7, 0.3 and 0.3 um^2/ms. */
typedef struct {
    int fibres;
    double angle; /* between the first two, in degrees; a third is at right angles to both */
    double share; /* of them all */
    double snr;   /* 0 is no noise */
} tissue;

typedef struct {
    int64_t volumes;
    double b_values[MOST_VOLUMES], directions[MOST_VOLUMES][3];
    sluice_fibre_model model;
    float signal[VOXELS][MOST_VOLUMES];
    double truth[VOXELS][SLUICE_MAX_FIBRES][3];
    sluice_voxel_fit fits[VOXELS];
    sluice_fibre_summary summary;
} scan;

/* One volume at b = 0, and then `directions` that take turns among the shells `first_b`, twice
 * that, and so on. It lasts until the next call. */
scan *scan_of(int directions, double first_b, int shells);

/* Each voxel is turned at random. S0 is 1000. */
void fill_scan(scan *made, tissue kind);

/* On `devices`. It checks what holds for every fit. */
void fit_scan(scan *made);

int fibres_of(const sluice_voxel_fit *fit);
double degrees_between(const float *found, const double *truth);

void a_tensor_is_recovered(void);
void high_shells_stay_out_of_the_tensor(void);
void crossings_are_resolved(void);
void few_fibres_are_false(void);
void few_directions_give_fewer_fibres(void);
void flawed_voxels_are_counted(void);
void any_values_give_finite_fits(void);
void noise_is_skipped_on_request(void);
void forms_and_budgets_change_no_bit(void);
void wrong_models_are_refused(void);

#endif
