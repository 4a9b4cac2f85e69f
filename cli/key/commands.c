/* SPDX-License-Identifier: MIT */
/* fpgaecc key: manages the private keys that the driver stores. None of this needs a device. */
#include "../cli.h"
#include "convert.h"
#include "core/key_name.h"
#include "key_file.h"
#include "keyring.h"
#include "spelling.h"

#include <getopt.h>
#include <grp.h>
#include <openssl/crypto.h>
#include <openssl/pem.h>
#include <sys/prctl.h>
#include <unistd.h>

static const char help[] =
	"Usage: fpgaecc key COMMAND [OPTION...]\n"
	"Manage private keys that the kernel stores, and that programs can use but not read.\n"
	"\n"
	"  import NAME FILE    store an RSA, EC or Ed25519 key from PEM, DER or PKCS #12\n"
	"  generate NAME TYPE  generate and store a key: rsa:BITS, ed25519, P-256, ...\n"
	"  list                list the keys\n"
	"  public NAME         print the public key as PEM\n"
	"  reference NAME      print a PEM file that names the key and holds no secret\n"
	"  delete NAME         wipe the key\n"
	"\n"
	"Options of import and generate:\n"
	"      --use USES      allowed operations, from sign,decrypt,derive (default: sign)\n"
	"      --group GROUP   let this group use the key too (root only)\n"
	"      --replace       replace an existing key with the same name\n"
	"Options of import:\n"
	"      --passphrase-file FILE  read the passphrase from FILE's first line\n"
	"      --private       reject a FILE that other users have access to\n"
	"Option of generate:\n"
	"      --save FILE     also write the key to FILE; otherwise it is lost on reboot\n";

static const char *const use_names[] = { "sign", "decrypt", "derive" }; /* by bit */

struct request {
	const char *name;
	struct key_source source; /* its path is the argument after the name */
	const char *save;
	uint16_t uses;
	gid_t group;
	bool replace;

	/* Called for the first key of that name, which is root's if root has one. */
	bool (*on_first)(const fpgaecc_stored_key_info *info);
	uint32_t id;
	bool succeeded;
};

static void match(void *context, const fpgaecc_stored_key_info *info)
{
	struct request *request = context;

	if (request->id == 0 && strcmp(info->name, request->name) == 0) {
		request->id = info->id;
		request->succeeded = request->on_first != NULL && request->on_first(info);
	}
}

static bool visit_keys(void (*visit)(void *, const fpgaecc_stored_key_info *), void *context)
{
	const fpgaecc_status status = fpgaecc_stored_key_list(visit, context);

	if (status != FPGAECC_OK) {
		report_status("cannot read the keyring", status);
	}
	if (status == FPGAECC_ERR_NO_DRIVER) {
		report_error("try 'modprobe fpgaecc'");
	}
	return status == FPGAECC_OK;
}

static bool find_key(struct request *request)
{
	if (!visit_keys(match, request)) {
		return false;
	}
	if (request->id == 0) {
		report_status(request->name, FPGAECC_ERR_NO_SUCH_KEY);
	}
	return request->id != 0;
}

static bool name_is_free(struct request *request)
{
	if (!visit_keys(match, request)) {
		return false;
	}
	if (request->id != 0 && !is_own_key(request->name, request->id)) {
		report_error("root has a key called %s: choose another name", request->name);
		return false;
	}
	if (request->id != 0 && !request->replace) {
		report_error("a key called %s exists: delete it, or use --replace", request->name);
		return false;
	}
	return true;
}

static bool uses_suit(const struct fpgaecc_ioc_key *key)
{
	const unsigned int other = key->type == FPGAECC_KEY_RSA	 ? FPGAECC_USE_DECRYPT
				   : key->type == FPGAECC_KEY_EC ? FPGAECC_USE_DERIVE
								 : 0;

	if (key->uses & ~(FPGAECC_USE_SIGN | other)) {
		report_error(
			"invalid --use for this key: only RSA can decrypt, and only EC can derive");
		return false;
	}
	return true;
}

