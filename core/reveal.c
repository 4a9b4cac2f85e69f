/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#include "reveal.h"

unsigned int fpgaecc_reveal(unsigned int fact)
{
	return fact;
}
