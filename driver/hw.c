// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The register-level code that libfpgaecc shares. It is included, not listed
 * in Kbuild, so that its object stays inside the module's build directory.
 */
#include "fpgaecc_hw.c"
#include "reveal.c"