/* Frees `key`, which may be NULL after an error. */
static bool store(struct request *request, EVP_PKEY *key)
{
	struct fpgaecc_ioc_key packed = { .uses = request->uses };
	const bool ready = key != NULL && pack_key(&packed, key) && uses_suit(&packed) &&
			   name_is_free(request) &&
			   (request->save == NULL || write_key_file(request->save, key));
	const bool done = ready && add_to_keyring(request->name, &packed, request->group);

	if (ready && !done && request->save != NULL) {
		(void)unlink(request->save);
	}
	explicit_bzero(&packed, sizeof packed);
	EVP_PKEY_free(key);
	return done;
}

static bool import(struct request *request)
{
	return store(request, read_key_file(&request->source));
}

static bool generate(struct request *request)
{
	/* Check the name first, because generating a key can take minutes. */
	const bool done =
		name_is_free(request) && store(request, generate_key(request->source.path));

	if (done && request->save == NULL) {
		report_error("%s is only in memory and will be lost on reboot; see --save",
			     request->name);
	}
	return done;
}

static void print_header_once(bool *printed)
{
	if (!*printed) {
		printf("%-24s %-16s %-13s %s\n", "NAME", "TYPE", "USES", "OWNER[:GROUP]");
	}
	*printed = true;
}

static void print_row(void *header_printed, const fpgaecc_stored_key_info *info)
{
	char type[32] = "-", uses[32] = "";

	print_header_once(header_printed);
	if (info->type == FPGAECC_KEY_RSA) {
		(void)snprintf(type, sizeof type, "rsa:%u", info->bits);
	} else if (info->type != 0) {
		(void)snprintf(type, sizeof type, "%s", info->curve ? info->curve : "ed25519");
	}
	for (size_t i = 0, len = 0; i < COUNT_OF(use_names); i++) {
		if (info->uses >> i & 1) {
			len += (size_t)snprintf(uses + len, sizeof uses - len, "%s%s",
						len ? "," : "", use_names[i]);
		}
	}
	printf("%-24s %-16s %-13s ", info->name, type, info->uses ? uses : "no-permission");
	print_users(info->id);
	printf("\n");
}

static bool list(struct request *request)
{
	bool header_printed = false;

	(void)request;
	if (!visit_keys(print_row, &header_printed)) {
		return false;
	}
	print_header_once(&header_printed);
	return true;
}

static bool print_if_permitted(const fpgaecc_stored_key_info *info)
{
	if (info->type == 0) {
		report_status(info->name, FPGAECC_ERR_KEY_PERMISSION);
		return false;
	}
	return print_public_key(info);
}

static bool public_key(struct request *request)
{
	request->on_first = print_if_permitted;
	return find_key(request) && request->succeeded;
}

/* The body is the key's URI as a DER UTF8String. */
static bool reference(struct request *request)
{
	char der[sizeof "..fpgaecc:" + FPGAECC_MAX_KEY_NAME] = { V_ASN1_UTF8STRING };

	der[1] = (char)snprintf(der + 2, sizeof der - 2, "fpgaecc:%s", request->name);
	return find_key(request) &&
	       printf("Refers to the stored key %s, and holds no secret.\n", der + 2) > 0 &&
	       PEM_write(stdout, REFERENCE_LABEL, "", (unsigned char *)der, 2 + der[1]) > 0;
}

static bool delete_key(struct request *request)
{
	return delete_own_keys(request->name) > 0 ||
	       (find_key(request) && delete_from_keyring(request->name, request->id));
}

static const struct subcommand {
	const char *name;
	bool (*run)(struct request *request);
	int argument_count;
	const char *arguments;
	const char *options; /* their letters in options[] */
} subcommands[] = {
	{ "import", import, 2, "NAME and FILE", "ugrpP" },
	{ "generate", generate, 2, "NAME and TYPE", "ugrs" },
	{ "list", list, 0, "no arguments", "" },
	{ "public", public_key, 1, "one NAME", "" },
	{ "reference", reference, 1, "one NAME", "" },
	{ "delete", delete_key, 1, "one NAME", "" },
};

