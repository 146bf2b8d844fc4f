#include "cases.h"
#include "volumes.h"

sluice_context *context;
const char *devices;

#define LIST_CASE(name) TEST_CASE(name),

int main(int argc, char **argv) {
    static const test_case cases[] = {IMAGE_CASES(LIST_CASE)};
    devices = argc > 1 ? argv[1] : "cpu";
    require_devices(devices);
    enter_temporary_folder();
    sluice_settings settings = sluice_settings_default();
    settings.devices = devices;
    if (sluice_context_create(&settings, &context) != SLUICE_OK)
        return 1;
    int status = RUN_TESTS(cases);
    sluice_context_destroy(context);
    return status;
}
