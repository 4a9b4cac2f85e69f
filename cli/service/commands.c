/* SPDX-License-Identifier: MIT */
/* fpgaecc enable and fpgaecc disable: a drop-in that makes a systemd service offload. */
#include "../cli.h"
#include "../openssl_conf.h"
#include "spelling.h"
#include "unit.h"

#include <errno.h>
#include <getopt.h>
#include <grp.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define GROUP "fpgaecc"
#define FIRST_LINE "# Written by `fpgaecc enable`, and removed by `fpgaecc disable`.\n"

/* Those that the modules look for. */
#define EVERY_DEVICE                                               \
	"/dev/fpgaecc0,/dev/fpgaecc1,/dev/fpgaecc2,/dev/fpgaecc3," \
	"/dev/fpgaecc4,/dev/fpgaecc5,/dev/fpgaecc6,/dev/fpgaecc7"

static const char enable_help[] =
	"Usage: fpgaecc enable [OPTION...] SERVICE\n"
	"Make a systemd service offload, and give it access to the devices.\n"
	"\n"
	"  -d, --device NAME  a comma-separated list of devices\n"
	"                     (default: every /dev/fpgaeccN)\n"
	"      --engine       use the engine instead of the provider\n"
	"      --now          restart the service if it is running\n";

static const char disable_help[] = "Usage: fpgaecc disable [OPTION...] SERVICE\n"
				   "Undo 'fpgaecc enable'.\n"
				   "\n"
				   "      --now          restart the service if it is running\n";

struct request {
	struct unit_name name;
	const char *devices;
	bool engine, now, help;
};

struct drop_in {
	char folder[NAME_MAX + 32], path[NAME_MAX + 64];
};

static struct drop_in drop_in_of(struct unit_name name)
{
	struct drop_in drop_in;

	snprintf(drop_in.folder, sizeof drop_in.folder, "/etc/systemd/system/%s.d", name.text);
	snprintf(drop_in.path, sizeof drop_in.path, "/etc/systemd/system/%s.d/" OUR_DROP_IN,
		 name.text);
	return drop_in;
}

static bool failed(const char *verb, const char *path)
{
	report_error("cannot %s %s: %s%s", verb, path, strerror(errno),
		     errno == EACCES ? "; run this as root" : "");
	return false;
}

static bool is_absent_or_ours(const char *path)
{
	char line[sizeof FIRST_LINE] = "";
	FILE *file = fopen(path, "re");

	if (file == NULL) {
		return errno == ENOENT || failed("read", path);
	}
	const bool ours = fgets(line, sizeof line, file) != NULL && strcmp(line, FIRST_LINE) == 0;
	fclose(file);
	if (!ours) {
		report_error("%s was not written by this tool: rename or remove it", path);
	}
	return ours;
}

/* What comes between double quotes, so that systemd reads exactly these bytes. */
static void print_escaped(FILE *out, struct text text)
{
	for (const char *at = text.start; at < text.start + text.len; at++) {
		if (*at == '%') {
			fputs("%%", out);
		} else if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\') {
			fprintf(out, "\\x%02x", (unsigned char)*at);
		} else {
			fputc(*at, out);
		}
	}
}

static void print_variable(FILE *out, const char *name, const char *value)
{
	fprintf(out, "Environment=\"%s=", name);
	print_escaped(out, text_of(value));
	fputs("\"\n", out);
}

/* Prints a line for each node in a list of devices, which check_devices() has passed. */
static void print_nodes(FILE *out, const char *before, const char *list, const char *after)
{
	while (*list != '\0') {
		const size_t len = strcspn(list, ",");
		const struct text name = text_trim((struct text){ list, len });

		if (name.len > 0 && name.start[0] == '/') {
			fprintf(out, "%s%.*s%s\n", before, (int)name.len, name.start, after);
		}
		list += len + (list[len] == ',');
	}
}

