/* Each distinct box is one region, whose `with_owner` heads the queue of its uses, oldest first. */
#include "uses.h"

#include "../runtime.h"

static void enter(use *next, operand *of, root *array, const sluice_box *box) {
    *next = (use){.of = of, .region = boxmap_find(&array->uses, box)};
    if (!next->region)
        next->region = boxmap_add(&array->uses, box, array, NULL);
    list_append(&next->region->with_owner, &next->with_same_box);
    array->uses_changed++;
}

static void leave(use *gone) {
    root *array = gone->region->owner;
    list_remove(&gone->with_same_box);
    if (list_empty(&gone->region->with_owner))
        region_remove(gone->region);
    array->uses_changed++;
}

void uses_add(item *waiting) {
    FOR_OPERANDS (next, waiting) {
        enter(&next->own_use, next, next->root, &next->box);
        if (next->in) {
            sluice_box addend = box_mapped(&next->box, &next->to_in);
            enter(&next->in_use, next, next->in, &addend);
        }
    }
}

void uses_remove(item *leaving) {
    FOR_OPERANDS (gone, leaving) {
        leave(&gone->own_use);
        if (gone->in)
            leave(&gone->in_use);
    }
}

static bool is_of_addend(const use *which) {
    return which == &which->of->in_use;
}

static bool flushes(const use *which) {
    return which->of->item->kind == ITEM_FLUSH || which->of->item->kind == ITEM_EVICT;
}

static bool only_reads(const use *which) {
    sluice_access access = which->of->access;
    return is_of_addend(which) || access == SLUICE_READ || access == SLUICE_MEMO || flushes(which);
}

static bool conflicts_with_older(const use *own) {
    root *array = own->region->owner;
    FOR_HITS (shared, boxmap_query(&array->uses, &own->region->box)) {
        FOR_EACH (link, &shared->with_owner) {
            const use *other = CONTAINER(link, use, with_same_box);
            if (other->of->item->order >= own->of->item->order)
                break;
            if (!only_reads(own) || !only_reads(other))
                return true;
        }
    }
    return false;
}

bool uses_must_wait(item *waiting) {
    FOR_OPERANDS (used, waiting)
        if (conflicts_with_older(&used->own_use) ||
            (used->in && conflicts_with_older(&used->in_use)))
            return true;
    return false;
}

static const use *earliest_use(root *array, const sluice_box *box, bool past_sums) {
    const use *earliest = NULL;
    FOR_HITS (shared, boxmap_query(&array->uses, box)) {
        FOR_EACH (link, &shared->with_owner) {
            const use *next = CONTAINER(link, use, with_same_box);
            if (past_sums && operand_adds_on(next->of))
                continue;
            if (!earliest || next->of->item->order < earliest->of->item->order)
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
        const use *next = earliest_use(array, &holder->box, false);
        bool is_read = next && (is_of_addend(next) || operand_reads(next->of) ||
                                next->of->access == SLUICE_MEMO);
        holder->next_use = is_read ? next->of->item->order : NEVER_USED;
        holder->uses_seen = array->uses_changed;
    }
    return holder->next_use == NEVER_USED ? NEVER_USED : most(0, holder->next_use - now);
}

bool uses_end_in_flush(root *array, const sluice_box *box) {
    const use *next = earliest_use(array, box, true);
    return next ? flushes(next) : array->expects_flush;
}

bool uses_is_first(const operand *waiting) {
    return waiting->own_use.region->with_owner.next == &waiting->own_use.with_same_box;
}
