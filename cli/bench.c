/* SPDX-License-Identifier: MIT */
/* fpgaecc bench: counts cycles with the device's own counters. See docs/reference/cli.md. */
#include "bench_output.h"
#include "cli.h"

#include <stdlib.h>

enum {
	JOBS_PER_SLOT = 3
};

/* The default set is those of these that fit the device: at most one binary curve does. */
static const char *const default_names[] = {
	"ecdhp256",
	"ecdsap256-sign",
	"ecdsap256-verify",
	"ecdhbrp256r1",
	"ecdhp384",
	"ecdhx25519",
	"ed25519-sign",
	"ed25519-verify",
	"rsa2048-sign",
	"rsa2048-verify",
	"mlkem768-keygen",
	"mlkem768-encap",
	"mlkem768-decap",
	"ecdhk163",
	"ecdsak163-sign",
	"ecdsak163-verify",
	"ecdhsect193r1",
	"ecdsasect193r1-sign",
	"ecdsasect193r1-verify",
	"ecdhk233",
	"ecdsak233-sign",
	"ecdsak233-verify",
	"ecdhsect239k1",
	"ecdsasect239k1-sign",
	"ecdsasect239k1-verify",
	"ecdhk283",
	"ecdsak283-sign",
	"ecdsak283-verify",
	"ecdhk409",
	"ecdsak409-sign",
	"ecdsak409-verify",
	"ecdhk571",
	"ecdsak571-sign",
	"ecdsak571-verify",
};

struct bench {
	fpgaecc_device *device;
	struct party *parties; /* one for each job that can be in a slot */
	size_t party_count;
	size_t saturated_jobs;
	uint32_t prime_engines;
	bool masked;
	bool quiet;
};

/* Jobs that are submitted together. */
struct stage {
	const char *label;
	enum step step;
	uint32_t flags;
	size_t jobs;
	uint64_t last_job_cycles;      /* out: the last job's, from its command to its end */
	uint64_t core_cycles;	       /* out: the last job's */
	uint64_t total_cycles;	       /* out: from before the first transfer to after the last */
	uint32_t accesses;	       /* out: in that time */
	uint32_t activity[ACTIVITIES]; /* out: likewise */
};

static fpgaecc_status read_counters(fpgaecc_device *device, fpgaecc_counters *counters)
{
	*counters = (fpgaecc_counters){ .size = sizeof *counters };
	return fpgaecc_get_counters(device, counters);
}

/* `trial` was read just before `start`, to show what a reading itself adds. */
static void take_counts(struct stage *stage, const fpgaecc_counters *trial,
			const fpgaecc_counters *start, const fpgaecc_counters *end)
{
#define GROWTH(member) (uint32_t)(end->member - start->member)
	stage->total_cycles = end->device_cycles - start->device_cycles;
	stage->accesses = GROWTH(device_accesses) -
			  (uint32_t)(start->device_accesses - trial->device_accesses);
	stage->activity[ACTIVITY_MULTIPLIER] = GROWTH(multiplier_cycles);
	stage->activity[ACTIVITY_ADDER] = GROWTH(adder_cycles);
	stage->activity[ACTIVITY_INVERTER] = GROWTH(inverter_cycles);
	stage->activity[ACTIVITY_TRANSFER] = GROWTH(transfer_cycles);
	stage->activity[ACTIVITY_WAITING] = GROWTH(waiting_cycles);
#undef GROWTH
}

