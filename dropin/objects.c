#include "objects.h"

#include <dlfcn.h>
#include <loaded_objects.h>
#include <stdio.h>

typedef struct {
    const void *address; /* if NULL, `to_skip` decides */
    int to_skip;
    loaded_object *found;
} search;

static address_range range_of(const struct dl_phdr_info *object) {
    uintptr_t low = UINTPTR_MAX;
    uintptr_t high = 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD) { /* these ascend */
            low = segment->p_vaddr < low ? segment->p_vaddr : low;
            high = segment->p_vaddr + segment->p_memsz;
        }
    }
    return (address_range){object->dlpi_addr + low, high - low};
}

static int visit(struct dl_phdr_info *object, size_t bytes, void *argument) {
    (void)bytes;
    search *wanted = argument;
    if (wanted->address ? !range_holds(range_of(object), wanted->address) : wanted->to_skip-- > 0)
        return 0;
    wanted->found->range = range_of(object);
    snprintf(wanted->found->path, sizeof wanted->found->path, "%s", object->dlpi_name);
    return 1;
}

bool object_at(const void *address, loaded_object *found) {
    return address && walk_loaded_objects(visit, &(search){.address = address, .found = found});
}

bool object_by_number(int number, loaded_object *found) {
    return walk_loaded_objects(visit, &(search){.to_skip = number, .found = found});
}

void *object_symbol(const loaded_object *library, const char *name) {
    void *handle = library->path[0] ? dlopen(library->path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!handle)
        return NULL;
    void *symbol = dlsym(handle, name);
    dlclose(handle);
    return symbol;
}
