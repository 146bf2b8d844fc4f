#include "memo.h"

#include "../runtime.h"

#include <stdlib.h>

static bool keys_equal(const memo_key *a, const memo_key *b) {
    return a->kind == b->kind && a->bytes == b->bytes &&
           memcmp(a->axes, b->axes, sizeof a->axes) == 0;
}

buffer *memo_find(root *array, const device *user, const sluice_box *box, const memo_key *key) {
    FOR_HITS (source, boxmap_query(&array->memos, box)) {
        buffer *holder = source->owner;
        if (holder->device == user && box_equal(&holder->box, box) &&
            keys_equal(&holder->memo->key, key) && !hazards_poisoned(&holder->hazards, box)) {
            holder->pins++;
            return holder;
        }
    }
    return NULL;
}

buffer *memo_new(const room_request *request, root *array, const sluice_box *box,
                 const memo_key *key) {
    buffer *made = cache_new_buffer(request, box, key->bytes);
    if (made) {
        made->root = array;
        made->memo = record_new(sizeof *made->memo);
        *made->memo =
            (memo){.key = *key, .source = boxmap_add(&array->memos, box, made, NULL), .owners = 1};
    }
    return made;
}

memo *memo_share(memo *shared) {
    shared->owners++;
    return shared;
}

void memo_release(memo *shared) {
    if (shared && --shared->owners == 0)
        free(shared);
}

void memo_detach(buffer *holder) {
    region_remove(holder->memo->source);
    memo_release(holder->memo);
    holder->memo = NULL;
}

void memos_forget(root *array, const sluice_box *box) {
    FOR_HITS (source, boxmap_query(&array->memos, box)) {
        buffer *holder = source->owner;
        memo_detach(holder);
        buffer_free_if_unused(holder);
    }
}
