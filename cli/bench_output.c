/* SPDX-License-Identifier: MIT */
#include "bench_output.h"

#include "../dts/families.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const activity_names[ACTIVITIES] = {
	[ACTIVITY_MULTIPLIER] = "multiplier", [ACTIVITY_ADDER] = "adder",
	[ACTIVITY_INVERTER] = "inverter",     [ACTIVITY_TRANSFER] = "transfer",
	[ACTIVITY_WAITING] = "waiting",
};

static void print_json_profile(const char *name, const struct profile *profile)
{
	printf(",\n   \"%s\": {\"accesses\": %" PRIu32, name, profile->accesses);
	for (size_t i = 0; i < ACTIVITIES && profile->has_shares; i++) {
		printf(", \"%s\": %.4f", activity_names[i], profile->shares[i]);
	}
	printf("}");
}

void bench_print_json(const struct measurement *results, size_t count)
{
	printf("[\n");
	for (size_t i = 0; i < count; i++) {
		printf("  {\"op\": \"%s\", \"masked\": %s, \"latency_cycles\": %" PRIu64
		       ", \"saturated_cycles\": %" PRIu64,
		       results[i].workload.name, results[i].masked ? "true" : "false",
		       results[i].latency_cycles, results[i].saturated_cycles);
		if (results[i].core_cycles != 0) {
			printf(", \"core_cycles\": %" PRIu64, results[i].core_cycles);
		}
		print_json_profile("alone", &results[i].alone);
		print_json_profile("saturated", &results[i].saturated);
		printf("}%s\n", i + 1 < count ? "," : "");
	}
	printf("]\n");
}

static double projected_rate(const struct measurement *result, int megahertz)
{
	return megahertz * 1e6 / (double)result->saturated_cycles;
}

static void print_cycles(const struct measurement *results, size_t count)
{
	bool has_core = false;

	for (size_t i = 0; i < count; i++) {
		has_core |= results[i].core_cycles != 0;
	}
	printf("%-22s %*s %23s\n", "", has_core ? 32 : 21, "measured cycles",
	       "projected operations/s");
	printf("%-22s%s %10s %10s %7d MHz %7d MHz\n", "operation", has_core ? "       core" : "",
	       "latency", "saturated", ZYNQ_ASSUMED_MHZ, ZYNQMP_ASSUMED_MHZ);
	for (size_t i = 0; i < count; i++) {
		printf("%-22s", results[i].workload.name);
		if (results[i].core_cycles != 0) {
			printf(" %10" PRIu64, results[i].core_cycles);
		} else if (has_core) {
			printf(" %10s", "-");
		}
		printf(" %10" PRIu64 " %10" PRIu64 " %11.0f %11.0f\n", results[i].latency_cycles,
		       results[i].saturated_cycles, projected_rate(&results[i], ZYNQ_ASSUMED_MHZ),
		       projected_rate(&results[i], ZYNQMP_ASSUMED_MHZ));
	}
}

static void print_profile(const char *name, const char *run, const struct profile *profile)
{
	printf("%-22s %-9s %8" PRIu32, name, run, profile->accesses);
	for (size_t i = 0; i < ACTIVITIES; i++) {
		if (profile->has_shares) {
			printf(" %9.1f%%", 100 * profile->shares[i]);
		} else {
			printf(" %10s", "-");
		}
	}
	printf("\n");
}

static void print_profiles(const struct measurement *results, size_t count)
{
	printf("\n%-22s %-9s %8s", "operation", "run", "accesses");
	for (size_t i = 0; i < ACTIVITIES; i++) {
		printf(" %10s", activity_names[i]);
	}
	printf("\n");
	for (size_t i = 0; i < count; i++) {
		print_profile(results[i].workload.name, "alone", &results[i].alone);
		print_profile("", "saturated", &results[i].saturated);
	}
}

static void print_masked(const struct measurement *results, size_t count)
{
	bool any = false;

	for (size_t i = 0; i < count; i++) {
		if (results[i].masked) {
			printf("%s %s", any ? "" : "\nMasked:", results[i].workload.name);
			any = true;
		}
	}
	printf("%s", any ? "\n" : "");
}

void bench_print_tables(const struct measurement *results, size_t count)
{
	print_cycles(results, count);
	print_profiles(results, count);
	print_masked(results, count);
	printf("\nThe rates are projections, not measurements: saturated cycles at the clock rates\n"
	       "assumed for Zynq-7000 and for UltraScale+. Accesses are register accesses per job.\n"
	       "Percentages are of the prime engines' time; their units can work in parallel.\n");
}
