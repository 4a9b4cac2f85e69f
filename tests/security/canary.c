/* SPDX-License-Identifier: MIT */
/* canary MISTAKE: misuses the library in a way that a sanitiser must find in the library's code. */
#include <pthread.h>

#include <fpgaecc.h>

#include "input.h"

static void overflow(void)
{
	void *too_short = malloc(1);

	REQUIRE(fpgaecc_curve_by_name(too_short, "none") != FPGAECC_OK);
	free(too_short);
}

static void leak(void)
{
	for (int i = 0; i < 10; i++) {
		fpgaecc_curve *curve = NULL;

		REQUIRE(fpgaecc_curve_by_name(&curve, "P-256") == FPGAECC_OK);
	}
}

static void misalign(void)
{
	static _Alignas(16) char bytes[1 + sizeof(fpgaecc_stats)];

	REQUIRE(fpgaecc_get_stats((void *)&bytes[1]) != FPGAECC_OK);
}

static void *write_shared_handle(void *handle)
{
	REQUIRE(fpgaecc_curve_by_name(handle, "none") != FPGAECC_OK);
	return NULL;
}

static void race(void)
{
	static fpgaecc_curve *shared;
	pthread_t other;

	REQUIRE(pthread_create(&other, NULL, write_shared_handle, &shared) == 0);
	write_shared_handle(&shared);
	REQUIRE(pthread_join(other, NULL) == 0);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*make)(void);
	} mistakes[] = {
		{ "overflow", overflow },
		{ "leak", leak },
		{ "misalign", misalign },
		{ "race", race },
	};

	for (size_t i = 0; argc == 2 && i < sizeof mistakes / sizeof mistakes[0]; i++) {
		if (strcmp(argv[1], mistakes[i].name) == 0) {
			mistakes[i].make();
		}
	}
	return 0;
}
