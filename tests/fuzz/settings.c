/* SPDX-License-Identifier: MIT */
/* A byte that picks one of the OpenSSL modules' settings, and then its value. */
#include <ctype.h>

#include "fuzz.h"
#include "offload/settings.h"

/* The modules keep every value that they have been given, since a thread may be reading it. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
	return 1;
}

/* Gives the value, and returns all that the modules then do differently. */
static unsigned effect_of(offload_setting setting, const char *value)
{
	REQUIRE(offload_configure(setting, setting == OFFLOAD_SETTING_OPERATIONS ? "all" : "0"));
	const bool taken = offload_configure(setting, value);
	unsigned effect = (unsigned)taken << 2 | (unsigned)offload_is_masked() << 1 |
			  (unsigned)offload_is_strict();

	REQUIRE(taken || offload_mistake() != NULL);
	for (unsigned operation = 1; operation <= OFFLOAD_MLKEM; operation <<= 1) {
		effect = effect << 1 | offload_is_chosen((offload_operation)operation);
	}
	return effect;
}

/* A list that was taken gives a name for each of its parts, and no other. */
static void check_devices(const char *list)
{
	char name[OFFLOAD_MAX_DEVICE_NAME + 1];
	unsigned count = 0;

	for (; list != NULL; list = strchr(list + 1, ',')) {
		REQUIRE(count < OFFLOAD_MAX_DEVICES && offload_device_name(name, count++));
		REQUIRE(strstr(list, name) != NULL && !strchr(" \t\r\n", name[strlen(name) - 1]));
	}
	REQUIRE(!offload_device_name(name, count));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size };
	const offload_setting setting = take_number(&input, 1) % OFFLOAD_SETTING_COUNT;
	char *value = take_string(&input);
	char *respelt = NULL;

	REQUIRE(asprintf(&respelt, "\xef\xbb\xbf%s\r\n", value) > 0);
	for (char *letter = respelt; *letter != '\0'; letter++) {
		*letter = (char)toupper((unsigned char)*letter);
	}
	REQUIRE(effect_of(setting, value) == effect_of(setting, respelt));
	check_devices(offload_device_list());
	free(respelt);
	free(value);
	return 0;
}
