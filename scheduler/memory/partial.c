#include "partial.h"

#include "../run/transfer.h"
#include "cache.h"
#include "coherence.h"

void partial_begin(buffer *holder, sluice_scalar beta, root *addend, const mapping *to_addend) {
    sluice_box addend_box = box_mapped(&holder->box, to_addend);
    coherence_forget(holder->root, &holder->box);
    holder->partial = boxmap_add(&holder->root->partials, &holder->box, holder, NULL);
    holder->addend = boxmap_add(&addend->addends, &addend_box, holder, NULL);
    holder->addend_root = addend;
    holder->to_addend = *to_addend;
    holder->beta = beta;
}

buffer *partial_find(root *array, const device *user, const sluice_box *box) {
    region *pending = boxmap_query(&array->partials, box);
    buffer *holder = pending ? pending->owner : NULL;
    return holder && holder->device == user && box_equal(&holder->box, box) ? holder : NULL;
}

void partial_merge(buffer *holder) {
    transfer_plan(&(transfer_request){.to = &holder->root->home,
                                      .box = holder->box,
                                      .from = holder,
                                      .to_source = mapping_identity(),
                                      .addend = &holder->addend_root->home,
                                      .to_addend = holder->to_addend,
                                      .beta = holder->beta});
    region_remove(holder->partial);
    region_remove(holder->addend);
    holder->partial = holder->addend = NULL;
}

static void settle_hits(region *hits, const buffer *spared) {
    FOR_HITS (pending, hits) {
        buffer *holder = pending->owner;
        if (holder != spared) {
            partial_merge(holder);
            buffer_free_if_unused(holder);
        }
    }
}

void partials_settle(root *array, const sluice_box *box, bool writes, const buffer *spared) {
    settle_hits(boxmap_query(&array->partials, box), spared);
    if (writes)
        settle_hits(boxmap_query(&array->addends, box), spared);
}