static const struct option options[] = {
	{ "help", no_argument, NULL, 'h' },
	{ "use", required_argument, NULL, 'u' },
	{ "group", required_argument, NULL, 'g' },
	{ "replace", no_argument, NULL, 'r' },
	{ "passphrase-file", required_argument, NULL, 'p' },
	{ "private", no_argument, NULL, 'P' },
	{ "save", required_argument, NULL, 's' },
	{ NULL, 0, NULL, 0 },
};

static bool parse_uses(uint16_t *uses, const char *list)
{
	for (bool more = true; more; list++) {
		const size_t len = strcspn(list, ",");
		size_t bit = 0;

		while (bit < COUNT_OF(use_names) &&
		       !text_is(text_trim((struct text){ list, len }), use_names[bit])) {
			bit++;
		}
		if (bit == COUNT_OF(use_names)) {
			report_error("--use takes sign, decrypt and derive, not '%.*s'", (int)len,
				     list);
			return false;
		}
		*uses |= 1U << bit;
		list += len;
		more = *list != '\0';
	}
	return true;
}

static bool parse_group(gid_t *gid, const char *word)
{
	const struct group *group = getgrnam(word);
	uint64_t number = group != NULL ? group->gr_gid : NO_GROUP;

	if (group == NULL && (!text_number(&number, text_of(word)) || number >= NO_GROUP)) {
		report_error("no group is called '%s'", word);
		return false;
	}
	if (geteuid() != 0) {
		report_error("--group needs root: only root's keys can be shared");
		return false;
	}
	*gid = (gid_t)number;
	return true;
}

static bool take_option(struct request *request, int option)
{
	request->replace |= option == 'r';
	request->source.must_be_private |= option == 'P';
	if (option == 'p') {
		request->source.passphrase_file = optarg;
	} else if (option == 's') {
		request->save = optarg;
	}
	return option == 'u'   ? parse_uses(&request->uses, optarg)
	       : option == 'g' ? parse_group(&request->group, optarg)
			       : option != '?';
}

/* `given` has a bit for each of options[] that was given. */
static const struct subcommand *choose(char **words, int count, unsigned int given)
{
	const struct subcommand *command = subcommands, *end = subcommands + COUNT_OF(subcommands);

	while (count > 0 && command < end && !text_is(text_of(words[0]), command->name)) {
		command++;
	}
	if (count == 0 || command == end) {
		report_error(
			"key needs one of import, generate, list, public, reference and delete");
		return NULL;
	}
	if (count - 1 != command->argument_count) {
		report_error("key %s takes %s", command->name, command->arguments);
		return NULL;
	}
	for (size_t i = 0; options[i].name != NULL; i++) {
		if (given >> i & 1 && strchr(command->options, options[i].val) == NULL) {
			report_error("key %s does not take --%s", command->name, options[i].name);
			return NULL;
		}
	}
	return command;
}

enum exit_code command_key(int argc, char **argv)
{
	struct request request = { .group = NO_GROUP };
	unsigned int given = 0;

	for (int option, index = 0;
	     (option = getopt_long(argc, argv, "h", options, &index)) != -1;) {
		if (option == 'h') {
			printf("%s", help);
			return EXIT_CODE_OK;
		}
		if (!take_option(&request, option)) {
			return EXIT_CODE_USAGE;
		}
		given |= 1U << index;
	}
	char **words = argv + optind + 1;
	const struct subcommand *command = choose(words, argc - optind - 1, given);
	if (command == NULL) {
		return EXIT_CODE_USAGE;
	}
	if (command->argument_count > 0) {
		struct text name = text_of(words[1]);

		text_take(&name, "fpgaecc:");
		request.name = name.start;
		request.source.path = words[2];
		if (!fpgaecc_hw_is_key_name(request.name)) {
			report_error("%s", fpgaecc_strerror(FPGAECC_ERR_KEY_NAME));
			return EXIT_CODE_USAGE;
		}
	}
	request.uses = request.uses ? request.uses : FPGAECC_USE_SIGN;

	/* Keep keys out of core dumps, and away from any provider that openssl.cnf loads. */
	(void)prctl(PR_SET_DUMPABLE, 0);
	OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
	return command->run(&request) ? EXIT_CODE_OK : EXIT_CODE_FAILED;
}
