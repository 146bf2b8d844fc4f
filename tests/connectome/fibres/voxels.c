#include "voxels.h"

scan *scan_of(int directions, double first_b, int shells) {
    static scan made;
    made.volumes = directions + 1;
    made.model = (sluice_fibre_model){.b_values = made.b_values, .directions = made.directions[0]};
    made.b_values[0] = 0;
    for (int i = 0; i < directions; i++) {
        double z = (i + 0.5) / directions, turn = i * M_PI * (3 - sqrt(5)), ring = sqrt(1 - z * z);
        made.b_values[i + 1] = first_b * (1 + i % shells);
        memcpy(made.directions[i + 1], (double[]){ring * cos(turn), ring * sin(turn), z},
               sizeof made.directions[0]);
    }
    return &made;
}

static double uniform(uint64_t *seed) {
    return ((double)random_below(seed, 1 << 24) + 0.5) / (1 << 24);
}

static void turn_at_random(double angle, uint64_t *seed, double (*axes)[3]) {
    double z = 2 * uniform(seed) - 1, ring = sqrt(1 - z * z);
    double turn = 2 * M_PI * uniform(seed), roll = 2 * M_PI * uniform(seed);
    const double out[] = {ring * cos(turn), ring * sin(turn), z},
                 east[] = {-sin(turn), cos(turn), 0};
    const double north[] = {-z * cos(turn), -z * sin(turn), ring};
    for (int d = 0; d < 3; d++) {
        axes[0][d] = out[d];
        axes[1][d] =
            cos(angle) * out[d] + sin(angle) * (cos(roll) * east[d] + sin(roll) * north[d]);
        axes[2][d] = cos(roll) * north[d] - sin(roll) * east[d];
    }
}

void fill_scan(scan *made, tissue kind) {
    uint64_t seed = 1;
    for (int voxel = 0; voxel < VOXELS; voxel++) {
        turn_at_random(kind.angle * M_PI / 180, &seed, made->truth[voxel]);
        for (int64_t v = 0; v < made->volumes; v++) {
            const double b = made->b_values[v], *g = made->directions[v];
            double clean = (1 - kind.share) * exp(-b * 0.9e-3);
            for (int k = 0; k < kind.fibres; k++) {
                const double *axis = made->truth[voxel][k];
                double cosine = axis[0] * g[0] + axis[1] * g[1] + axis[2] * g[2];
                clean += kind.share / kind.fibres * exp(-b * (0.3e-3 + 1.4e-3 * cosine * cosine));
            }
            double size = kind.snr > 0 ? sqrt(-2 * log(uniform(&seed))) / kind.snr : 0;
            double phase = 2 * M_PI * uniform(&seed);
            made->signal[voxel][v] =
                (float)(1000 * hypot(clean + size * cos(phase), size * sin(phase)));
        }
    }
}

static sluice_status try_fit(sluice_context *context, scan *made) {
    sluice_array *signal = NULL, *fits = NULL;
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F32, 2, {VOXELS, made->volumes}},
                                made->signal, (const int64_t[]){MOST_VOLUMES, 1}, SLUICE_READ,
                                &signal));
    ASSERT_OK(sluice_array_wrap(context,
                                &(sluice_extent){SLUICE_F32, 2, {VOXELS, SLUICE_FIT_COLUMNS}},
                                made->fits, NULL, SLUICE_READ_WRITE, &fits));
    sluice_status status = sluice_fit_fibres(context, signal, &made->model, fits, &made->summary);
    ASSERT_OK(sluice_array_destroy(signal));
    ASSERT_OK(sluice_array_destroy(fits));
    return status;
}

int fibres_of(const sluice_voxel_fit *fit) {
    return (fit->fractions[0] > 0) + (fit->fractions[1] > 0) + (fit->fractions[2] > 0);
}

static double length_of(const float *vector) {
    return hypotf(vector[0], hypotf(vector[1], vector[2]));
}

static bool is_sound(const sluice_voxel_fit *fit) {
    bool is_fitted = fit->outcome <= SLUICE_VOXEL_MENDED;
    bool sound =
        is_fitted == (fibres_of(fit) > 0) && fabs(length_of(fit->principal) - is_fitted) < 1e-5;
    sound &= fit->fa >= 0 && fit->fa <= 1 && fit->rd >= 0 && fit->ad >= fit->rd;
    sound &= isfinite(fit->ad) && isfinite(fit->md) && isfinite(fit->s0);
    sound &= fit->fractions[0] + fit->fractions[1] + fit->fractions[2] < 1.00001;
    for (int k = 0; k < SLUICE_MAX_FIBRES; k++) {
        sound &= fabs(length_of(fit->directions[k]) - (k < fibres_of(fit))) < 1e-5;
        sound &= fit->dispersions[k] >= 0 && fit->dispersions[k] < 0.667;
        sound &= k == 0 || fit->fractions[k] <= fit->fractions[k - 1];
    }
    return sound;
}

void fit_scan(scan *made) {
    sluice_context *context = open_context(devices, NULL);
    ASSERT_OK(try_fit(context, made));
    ASSERT_OK(sluice_context_destroy(context));
    int64_t outcomes[SLUICE_VOXEL_OUTCOMES] = {0}, with_fibres[1 + SLUICE_MAX_FIBRES] = {0};
    for (const sluice_voxel_fit *fit = made->fits; fit < made->fits + VOXELS; fit++) {
        CU_ASSERT_FATAL(is_sound(fit));
        outcomes[(int)fit->outcome]++;
        with_fibres[fibres_of(fit)]++;
    }
    CU_ASSERT(memcmp(outcomes, made->summary.outcomes, sizeof outcomes) == 0);
    CU_ASSERT(
        memcmp(with_fibres + 1, made->summary.with_fibres, sizeof made->summary.with_fibres) == 0);
}

double degrees_between(const float *found, const double *truth) {
    double cosine = found[0] * truth[0] + found[1] * truth[1] + found[2] * truth[2];
    return acos(fmin(1, fabs(cosine))) * 180 / M_PI;
}
