/* SPDX-License-Identifier: MIT */
#include "key_file.h"

#include "../cli.h"
#include "spelling.h"

#include <errno.h>
#include <openssl/pem.h>
#include <openssl/store.h>
#include <openssl/ui.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_FILE_BYTES (1 << 20)
#define OPENSSH_LABEL "OPENSSH PRIVATE KEY"

struct contents {
	char bytes[MAX_FILE_BYTES + 1];
	size_t len;
};

struct passphrase {
	const struct key_source *source;
	bool needed, given;
	char text[PEM_BUFSIZE];
};

static bool is_private(FILE *file, const char *path)
{
	struct stat status;

	if (fstat(fileno(file), &status) == 0 && status.st_uid == geteuid() &&
	    !(status.st_mode & (S_IRWXG | S_IRWXO))) {
		return true;
	}
	report_error("another user has access to %s: it must belong to you and have mode 600",
		     path);
	return false;
}

/* Reads up to `size` bytes, and leaves no copy in a stream's buffer. */
static bool read_file(char *bytes, size_t *len, size_t size, const char *path, bool must_be_private)
{
	FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
	bool done = file != NULL && setvbuf(file, NULL, _IONBF, 0) == 0;

	if (done) {
		*len = fread(bytes, 1, size, file);
		done = !ferror(file);
	}
	if (!done) {
		report_error("cannot read %s: %s", path, strerror(errno));
	}
	done = done && (!must_be_private || is_private(file, path));
	if (file != NULL && file != stdin) {
		(void)fclose(file);
	}
	return done;
}

static bool obtain(struct passphrase *passphrase)
{
	const struct key_source *source = passphrase->source;
	char *text = passphrase->text;
	size_t len = 0;

	if (source->passphrase_file == NULL) {
		return isatty(STDIN_FILENO) &&
		       EVP_read_pw_string(text, sizeof passphrase->text, "Passphrase: ", 0) == 0;
	}
	if (!read_file(text, &len, sizeof passphrase->text - 1, source->passphrase_file,
		       source->must_be_private)) {
		return false;
	}
	struct text line = { text, strcspn(text, "\r\n") };
	text_take(&line, TEXT_BYTE_ORDER_MARK);
	return text_copy(text, sizeof passphrase->text, line);
}

/* OpenSSL may ask several times. */
static int give_passphrase(char *out, int size, int writing, void *context)
{
	struct passphrase *passphrase = context;

	if (!passphrase->needed && !writing) {
		passphrase->needed = true;
		passphrase->given = obtain(passphrase);
	}
	const struct text text = { passphrase->text, strlen(passphrase->text) };
	return passphrase->given && text_copy(out, (size_t)size, text) ? (int)text.len : -1;
}

static const char *why_no_key(const struct contents *file, const struct passphrase *passphrase,
			      int other_type)
{
	static const struct {
		const char *mark, *reason;
	} formats[] = {
		{ "BEGIN " REFERENCE_LABEL, "is a reference to a stored key, and holds no key" },
		{ OPENSSH_LABEL,
		  "is in OpenSSH's format: convert a copy with ssh-keygen -p -m PKCS8 -N '' -f COPY" },
		{ "PuTTY-User-Key-File", "is in PuTTY's format: export it as PEM" },
		{ "PRIVATE KEY-----",
		  "has a damaged private key: check its line breaks and indentation" },
	};

	if (passphrase->needed) {
		return passphrase->given
			       ? "cannot be decrypted: the passphrase is wrong, or the cipher is obsolete"
			       : "is encrypted, and needs a readable --passphrase-file or a terminal";
	}
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (memmem(file->bytes, file->len, formats[i].mark, strlen(formats[i].mark))) {
			return formats[i].reason;
		}
	}
	if (file->len == 0) {
		return "is empty";
	}
	if (memcmp(file->bytes, "\xff\xfe", 2) == 0 || memcmp(file->bytes, "\xfe\xff", 2) == 0) {
		return "is in UTF-16: save it as UTF-8";
	}
	return other_type == OSSL_STORE_INFO_CERT ? "has a certificate, but no private key"
	       : other_type == OSSL_STORE_INFO_PUBKEY
		       ? "has a public key, but no private key"
		       : "has no private key in PEM, DER or PKCS #12";
}