static void print_drop_in(FILE *out, const struct request *request, const struct unit *unit,
			  const struct conf_choice *choice)
{
	const char *devices = request->devices != NULL ? request->devices : EVERY_DEVICE;

	fputs(FIRST_LINE "[Service]\n", out);
	if (choice->extends) {
		fprintf(out,
			"# This was OPENSSL_CONF in another of the service's files.\n"
			"Environment=\"" SYSTEM_CONF_VARIABLE "=%s\"\n",
			unit->conf[0] != '\0' ? unit->conf : "/dev/null");
	}
	if (choice->ours[0] != '\0') {
		print_variable(out, "OPENSSL_CONF", choice->ours);
	}
	if (request->devices != NULL) {
		print_variable(out, "FPGAECC_DEVICE", devices);
	}
	fputs("SupplementaryGroups=" GROUP "\n", out);
	/* A service that may use every device would lose all others to the first such line. */
	if (unit->device_list || unit->closed_policy || unit->protect_clock ||
	    unit->private_devices) {
		print_nodes(out, "DeviceAllow=", devices, " rw");
	}
	if (unit->private_devices) {
		print_nodes(out, "BindPaths=-", devices, "");
	}
}

/* systemd sees the old file or the whole new one. */
static bool write_drop_in(const struct request *request, const struct unit *unit,
			  const struct conf_choice *choice)
{
	const struct drop_in drop_in = drop_in_of(unit->name);
	char draft[sizeof drop_in.path + sizeof ".new"];

	umask(022);
	if (mkdir(drop_in.folder, 0755) != 0 && errno != EEXIST) {
		return failed("make", drop_in.folder);
	}
	snprintf(draft, sizeof draft, "%s.new", drop_in.path);
	FILE *out = fopen(draft, "we");
	if (out == NULL) {
		return failed("write", draft);
	}
	print_drop_in(out, request, unit, choice);
	const bool written = fflush(out) == 0 && fsync(fileno(out)) == 0;
	if (fclose(out) != 0 || !written || rename(draft, drop_in.path) != 0) {
		failed("write", drop_in.path);
		unlink(draft);
		return false;
	}
	printf("Wrote %s\n", drop_in.path);
	return true;
}

static bool systemctl(const char *verb, const char *argument)
{
	const char *const words[] = { "systemctl", verb, argument, NULL };
	int status = 0;
	pid_t child = 0;

	fflush(stdout);
	errno = posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ);
	if (errno != 0 || waitpid(child, &status, 0) != child) {
		return failed("run", words[0]);
	}
	if (status != 0) {
		report_error("systemctl %s failed", verb);
	}
	return status == 0;
}

static bool take_effect(const struct request *request, struct unit_name name)
{
	const char *at = strstr(name.text, "@.service");
	char pattern[sizeof name.text + 1];

	/* The test of sd_booted(3). */
	if (access("/run/systemd/system", F_OK) != 0) {
		printf("systemd is not running here; this takes effect when it starts.\n");
		return true;
	}
	/* A template stands for all its instances. */
	snprintf(pattern, sizeof pattern, "%.*s%s",
		 (int)(at != NULL ? (size_t)(at - name.text) : sizeof name.text), name.text,
		 at != NULL ? "@*.service" : "");
	if (!request->now) {
		printf("This takes effect at: systemctl restart '%s'\n", pattern);
	}
	return systemctl("daemon-reload", NULL) &&
	       (!request->now || systemctl("try-restart", pattern));
}

static bool check_unit(const struct unit *unit)
{
	if (unit->own_root) {
		report_error("%s has its own root directory, so install and load the module there",
			     unit->name.text);
	} else if (unit->undone_by[0] != '\0') {
		report_error(
			"%s would undo this, by emptying a list or by unsetting or passing "
			"OPENSSL_CONF: change it, or give it a name that sorts before " OUR_DROP_IN,
			unit->undone_by);
	} else if (getgrnam(GROUP) == NULL) {
		report_error("there is no group " GROUP ", without which the service would not "
			     "start: run systemd-sysusers");
	} else {
		return true;
	}
	return false;
}

/* Debian's openvpn.service runs nothing: the tunnels are instances of openvpn@.service. */
static void mention_template(struct unit_name name)
{
	static struct unit template;
	struct unit_name sibling;
	const int stem = (int)(strlen(name.text) - strlen(".service"));

	if (snprintf(sibling.text, sizeof sibling.text, "%.*s@.service", stem, name.text) <
		    (int)sizeof sibling.text &&
	    strchr(name.text, '@') == NULL && unit_find(&template, sibling)) {
		printf("The instances of %s are not included: 'fpgaecc enable %.*s@' covers them.\n",
		       sibling.text, stem, name.text);
	}
}

