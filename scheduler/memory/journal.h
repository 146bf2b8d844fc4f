/* Which elements of an array's home have been written since some work began, so that the rest can
 * be made again from their old values. Boxes are on the root's axes. */
#ifndef SLUICE_JOURNAL_H
#define SLUICE_JOURNAL_H

#include "array.h"

struct journal {
    boxmap untouched;
    bool is_torn; /* some elements may have neither their old values nor their final ones */
};

static inline int64_t journal_untouched_in(journal *kept, const sluice_box *box) {
    int64_t volume = 0;
    FOR_HITS (old, boxmap_query(&kept->untouched, box)) {
        sluice_box common = box_common(&old->box, box);
        volume += box_volume(&common);
    }
    return volume;
}

/* These two do nothing for NULL, or for an array that has no journal. */
static inline void journal_note_write(const root *array, const sluice_box *box) {
    if (array && array->journal)
        boxmap_carve(&array->journal->untouched, box);
}

/* A step that was to write `box` has failed, with `delivered` of its elements written rightly. */
static inline void journal_note_failure(const root *array, const sluice_box *box,
                                        int64_t delivered) {
    if (array && array->journal &&
        journal_untouched_in(array->journal, box) + delivered < box_volume(box))
        array->journal->is_torn = true;
}

#endif
