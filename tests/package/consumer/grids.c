#include <sluice/fft.h>
#include <sluice/poisson.h>
#include <stdio.h>

static bool near(double value, double expected) {
    return (value - expected) * (value - expected) < 1e-24;
}

int main(void) {
    sluice_poisson_problem problem = {.grid = {SLUICE_F64, 2, {1, 2}}, .boundaries = "nn,dd"};
    sluice_extent spectrum_extent = {SLUICE_C128, 2, {1, 2}};
    double f[] = {-1, -5}, u[2], spectrum[2][2];
    sluice_context *context = NULL;
    sluice_poisson *plan = NULL;
    if (sluice_context_create(NULL, &context) != SLUICE_OK ||
        sluice_poisson_create(context, &problem, &plan) != SLUICE_OK ||
        sluice_poisson_solve(plan, f, NULL, u, NULL, NULL, NULL) != SLUICE_OK ||
        sluice_fft(context, SLUICE_FORWARD, &problem.grid, u, NULL, &spectrum_extent, spectrum,
                   NULL) != SLUICE_OK) {
        fprintf(stderr, "%s\n", sluice_last_error());
        return 1;
    }
    sluice_poisson_destroy(plan);
    sluice_context_destroy(context);
    return !(near(spectrum[0][0], 3) && near(spectrum[1][0], -1));
}
