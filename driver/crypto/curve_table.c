// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The library's table of curves. Kbuild cannot build a file outside the module's folder. */
#include "../../core/curve_table.c"
