#include "lcsweep.h"

int main(int argc, char **argv) {
    return lcs_main(argc, argv);
}
