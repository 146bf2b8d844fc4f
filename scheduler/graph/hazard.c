#include "hazard.h"

#include <math.h>

void hazards_init(hazards *memory) {
    boxmap_init(&memory->reads);
    boxmap_init(&memory->writes);
}

void hazards_access(hazards *memory, const sluice_box *box, sluice_access access, step *user) {
    bool reads = access & SLUICE_READ;
    bool writes = access & SLUICE_WRITE;
    /* A writer stands for the steps that it follows, so their regions can go. */
    FOR_HITS (earlier, boxmap_query(&memory->writes, box)) {
        if (earlier->owner)
            step_depend(user, earlier->owner, reads);
        else if (reads)
            failure_keep(&user->failed, earlier->poison);
        if (writes)
            region_carve(earlier, box);
    }
    FOR_HITS (earlier, writes ? boxmap_query(&memory->reads, box) : NULL) {
        step_depend(user, earlier->owner, false);
        region_carve(earlier, box);
    }
    boxmap_add(writes ? &memory->writes : &memory->reads, box, user, &user->hazards)->dirty =
        writes;
}

bool hazards_poisoned(hazards *memory, const sluice_box *box) {
    FOR_HITS (written, boxmap_query(&memory->writes, box))
        if (written->poison)
            return true;
    return false;
}

void hazards_forgive(hazards *memory, const sluice_box *box) {
    FOR_HITS (written, boxmap_query(&memory->writes, box))
        if (written->poison)
            region_carve(written, box);
}

double hazards_expected_end(hazards *memory, const sluice_box *box) {
    double end = 0;
    FOR_HITS (written, boxmap_query(&memory->writes, box))
        if (written->owner)
            end = fmax(end, ((const step *)written->owner)->expected_end);
    return end;
}

step *hazards_close(sluice_context *context, hazards *memory) {
    step *join = NULL;
    boxmap *maps[] = {&memory->reads, &memory->writes};
    for (int i = 0; i < 2; i++)
        for (region *left; (left = boxmap_any(maps[i])); region_remove(left)) {
            if (left->owner && !join)
                join = step_new(context);
            if (left->owner)
                step_depend(join, left->owner, false);
        }
    return join;
}

void hazards_retire(step *finished) {
    for (list *link; (link = list_pop(&finished->hazards));) {
        region *touched = CONTAINER(link, region, with_owner);
        if (finished->failed && touched->dirty) {
            touched->owner = NULL;
            touched->poison = failure_share(finished->failed);
        } else {
            region_remove(touched);
        }
    }
}
