/* SPDX-License-Identifier: MIT */
/*
 * The user's settings, for the whole process. Each comes from the environment, or else from
 * OpenSSL's configuration file.
 */
#ifndef OFFLOAD_SETTINGS_H
#define OFFLOAD_SETTINGS_H

#include <stdbool.h>

enum {
	OFFLOAD_MAX_DEVICES = 8,
	OFFLOAD_MAX_DEVICE_NAME = 255
};

typedef enum offload_setting {
	OFFLOAD_SETTING_DEVICE,
	OFFLOAD_SETTING_STRICT,
	OFFLOAD_SETTING_OPERATIONS,
	OFFLOAD_SETTING_MASKED,
	OFFLOAD_SETTING_COUNT
} offload_setting;

/* Their names in a configuration file. */
extern const char offload_keys[OFFLOAD_SETTING_COUNT][8];

/* Looks up a setting by key, ignoring case. Returns OFFLOAD_SETTING_COUNT if there is none. */
offload_setting offload_setting_called(const char *key);

typedef enum offload_operation {
	OFFLOAD_RSA_PRIVATE = 1 << 0,
	OFFLOAD_RSA_PUBLIC = 1 << 1,
	OFFLOAD_ECDSA_SIGN = 1 << 2,
	OFFLOAD_ECDSA_VERIFY = 1 << 3,
	OFFLOAD_ECDH = 1 << 4,
	OFFLOAD_EC_KEYGEN = 1 << 5,
	OFFLOAD_DH = 1 << 6,
	OFFLOAD_X25519 = 1 << 7,
	OFFLOAD_MLKEM = 1 << 8,
	OFFLOAD_ED25519_SIGN = 1 << 9, /* and key generation */
	OFFLOAD_ED25519_VERIFY = 1 << 10
} offload_operation;

/*
 * Call this when the module loads. It saves the variables, because servers such as nginx clear the
 * environment of their workers.
 */
void offload_read_environment(void);

/* Sets a value from the file. Ignores NULL. Returns false if it is malformed or memory ran out. */
bool offload_configure(offload_setting setting, const char *value);

void offload_note_unknown_key(const char *key);

/*
 * The error message for the first malformed value or unknown key, or NULL. After such an error the
 * intended settings are unknown, so the module rejects every operation.
 */
const char *offload_mistake(void);

/* A comma-separated list of device names, or NULL if the user named none. */
const char *offload_device_list(void);

/* The number of names in the list, or OFFLOAD_MAX_DEVICES if there is no list. */
unsigned offload_device_count(void);

/* Copies one name from the list, without surrounding blanks. Returns false past the end. */
bool offload_device_name(char name[OFFLOAD_MAX_DEVICE_NAME + 1], unsigned index);

bool offload_is_strict(void);
bool offload_is_masked(void);

/* Whether the operation uses a private key, and masking is on or the settings are invalid. */
bool offload_must_be_masked(offload_operation operation);

/*
 * Whether the settings select the operation for offload. If not, it runs in software, which does
 * not count as a fallback and is allowed in strict mode. Masking deselects ML-KEM, which no device
 * can mask.
 */
bool offload_is_chosen(offload_operation operation);

#endif
