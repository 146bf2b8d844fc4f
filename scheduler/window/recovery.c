/* While work that splits is under way, a loss does not stop its sequence: poison keeps wrong values
 * from the home, and all else arrives there. The journal then says what is left to do. */
#include "../memory/coherence.h"
#include "../memory/journal.h"
#include "../runtime.h"
#include "window.h"

#include <sluice/recovery.h>

typedef struct {
    sluice_sequence *sequence;
    const sluice_repeatable *work;
    root *array;
    sluice_box whole;
    journal kept;
    int lost_cards; /* when the latest round began */
    boxmap wanted;  /* by the next round */
} recovery;

static bool home_has_it_all(root *array, const sluice_box *box) {
    return !array->journal && array->users == 0 && !array->is_scratch &&
           !is_card(array->home.device) && coherence_home_is_current(array, box) &&
           !boxmap_query(&array->partials, box) && !boxmap_query(&array->home.hazards.writes, box);
}

static void begin_round(recovery *self) {
    self->lost_cards = self->array->context->lost_cards;
    self->sequence->outlives_losses = self->work->splits && !self->kept.is_torn;
}

static void want(recovery *self, const sluice_box *box) {
    boxmap_add(&self->wanted, box, NULL, NULL);
}

/* Says whether all that is missing can be made again. */
static bool choose_boxes(recovery *self) {
    if (self->sequence->outlives_losses && !self->sequence->failed && !self->kept.is_torn) {
        FOR_HITS (old, boxmap_query(&self->kept.untouched, &self->whole))
            want(self, &old->box);
        return true;
    }
    if (self->work->reads_result &&
        journal_untouched_in(&self->kept, &self->whole) < box_volume(&self->whole))
        return false;
    self->kept.is_torn = true; /* the next round is not followed box by box */
    want(self, &self->whole);
    return true;
}

/* Waits for the round, and says whether another is to follow. */
static bool end_round(recovery *self) {
    sluice_sequence *sequence = self->sequence;
    sequence_wait(sequence);
    bool may_repeat = (sequence->failed || sequence->outlived) &&
                      self->array->context->lost_cards > self->lost_cards;
    if (may_repeat) {
        window_vacate(self->work->result); /* which fails for what is missing */
        may_repeat = choose_boxes(self);
    }
    if (may_repeat) {
        hazards_forgive(&self->array->home.hazards, &self->whole);
        failure_release(sequence->failed);
        sequence->failed = NULL;
        begin_round(self);
    } else {
        failure_keep(&sequence->failed, sequence->outlived);
    }
    failure_release(sequence->outlived);
    sequence->outlived = NULL;
    return may_repeat;
}

static void submit_wanted(recovery *self) {
    const sluice_repeatable *work = self->work;
    mapping from_root = mapping_inverse(&work->result->to_root);
    sluice_status status = SLUICE_OK;
    for (region *next; (next = boxmap_any(&self->wanted)); region_remove(next)) {
        sluice_box box = box_mapped(&next->box, &from_root);
        if (status == SLUICE_OK)
            status = sluice_sequence_report(
                self->sequence,
                work->submit(work->self, box_equal(&next->box, &self->whole) ? NULL : &box));
    }
}

sluice_status sluice_complete(sluice_sequence *sequence, const sluice_repeatable *work) {
    sluice_context *context = sequence->context;
    recovery self = {.sequence = sequence, .work = work, .array = work->result->root};
    SLUICE_TRY(array_box(work->result, NULL, &self.whole));
    boxmap_init(&self.kept.untouched);
    boxmap_init(&self.wanted);

    context_lock(context);
    self.kept.is_torn = box_volume(&self.whole) == 0 || !home_has_it_all(self.array, &self.whole);
    if (!self.kept.is_torn) {
        boxmap_add(&self.kept.untouched, &self.whole, NULL, NULL);
        self.array->journal = &self.kept;
    }
    begin_round(&self);
    context_unlock(context);

    sluice_status refusal = work->submit(work->self, NULL);
    context_lock(context);
    while (end_round(&self)) {
        context_unlock(context);
        submit_wanted(&self);
        context_lock(context);
    }
    sequence->outlives_losses = false;
    if (self.array->journal == &self.kept)
        self.array->journal = NULL;
    context_unlock(context);
    for (region *old; (old = boxmap_any(&self.kept.untouched));)
        region_remove(old);
    SLUICE_TRY(failure_raise(sequence->failed));
    return refusal;
}
