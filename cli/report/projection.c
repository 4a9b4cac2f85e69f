/* SPDX-License-Identifier: MIT */
#include "projection.h"

#include "../cli.h"

#include <string.h>

#define CLOCK(configuration, family, mhz) { configuration, family, "", mhz, 0, 0 },
#define RATE(configuration, family, operation, saturated, one_core) \
	{ configuration, family, operation, 0, saturated, one_core },
#define GRADE_CLOCK(configuration, grade, mhz)

static const struct projection projections[] = {
#include "../../hw/configs/projections.def"
};

struct projection projection_of(const char *configuration, const char *family,
				const char *operation)
{
	for (size_t i = 0; i < COUNT_OF(projections); i++) {
		if (strcmp(projections[i].configuration, configuration) == 0 &&
		    strcmp(projections[i].family, family) == 0 &&
		    strcmp(projections[i].operation, operation) == 0) {
			return projections[i];
		}
	}
	return (struct projection){ 0 };
}
