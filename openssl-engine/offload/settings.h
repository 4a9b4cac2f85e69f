/* SPDX-License-Identifier: MIT */
/*
 * What the user chose, for the whole process. Each setting comes from the environment, or else from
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

/* By its key, in either letter case. OFFLOAD_SETTING_COUNT if there is none. */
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
 * Call this as the module loads. It remembers the variables, since servers such as nginx empty the
 * environment of their workers.
 */
void offload_read_environment(void);

/* A value from the file, or NULL. Returns false if it is malformed. */
bool offload_configure(offload_setting setting, const char *value);

void offload_note_unknown_key(const char *key);

/*
 * The first malformed value or unknown key, in words, or NULL. Nobody knows what was meant, so from
 * then on the module refuses every operation.
 */
const char *offload_mistake(void);

/* Device names with commas between them, or NULL if the user named none. */
const char *offload_device_list(void);

/* How many names it has. Without a list, OFFLOAD_MAX_DEVICES. */
unsigned offload_device_count(void);

/* Copies one name of that list, without the blanks round it. Returns false past the last. */
bool offload_device_name(char name[OFFLOAD_MAX_DEVICE_NAME + 1], unsigned index);

bool offload_is_strict(void);
bool offload_is_masked(void);

/* Whether masking is on, or may have been meant, and the operation has a private key. */
bool offload_must_be_masked(offload_operation operation);

/*
 * An operation that is not chosen is software's by right: not counted, and allowed if strict.
 * Masking leaves out ML-KEM, which no device can mask.
 */
bool offload_is_chosen(offload_operation operation);

#endif
