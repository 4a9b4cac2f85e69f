/* SPDX-License-Identifier: MIT */
#include "unit.h"

#include "../cli.h"
#include "settings.h"
#include "spelling.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#define SUFFIX ".service"

/* From the highest priority to the lowest, as in systemd.unit(5). */
#define SEARCH_PATH                                                                             \
	"{/etc/systemd/system.control,/run/systemd/{system.control,transient,generator.early}," \
	"/etc/systemd/system{,.attached},/run/systemd/{system,system.attached,generator},"      \
	"{/usr/local,,/usr}/lib/systemd/system,/run/systemd/generator.late}"

bool unit_name_from(struct unit_name *name, const char *word)
{
	static const char letters[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:_.-@\\";
	const char *dot = strrchr(word, '.');
	const bool whole = dot != NULL && strcmp(dot, SUFFIX) == 0;

	if (strchr(".-@", word[0]) != NULL || word[strspn(word, letters)] != '\0' ||
	    snprintf(name->text, sizeof name->text, "%s%s", word, whole ? "" : SUFFIX) >=
		    (int)sizeof name->text) {
		report_error("'%s' is not the name of a systemd service", word);
		return false;
	}
	return true;
}

/* What follows the '@', with the suffix, or else the suffix alone. */
static const char *instance_of(const char *name)
{
	const char *at = strchr(name, '@');

	return at != NULL ? at + 1 : SUFFIX;
}

static struct unit_name with_instance(const char *name, const char *instance)
{
	struct unit_name result;
	const char *at = strchr(name, '@');

	if (at == NULL || snprintf(result.text, sizeof result.text, "%.*s@%s", (int)(at - name),
				   name, instance) >= (int)sizeof result.text) {
		snprintf(result.text, sizeof result.text, "%.*s", (int)sizeof result.text - 1,
			 name);
	}
	return result;
}

struct unit_name unit_template(struct unit_name name)
{
	return with_instance(name.text, SUFFIX);
}

static bool find_file(char file[PATH_MAX], const char *name)
{
	char path[PATH_MAX];
	bool found = false;
	glob_t folders = { 0 };

	glob(SEARCH_PATH, GLOB_BRACE, NULL, &folders);
	for (size_t i = 0; i < folders.gl_pathc && !found; i++) {
		snprintf(path, sizeof path, "%s/%s", folders.gl_pathv[i], name);
		found = realpath(path, file) != NULL;
	}
	globfree(&folders);
	return found;
}

bool unit_find(struct unit *unit, struct unit_name name)
{
	char other[PATH_MAX];

	unit->name = name;
	if (!find_file(unit->file, name.text) && !find_file(unit->file, unit_template(name).text)) {
		return false;
	}
	const char *real = basename(unit->file);
	if (find_file(other, real)) {
		unit->name = with_instance(real, instance_of(name.text));
	}
	return true;
}

/* How closely a drop-in's folder is bound to a unit. The closest wins among files of one name. */
enum bond {
	BOND_NONE,
	BOND_SOME_INSTANCE, /* the unit is a template, and the folder that of an instance */
	BOND_EVERY_SERVICE,
	BOND_PREFIX,
	BOND_TEMPLATE,
	BOND_NAME,
};

static enum bond bond_of(const struct unit *unit, const char *path)
{
	static struct unit other;
	const char *end = strrchr(path, '/') - strlen(".d"), *start = end;
	struct unit_name name;

	while (start[-1] != '/') {
		start--;
	}
	if (!text_copy(name.text, sizeof name.text,
		       (struct text){ start, (size_t)(end - start) })) {
		return BOND_NONE;
	}
	const char *dash = strstr(name.text, "-" SUFFIX);
	if (dash != NULL &&
	    strncmp(name.text, unit->name.text, (size_t)(dash + 1 - name.text)) == 0) {
		return BOND_PREFIX;
	}
	unit_find(&other, name);
	return strcmp(other.name.text, unit->name.text) == 0		      ? BOND_NAME
	       : strcmp(other.name.text, unit_template(unit->name).text) == 0 ? BOND_TEMPLATE
	       : strcmp(unit_template(other.name).text, unit->name.text) == 0 ? BOND_SOME_INSTANCE
	       : strcmp(name.text, "service") == 0			      ? BOND_EVERY_SERVICE
									      : BOND_NONE;
}

static size_t search_folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return (size_t)((const char *)memrchr(path, '/', (size_t)(slash - path)) - path);
}

/* Of two files of one name, whether `later`, which the search found second, takes precedence. */
static bool outranks(const struct unit *unit, const char *later, const char *earlier)
{
	const bool same_folder = strncmp(later, earlier, search_folder_length(earlier) + 1) == 0;

	return (same_folder || bond_of(unit, earlier) == BOND_EVERY_SERVICE) &&
	       bond_of(unit, later) > bond_of(unit, earlier);
}

/* The drop-in that applies next after the file called `last`, or NULL. */
static const char *next_drop_in(const struct unit *unit, const glob_t *all, const char *last)
{
	const char *next = NULL;

	for (size_t i = 0; i < all->gl_pathc; i++) {
		const char *path = all->gl_pathv[i];
		const int order = next != NULL ? strcmp(basename(path), basename(next)) : -1;

		if (strcmp(basename(path), last) > 0 && order <= 0 &&
		    bond_of(unit, path) > BOND_SOME_INSTANCE &&
		    (order < 0 || outranks(unit, path, next))) {
			next = path;
		}
	}
	return next;
}

bool unit_read(struct unit *unit)
{
	struct settings settings = { .unit = unit };
	glob_t manager = { 0 }, all = { 0 };
	bool ok = true;

	glob("{/etc/systemd/system.conf,{/usr/lib,/run,/etc}/systemd/system.conf.d/*.conf}",
	     GLOB_BRACE, NULL, &manager);
	for (size_t i = 0; ok && i < manager.gl_pathc; i++) {
		ok = settings_read(&settings, manager.gl_pathv[i], PLACE_BEFORE_OURS);
	}
	ok = ok && settings_read(&settings, unit->file, PLACE_BEFORE_OURS);

	glob(SEARCH_PATH "/*service.d/*.conf", GLOB_BRACE, NULL, &all);
	for (const char *path = "";
	     ok && (path = next_drop_in(unit, &all, basename(path))) != NULL;) {
		const int order = strcmp(basename(path), OUR_DROP_IN);

		ok = order == 0 || settings_read(&settings, path,
						 order < 0 ? PLACE_BEFORE_OURS : PLACE_AFTER_OURS);
	}
	for (size_t i = 0; ok && i < all.gl_pathc; i++) {
		if (bond_of(unit, all.gl_pathv[i]) == BOND_SOME_INSTANCE &&
		    strcmp(basename(all.gl_pathv[i]), OUR_DROP_IN) < 0) {
			ok = settings_read(&settings, all.gl_pathv[i], PLACE_SOME_INSTANCE);
		}
	}
	globfree(&manager);
	globfree(&all);
	settings_finish(&settings);
	return ok;
}
