/* The published figures that the cases are held to. */
#ifndef APPS_FLOW_REFERENCES_H
#define APPS_FLOW_REFERENCES_H

/* The mean energy of the two-dimensional Taylor-Green vortex, which is exact. */
double decayed_energy(double kinematic_viscosity, double time);

/* The three-dimensional Taylor-Green vortex: a 512^3 spectral run, as shipped with PetIBM. */
typedef struct {
    double reynolds, dissipation, time;
} dissipation_peak;

extern const dissipation_peak taylor_green_peak;

/* The lid-driven cavity, in units of its side and its lid's speed. `ghia` is from Ghia, Ghia and
 * Shin (1982), and good to 0.01; `converged` is extrapolated from 64^2, 128^2 and 256^2 cells. */
typedef struct {
    double position, ghia, converged;
} cavity_point;

enum { CAVITY_REYNOLDS = 100, CAVITY_U_POINTS = 5, CAVITY_W_POINTS = 2 };

/* u up the centre line, and w along the other, which those authors call v. */
extern const cavity_point cavity_u[CAVITY_U_POINTS], cavity_w[CAVITY_W_POINTS];

/* A neo-Hookean sphere in shear, in a box of 8 radii: Ramanujan and Pozrikidis (1998), as tabulated
 * with Basilisk. Published codes differ by up to 9%. */
typedef struct {
    double capillary, deformation;
} capsule_point;

enum { CAPSULE_POINTS = 4 };
extern const capsule_point capsule_deformations[CAPSULE_POINTS];

/* A red cell in optical tweezers: the experiments' ranges, as tabulated with HemoCell. */
typedef struct {
    double force;                   /* pN */
    double axial[2], transverse[2]; /* the least and the greatest diameter, in um */
} tweezers_point;

enum { TWEEZERS_POINTS = 4 };
extern const tweezers_point tweezers_ranges[TWEEZERS_POINTS];

/* The apparent viscosity of blood in a glass tube over the plasma's, as fitted to experiments by
 * Pries, Neuhaus and Gaehtgens (1992). The diameter is in um, and the haematocrit is the tube's. */
double blood_viscosity_ratio(double diameter, double haematocrit);

#endif
