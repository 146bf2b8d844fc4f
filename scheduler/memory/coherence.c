#include "coherence.h"

#include "../run/transfer.h"
#include "../runtime.h"
#include "../window/uses.h"
#include "cache.h"
#include "memo.h"
#include "partial.h"

static void add_copy(buffer *holder, const sluice_box *box, bool dirty) {
    if (holder->block)
        boxmap_add(&holder->root->copies, box, holder, &holder->copies)->dirty = dirty;
}

static void plan_copy(buffer *to, const sluice_box *box, buffer *from) {
    transfer_plan(
        &(transfer_request){.to = to, .box = *box, .from = from, .to_source = mapping_identity()});
}

/* A clean copy whose upload failed is not an error for later readers: the home is intact. */
static region *sound_copies(root *array, const sluice_box *box) {
    region *sound = NULL;
    FOR_HITS (copy, boxmap_query(&array->copies, box)) {
        buffer *holder = copy->owner;
        if (!copy->dirty && hazards_poisoned(&holder->hazards, &copy->box)) {
            holder->assembled = (sluice_box){0};
            region_remove(copy);
            buffer_free_if_unused(holder);
        } else {
            copy->hit = sound;
            sound = copy;
        }
    }
    return sound;
}

typedef enum { SAME_BUFFER, SAME_MEMORY, ON_HOST, ON_OTHER_CARD, WORSE_THAN_HOME } nearness;

static nearness nearness_of(const region *copy, const buffer *to, bool same_elements) {
    const buffer *holder = copy->owner;
    if (holder == to && same_elements)
        return SAME_BUFFER;
    if (!copy->dirty && holder->root->home.device &&
        (holder->device != to->device || holder->root->home.device == to->device))
        return WORSE_THAN_HOME;
    if (holder->device == to->device)
        return SAME_MEMORY;
    return is_card(holder->device) ? ON_OTHER_CARD : ON_HOST;
}

typedef struct {
    buffer *to;
    root *source;
    mapping to_source;
    bool same_elements;
    bool adds_parts; /* each part is noted as a copy of its own */
    boxmap missing;  /* on the source's axes */
} assembly;

static void supply(assembly *job, buffer *from, const sluice_box *valid) {
    mapping from_source = mapping_inverse(&job->to_source);
    FOR_HITS (gap, boxmap_query(&job->missing, valid)) {
        sluice_box common = box_common(&gap->box, valid);
        sluice_box part = box_mapped(&common, &from_source);
        region_carve(gap, valid);
        if (from == job->to && job->same_elements)
            continue;
        transfer_plan(&(transfer_request){
            .to = job->to, .box = part, .from = from, .to_source = job->to_source});
        if (job->adds_parts)
            add_copy(job->to, &part, false);
    }
}

/* Or NULL. Overlapping copies, taken in their order, might each add only a sliver. */
static const region *largest_of_nearest(const assembly *job, const sluice_box *wanted,
                                        region *copies) {
    const region *best = NULL;
    nearness best_rank = WORSE_THAN_HOME;
    int64_t best_volume = INT64_MAX;
    FOR_HITS (copy, copies) {
        nearness rank = nearness_of(copy, job->to, job->same_elements);
        sluice_box common = box_common(&copy->box, wanted);
        if (rank < best_rank || (rank == best_rank && box_volume(&common) > best_volume)) {
            best = copy;
            best_rank = rank;
            best_volume = box_volume(&common);
        }
    }
    return best;
}

static void assemble(assembly *job, const sluice_box *wanted, region *copies) {
    boxmap_init(&job->missing);
    boxmap_add(&job->missing, wanted, NULL, NULL);
    const region *largest = largest_of_nearest(job, wanted, copies);
    if (largest)
        supply(job, largest->owner, &largest->box);
    for (nearness rank = SAME_BUFFER; rank < WORSE_THAN_HOME; rank++)
        FOR_HITS (copy, copies)
            if (job->missing.count > 0 && nearness_of(copy, job->to, job->same_elements) == rank)
                supply(job, copy->owner, &copy->box);
    supply(job, &job->source->home, wanted);
}

void coherence_fetch(buffer *holder, const sluice_box *box) {
    if (!holder->block) {
        coherence_write_back(holder->root, box);
        return;
    }
    if (box_contains(&holder->assembled, box) && !hazards_poisoned(&holder->hazards, box))
        return;
    region *copies = sound_copies(holder->root, box);
    FOR_HITS (copy, copies)
        if (copy->owner == holder && box_contains(&copy->box, box))
            return;
    /* A new tile is one copy, or else the next to be made from it would inherit all its cuts. */
    bool is_new = list_empty(&holder->copies);
    assemble(&(assembly){.to = holder,
                         .source = holder->root,
                         .to_source = mapping_identity(),
                         .same_elements = true,
                         .adds_parts = !is_new},
             box, copies);
    if (is_new)
        add_copy(holder, box, false);
    if (copies) {
        holder->assembled = *box;
        holder->root->last_assembled[holder->device->index] = holder;
    }
}

