/* SPDX-License-Identifier: MIT */
#include "settings.h"

#include "../cli.h"
#include "spelling.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#define VARIABLE "OPENSSL_CONF"

static bool is_true(const char *value)
{
	static const char *const words[] = { "1", "yes", "y", "true", "t", "on" };

	for (size_t i = 0; i < COUNT_OF(words); i++) {
		if (text_is(text_of(value), words[i])) {
			return true;
		}
	}
	return false;
}

/* Takes the next word without its quotes, in a form that can stand between double quotes. */
static bool take_word(char word[PATH_MAX], const char **list)
{
	const char *at = *list + strspn(*list, TEXT_BLANKS);
	const bool any = *at != '\0';
	size_t len = 0;

	for (char quote = '\0'; *at != '\0' && (quote != '\0' || !strchr(TEXT_BLANKS, *at)); at++) {
		if (*at == quote || (quote == '\0' && (*at == '"' || *at == '\''))) {
			quote = (char)(quote == '\0' ? *at : '\0');
		} else if (len + 2 < PATH_MAX) {
			if (*at == '"' || (*at == '\\' && at[1] != '\0')) {
				word[len++] = '\\';
				at += *at == '\\';
			}
			word[len++] = *at;
		}
	}
	word[len] = '\0';
	*list = at;
	return any;
}

/* Notes the variable if a list of NAME=VALUE has it. */
static void assign(struct assignment *to, const char *list, const char *source, bool prevails)
{
	char word[PATH_MAX];

	while (take_word(word, &list)) {
		if (strncmp(word, VARIABLE "=", sizeof VARIABLE) == 0) {
			snprintf(to->value, sizeof to->value, "%s", word + sizeof VARIABLE);
			snprintf(to->source, sizeof to->source, "%s", source);
			to->prevails = prevails;
		}
	}
}

/* A specifier such as %i is taken to match anything. */
static void read_environment_files(struct assignment *to, char *pattern)
{
	glob_t files = { 0 };
	char *line = NULL;
	size_t size = 0;

	for (char *at = pattern; (at = strchr(at, '%')) != NULL && at[1] != '\0';) {
		at[0] = at[1] = '*';
	}
	glob(pattern + (pattern[0] == '-'), 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		FILE *file = fopen(files.gl_pathv[i], "re");

		while (file != NULL && getline(&line, &size, file) > 0) {
			if (strncmp(text_of(line).start, VARIABLE "=", sizeof VARIABLE) == 0) {
				assign(to, line, files.gl_pathv[i], true);
			}
		}
		if (file != NULL) {
			fclose(file);
		}
	}
	free(line);
	globfree(&files);
}

static bool is(const char *key, const char *name)
{
	return strcmp(key, name) == 0;
}

static void apply(struct settings *settings, const char *key, char *value, const char *path,
		  enum place place)
{
	struct unit *unit = settings->unit;
	/* An empty value empties a list. */
	const bool reset = value[0] == '\0' && place != PLACE_SOME_INSTANCE;

	if (is(key, "DefaultEnvironment")) {
		assign(&settings->by_default, value, path, false);
	} else if (is(key, "Environment") && reset) {
		settings->by_environment.source[0] = '\0';
	} else if (is(key, "Environment")) {
		assign(&settings->by_environment, value, path, place != PLACE_BEFORE_OURS);
	} else if (is(key, "EnvironmentFile") && reset) {
		settings->by_file.source[0] = '\0';
	} else if (is(key, "EnvironmentFile")) {
		read_environment_files(&settings->by_file, value);
	} else if (place == PLACE_SOME_INSTANCE) {
		return;
	} else if (is(key, "DeviceAllow")) {
		unit->device_list = !reset;
	} else if (is(key, "DevicePolicy")) {
		unit->closed_policy = is(value, "closed") || is(value, "strict");
	} else if (is(key, "ProtectClock")) {
		unit->protect_clock = is_true(value);
	} else if (is(key, "PrivateDevices")) {
		unit->private_devices = is_true(value);
	} else if (is(key, "RootDirectory") || is(key, "RootImage")) {
		unit->own_root = !reset;
	}

	const bool our_list = is(key, "Environment") || is(key, "SupplementaryGroups") ||
			      is(key, "DeviceAllow") || is(key, "BindPaths") ||
			      is(key, "BindReadOnlyPaths");
	if ((reset && our_list && place == PLACE_AFTER_OURS) ||
	    ((is(key, "UnsetEnvironment") || is(key, "PassEnvironment")) &&
	     strstr(value, VARIABLE))) {
		snprintf(unit->undone_by, sizeof unit->undone_by, "%s", path);
	}
}

static char *trimmed(char *text)
{
	text_copy(text, strlen(text) + 1, text_of(text));
	return text;
}

/* Reads a line and those that continue it, without comments, for the caller to free. */
static char *read_line(FILE *file)
{
	char *whole = NULL, *part = NULL;
	size_t length = 0, size = 0;
	FILE *out = feof(file) || ferror(file) ? NULL : open_memstream(&whole, &length);

	for (bool more = out != NULL; more && getline(&part, &size, file) > 0;) {
		const size_t len = strlen(trimmed(part));
		size_t backslashes = 0;

		while (backslashes < len && part[len - 1 - backslashes] == '\\') {
			backslashes++;
		}
		if (part[0] != '#' && part[0] != ';') {
			more = backslashes % 2 == 1;
			fprintf(out, "%.*s ", (int)(len - more), part);
		}
	}
	if (out != NULL) {
		fclose(out);
	}
	free(part);
	return whole;
}

bool settings_read(struct settings *settings, const char *path, enum place place)
{
	FILE *file = fopen(path, "re");
	bool relevant = false;

	if (file == NULL) {
		report_error("cannot read %s: %s", path, strerror(errno));
		return false;
	}
	for (char *line; (line = read_line(file)) != NULL; free(line)) {
		char *value = trimmed(line);

		if (line[0] == '[') {
			relevant = is(line, "[Service]") || is(line, "[Manager]");
		} else if (relevant && strsep(&value, "=") != NULL && value != NULL) {
			apply(settings, trimmed(line), trimmed(value), path, place);
		}
	}
	fclose(file);
	return true;
}

void settings_finish(const struct settings *settings)
{
	const struct assignment *last = settings->by_file.source[0] ? &settings->by_file
					: settings->by_environment.source[0]
						? &settings->by_environment
						: &settings->by_default;

	memcpy(settings->unit->conf, last->value, PATH_MAX);
	memcpy(settings->unit->conf_source, last->source, PATH_MAX);
	settings->unit->conf_prevails = last->prevails;
}
