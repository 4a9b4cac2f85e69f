/* SPDX-License-Identifier: MIT */
/* The engine's control commands, which are the keys of its section of the configuration file. */
#ifndef ENGINE_COMMANDS_H
#define ENGINE_COMMANDS_H

#include <stdbool.h>

#include <openssl/engine.h>

/* Also sets the engine's flags to `flags` plus ENGINE_FLAGS_MANUAL_CMD_CTRL. */
bool commands_attach(ENGINE *engine, int flags);

#endif
