/* What the phantom plants in time: states, the networks' signals, and motion. */
#include "phantom.h"

#include <inttypes.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

enum { MAX_NETWORKS = 64, MAX_REGIONS = 4096, MAX_FRAMES = 1 << 18, MAX_REGION_FRAMES = 1 << 25 };

static const double coupled = 0.7, max_amplitude = 1e6;

sluice_phantom sluice_phantom_defaults(void) {
    return (sluice_phantom){.regions = 32, .networks = 8, .states = 3, .dwell = 100, .noise = 0.5};
}

static sluice_status check_count(const char *what, int64_t count, int64_t lowest, int64_t highest,
                                 const char *why) {
    if (count >= lowest && count <= highest)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "a phantom cannot have %" PRId64 " %s; give from %" PRId64 " to %" PRId64
                       "%s",
                       count, what, lowest, highest, why);
}

static sluice_status check_amplitude(const char *what, double amplitude) {
    if (amplitude >= 0 && amplitude <= max_amplitude)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "the %s is %g; give one from 0 to %g", what, amplitude,
                       max_amplitude);
}

sluice_status check_phantom(const sluice_phantom *phantom, int64_t frames) {
    SLUICE_TRY(check_count("networks", phantom->networks, 1, MAX_NETWORKS, ""));
    SLUICE_TRY(check_count("regions", phantom->regions, phantom->networks, MAX_REGIONS,
                           ", at least one for each network"));
    SLUICE_TRY(check_count("states", phantom->states, 1, most(phantom->networks - 1, 1),
                           ", or more networks"));
    SLUICE_TRY(check_count("frames in a state", phantom->dwell, 1, MAX_FRAMES, ""));
    SLUICE_TRY(check_count("frames", frames, 1,
                           least(MAX_FRAMES, MAX_REGION_FRAMES / phantom->regions), ""));
    SLUICE_TRY(check_amplitude("noise", phantom->noise));
    SLUICE_TRY(check_amplitude("drift", phantom->drift));
    return check_amplitude("motion", phantom->motion);
}

double slow_signal(const sluice_phantom *phantom, purpose why, int64_t which, int64_t frame) {
    uint32_t before[PHILOX_WORDS], now[PHILOX_WORDS];
    draw(phantom, why, which, frame, before);
    draw(phantom, why, which, frame + 1, now);
    return (5 * bell_of(before[0]) + 12 * bell_of(now[0])) / 13;
}

/* The states are rounds of a tournament, so no two couple the same pair. A network that is left
 * over is its own partner, as every one is if there is one state. */
static int64_t partner_of(const sluice_phantom *phantom, int64_t state, int64_t network) {
    int64_t rounds = round_up(phantom->networks, 2) - 1;
    int64_t partner = network == rounds ? state : (2 * state + rounds - network) % rounds;
    partner = partner == network ? rounds : partner;
    return phantom->states > 1 && partner < phantom->networks ? partner : network;
}

/* Each round of visits is a shuffle of all the states, and starts with a change. */
static void shuffle_states(const sluice_phantom *phantom, int64_t round, int32_t *order) {
    int64_t last = phantom->states - 1;
    for (int64_t i = 0; i < last; i++) {
        uint32_t words[PHILOX_WORDS];
        draw(phantom, FOR_STATES, 1 + i, round, words);
        int64_t other = i + words[0] % (last - i + (i > 0 || round == 0));
        int32_t state = order[i];
        order[i] = order[other];
        order[other] = state;
    }
}

static void plan_states(const sluice_phantom *phantom, int64_t frames,
                        sluice_phantom_truth *truth) {
    int32_t order[MAX_NETWORKS];
    for (int32_t state = 0; state < MAX_NETWORKS; state++)
        order[state] = state;
    for (int64_t visit = 0, frame = 0; frame < frames; visit++) {
        if (visit % phantom->states == 0)
            shuffle_states(phantom, visit / phantom->states, order);
        uint32_t words[PHILOX_WORDS];
        draw(phantom, FOR_STATES, 0, visit, words);
        int64_t leeway = phantom->dwell / 4;
        int64_t end = least(frame + phantom->dwell - leeway + words[0] % (2 * leeway + 1), frames);
        if (visit > 0 && phantom->states > 1)
            truth->switches[truth->switch_count++] = frame;
        for (; frame < end; frame++)
            truth->states[frame] = order[visit % phantom->states];
    }
}

