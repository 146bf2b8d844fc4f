/* Each distinct box is one region, whose `with_owner` heads the queue of its operands. */
#include "uses.h"

#include "../runtime.h"

void uses_add(item *waiting) {
    for (int i = 0; i < waiting->operand_count; i++) {
        operand *next = &waiting->operands[i];
        boxmap *uses = &next->root->uses;
        next->use = boxmap_find(uses, &next->box);
        if (!next->use)
            next->use = boxmap_add(uses, &next->box, NULL, NULL);
        list_append(&next->use->with_owner, &next->with_same_box);
        next->root->uses_changed++;
    }
}

void uses_remove(item *leaving) {
    for (int i = 0; i < leaving->operand_count; i++) {
        operand *gone = &leaving->operands[i];
        list_remove(&gone->with_same_box);
        if (list_empty(&gone->use->with_owner))
            region_remove(gone->use);
        gone->root->uses_changed++;
    }
}

static const operand *earliest_use(root *array, const sluice_box *box, bool past_sums) {
    const operand *earliest = NULL;
    FOR_HITS (use, boxmap_query(&array->uses, box)) {
        FOR_EACH (link, &use->with_owner) {
            const operand *next = CONTAINER(link, operand, with_same_box);
            if (past_sums && operand_adds_on(next))
                continue;
            if (!earliest || next->item->order < earliest->item->order)
                earliest = next;
            break;
        }
    }
    return earliest;
}

int64_t uses_distance(buffer *holder) {
    root *array = holder->root;
    int64_t now = array->context->window.planned_order;
    bool known = holder->next_use == NEVER_USED ? holder->uses_seen == array->uses_changed
                                                : holder->next_use > now;
    if (!known) {
        const operand *next = earliest_use(array, &holder->box, false);
        holder->next_use = next && operand_reads(next) ? next->item->order : NEVER_USED;
        holder->uses_seen = array->uses_changed;
    }
    return holder->next_use == NEVER_USED ? NEVER_USED : holder->next_use - now;
}

bool uses_end_in_flush(root *array, const sluice_box *box) {
    const operand *next = earliest_use(array, box, true);
    return next && (next->item->kind == ITEM_FLUSH || next->item->kind == ITEM_EVICT);
}

bool uses_is_first(const operand *waiting) {
    return waiting->use->with_owner.next == &waiting->with_same_box;
}
