#include <sluice/datasets.h>

int main(int argc, char **argv) {
    sluice_dataset_info info;
    if (argc != 2 || sluice_dataset_describe(argv[1], 2, 0, &info) != SLUICE_OK)
        return 1;
    bool as_written = info.shape[0] == 40 && info.shape[1] == 40;
    sluice_dataset_info_free(&info);
    return !as_written;
}
