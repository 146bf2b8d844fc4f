#include "spill.h"

#include "units.h"

#include <sluice/monitor.h>
#include <spill_folder.h>
#include <sys/statvfs.h>

sluice_status check_spill_room(sluice_context *context, int64_t bytes) {
    if (bytes <= sluice_device_describe(context, 0).budget)
        return SLUICE_OK;
    struct statvfs disk;
    if (statvfs(spill_folder(), &disk) != 0 || disk.f_blocks == 0)
        return SLUICE_OK; /* a write that fails is reported too */
    int64_t room = (int64_t)(disk.f_bavail * disk.f_frsize), budgets = 0;
    if (bytes > room)
        sluice_context_open_cards(context);
    for (int device = 0; device < sluice_device_count(context); device++)
        budgets += sluice_device_describe(context, device).budget;
    if (bytes <= budgets + room)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_IO,
                       "the state takes about %s, but the budgets hold %s, and %s has room for %s "
                       "more; give a smaller size, raise --host-memory, or set TMPDIR",
                       format_bytes(bytes).text, format_bytes(budgets).text, spill_folder(),
                       format_bytes(room).text);
}
