/* SPDX-License-Identifier: MIT */
#include "words.h"

#include "cli.h"

int tidy_words(int argc, char **argv)
{
	if (argc > 1 && strcmp(argv[argc - 1], "\r") == 0) {
		argv[--argc] = NULL;
	}
	for (int i = 1; i < argc; i++) {
		text_copy(argv[i], strlen(argv[i]) + 1, text_of(argv[i]));
	}
	return argc;
}

uint64_t number_in(const char *word)
{
	uint64_t value = 0;

	return text_number(&value, text_of(word)) ? value : UINT64_MAX;
}

/* The library's main name for a curve, or NULL if it has none. */
static const char *main_name(struct text alias)
{
	char name[sizeof((struct workload *)NULL)->name];
	fpgaecc_curve *curve = NULL;

	if (!text_copy(name, sizeof name, alias) ||
	    fpgaecc_curve_by_name(&curve, name) != FPGAECC_OK) {
		return NULL;
	}
	const char *found = fpgaecc_curve_name(curve);
	fpgaecc_curve_free(curve);
	return found;
}

static bool take_suffix(struct text *text, const char *suffix)
{
	const size_t len = strlen(suffix);

	if (len > text->len ||
	    !text_is((struct text){ text->start + text->len - len, len }, suffix)) {
		return false;
	}
	text->len -= len;
	return true;
}

/* Reads a word such as ecdsaprime256v1-sign. Returns the curve's main name, or NULL. */
static const char *curve_and_step(enum step *step, const char *word)
{
	static const struct {
		const char *prefix, *suffix;
		enum step step;
	} forms[] = {
		{ "ecdh", "", STEP_ECDH },
		{ "ecdsa", "-sign", STEP_ECDSA_SIGN },
		{ "ecdsa", "-verify", STEP_ECDSA_VERIFY },
	};

	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		struct text rest = text_of(word);

		if (text_take(&rest, forms[i].prefix) && take_suffix(&rest, forms[i].suffix)) {
			*step = forms[i].step;
			return main_name(rest);
		}
	}
	return NULL;
}

bool workload_by_spelling(struct workload *workload, const char *word)
{
	enum step step = STEP_ECDH;
	const char *curve = curve_and_step(&step, word);

	for (size_t i = 0; workload_by_index(workload, i); i++) {
		if (text_is(text_of(word), workload->name) ||
		    (curve != NULL && workload->curve != NULL && workload->step == step &&
		     strcmp(workload->curve, curve) == 0)) {
			return true;
		}
	}
	return false;
}
