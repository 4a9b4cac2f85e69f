/* SPDX-License-Identifier: MIT */
#include "sized.h"

#include <string.h>

#include "core/integer.h"

/* A size beyond this was never set. */
#define MAX_SIZE 4096

static size_t size_of(const void *theirs)
{
	return *(const size_t *)theirs;
}

static bool usable(const void *theirs, size_t size)
{
	return theirs && size_of(theirs) >= size && size_of(theirs) <= MAX_SIZE;
}

fpgaecc_status fpgaecc_sized_import(void *ours, size_t size, const void *theirs)
{
	if (!usable(theirs, size) ||
	    !fpgaecc_hw_int_fits(
		    fpgaecc_hw_int((const uint8_t *)theirs + size, size_of(theirs) - size), 0)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	memcpy(ours, theirs, size);
	return FPGAECC_OK;
}

fpgaecc_status fpgaecc_sized_export(void *theirs, const void *ours, size_t size)
{
	if (!usable(theirs, size)) {
		return FPGAECC_ERR_ARGUMENT;
	}
	memset((uint8_t *)theirs + size, 0, size_of(theirs) - size);
	memcpy((size_t *)theirs + 1, (const size_t *)ours + 1, size - sizeof(size_t));
	return FPGAECC_OK;
}

bool fpgaecc_all_readable(const fpgaecc_bytes *members, size_t count)
{
	while (count > 0 && (members[count - 1].data || members[count - 1].len == 0)) {
		count--;
	}
	return count == 0;
}
