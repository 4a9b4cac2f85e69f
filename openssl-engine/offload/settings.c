/* SPDX-License-Identifier: MIT */
#include "settings.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"
#include "spelling.h"

enum {
	ALL_RSA = OFFLOAD_RSA_PRIVATE | OFFLOAD_RSA_PUBLIC,
	ALL_ECDSA = OFFLOAD_ECDSA_SIGN | OFFLOAD_ECDSA_VERIFY,
	ALL_EC = ALL_ECDSA | OFFLOAD_ECDH | OFFLOAD_EC_KEYGEN,
	ALL_ED25519 = OFFLOAD_ED25519_SIGN | OFFLOAD_ED25519_VERIFY,
	ALL = ALL_RSA | ALL_EC | ALL_ED25519 | OFFLOAD_DH | OFFLOAD_X25519 | OFFLOAD_MLKEM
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
	{ "ed25519", ALL_ED25519 },
	{ "ed25519-sign", OFFLOAD_ED25519_SIGN },
	{ "ed25519-verify", OFFLOAD_ED25519_VERIFY },
	{ "mlkem", OFFLOAD_MLKEM },
	{ "ml-kem", OFFLOAD_MLKEM },
};

const char offload_keys[OFFLOAD_SETTING_COUNT][8] = {
	[OFFLOAD_SETTING_DEVICE] = "device",
	[OFFLOAD_SETTING_STRICT] = "strict",
	[OFFLOAD_SETTING_OPERATIONS] = "offload",
	[OFFLOAD_SETTING_MASKED] = "masked",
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

/* What those values mean, worked out once and not for each operation. */
static atomic_uint meanings[OFFLOAD_SETTING_COUNT] = {
	[OFFLOAD_SETTING_DEVICE] = OFFLOAD_MAX_DEVICES,
	[OFFLOAD_SETTING_OPERATIONS] = ALL,
};

static _Atomic(const char *) mistake;

__attribute__((format(printf, 1, 2))) static void note_mistake(const char *format, ...)
{
	static atomic_flag noted = ATOMIC_FLAG_INIT;
	static char words[256];
	va_list arguments;

	if (!atomic_flag_test_and_set(&noted)) {
		va_start(arguments, format);
		(void)vsnprintf(words, sizeof words, format, arguments);
		va_end(arguments);
		mistake = words;
		offload_note_problem(words);
	}
}

const char *offload_mistake(void)
{
	return mistake;
}

offload_setting offload_setting_called(const char *key)
{
	offload_setting setting = 0;

	while (setting < OFFLOAD_SETTING_COUNT && !text_is(text_of(key), offload_keys[setting])) {
		setting++;
	}
	return setting;
}

void offload_note_unknown_key(const char *key)
{
	_Static_assert(OFFLOAD_SETTING_COUNT == 4, "the message lists them");
	note_mistake("unknown setting \"%s\"; the settings are %s, %s, %s and %s", key,
		     offload_keys[0], offload_keys[1], offload_keys[2], offload_keys[3]);
}

static const char *value_of(offload_setting setting)
{
	const char *value = from_environment[setting];

	return value != NULL ? value : from_file[setting];
}

/* Takes what comes before the next separator, and the separator. Says whether there was one. */
static bool take_item(struct text *item, struct text *list, const char *separators)
{
	size_t len = 0;

	while (len < list->len && strchr(separators, list->start[len]) == NULL) {
		len++;
	}
	const bool more = len < list->len;

	*item = text_trim((struct text){ list->start, len });
	list->start += len + more;
	list->len -= len + more;
	return more;
}

static bool look_up(unsigned *operations, struct text name)
{
	for (size_t i = 0; i < sizeof operation_names / sizeof operation_names[0]; i++) {
		if (text_is(name, operation_names[i].name)) {
			*operations = operation_names[i].operations;
			return true;
		}
	}
	note_mistake("unknown operation \"%.*s\"", (int)name.len, name.start);
	return false;
}

/* Names add operations from left to right; after a '-' they take them away. */
static bool parse_operations(unsigned *result, const struct text whole)
{
	struct text list = whole;
	bool any = false;

	while (list.len > 0) {
		struct text name;
		unsigned operations = 0;

		take_item(&name, &list, "," TEXT_BLANKS);
		if (name.len == 0) {
			continue;
		}
		const bool remove = text_take(&name, "-");
		if (!look_up(&operations, name)) {
			return false;
		}
		if (!any) {
			*result = remove ? ALL : 0;
		}
		*result = remove ? *result & ~operations : *result | operations;
		any = true;
	}
	/* Separators alone are a mistake, and not a way to say "none". */
	return any || look_up(result, whole);
}

static bool count_devices(unsigned *count, const struct text whole)
{
	struct text list = whole;

	for (*count = 1; *count <= OFFLOAD_MAX_DEVICES; (*count)++) {
		struct text name;
		const bool more = take_item(&name, &list, ",");

		if (name.len == 0 || name.len > OFFLOAD_MAX_DEVICE_NAME) {
			break;
		}
		if (!more) {
			return true;
		}
	}
	note_mistake("expected 1 to %d device names of 1 to %d bytes, not \"%.*s\"",
		     OFFLOAD_MAX_DEVICES, OFFLOAD_MAX_DEVICE_NAME, (int)whole.len, whole.start);
	return false;
}

/* Only a plain no is off, so that a slip of the pen does not quietly leave a safeguard off. */
static bool is_on(const struct text value)
{
	uint64_t number = 0;

	if (text_number(&number, value)) {
		return number != 0;
	}
	return !text_is(value, "no") && !text_is(value, "false") && !text_is(value, "off");
}

static bool interpret(unsigned *meaning, offload_setting setting, const struct text value)
{
	switch (setting) {
	case OFFLOAD_SETTING_DEVICE:
		return count_devices(meaning, value);
	case OFFLOAD_SETTING_OPERATIONS:
		return parse_operations(meaning, value);
	default:
		*meaning = is_on(value);
		return true;
	}
}

static bool store(stored_value *values, offload_setting setting, const char *value)
{
	const char *old = values[setting];
	unsigned meaning = 0;

	if (text_of(value).len == 0 || (old != NULL && strcmp(old, value) == 0)) {
		return true;
	}
	const char *copy = interpret(&meaning, setting, text_of(value)) ? strdup(value) : NULL;
	if (copy == NULL) {
		note_mistake("out of memory for a setting"); /* unless it has been explained */
		return false;
	}
	values[setting] = copy;
	if (value_of(setting) == copy) {
		meanings[setting] = meaning;
	}
	return true;
}

void offload_read_environment(void)
{
	for (offload_setting setting = 0; setting < OFFLOAD_SETTING_COUNT; setting++) {
		store(from_environment, setting, secure_getenv(variables[setting]));
	}
}

bool offload_configure(offload_setting setting, const char *value)
{
	return store(from_file, setting, value);
}

const char *offload_device_list(void)
{
	return value_of(OFFLOAD_SETTING_DEVICE);
}

bool offload_device_name(char name[OFFLOAD_MAX_DEVICE_NAME + 1], unsigned index)
{
	struct text list = text_of(offload_device_list());
	struct text item;

	for (unsigned i = 0; i <= index; i++) {
		take_item(&item, &list, ",");
	}
	return item.len > 0 && text_copy(name, OFFLOAD_MAX_DEVICE_NAME + 1, item);
}

unsigned offload_device_count(void)
{
	return meanings[OFFLOAD_SETTING_DEVICE];
}

bool offload_is_strict(void)
{
	return meanings[OFFLOAD_SETTING_STRICT];
}

bool offload_is_masked(void)
{
	return meanings[OFFLOAD_SETTING_MASKED];
}

bool offload_must_be_masked(offload_operation operation)
{
	return (offload_is_masked() || mistake != NULL) && operation != OFFLOAD_RSA_PUBLIC &&
	       operation != OFFLOAD_ECDSA_VERIFY && operation != OFFLOAD_ED25519_VERIFY;
}

bool offload_is_chosen(offload_operation operation)
{
	const unsigned left_out = offload_is_masked() ? OFFLOAD_MLKEM : 0;

	return (meanings[OFFLOAD_SETTING_OPERATIONS] & ~left_out & operation) != 0 ||
	       mistake != NULL;
}