void coherence_gather(buffer *holder, const sluice_box *box, root *source,
                      const mapping *to_source) {
    sluice_box wanted = box_mapped(box, to_source);
    assemble(&(assembly){.to = holder, .source = source, .to_source = *to_source}, &wanted,
             sound_copies(source, &wanted));
}

void coherence_forget(root *array, const sluice_box *box) {
    memos_forget(array, box);
    FOR_HITS (copy, boxmap_query(&array->copies, box)) {
        buffer *holder = copy->owner;
        holder->assembled = (sluice_box){0};
        region_carve(copy, box);
        buffer_free_if_unused(holder);
    }
}

void coherence_written(buffer *holder, const sluice_box *box) {
    coherence_forget(holder->root, box);
    add_copy(holder, box, true);
}

void coherence_write_back(root *array, const sluice_box *box) {
    FOR_HITS (copy, boxmap_query(&array->copies, box)) {
        if (!copy->dirty)
            continue;
        buffer *holder = copy->owner;
        sluice_box part = box_common(&copy->box, box);
        plan_copy(&array->home, &part, holder);
        region_carve(copy, box);
        add_copy(holder, &part, false);
    }
}

bool coherence_home_is_current(root *array, const sluice_box *box) {
    FOR_HITS (copy, boxmap_query(&array->copies, box))
        if (copy->dirty)
            return false;
    return true;
}

bool coherence_is_cached(root *array, const device *user, const sluice_box *box) {
    if (cache_assembled(array, user, box))
        return true;
    int64_t valid = 0;
    FOR_HITS (copy, boxmap_query(&array->copies, box)) {
        sluice_box common = box_common(&copy->box, box);
        valid += ((const buffer *)copy->owner)->device == user ? box_volume(&common) : 0;
    }
    return valid > box_volume(box) / 2; /* a missing halo hardly matters */
}

double coherence_expected_end(root *array, const sluice_box *box) {
    double end = hazards_expected_end(&array->home.hazards, box);
    FOR_HITS (copy, boxmap_query(&array->copies, box)) {
        double written =
            copy->dirty ? hazards_expected_end(&((buffer *)copy->owner)->hazards, box) : 0;
        end = written > end ? written : end;
    }
    return end;
}

/* The host cache takes what a card gives up if it has no home yet, or would be read from a file
 * again. Returns whether it did. */
static bool move_to_host(buffer *holder, const sluice_box *box, bool dirty) {
    root *array = holder->root;
    device *host = host_of(array->context);
    bool has_no_home = array->is_scratch && dirty;
    if (!is_card(holder->device) || array->home.device || (holder->device->lost && !has_no_home) ||
        !(has_no_home ||
          (uses_distance(holder) != NEVER_USED && !coherence_is_cached(array, host, box))))
        return false;
    room_request room = {.device = host, .policy = has_no_home ? ROOM_BY_EVICTION : ROOM_IF_FREE};
    buffer *refuge = cache_new_tile(&room, array, box, false);
    if (!refuge)
        return false;
    plan_copy(refuge, box, holder);
    add_copy(refuge, box, dirty);
    buffer_unpin(refuge);
    return true;
}

static region *dirty_copy_on_card(root *array, const sluice_box *box) {
    FOR_HITS (copy, boxmap_query(&array->copies, box))
        if (copy->dirty && is_card(((const buffer *)copy->owner)->device))
            return copy;
    return NULL;
}

/* Making room on the host changes the map, so each copy is looked up anew. */
void coherence_spill(root *array, const sluice_box *box) {
    for (region *copy; (copy = dirty_copy_on_card(array, box));) {
        buffer *holder = copy->owner;
        sluice_box part = box_common(&copy->box, box);
        region_carve(copy, box);
        add_copy(holder, &part, false);
        if (!move_to_host(holder, &part, true))
            plan_copy(&array->home, &part, holder);
    }
}

void coherence_evacuate(buffer *holder) {
    if (holder->partial)
        partial_merge(holder);
    for (list *link; (link = list_pop(&holder->copies));) {
        region *copy = CONTAINER(link, region, with_owner);
        if (!move_to_host(holder, &copy->box, copy->dirty) && copy->dirty)
            plan_copy(&holder->root->home, &copy->box, holder);
        region_remove(copy);
    }
}
