/* SPDX-License-Identifier: MIT */
#include "sandbox.h"

#include <stdbool.h>

#include "fpgaecc.h"

atomic_bool fpgaecc_is_sandboxed;

void fpgaecc_note_sandbox(void)
{
	fpgaecc_is_sandboxed = true;
}
