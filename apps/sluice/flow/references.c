#include "references.h"

#include <math.h>

double decayed_energy(double kinematic_viscosity, double time) {
    return exp(-4 * kinematic_viscosity * time) / 4;
}

const dissipation_peak taylor_green_peak = {1600, 0.01286, 8.97};

const cavity_point cavity_u[CAVITY_U_POINTS] = {{0.1719, -0.10150, -0.10174},
                                                {0.4531, -0.21090, -0.21398},
                                                {0.6172, -0.13641, -0.13880},
                                                {0.8516, 0.23151, 0.23655},
                                                {0.9531, 0.68717, 0.69103}};

const cavity_point cavity_w[CAVITY_W_POINTS] = {{0.2344, 0.17527, 0.17956},
                                                {0.8047, -0.24533, -0.25354}};

const capsule_point capsule_deformations[CAPSULE_POINTS] = {
    {0.025, 0.150}, {0.05, 0.261}, {0.1, 0.384}, {0.2, 0.501}};

const tweezers_point tweezers_ranges[TWEEZERS_POINTS] = {{31, {9.6, 11.4}, {5.1, 6.3}},
                                                         {68, {11.9, 13.9}, {3.9, 5.4}},
                                                         {109, {12.9, 15.8}, {4.0, 5.2}},
                                                         {193, {14.5, 18.0}, {3.8, 4.9}}};

/* The law is in the discharge haematocrit, which the Fahraeus effect (Pries et al., 1990) gives. */
double blood_viscosity_ratio(double diameter, double haematocrit) {
    double dilute = 1 + 1.7 * exp(-0.415 * diameter) - 0.6 * exp(-0.011 * diameter);
    double discharge =
        2 * haematocrit / (dilute + sqrt(dilute * dilute + 4 * (1 - dilute) * haematocrit));
    double at_45 = 220 * exp(-1.3 * diameter) + 3.2 - 2.44 * exp(-0.06 * pow(diameter, 0.645));
    double narrow = 1 / (1 + 1e-11 * pow(diameter, 12));
    double power = (0.8 + exp(-0.075 * diameter)) * (narrow - 1) + narrow;
    return 1 + (at_45 - 1) * (pow(1 - discharge, power) - 1) / (pow(1 - 0.45, power) - 1);
}