/*
 * ssh-keygen converts every type but Ed25519 to PKCS #8. Without encryption, its own format has
 * that type's private and public key at a fixed place.
 */
static EVP_PKEY *decode_openssh_ed25519(const struct contents *file)
{
	static const char start[] =
		"openssh-key-v1\0\0\0\0\4none\0\0\0\4none\0\0\0\0\0\0\0\1\0\0\0\63\0\0\0\13ssh-ed25519";
	const size_t offset = 161;
	BIO *bio = BIO_new_mem_buf(file->bytes, (int)file->len);
	unsigned char *data = NULL, public_key[FPGAECC_ED25519_KEY_BYTES];
	size_t size = sizeof public_key;
	long len = 0;
	EVP_PKEY *key = NULL;

	if (bio != NULL && PEM_bytes_read_bio(&data, &len, NULL, OPENSSH_LABEL, bio, NULL, "") &&
	    (size_t)len >= offset + 2 * size && memcmp(data, start, sizeof start - 1) == 0) {
		key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, data + offset, size);
	}
	if (key != NULL && (!EVP_PKEY_get_raw_public_key(key, public_key, &size) ||
			    memcmp(public_key, data + offset + size, size) != 0)) {
		EVP_PKEY_free(key);
		key = NULL;
	}
	OPENSSL_clear_free(data, (size_t)len);
	BIO_free(bio);
	return key;
}

static EVP_PKEY *decode(const struct contents *file, struct passphrase *passphrase)
{
	UI_METHOD *method = UI_UTIL_wrap_read_pem_callback(give_passphrase, 0);
	BIO *bio = BIO_new_mem_buf(file->bytes, (int)file->len);
	OSSL_STORE_CTX *store =
		OSSL_STORE_attach(bio, "file", NULL, NULL, method, passphrase, NULL, NULL, NULL);
	EVP_PKEY *key = NULL;
	size_t keys = 0;
	int other_type = 0;

	/* Each turn takes at least a byte, unless the store is stuck on an error. */
	for (size_t turn = 0; store != NULL && turn < file->len && !OSSL_STORE_eof(store); turn++) {
		OSSL_STORE_INFO *item = OSSL_STORE_load(store);
		const int type = item != NULL ? OSSL_STORE_INFO_get_type(item) : other_type;

		if (type != OSSL_STORE_INFO_PKEY) {
			other_type = type;
		} else if (keys++ == 0) {
			key = OSSL_STORE_INFO_get1_PKEY(item);
		}
		OSSL_STORE_INFO_free(item);
	}
	OSSL_STORE_close(store);
	BIO_free(bio);
	UI_destroy_method(method);
	if (keys == 1) {
		return key;
	}
	report_error("%s %s", passphrase->source->path,
		     keys > 1 ? "has more than one private key"
			      : why_no_key(file, passphrase, other_type));
	EVP_PKEY_free(key);
	return NULL;
}

EVP_PKEY *read_key_file(const struct key_source *source)
{
	static struct contents file;
	struct passphrase passphrase = { .source = source };
	EVP_PKEY *key = NULL;

	if (read_file(file.bytes, &file.len, sizeof file.bytes, source->path,
		      source->must_be_private)) {
		if (file.len > MAX_FILE_BYTES) {
			report_error("%s is larger than 1 MiB, so it is not a key file",
				     source->path);
		} else {
			key = decode_openssh_ed25519(&file);
			key = key != NULL ? key : decode(&file, &passphrase);
		}
	}
	explicit_bzero(file.bytes, file.len);
	explicit_bzero(&passphrase, sizeof passphrase);
	return key;
}

bool write_key_file(const char *path, EVP_PKEY *key)
{
	umask(S_IRWXG | S_IRWXO);
	FILE *file = fopen(path, "wxe");
	const bool done = file != NULL && setvbuf(file, NULL, _IONBF, 0) == 0 &&
			  PEM_write_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL) == 1 &&
			  fsync(fileno(file)) == 0;

	if (!done) {
		report_error("cannot create %s: %s", path, strerror(errno));
	}
	if (file != NULL && (fclose(file) != 0 || !done)) {
		(void)unlink(path);
		return false;
	}
	return done;
}
