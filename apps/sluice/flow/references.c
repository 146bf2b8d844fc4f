#include "references.h"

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
