/* SPDX-License-Identifier: MIT */
#include "settings.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "errors.h"

enum {
	ALL_RSA = OFFLOAD_RSA_PRIVATE | OFFLOAD_RSA_PUBLIC,
	ALL_ECDSA = OFFLOAD_ECDSA_SIGN | OFFLOAD_ECDSA_VERIFY,
	ALL_EC = ALL_ECDSA | OFFLOAD_ECDH | OFFLOAD_EC_KEYGEN,
	ALL = ALL_RSA | ALL_EC | OFFLOAD_DH | OFFLOAD_X25519
};

static const struct {
	const char *name;
	unsigned operations;
} operation_names[] = {
	{ "all", ALL },
	{ "none", 0 },
	{ "rsa", ALL_RSA },
	{ "rsa-private", OFFLOAD_RSA_PRIVATE },
	{ "rsa-public", OFFLOAD_RSA_PUBLIC },
	{ "ec", ALL_EC },
	{ "ecdsa", ALL_ECDSA },
	{ "ecdsa-sign", OFFLOAD_ECDSA_SIGN },
	{ "ecdsa-verify", OFFLOAD_ECDSA_VERIFY },
	{ "ecdh", OFFLOAD_ECDH },
	{ "ec-keygen", OFFLOAD_EC_KEYGEN },
	{ "dh", OFFLOAD_DH },
	{ "x25519", OFFLOAD_X25519 },
};

static const char *const variables[OFFLOAD_SETTING_COUNT] = {
	[OFFLOAD_SETTING_DEVICE] = "FPGAECC_DEVICE",
	[OFFLOAD_SETTING_STRICT] = "FPGAECC_STRICT",
	[OFFLOAD_SETTING_OPERATIONS] = "FPGAECC_OFFLOAD",
	[OFFLOAD_SETTING_MASKED] = "FPGAECC_MASKED",
};

/* A value that is replaced is not freed: another thread may be reading it. */
typedef _Atomic(const char *) stored_value;
static stored_value from_environment[OFFLOAD_SETTING_COUNT], from_file[OFFLOAD_SETTING_COUNT];
static atomic_uint chosen = ALL;

static const char *variable(offload_setting setting)
{
	const char *value = secure_getenv(variables[setting]);

	return value != NULL && value[0] != '\0' ? value : NULL;
}

static const char *value_of(offload_setting setting)
{
	const char *value = variable(setting);

	if (value == NULL) {
		value = from_environment[setting];
	}
	return value != NULL ? value : from_file[setting];
}

static bool look_up(unsigned *operations, const char *name, size_t len)
{
	for (size_t i = 0; i < sizeof operation_names / sizeof operation_names[0]; i++) {
		if (strlen(operation_names[i].name) == len &&
		    strncmp(operation_names[i].name, name, len) == 0) {
			*operations = operation_names[i].operations;
			return true;
		}
	}
	offload_raise(OFFLOAD_REASON_SETTING, "no operation is called \"%.*s\"", (int)len, name);
	return false;
}

/* Names add operations from left to right; after a '-' they take them away. */
static bool parse_operations(unsigned *result, const char *list)
{
	static const char separators[] = ", \t";

	list += strspn(list, separators);
	*result = list[0] == '-' ? ALL : 0;
	while (list[0] != '\0') {
		const bool remove = list[0] == '-';
		const char *name = remove ? list + 1 : list;
		const size_t len = strcspn(name, separators);
		unsigned operations = 0;

		if (!look_up(&operations, name, len)) {
			return false;
		}
		*result = remove ? *result & ~operations : *result | operations;
		list = name + len + strspn(name + len, separators);
	}
	return true;
}

static bool check_devices(const char *list)
{
	const char *name = list;

	for (int count = 1; count <= OFFLOAD_MAX_DEVICES; count++) {
		name += strspn(name, " ");
		const size_t len = strcspn(name, ",");
		if (len == 0 || len > OFFLOAD_MAX_DEVICE_NAME) {
			break;
		}
		if (name[len] == '\0') {
			return true;
		}
		name += len + 1;
	}
	offload_raise(OFFLOAD_REASON_SETTING,
		      "expected 1 to %d device names of 1 to %d bytes, not \"%s\"",
		      OFFLOAD_MAX_DEVICES, OFFLOAD_MAX_DEVICE_NAME, list);
	return false;
}

static bool store(stored_value *values, offload_setting setting, const char *value)
{
	const char *old = values[setting];
	unsigned operations = 0;

	if (value == NULL || value[0] == '\0' || (old != NULL && strcmp(old, value) == 0)) {
		return true;
	}
	if ((setting == OFFLOAD_SETTING_DEVICE && !check_devices(value)) ||
	    (setting == OFFLOAD_SETTING_OPERATIONS && !parse_operations(&operations, value))) {
		return false;
	}
	const char *copy = strdup(value);
	if (copy == NULL) {
		return false;
	}
	values[setting] = copy;
	if (setting == OFFLOAD_SETTING_OPERATIONS &&
	    (values == from_environment || from_environment[setting] == NULL)) {
		chosen = operations;
	}
	return true;
}

bool offload_read_environment(void)
{
	for (offload_setting setting = 0; setting < OFFLOAD_SETTING_COUNT; setting++) {
		if (!store(from_environment, setting, variable(setting))) {
			return false;
		}
	}
	return true;
}

bool offload_configure(offload_setting setting, const char *value)
{
	return store(from_file, setting, value);
}

const char *offload_device_list(void)
{
	return value_of(OFFLOAD_SETTING_DEVICE);
}

/* Any value but "0" counts, so that "yes" or "true" does not quietly leave a safeguard off. */
static bool is_on(offload_setting setting)
{
	const char *value = value_of(setting);

	return value != NULL && strcmp(value, "0") != 0;
}

bool offload_is_strict(void)
{
	return is_on(OFFLOAD_SETTING_STRICT);
}

bool offload_is_masked(void)
{
	return is_on(OFFLOAD_SETTING_MASKED);
}

bool offload_is_chosen(offload_operation operation)
{
	return (chosen & operation) != 0;
}