/* Gives the jobs to the parties in turn. Returns FPGAECC_OK only if every one succeeded. */
static fpgaecc_status run_stage(const struct bench *bench, const char *name, struct stage *stage)
{
	fpgaecc_job *jobs[FPGAECC_MAX_JOBS] = { NULL };
	fpgaecc_counters trial;
	fpgaecc_counters start;
	fpgaecc_counters end;

	if (!bench->quiet) {
		report_progress(name, stage->label, 0, stage->jobs);
	}
	fpgaecc_status status = read_counters(bench->device, &trial);
	if (status == FPGAECC_OK) {
		status = read_counters(bench->device, &start);
	}
	for (size_t i = 0; i < stage->jobs && status == FPGAECC_OK; i++) {
		status = party_submit(
			bench->device, stage->step, &bench->parties[i % bench->party_count],
			&bench->parties[(i + 1) % bench->party_count], stage->flags, &jobs[i]);
		status = status == FPGAECC_PENDING ? FPGAECC_OK : status;
	}
	for (size_t i = 0; i < stage->jobs && status == FPGAECC_OK; i++) {
		status = fpgaecc_job_wait(jobs[i]);
		stage->last_job_cycles = fpgaecc_job_cycles(jobs[i]);
		stage->core_cycles = fpgaecc_job_core_cycles(jobs[i]);
		if (!bench->quiet) {
			report_progress(name, stage->label, i + 1, stage->jobs);
		}
	}
	if (status == FPGAECC_OK) {
		status = read_counters(bench->device, &end);
	}
	if (status == FPGAECC_OK) {
		take_counts(stage, &trial, &start, &end);
	}
	for (size_t i = 0; i < stage->jobs; i++) {
		fpgaecc_job_free(jobs[i]);
	}
	return status;
}

/* Has the device make the keys, signatures and ciphertexts that the workload's jobs take. */
static fpgaecc_status prepare(const struct bench *bench, struct measurement *result)
{
	const struct workload *workload = &result->workload;
	struct stage keys = { .label = "making keys",
			      .step = workload_key_step(workload),
			      .jobs = bench->party_count };
	struct stage signatures = { .label = "making signatures",
				    .step = keys.step == STEP_ED25519_KEY ? STEP_ED25519_SIGN
									  : STEP_FIXED_SIGNATURE,
				    .jobs = bench->party_count };
	struct stage ciphertexts = { .label = "making ciphertexts",
				     .step = STEP_MLKEM_ENCAPS,
				     .jobs = bench->party_count };
	fpgaecc_status status = FPGAECC_OK;

	for (size_t i = 0; i < bench->party_count && status == FPGAECC_OK; i++) {
		status = party_init(&bench->parties[i], workload, i);
	}
	/* ECDSA jobs report no core cycles of their own, so signing takes one key for those. */
	if (workload->step == STEP_ECDSA_SIGN) {
		keys.jobs = 1;
		keys.flags = result->masked ? FPGAECC_MASKED : 0;
	}
	if (status == FPGAECC_OK && workload->rsa_keys == NULL) {
		status = run_stage(bench, workload->name, &keys);
		result->core_cycles = keys.core_cycles;
	}
	if (status == FPGAECC_OK &&
	    (workload->step == STEP_ECDSA_VERIFY || workload->step == STEP_ED25519_VERIFY)) {
		status = run_stage(bench, workload->name, &signatures);
	}
	if (status == FPGAECC_OK && workload->step == STEP_MLKEM_DECAPS) {
		status = run_stage(bench, workload->name, &ciphertexts);
	}
	return status;
}

/* The stage's activities as shares of `engine_cycles`. */
static struct profile profile_of(const struct stage *stage, uint64_t engine_cycles)
{
	struct profile profile = {
		.accesses = (uint32_t)((stage->accesses + stage->jobs - 1) / stage->jobs),
	};

	for (size_t i = 0; i < ACTIVITIES && engine_cycles <= UINT32_MAX; i++) {
		profile.has_shares |= stage->activity[i] != 0;
		profile.shares[i] = (double)stage->activity[i] / (double)engine_cycles;
	}
	return profile;
}