static bool enable(const struct request *request)
{
	struct unit unit = { 0 };
	struct conf_choice choice;
	struct stat status;

	if (!unit_find(&unit, request->name)) {
		report_error("there is no service %s", request->name.text);
		return false;
	}
	if (stat(unit.file, &status) == 0 && status.st_size == 0) {
		report_error("%s is masked", unit.name.text);
		return false;
	}
	unsetenv(SYSTEM_CONF_VARIABLE); /* The service does not get this environment. */
	if (!unit_read(&unit) || !check_unit(&unit) ||
	    !choose_conf(&choice, unit.conf_source[0] != '\0' ? unit.conf : NULL,
			 request->engine)) {
		return false;
	}
	if (unit.conf_prevails && choice.ours[0] != '\0') {
		report_error("%s sets OPENSSL_CONF. Rename that variable to " SYSTEM_CONF_VARIABLE
			     " there, which keeps its file in effect, and try again",
			     unit.conf_source);
		return false;
	}
	if (!is_absent_or_ours(drop_in_of(unit.name).path) ||
	    !write_drop_in(request, &unit, &choice)) {
		return false;
	}
	mention_template(unit.name);
	return take_effect(request, unit.name);
}

static bool disable(const struct request *request)
{
	struct unit unit = { 0 };

	unit_find(&unit, request->name); /* Its package may be gone. */
	const struct drop_in drop_in = drop_in_of(unit.name);
	const struct unit_name template = unit_template(unit.name);

	if (!is_absent_or_ours(drop_in.path)) {
		return false;
	}
	const bool removed = unlink(drop_in.path) == 0;
	if (!removed && errno != ENOENT) {
		return failed("remove", drop_in.path);
	}
	if (removed) {
		rmdir(drop_in.folder); /* which stays if it has other files */
		printf("Removed %s\n", drop_in.path);
	}
	if (access(drop_in_of(template).path, F_OK) == 0) {
		report_error("%s still offloads, as an instance of %s: disable that",
			     unit.name.text, template.text);
		return false;
	}
	if (!removed) {
		printf("Offload was not enabled for %s\n", unit.name.text);
		return true;
	}
	return take_effect(request, unit.name);
}

/* DeviceAllow= has no way to quote a path, and in BindPaths= a colon separates two. */
static bool check_devices(const char *list)
{
	static const char letters[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/_.-";

	for (const char *at = list;; at++) {
		const size_t len = strcspn(at, ",");
		struct text name = text_trim((struct text){ at, len });

		if (!(text_is(name, "sim") || text_take(&name, "sim:") ||
		      (name.len > strlen("/dev/") && strncmp(name.start, "/dev/", 5) == 0)) ||
		    strspn(name.start, letters) < name.len) {
			report_error("--device takes simulators and paths under /dev of letters, "
				     "digits and /_.-, not '%s'",
				     list);
			return false;
		}
		at += len;
		if (*at == '\0') {
			return true;
		}
	}
}

static bool parse(struct request *request, bool enabling, int argc, char **argv)
{
	static const struct option options[] = {
		{ "device", required_argument, NULL, 'd' },
		{ "engine", no_argument, NULL, 'e' },
		/* Those of disable start here. */
		{ "now", no_argument, NULL, 'n' },
		{ "help", no_argument, NULL, 'h' },
		{ NULL, 0, NULL, 0 },
	};

	for (int option; (option = getopt_long(argc, argv, enabling ? "d:h" : "h",
					       enabling ? options : options + 2, NULL)) != -1;) {
		request->devices = option == 'd' ? optarg : request->devices;
		request->engine |= option == 'e';
		request->now |= option == 'n';
		request->help |= option == 'h';
		if (option == '?') {
			return false;
		}
	}
	if (!request->help && optind + 2 != argc) {
		report_error("%s takes one service, such as nginx",
			     enabling ? "enable" : "disable");
		return false;
	}
	return request->help || (unit_name_from(&request->name, argv[optind + 1]) &&
				 (request->devices == NULL || check_devices(request->devices)));
}

static enum exit_code command(bool enabling, int argc, char **argv)
{
	struct request request = { 0 };

	if (!parse(&request, enabling, argc, argv)) {
		return EXIT_CODE_USAGE;
	}
	if (request.help) {
		printf("%s", enabling ? enable_help : disable_help);
		return EXIT_CODE_OK;
	}
	return (enabling ? enable(&request) : disable(&request)) ? EXIT_CODE_OK : EXIT_CODE_FAILED;
}

enum exit_code command_enable(int argc, char **argv)
{
	return command(true, argc, argv);
}

enum exit_code command_disable(int argc, char **argv)
{
	return command(false, argc, argv);
}
