/* SPDX-License-Identifier: MIT */
/* The commands that work on device trees. Each reads the whole command line by itself. */
#ifndef FPGAECC_DEVICETREE_COMMANDS_H
#define FPGAECC_DEVICETREE_COMMANDS_H

#include "../cli.h"

/* Returns false if the command is none of these. Otherwise runs it and sets *code. */
bool run_devicetree_command(int argc, char **argv, enum exit_code *code);

enum exit_code command_overlay(int argc, char **argv);
enum exit_code command_doctor(int argc, char **argv);

#endif