static fpgaecc_status measure(const struct bench *bench, struct measurement *result)
{
	const struct workload *workload = &result->workload;

	result->masked = bench->masked && workload_can_be_masked(workload);

	const uint32_t flags = result->masked ? FPGAECC_MASKED : 0;
	struct stage alone = {
		.label = "latency", .step = workload->step, .flags = flags, .jobs = 1
	};
	struct stage saturated = { .label = "saturated",
				   .step = workload->step,
				   .flags = flags,
				   .jobs = bench->saturated_jobs };
	fpgaecc_status status = prepare(bench, result);

	if (status == FPGAECC_OK) {
		status = run_stage(bench, workload->name, &alone);
	}
	if (status == FPGAECC_OK) {
		status = run_stage(bench, workload->name, &saturated);
	}
	for (size_t i = 0; i < bench->party_count; i++) {
		party_free(&bench->parties[i]);
		bench->parties[i] = (struct party){ 0 };
	}
	if (status != FPGAECC_OK) {
		return status;
	}
	if (alone.core_cycles != 0) {
		result->core_cycles = alone.core_cycles;
	}
	result->latency_cycles = alone.last_job_cycles;
	result->saturated_cycles =
		(saturated.total_cycles + bench->saturated_jobs - 1) / bench->saturated_jobs;
	result->alone = profile_of(&alone, alone.last_job_cycles);
	result->saturated = profile_of(&saturated, saturated.total_cycles * bench->prime_engines);
	return FPGAECC_OK;
}

static uint32_t count_prime_engines(fpgaecc_device *device)
{
	fpgaecc_engine_info engine = { .size = sizeof engine };
	uint32_t count = 0;

	for (uint32_t i = 0; fpgaecc_get_engine_info(device, &engine, i) == FPGAECC_OK; i++) {
		count += engine.field == FPGAECC_FIELD_PRIME;
	}
	return count;
}

/* Fills in the workloads to measure, and returns their number. */
static size_t choose(struct measurement *results, fpgaecc_device *device,
		     const struct bench_options *options)
{
	size_t count = 0;

	for (size_t i = 0; i < options->name_count; i++) {
		count += workload_by_name(&results[count].workload, options->names[i]);
	}
	for (size_t i = 0; options->name_count == 0 && i < COUNT_OF(default_names); i++) {
		count += workload_by_name(&results[count].workload, default_names[i]) &&
			 workload_fits(&results[count].workload, device);
	}
	return count;
}

/* Prints nothing on stdout unless every workload succeeds. */
static enum exit_code measure_all(const struct bench *bench, const struct bench_options *options,
				  struct measurement *results)
{
	const size_t count = choose(results, bench->device, options);

	if (count == 0) {
		report_error("the device supports none of the default operations");
		return EXIT_CODE_FAILED;
	}
	for (size_t i = 0; i < count; i++) {
		fpgaecc_status status = measure(bench, &results[i]);

		if (status != FPGAECC_OK) {
			report_status(results[i].workload.name, status);
			return EXIT_CODE_FAILED;
		}
	}
	report_progress_end();
	if (options->json) {
		bench_print_json(results, count);
	} else {
		bench_print_tables(results, count);
	}
	return EXIT_CODE_OK;
}

enum exit_code command_bench(fpgaecc_device *device, const struct bench_options *options)
{
	fpgaecc_device_info info = { .size = sizeof info };
	fpgaecc_status status = fpgaecc_get_device_info(device, &info);

	if (status != FPGAECC_OK) {
		report_status("cannot describe the device", status);
		return EXIT_CODE_FAILED;
	}

	const size_t jobs = options->jobs != 0 ? options->jobs : (size_t)JOBS_PER_SLOT * info.slots;
	if (jobs == 0) {
		report_error("the device has no slots");
		return EXIT_CODE_FAILED;
	}
	const struct bench bench = {
		.device = device,
		.parties = calloc(info.slots, sizeof(struct party)),
		.party_count = jobs < info.slots ? jobs : info.slots,
		.saturated_jobs = jobs,
		.prime_engines = count_prime_engines(device),
		.masked = options->masked,
		.quiet = options->quiet,
	};
	struct measurement *results =
		calloc(options->name_count + COUNT_OF(default_names), sizeof *results);
	enum exit_code code = EXIT_CODE_FAILED;

	if (bench.parties != NULL && results != NULL) {
		code = measure_all(&bench, options, results);
	} else {
		report_status("bench", FPGAECC_ERR_NO_MEMORY);
	}
	free(results);
	free(bench.parties);
	return code;
}