static void plant_network(const sluice_phantom *phantom, int64_t network, int64_t frames,
                          sluice_phantom_truth *truth) {
    int64_t count = phantom->networks;
    for (int64_t state = 0; state < phantom->states; state++) {
        double *row = truth->coupling + (state * count + network) * count;
        row[partner_of(phantom, state, network)] = coupled;
        row[network] = 1;
    }
    for (int64_t frame = 0; frame < frames; frame++) {
        int64_t pair = least(network, partner_of(phantom, truth->states[frame], network));
        truth->signals[network * frames + frame] =
            sqrt(coupled) * slow_signal(phantom, FOR_PAIR, pair, frame) +
            sqrt(1 - coupled) * slow_signal(phantom, FOR_NETWORK, network, frame);
    }
}

/* The head wanders by hundredths of a millimetre, and jerks in about one frame of 50. */
static void plant_motion(const sluice_phantom *phantom, int64_t frames, double *motion) {
    double place[SLUICE_PHANTOM_MOTIONS] = {0};
    for (int64_t frame = 1; frame < frames; frame++) {
        uint32_t words[PHILOX_WORDS];
        draw(phantom, FOR_MOTION, SLUICE_PHANTOM_MOTIONS, frame, words);
        double step = uniform_of(words[0]) < 0.02 ? 0.3 : 0.02;
        for (int i = 0; i < SLUICE_PHANTOM_MOTIONS; i++) {
            draw(phantom, FOR_MOTION, i, frame, words);
            place[i] = 0.97 * place[i] + step * bell_of(words[0]);
            motion[i * frames + frame] = place[i] / millimetres_per_unit(i);
            motion[SLUICE_PHANTOM_MOTIONS * frames + frame] +=
                fabs(motion[i * frames + frame] - motion[i * frames + frame - 1]) *
                millimetres_per_unit(i);
        }
    }
}

sluice_status sluice_phantom_truth_create(const sluice_phantom *phantom, int64_t frames,
                                          sluice_phantom_truth *truth) {
    *truth = (sluice_phantom_truth){0};
    SLUICE_TRY(check_phantom(phantom, frames));
    int64_t networks = phantom->networks;
    *truth = (sluice_phantom_truth){
        .region_networks = calloc(phantom->regions, sizeof(int32_t)),
        .states = calloc(frames, sizeof(int32_t)),
        .switches = calloc(frames, sizeof(int64_t)),
        .coupling = calloc(phantom->states * networks * networks, sizeof(double)),
        .signals = calloc(networks * frames, sizeof(double)),
        .motion = calloc((SLUICE_PHANTOM_MOTIONS + 1) * frames, sizeof(double))};
    if (!truth->region_networks || !truth->states || !truth->switches || !truth->coupling ||
        !truth->signals || !truth->motion) {
        sluice_phantom_truth_free(truth);
        return out_of_memory();
    }
    for (int64_t region = 0; region < phantom->regions; region++)
        truth->region_networks[region] = (int32_t)network_of(phantom, region) + 1;
    plan_states(phantom, frames, truth);
    for (int64_t network = 0; network < networks; network++)
        plant_network(phantom, network, frames, truth);
    plant_motion(phantom, frames, truth->motion);
    return SLUICE_OK;
}

void sluice_phantom_truth_free(sluice_phantom_truth *truth) {
    free(truth->region_networks);
    free(truth->states);
    free(truth->switches);
    free(truth->coupling);
    free(truth->signals);
    free(truth->motion);
    *truth = (sluice_phantom_truth){0};
}
