/* What the permutations and the observed statistics must do alike. */
#ifndef CONNECTOME_GROUP_SCORES_H
#define CONNECTOME_GROUP_SCORES_H

#include "kernels.h"

/* `left` is the share of the residual's square that the nuisance columns do not take back. */
ELEMENTAL double score_of(double along, double left) {
    double score = along * (along < 0 ? -along : along) / left;
    return left > TIE ? score : 0;
}

ELEMENTAL double key_of(const scoring *rule, double score) {
    return score * (score > 0 ? rule->if_positive : rule->if_negative);
}

/* A forest has a number for each node: its parent plus 1, or at a root its extent negated. So zeros
 * are a forest with no test in it. */
ELEMENTAL int32_t root_of(int32_t *forest, int32_t node) {
    while (forest[node] > 0) {
        int32_t parent = forest[node] - 1;
        if (forest[parent] > 0)
            forest[node] = forest[parent];
        node = forest[node] - 1;
    }
    return node;
}

/* Returns the extent of the test's component. */
ELEMENTAL int32_t join_test(int32_t *forest, const int32_t *nodes, int64_t count) {
    int32_t root = root_of(forest, nodes[0]);
    for (int64_t i = 1; i < count; i++) {
        int32_t other = root_of(forest, nodes[i]);
        if (other == root)
            continue;
        int32_t smaller = forest[other] < forest[root] ? root : other;
        root = smaller == root ? other : root;
        forest[root] += forest[smaller];
        forest[smaller] = root + 1;
    }
    return -(--forest[root]);
}

#endif
