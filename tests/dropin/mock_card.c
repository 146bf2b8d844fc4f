/* libsluice, except that "auto" finds a sim and takes it for a card. MOCK_FORECAST is what every
 * call is predicted to take, and MOCK_FAULT a sluice_sim_fault. It says what it is asked to do. */
#include <dlfcn.h>
#include <sluice/sluice.h>
#include <stdio.h>
#include <stdlib.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static double number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtod(text, NULL) : 0;
}

/* RTLD_NEXT finds libsluice, on which this library depends. */
sluice_status sluice_context_create(const sluice_settings *settings, sluice_context **context) {
    sluice_settings on_sim = *settings;
    on_sim.devices = "sim";
    fprintf(stderr, "mock: start with %d threads and math %d\n", (int)settings->threads,
            (int)settings->math);
    SLUICE_TRY(REAL(sluice_context_create)(&on_sim, context));
    sluice_sim_behaviour behaviour = {.fault = (sluice_sim_fault)number_in("MOCK_FAULT"),
                                      .fault_after = (int64_t)number_in("MOCK_FAULT_AFTER")};
    return sluice_sim_configure(*context, 1, &behaviour);
}

sluice_status sluice_blas_predict(sluice_context *context, const sluice_blas_call *call,
                                  sluice_blas_forecast *forecast) {
    sluice_status status = REAL(sluice_blas_predict)(context, call, forecast);
    forecast->seconds = number_in("MOCK_FORECAST");
    return status;
}

void sluice_context_trim(sluice_context *context) {
    REAL(sluice_context_trim)(context);
    fputs("mock: trim\n", stderr);
}
