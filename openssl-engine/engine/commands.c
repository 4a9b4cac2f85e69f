/* SPDX-License-Identifier: MIT */
/*
 * OpenSSL would stop at a key that it cannot find among the commands, and most programs would go on
 * without the engine. So the engine looks names up itself, and takes a wrong one as a mistake.
 */
#include "commands.h"

#include <string.h>

#include <openssl/err.h>

#include "offload/settings.h"

/* A command's number is ENGINE_CMD_BASE plus its setting. */
enum {
	UNKNOWN_KEY = ENGINE_CMD_BASE + OFFLOAD_SETTING_COUNT
};

static const ENGINE_CMD_DEFN commands[] = {
	{ ENGINE_CMD_BASE + OFFLOAD_SETTING_DEVICE, offload_keys[OFFLOAD_SETTING_DEVICE],
	  "A comma-separated list of devices", ENGINE_CMD_FLAG_STRING },
	{ ENGINE_CMD_BASE + OFFLOAD_SETTING_STRICT, offload_keys[OFFLOAD_SETTING_STRICT],
	  "1 to fail instead of falling back to software", ENGINE_CMD_FLAG_STRING },
	{ ENGINE_CMD_BASE + OFFLOAD_SETTING_OPERATIONS, offload_keys[OFFLOAD_SETTING_OPERATIONS],
	  "The operations to offload", ENGINE_CMD_FLAG_STRING },
	{ ENGINE_CMD_BASE + OFFLOAD_SETTING_MASKED, offload_keys[OFFLOAD_SETTING_MASKED],
	  "1 to have the device mask private keys", ENGINE_CMD_FLAG_STRING },
	{ 0, NULL, NULL, 0 },
};

/* Programs try other engines' commands, such as SET_USER_INTERFACE, and expect to be refused. */
static bool is_another_engines(const char *name)
{
	return name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] == '\0' &&
	       (strchr(name, '_') != NULL || strcmp(name, "PIN") == 0 ||
		strcmp(name, "VERBOSE") == 0);
}

static int number_of(ENGINE *engine, const char *name)
{
	const offload_setting setting = offload_setting_called(name);

	if (setting == OFFLOAD_SETTING_COUNT && is_another_engines(name)) {
		ERR_raise(ERR_LIB_ENGINE, ENGINE_R_INVALID_CMD_NAME);
		return -1;
	}
	if (setting == OFFLOAD_SETTING_COUNT) {
		offload_note_unknown_key(name);
		ENGINE_set_default(engine, ENGINE_METHOD_ALL); /* in case the key was to say that */
	}
	return ENGINE_CMD_BASE + (int)setting;
}

static int refuse(ENGINE *engine, int command, long number, void *text, void (*function)(void))
{
	(void)engine, (void)command, (void)number, (void)text, (void)function;
	ERR_raise(ERR_LIB_ENGINE, ENGINE_R_CTRL_COMMAND_NOT_IMPLEMENTED);
	return 0;
}

/* OpenSSL lists and describes the commands of an engine that leaves that to it. */
static int describe(int command, long number, void *text)
{
	ENGINE *ordinary = ENGINE_new();
	const int answer = ordinary != NULL && ENGINE_set_cmd_defns(ordinary, commands) &&
					   ENGINE_set_ctrl_function(ordinary, refuse)
				   ? ENGINE_ctrl(ordinary, command, number, text, NULL)
				   : -1;

	ENGINE_free(ordinary);
	return answer;
}

static int control(ENGINE *engine, int command, long number, void *text, void (*function)(void))
{
	(void)function;
	if (command == ENGINE_CTRL_GET_CMD_FROM_NAME && text != NULL) {
		return number_of(engine, text);
	}
	if (command == ENGINE_CTRL_GET_CMD_FLAGS && number == UNKNOWN_KEY) {
		return ENGINE_CMD_FLAG_STRING;
	}
	if (command < ENGINE_CMD_BASE || command > UNKNOWN_KEY) {
		return describe(command, number, text);
	}
	if (command != UNKNOWN_KEY) {
		offload_configure((offload_setting)(command - ENGINE_CMD_BASE), text);
	}
	return 1;
}

bool commands_attach(ENGINE *engine, int flags)
{
	return ENGINE_set_flags(engine, flags | ENGINE_FLAGS_MANUAL_CMD_CTRL) &&
	       ENGINE_set_ctrl_function(engine, control);
}
