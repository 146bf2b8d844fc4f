/* For scripts: ends with the status of a skip if the list names a card and there is none. */
#include "harness.h"

int main(int argc, char **argv) {
    require_devices(argc > 1 ? argv[1] : "cpu");
    return 0;
}
