/* The seeds of a combination are taken in their order, for the same bits on any number of ranks. So
 * a combination that is cut passes its running sums from each rank to the next. */
#include "members.h"

#include "interval.h"
#include "simulation/room.h"

#include <string.h>

/* Until a combination is complete, its sums of squares lie here. */
enum { SQUARES = LOW };

static sluice_message message_of(const ensemble_results *results, int peer, double *course) {
    return (sluice_message){peer, course, course_length(results->plan) * (int64_t)sizeof *course};
}

static void close_intervals(const ensemble_results *results, int64_t combination, double reach) {
    const ensemble *plan = results->plan;
    const double *means = combination_course(results, MEAN, combination),
                 *squares = combination_course(results, SQUARES, combination);
    double *low = combination_course(results, LOW, combination),
           *high = combination_course(results, HIGH, combination);
    for (int64_t i = 0; i < course_length(plan); i++) {
        const interval found = interval_of(means[i], squares[i], plan->seeds, reach);
        low[i] = found.low;
        high[i] = found.high;
    }
}

static sluice_status pass_sums(const ensemble_results *results, int64_t combination, bool onward) {
    sluice_ranks *ranks = job_ranks(results->run);
    int peer = sluice_ranks_index(ranks) + (onward ? 1 : -1);
    const sluice_message sums[] = {
        message_of(results, peer, combination_course(results, MEAN, combination)),
        message_of(results, peer, combination_course(results, SQUARES, combination))};
    return onward ? sluice_ranks_exchange(ranks, sums, 2, NULL, 0)
                  : sluice_ranks_exchange(ranks, NULL, 0, sums, 2);
}

sluice_status take_statistics(const ensemble_results *results) {
    const ensemble *plan = results->plan;
    const sluice_portion own = results->own_members;
    double reach = interval_reach(plan->seeds);
    int64_t length = course_length(plan);
    for (int64_t member = own.first; is_among(own, member); member++) {
        int64_t combination = member / plan->seeds, earlier = member % plan->seeds;
        double *means = combination_course(results, MEAN, combination),
               *squares = combination_course(results, SQUARES, combination);
        if (earlier == 0) {
            memset(means, 0, length * sizeof *means);
            memset(squares, 0, length * sizeof *squares);
        } else if (member == own.first) {
            SLUICE_TRY(pass_sums(results, combination, false));
        }
        interval_add(means, squares, member_course(results, member), length, earlier);
        if (earlier + 1 == plan->seeds)
            close_intervals(results, combination, reach);
        else if (!is_among(own, member + 1))
            SLUICE_TRY(pass_sums(results, combination, true));
    }
    return SLUICE_OK;
}

static int keeper_of(const ensemble_results *results, int64_t combination) {
    int rank = 0;
    while (!is_among(members_of_rank(results, rank), (combination + 1) * results->plan->seeds - 1))
        rank++;
    return rank;
}

sluice_status fetch_statistics(const void *data, int64_t combination, course_line *line) {
    const ensemble_results *results = data;
    sluice_ranks *ranks = job_ranks(results->run);
    int own = sluice_ranks_index(ranks), keeper = keeper_of(results, combination);
    int count = statistic_count(results->plan);
    if (own != 0 && own != keeper)
        return SLUICE_OK;
    double *courses[STATISTIC_COUNT] = {0};
    sluice_message messages[STATISTIC_COUNT];
    for (int statistic = 0; statistic < count; statistic++) {
        if (own == keeper)
            courses[statistic] = combination_course(results, statistic, combination);
        else
            SLUICE_TRY(take_room(results->run, "the report's courses", course_length(results->plan),
                                 &courses[statistic]));
        messages[statistic] = message_of(results, own == 0 ? keeper : 0, courses[statistic]);
    }
    *line = (course_line){courses[MEAN], courses[LOW], courses[HIGH]};
    if (keeper == 0)
        return SLUICE_OK;
    return own == 0 ? sluice_ranks_exchange(ranks, NULL, 0, messages, count)
                    : sluice_ranks_exchange(ranks, messages, count, NULL, 0);
}
