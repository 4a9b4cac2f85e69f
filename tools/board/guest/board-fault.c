// SPDX-License-Identifier: MIT
/* Switches the virtual board's faults from the guest. See docs/reference/virtual-board.md. */
#define _GNU_SOURCE
#include <string.h>

#include "control_window.h"

static const struct {
	const char *name;
	uint32_t bit;
} known[] = {
	{ "corrupt", BOARD_FAULT_CORRUPT },
	{ "lose-interrupts", BOARD_FAULT_LOSE_INTERRUPTS },
	{ "stall", BOARD_FAULT_STALL },
	{ "dead-bus", BOARD_FAULT_DEAD_BUS },
	{ "new-version", BOARD_FAULT_NEW_VERSION },
	{ "overrun", BOARD_FAULT_OVERRUN },
	{ "stick", BOARD_FAULT_STICK },
	{ "fail-check", BOARD_FAULT_FAIL_CHECK },
	{ "foreign", BOARD_FAULT_FOREIGN },
	{ "none", 0 },
};

static _Noreturn void usage(void)
{
	errx(2, "expected [-d DEVICE] [-a JOBS] and some of corrupt, lose-interrupts, stall, "
		"dead-bus, new-version, overrun, stick, fail-check, foreign, none");
}

static uint32_t fault_named(const char *name)
{
	for (size_t i = 0; i < sizeof(known) / sizeof(known[0]); i++) {
		if (strcmp(name, known[i].name) == 0)
			return known[i].bit;
	}
	usage();
}

static uint32_t number_below(const char *text, uint32_t limit)
{
	char *end;
	unsigned long long value = strtoull(text, &end, 10);

	if (end == text || *end || value >= limit)
		errx(2, "%s is not a number below %u", text, limit);
	return value;
}

int main(int argc, char **argv)
{
	volatile uint32_t *control = map_control_window();
	uint32_t devices = UINT32_MAX, delay = 0, faults = 0;
	int option;

	while ((option = getopt(argc, argv, "d:a:")) != -1) {
		if (option == 'd')
			devices = 1U << number_below(optarg, control[BOARD_DEVICE_COUNT]);
		else if (option == 'a')
			delay = number_below(optarg, UINT32_MAX);
		else
			usage();
	}
	if (optind == argc)
		usage();
	for (int i = optind; i < argc; i++)
		faults |= fault_named(argv[i]);

	control[BOARD_FAULT_DEVICES] = devices;
	control[BOARD_FAULT_DELAY] = delay;
	control[BOARD_FAULTS] = faults;
	return 0;
}
