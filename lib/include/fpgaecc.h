/* SPDX-License-Identifier: MIT */
/*
 * libfpgaecc: modular arithmetic, RSA, elliptic curves and X25519 on the fpgaecc accelerator.
 *
 * These rules hold for every function, unless its comment says otherwise.
 *
 * Arguments. The device or handle acted on comes first, then outputs, then inputs, then flags,
 * then `job`. A length follows its buffer and counts bytes. A null pointer is refused with
 * FPGAECC_ERR_ARGUMENT, except for an input of length 0. A flag that the function does not name is
 * refused with FPGAECC_ERR_FLAGS.
 *
 * Integers are unsigned big-endian byte strings. An input may have any number of leading zero
 * bytes, and an empty one is 0. An output fills its whole buffer, padded with zeros on the left; a
 * buffer shorter than the modulus (field, order) is refused with FPGAECC_ERR_SHORT_BUFFER.
 * Outputs may overlap inputs. A polynomial over GF(2) is the integer whose bit i is the coefficient
 * of x^i, and an element of GF(2^m) is a polynomial of at most m bits.
 *
 * Failure. Only FPGAECC_OK means that the outputs were written. After any other status, output
 * buffers are untouched and output handles are NULL.
 *
 * Faults. A job that the device fails or rejects runs again, and its error is returned only when
 * it has come twice. So one flipped bit, reset or missed deadline costs the caller only time.
 *
 * Blocking or not. Every operation ends in a `job` argument. With NULL, the call blocks and returns
 * the outcome. Otherwise it submits the operation, stores a handle in *job and returns
 * FPGAECC_PENDING, or it returns an error and stores NULL. Inputs, keys and curves are copied
 * during the call. The outputs are written inside the fpgaecc_job_poll() or fpgaecc_job_wait() that
 * first returns FPGAECC_OK, so they must stay valid until then or until fpgaecc_job_free().
 *
 * Structures begin with `size`, which the caller sets to the structure's sizeof. Later versions
 * add members at the end only. Members that the library does not know read as zero, and must be
 * zero in an input.
 *
 * Threads. Any number of threads may share a device, a curve or a key. Nothing may use a handle
 * while it is being closed or freed. No function may be called from a signal handler, or be
 * interrupted by pthread_cancel().
 *
 * Fork. A child may go on using curves, keys and devices: it opens a node afresh, and has its own
 * copy of a simulator. Jobs that had not ended at the fork end with FPGAECC_ERR_FORKED in the child
 * and go on in the parent. A device from fpgaecc_open_bus() stays with the parent: in the child its
 * operations give FPGAECC_ERR_FORKED, and closing it does not touch the bus.
 *
 * Secrets. The library neither branches nor indexes on private keys, nonces, secret exponents or
 * results. It keeps its copies out of core dumps, locks them in memory up to half of
 * RLIMIT_MEMLOCK, and wipes them. Buffer lengths, moduli, the bit lengths of RSA primes and
 * whether a value is in range are public.
 */
#ifndef FPGAECC_H
#define FPGAECC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define FPGAECC_API __attribute__((visibility("default")))
#define FPGAECC_NODISCARD __attribute__((warn_unused_result))
#else
#define FPGAECC_API
#define FPGAECC_NODISCARD
#endif

#define FPGAECC_VERSION "0.1.0"

/* The library's limits. A device may have lower ones: see fpgaecc_engine_info. */
#define FPGAECC_MAX_MODULUS_BITS 4096 /* moduli, polynomials and exponents */
#define FPGAECC_MAX_CURVE_BITS 1024   /* each parameter of a curve */
#define FPGAECC_MAX_JOBS 1024	      /* job handles of one device that have not been freed */

typedef struct fpgaecc_device fpgaecc_device;
typedef struct fpgaecc_job fpgaecc_job;
typedef struct fpgaecc_curve fpgaecc_curve;
typedef struct fpgaecc_ec_key fpgaecc_ec_key;
typedef struct fpgaecc_rsa_key fpgaecc_rsa_key;

/* An integer inside a structure. A length of 0 leaves an optional member out. */
typedef struct fpgaecc_bytes {
	const uint8_t *data;
	size_t len;
} fpgaecc_bytes;

/* ---- Statuses and flags ---- */

/* The numbers never change. Later versions add errors, so treat an unknown one as a failure. */
typedef enum fpgaecc_status {
	FPGAECC_OK = 0,
	FPGAECC_PENDING = 1, /* the job has not ended */

	/* The call. */
	FPGAECC_ERR_ARGUMENT = 10,	/* a null pointer, an index or a structure's size */
	FPGAECC_ERR_FLAGS = 11,		/* a flag that the function or the device does not know */
	FPGAECC_ERR_SHORT_BUFFER = 12,	/* an output buffer is too short */
	FPGAECC_ERR_NO_MEMORY = 13,	/* out of memory, threads or descriptors */
	FPGAECC_ERR_RANDOM = 14,	/* getrandom() failed or gave nothing usable */
	FPGAECC_ERR_TOO_MANY_JOBS = 15, /* FPGAECC_MAX_JOBS handles exist */
	FPGAECC_ERR_CANCELLED = 16,	/* by fpgaecc_job_cancel() or fpgaecc_close() */
	FPGAECC_ERR_FORKED = 17,	/* the job or the bus belongs to the parent process */

	/* The device. */
	FPGAECC_ERR_NO_DEVICE = 30,   /* no such path or simulator */
	FPGAECC_ERR_DEVICE_NAME = 31, /* a malformed device name */
	FPGAECC_ERR_NOT_FPGAECC =
		32,		   /* something is there, but not a device this library can drive */
	FPGAECC_ERR_VERSION = 33,  /* the device's interface has another major version */
	FPGAECC_ERR_BUS = 34,	   /* a transfer failed, or read all zeros or all ones */
	FPGAECC_ERR_PROTOCOL = 35, /* a wrong tag, an impossible state or an unknown status */
	FPGAECC_ERR_TIMEOUT = 36,  /* the job overran the device's own cycle bound */
	FPGAECC_ERR_ABORTED = 37,  /* the device dropped the job, or was reset under it */
	FPGAECC_ERR_UNSUPPORTED = 38, /* no engine has this operation */
	FPGAECC_ERR_TOO_LARGE = 39,   /* a size is past the library's or the device's limit */
	FPGAECC_ERR_CURVE_ID = 40,    /* the device holds no curve under the job's id */
	FPGAECC_ERR_PERMISSION = 41,  /* the device's path may not be opened */
	FPGAECC_ERR_WRONG_FIELD = 42, /* no engine is built for this binary field */

	/* The numbers. */
	FPGAECC_ERR_MODULUS = 50,	/* a modulus, polynomial or order is even, zero or one */
	FPGAECC_ERR_OPERAND_RANGE = 51, /* an operand is not reduced by the modulus */
	FPGAECC_ERR_UNKNOWN_CURVE = 52, /* no curve has this name */
	FPGAECC_ERR_CURVE = 53,		/* a curve's parameter is out of range, or it is singular */
	FPGAECC_ERR_NO_COFACTOR = 54,	/* the curve's cofactor is needed and was not given */
	FPGAECC_ERR_COORDINATE_RANGE = 55, /* a coordinate is not in the field */
	FPGAECC_ERR_NOT_ON_CURVE = 56,	   /* a point does not satisfy the curve's equation */
	FPGAECC_ERR_NOT_IN_SUBGROUP = 57,  /* a point is not a multiple of the base point */
	FPGAECC_ERR_SCALAR_RANGE = 58,	   /* a scalar or private key is 0 or not below the order */
	FPGAECC_ERR_NONCE_RANGE = 59,	   /* a nonce is 0 or not below the order */
	FPGAECC_ERR_SIGNATURE_RANGE = 60,  /* r or s is 0 or not below the order: not a signature */
	FPGAECC_ERR_BAD_SIGNATURE = 61,	   /* the signature does not match */
	FPGAECC_ERR_AT_INFINITY = 62,	   /* the result is the point at infinity */
	FPGAECC_ERR_RETRY = 63,		   /* r or s came out as 0: sign with another nonce */
	FPGAECC_ERR_CHECK_FAILED = 64,	   /* a key's parts disagree, composite p or n, a fault */
	FPGAECC_ERR_KEY = 65,		   /* a key's part is missing or out of range */
	FPGAECC_ERR_NO_PRIVATE_KEY = 66,   /* the key has no private part */
	FPGAECC_ERR_NO_PUBLIC_KEY = 67,	   /* the key has no public part */
	FPGAECC_ERR_ZERO_X = 68,	   /* a point of a binary curve has x = 0, so order 2 */
	FPGAECC_ERR_SMALL_ORDER = 69,	   /* it has some other small order */

	/* ML-KEM. */
	FPGAECC_ERR_PARAMETER_SET = 80,	    /* it is not 512, 768 or 1024 */
	FPGAECC_ERR_KEY_LENGTH = 81,	    /* a key's length is not that of the parameter set */
	FPGAECC_ERR_CIPHERTEXT_LENGTH = 82, /* likewise */
	FPGAECC_ERR_KEY_RANGE = 83,	    /* a public key fails the modulus check */
	FPGAECC_ERR_KEY_HASH = 84	    /* a private key fails the hash check */
} fpgaecc_status;

/* A sentence fragment such as "the point is not on the curve". Static, never NULL. */
FPGAECC_API const char *fpgaecc_strerror(fpgaecc_status status);

/* The enumerator's name, such as "FPGAECC_ERR_NOT_ON_CURVE", or "FPGAECC_ERR_UNKNOWN". */
FPGAECC_API const char *fpgaecc_status_name(fpgaecc_status status);

/* The FPGAECC_VERSION of the library that is loaded. */
FPGAECC_API const char *fpgaecc_version(void);

/* Each flag has a bit to itself, so one that is passed to the wrong function is refused. */
#define FPGAECC_PUBLIC_EXPONENT 0x1U /* fpgaecc_mod_exp() */
#define FPGAECC_CHECK_SUBGROUP 0x2U  /* fpgaecc_point_check() */
#define FPGAECC_COFACTOR 0x4U	     /* fpgaecc_ecdh(), fpgaecc_point_mul() */
#define FPGAECC_PEER_VALIDATED 0x10U /* fpgaecc_ecdh() */

/*
 * For every operation that computes with a secret exponent, scalar or private key; "no flags" below
 * means no others. The device mixes the secret with fresh randomness from getrandom(), at a cost in
 * cycles, and the result is the same. A curve's cofactor must be known, except to sign. A device
 * that cannot mask gets no job, and the answer is FPGAECC_ERR_FLAGS. On a curve without a name, the
 * point must have the stated order, or the answer is FPGAECC_ERR_NOT_IN_SUBGROUP.
 */
#define FPGAECC_MASKED 0x8U

/*
 * For fpgaecc_rsa_public(), and for fpgaecc_mod_exp() with FPGAECC_PUBLIC_EXPONENT, when the input
 * is a signature. The device then saves the cycles of its check, so a flipped bit can spoil the
 * result. Before you reject the signature, call again without this flag.
 */
#define FPGAECC_VERIFYING 0x20U

/* ---- Devices ---- */

/*
 * Opens a device by name:
 *
 *   NULL                 $FPGAECC_DEVICE if it is set and not empty, else "/dev/fpgaecc0"
 *   "sim"                the same as "sim:pynq-z2"
 *   "sim:CONFIGURATION"  a new instance of that configuration's RTL under Verilator
 *   anything else        the path of the kernel driver's device node
 *
 * Blanks, line ends and a byte-order mark round a name are ignored, and so is a simulator's letter
 * case.
 *
 * A node is opened again if its descriptor was closed behind the library's back or its device was
 * unbound, and the jobs that were with the driver are sent again. If another bitstream is there
 * now, the handle describes and uses that one.
 *
 * A simulator is the file libfpgaecc-sim-CONFIGURATION.so in $FPGAECC_SIM_DIR if that is set, else
 * in fpgaecc/ beside this library, else in the folder it was installed to. Privileged programs
 * ignore the environment. No flags are defined.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_open(fpgaecc_device **device, const char *name,
							  uint32_t flags);

/*
 * If this thread's last fpgaecc_open() could not find or load a simulator: the places searched, or
 * the loader's complaint. Otherwise "". Valid until the thread opens a device again.
 */
FPGAECC_API const char *fpgaecc_open_detail(void);

/* The name that fpgaecc_open() uses for NULL. Valid until the environment changes. */
FPGAECC_API const char *fpgaecc_default_device(void);

/*
 * The caller's own way to the device's registers. The functions are called one at a time, from any
 * thread that uses the device or from the one behind fpgaecc_device_fd(). They must not fork or
 * call this library.
 */
typedef struct fpgaecc_bus {
	size_t size;
	void *context;
	/* One 32-bit transfer at a byte offset. Return 0, or anything else if it failed. */
	int (*read)(void *context, uint32_t offset, uint32_t *value);
	int (*write)(void *context, uint32_t offset, uint32_t value);
	/*
	 * Optional. Returns once the interrupt line is high or about max_cycles of the device's
	 * clock have passed; returning early is harmless. Without it the library polls.
	 */
	void (*wait)(void *context, uint32_t max_cycles);
} fpgaecc_bus;

/*
 * Opens and resets the device behind `bus`, which is copied. Nothing else may use that device
 * until fpgaecc_close(). No flags are defined.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_open_bus(fpgaecc_device **device,
							      const fpgaecc_bus *bus,
							      uint32_t flags);

/*
 * Cancels the jobs that have not ended, wipes the device and closes it. Job handles stay valid and
 * must still be freed. NULL is ignored.
 */
FPGAECC_API void fpgaecc_close(fpgaecc_device *device);

typedef struct fpgaecc_device_info {
	size_t size;
	const char *name;	   /* "sim:prime", a path, or "bus"; valid until fpgaecc_close() */
	const char *configuration; /* what the bitstream calls itself; valid as long */
	uint32_t version_major;	   /* of the register interface */
	uint32_t version_minor;
	uint32_t slots;
	uint32_t engines;
	uint32_t simulated; /* 1 if the library runs the device under Verilator */
	uint32_t reserved;  /* 0; leaves no padding in which a later member could hide */
} fpgaecc_device_info;

FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_get_device_info(fpgaecc_device *device,
								     fpgaecc_device_info *info);

/*
 * What an engine may have. fpgaecc_gf2m_mul() needs FPGAECC_OP_FIELD_MUL with the engine's own
 * polynomial, and FPGAECC_OP_POLY_MUL with any other. The parameters of a held curve do not cross
 * the bus, whether it was made from its name or from its numbers.
 */
/* BEGIN LISTS */
/* Generated from hw/spec by `make generate`. Do not edit. */

/* Kinds of field, for engines and curves. */
#define FPGAECC_FIELD_PRIME 1U
#define FPGAECC_FIELD_BINARY 2U
#define FPGAECC_FIELD_MLKEM 3U

/* Kinds of multiplier. */
#define FPGAECC_MULTIPLIER_KARATSUBA 1U
#define FPGAECC_MULTIPLIER_KARATSUBA_DFP 2U
#define FPGAECC_MULTIPLIER_CIOS 3U
#define FPGAECC_MULTIPLIER_CSA 4U
#define FPGAECC_MULTIPLIER_HPECC 5U
#define FPGAECC_MULTIPLIER_LLECC 6U
#define FPGAECC_MULTIPLIER_LFSR 7U

/* Bits of fpgaecc_engine_info.operations. Bit n is the device's opcode n. */
#define FPGAECC_OP_MOD_MUL (1U << 1)
#define FPGAECC_OP_MOD_ADD (1U << 2)
#define FPGAECC_OP_MOD_SUB (1U << 3)
#define FPGAECC_OP_MOD_EXP (1U << 4)
#define FPGAECC_OP_RSA_PRIVATE (1U << 5)
#define FPGAECC_OP_RSA_CRT (1U << 6)
#define FPGAECC_OP_POLY_MUL (1U << 7)
#define FPGAECC_OP_POINT_MUL (1U << 8)
#define FPGAECC_OP_POINT_CHECK (1U << 9)
#define FPGAECC_OP_ECDSA_SIGN (1U << 10)
#define FPGAECC_OP_ECDSA_VERIFY (1U << 11)
#define FPGAECC_OP_X25519 (1U << 12)
#define FPGAECC_OP_ED25519_BASE_MUL (1U << 13)
#define FPGAECC_OP_ED25519_VERIFY (1U << 14)
#define FPGAECC_OP_FIELD_MUL (1U << 16)
#define FPGAECC_OP_BINARY_POINT_MUL (1U << 17)
#define FPGAECC_OP_BINARY_POINT_CHECK (1U << 18)
#define FPGAECC_OP_BINARY_ECDSA_SIGN (1U << 19)
#define FPGAECC_OP_BINARY_ECDSA_VERIFY (1U << 20)
#define FPGAECC_OP_MLKEM_KEYGEN (1U << 21)
#define FPGAECC_OP_MLKEM_ENCAPS (1U << 22)
#define FPGAECC_OP_MLKEM_DECAPS (1U << 23)

/* Bits of fpgaecc_engine_info.held_curves. */
#define FPGAECC_HELD_P_256 (1U << 1)
#define FPGAECC_HELD_P_384 (1U << 2)
#define FPGAECC_HELD_P_521 (1U << 3)

/* END LISTS */

typedef struct fpgaecc_engine_info {
	size_t size;
	uint32_t field;		 /* FPGAECC_FIELD_*; a newer device may report others */
	uint32_t multiplier;	 /* FPGAECC_MULTIPLIER_*; likewise */
	uint32_t contexts;	 /* jobs that the engine interleaves */
	uint32_t operations;	 /* FPGAECC_OP_* */
	uint32_t modulus_bits;	 /* the longest modulus and exponent */
	uint32_t curve_bits;	 /* the longest field of a curve */
	uint32_t crt_prime_bits; /* the longest RSA prime that CRT takes */
	uint32_t cycle_bound;	 /* no job runs longer, time in the queue apart */
	/* A binary field's exponents above 0, from m downwards. Unused ones are 0. */
	uint32_t polynomial[4];
	uint32_t held_curves; /* FPGAECC_HELD_* */
	uint32_t reserved;    /* 0 */
	/* What the engine calls its kind, such as "prime"; may be empty. Valid until
	 * fpgaecc_close(). */
	const char *kind;
} fpgaecc_engine_info;

/* Describes the engine `index`, which is below fpgaecc_device_info.engines. */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_get_engine_info(fpgaecc_device *device,
								     fpgaecc_engine_info *info,
								     uint32_t index);

/* ---- Counters ---- */

typedef struct fpgaecc_counters {
	size_t size;
	/* Kept by the library for this handle. They restart in a forked child. */
	uint64_t submitted;  /* operations that passed the library's checks */
	uint64_t succeeded;  /* of those, the ones that the device ended with a result */
	uint64_t failed;     /* and the ones that ended in any other way */
	uint64_t job_cycles; /* the sum of their fpgaecc_job_cycles() */
	uint64_t resets;     /* times that the device was reset after a fault */
	/* Read from the device. Compare two readings: they do not start at zero. */
	uint64_t device_jobs;	     /* jobs that have ended; wraps at 2^32 */
	uint64_t device_cycles;	     /* clock cycles */
	uint64_t device_busy_cycles; /* cycles in which some slot had a job */
	/* These wrap at 2^32 too. The cycles are summed over the prime engines, and may overlap. */
	uint64_t device_accesses;   /* reads and writes of its registers */
	uint64_t multiplier_cycles; /* in which the multiplier took work */
	uint64_t adder_cycles;	    /* the adder did */
	uint64_t inverter_cycles;   /* the inverter ran */
	uint64_t transfer_cycles;   /* a number moved between the engine and a slot */
	uint64_t waiting_cycles;    /* the engine had a job and did none of these */
	/* Kept by the library too. See "Faults" above. */
	uint64_t repeats;   /* runs that were made because of a failure or a rejection */
	uint64_t overruled; /* runs whose outcome did not stand: each of them met a fault */
} fpgaecc_counters;

FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_get_counters(fpgaecc_device *device,
								  fpgaecc_counters *counters);

/*
 * Totals for this process over all its devices; they restart in a forked child. If $FPGAECC_STATS
 * names a file, they are appended to it as one line of JSON when the process calls exit().
 */
typedef struct fpgaecc_stats {
	size_t size;
	uint64_t hardware; /* operations that a device answered, with a result or a refusal */
	uint64_t fallback; /* calls of fpgaecc_count_fallback() */
	uint64_t cycles;   /* the sum of those operations' fpgaecc_job_cycles() */
} fpgaecc_stats;

FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_get_stats(fpgaecc_stats *stats);

/* Records that the caller did one operation in software instead. Needs no open device. */
FPGAECC_API void fpgaecc_count_fallback(void);

/*
 * Says that the process has entered a sandbox, and will use no device again. The library then makes
 * no system call of its own accord: a forked child's devices give FPGAECC_ERR_FORKED, and exit()
 * writes no $FPGAECC_STATS.
 */
FPGAECC_API void fpgaecc_note_sandbox(void);

/* ---- Jobs ---- */

/*
 * Jobs start in the order of submission as slots come free, and may end in any order. But only a
 * few slow jobs, such as RSA's private operation, run at once, and others pass the rest. Jobs move
 * on while any thread is inside a blocking operation, fpgaecc_job_wait() or fpgaecc_job_poll() on
 * the same device, and all the time once fpgaecc_device_fd() or fpgaecc_job_notify() has started
 * its thread. On a node, the driver takes as many jobs as there are slots, and a blocking operation
 * moves others only if more wait.
 */

/* Returns FPGAECC_PENDING, or the job's outcome. Runs a simulated device for a short while. */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_job_poll(fpgaecc_job *job);

/* Blocks until the job ends and returns its outcome. The wait is bounded. */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_job_wait(fpgaecc_job *job);

/*
 * Ends the job with FPGAECC_ERR_CANCELLED, unless its outcome has already been returned. Another
 * thread may be waiting for it. NULL is ignored.
 */
FPGAECC_API void fpgaecc_job_cancel(fpgaecc_job *job);

/* The device's cycles from the job's command to its end, summed over its runs; 0 while pending. */
FPGAECC_API uint64_t fpgaecc_job_cycles(const fpgaecc_job *job);

/*
 * For a scalar multiplication on a binary curve (ECDH and key generation too), those of its cycles
 * that lie between scalar and point loaded and affine x and y ready. 0 for other operations, and
 * until the job has ended with a result.
 */
FPGAECC_API uint64_t fpgaecc_job_core_cycles(const fpgaecc_job *job);

/* Cancels the job if need be and frees it. Never writes its outputs. NULL is ignored. */
FPGAECC_API void fpgaecc_job_free(fpgaecc_job *job);

/*
 * Gives a descriptor that polls readable while some job handle of this device has ended and has
 * been neither polled, waited for nor freed since. The device owns it: do not read or close it.
 * The first call starts a thread that keeps jobs moving. A forked child must call this again.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_device_fd(fpgaecc_device *device, int *fd);

/*
 * Has 1 added to the caller's eventfd when this job ends, or now if it has ended. The descriptor
 * must stay open until the job is freed; a second call replaces it. Freeing the job adds nothing,
 * and nor does its end in a forked child, since the parent shares the descriptor. For a pending job
 * this starts the same thread as fpgaecc_device_fd().
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_job_notify(fpgaecc_job *job, int event_fd);

/* ---- Modular arithmetic ---- */

/* result = a * b, a + b or a - b mod modulus, which is odd and above 1, a and b. No flags. */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_mod_mul(fpgaecc_device *device, uint8_t *result, size_t result_len, const uint8_t *a,
		size_t a_len, const uint8_t *b, size_t b_len, const uint8_t *modulus,
		size_t modulus_len, uint32_t flags, fpgaecc_job **job);
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_mod_add(fpgaecc_device *device, uint8_t *result, size_t result_len, const uint8_t *a,
		size_t a_len, const uint8_t *b, size_t b_len, const uint8_t *modulus,
		size_t modulus_len, uint32_t flags, fpgaecc_job **job);
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_mod_sub(fpgaecc_device *device, uint8_t *result, size_t result_len, const uint8_t *a,
		size_t a_len, const uint8_t *b, size_t b_len, const uint8_t *modulus,
		size_t modulus_len, uint32_t flags, fpgaecc_job **job);

/*
 * result = base ^ exponent mod modulus, which is odd and above 1 and base. The exponent is secret:
 * the time depends on exponent_len and not on its value, so pad it to a public length. With
 * FPGAECC_PUBLIC_EXPONENT the time depends on the value, and is shorter.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_mod_exp(fpgaecc_device *device, uint8_t *result, size_t result_len, const uint8_t *base,
		size_t base_len, const uint8_t *exponent, size_t exponent_len,
		const uint8_t *modulus, size_t modulus_len, uint32_t flags, fpgaecc_job **job);

/*
 * result = a * b mod polynomial over GF(2). The polynomial has a constant term and a degree m above
 * 0; a, b and the result have m bits. A binary engine of that very polynomial does it, or else an
 * engine with FPGAECC_OP_POLY_MUL. With neither, the result is FPGAECC_ERR_WRONG_FIELD. No flags.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_gf2m_mul(fpgaecc_device *device, uint8_t *result, size_t result_len, const uint8_t *a,
		 size_t a_len, const uint8_t *b, size_t b_len, const uint8_t *polynomial,
		 size_t polynomial_len, uint32_t flags, fpgaecc_job **job);

/* ---- RSA, without padding ---- */

typedef struct fpgaecc_rsa_params {
	size_t size;
	fpgaecc_bytes n, e;		  /* required */
	fpgaecc_bytes d;		  /* optional */
	fpgaecc_bytes p, q, dp, dq, qinv; /* optional: all five or none. qinv = 1 / q mod p */
} fpgaecc_rsa_params;

/*
 * Copies a key. Whether its parts agree shows at each fpgaecc_rsa_private(), not here. Give d as
 * well as the CRT parts if you have it: it serves when a prime is too long for the device. No
 * flags.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_rsa_key_new(fpgaecc_rsa_key **key,
								 const fpgaecc_rsa_params *params,
								 uint32_t flags);

/* Wipes and frees a key. NULL is ignored. */
FPGAECC_API void fpgaecc_rsa_key_free(fpgaecc_rsa_key *key);

/* The bit length of n; 0 for NULL. */
FPGAECC_API size_t fpgaecc_rsa_key_bits(const fpgaecc_rsa_key *key);

/* result = input ^ e mod n, for input below n. Flag: FPGAECC_VERIFYING. */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_rsa_public(
	fpgaecc_device *device, uint8_t *result, size_t result_len, const fpgaecc_rsa_key *key,
	const uint8_t *input, size_t input_len, uint32_t flags, fpgaecc_job **job);

/*
 * result = input ^ d mod n, for input below n; by CRT if the key has the parts and the device takes
 * its primes. The device releases the result only if result ^ e = input. No flags.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_rsa_private(
	fpgaecc_device *device, uint8_t *result, size_t result_len, const fpgaecc_rsa_key *key,
	const uint8_t *input, size_t input_len, uint32_t flags, fpgaecc_job **job);

/* ---- Curves ---- */

/*
 * FPGAECC_FIELD_PRIME: y^2 = x^3 + ax + b over the integers modulo p.
 * FPGAECC_FIELD_BINARY: y^2 + xy = x^3 + ax^2 + b over GF(2^m), where p is the field's polynomial.
 *
 * Both kinds go through the same functions. A binary curve needs an engine built for its
 * polynomial, not just for its m; without one, operations give FPGAECC_ERR_WRONG_FIELD.
 */
typedef struct fpgaecc_curve_params {
	size_t size;
	uint32_t field; /* FPGAECC_FIELD_* */
	fpgaecc_bytes p, a, b;
	fpgaecc_bytes gx, gy; /* the base point */
	fpgaecc_bytes n;      /* its prime order, at most one bit longer than a coordinate */
	fpgaecc_bytes h;      /* the cofactor; empty or 0 if unknown */
} fpgaecc_curve_params;

/*
 * Makes a named curve. Letter case and blanks round the name are ignored, and "P-256", "prime256v1"
 * and "secp256r1" are the same curve, as are "K-163" and "sect163k1".
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_curve_by_name(fpgaecc_curve **curve,
								   const char *name);

/* The main name of each named curve, from index 0; NULL past the last. */
FPGAECC_API const char *fpgaecc_curve_list(size_t index);

/*
 * Makes a curve from explicit parameters. Their ranges are checked here, and the device checks in
 * each job that the curve is not singular and that the points it uses are on it. A job with a
 * secret gives FPGAECC_ERR_CHECK_FAILED if a prime field's p, or in signing n, fails Fermat's test.
 * Nothing checks that the curve is strong. No flags.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_curve_new(fpgaecc_curve **curve,
							       const fpgaecc_curve_params *params,
							       uint32_t flags);

/* Frees a curve. Keys and jobs have their own copies. NULL is ignored. */
FPGAECC_API void fpgaecc_curve_free(fpgaecc_curve *curve);

/* The main name of a named curve; NULL for explicit parameters. */
FPGAECC_API const char *fpgaecc_curve_name(const fpgaecc_curve *curve);

/* The bit lengths of a coordinate and of a scalar; 0 for NULL. */
FPGAECC_API size_t fpgaecc_curve_field_bits(const fpgaecc_curve *curve);
FPGAECC_API size_t fpgaecc_curve_order_bits(const fpgaecc_curve *curve);

/* Points `params` into the curve. a, b, gx and gy are padded as coordinates; p, n and h are not. */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_curve_get_params(const fpgaecc_curve *curve,
								      fpgaecc_curve_params *params);

/*
 * Says from the device's description, without running a job, whether it multiplies points of this
 * curve: FPGAECC_OK, FPGAECC_ERR_WRONG_FIELD, FPGAECC_ERR_TOO_LARGE or FPGAECC_ERR_UNSUPPORTED.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_supports_curve(fpgaecc_device *device,
								    const fpgaecc_curve *curve);

/* ---- Points. The two coordinates of a point are affine and share one length. ---- */

/*
 * On a binary curve every operation refuses a point with x = 0 (FPGAECC_ERR_ZERO_X) and one of
 * order 4 (FPGAECC_ERR_SMALL_ORDER). With FPGAECC_COFACTOR, that error also covers any other point
 * whose order divides the cofactor.
 */

/*
 * (result_x, result_y) = scalar * (x, y), for a secret scalar in [1, n) and a point on the curve.
 * With x and y NULL and point_len 0, the point is the base point. FPGAECC_COFACTOR multiplies by
 * the cofactor too.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_point_mul(
	fpgaecc_device *device, uint8_t *result_x, uint8_t *result_y, size_t result_len,
	const fpgaecc_curve *curve, const uint8_t *scalar, size_t scalar_len, const uint8_t *x,
	const uint8_t *y, size_t point_len, uint32_t flags, fpgaecc_job **job);

/*
 * Succeeds if the coordinates are in the field and the point is on the curve: SP 800-56A's partial
 * validation. FPGAECC_CHECK_SUBGROUP makes it the full one, where n * (x, y) must be infinity.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_point_check(fpgaecc_device *device,
								 const fpgaecc_curve *curve,
								 const uint8_t *x, const uint8_t *y,
								 size_t point_len, uint32_t flags,
								 fpgaecc_job **job);

/* ---- Elliptic-curve keys ---- */

/*
 * Copies a private key in [1, n), a public key, or both. Leave the first out with NULL and 0, and
 * the second with NULL, NULL and 0. Ranges are checked here, and the device checks that the point
 * is on the curve whenever it is used. Nothing checks that the two belong together. No flags.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_ec_key_new(
	fpgaecc_ec_key **key, const fpgaecc_curve *curve, const uint8_t *scalar, size_t scalar_len,
	const uint8_t *x, const uint8_t *y, size_t point_len, uint32_t flags);

/* Wipes and frees a key. NULL is ignored. */
FPGAECC_API void fpgaecc_ec_key_free(fpgaecc_ec_key *key);

/* The key's curve, valid as long as the key; NULL for NULL. */
FPGAECC_API const fpgaecc_curve *fpgaecc_ec_key_curve(const fpgaecc_ec_key *key);

/* Copy out the parts that the key holds. */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_ec_key_get_private(const fpgaecc_ec_key *key,
									uint8_t *scalar,
									size_t scalar_len);
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_ec_key_get_public(const fpgaecc_ec_key *key,
								       uint8_t *x, uint8_t *y,
								       size_t point_len);

/*
 * Makes a key pair. The private key is uniform in [1, n), from getrandom() by rejection sampling.
 * *key is an output like any other: a submitted job writes it when it is collected. No flags.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_ec_keygen(fpgaecc_device *device,
							       fpgaecc_ec_key **key,
							       const fpgaecc_curve *curve,
							       uint32_t flags, fpgaecc_job **job);

/* Computes the public key that belongs to the key's private part. No flags. */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_ec_derive_public(fpgaecc_device *device, uint8_t *x, uint8_t *y, size_t point_len,
			 const fpgaecc_ec_key *key, uint32_t flags, fpgaecc_job **job);

/* ---- ECDH and ECDSA ---- */

/*
 * secret = the x of (private key * peer), with FPGAECC_COFACTOR times the cofactor too. The peer's
 * point gets the partial validation. Without that flag, and unless the cofactor is known to be 1, a
 * job before the multiplication makes it the full one, and may give FPGAECC_ERR_NOT_IN_SUBGROUP.
 * FPGAECC_PEER_VALIDATED spares that job, for a caller who has seen to the full validation.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_ecdh(fpgaecc_device *device, uint8_t *secret,
							  size_t secret_len,
							  const fpgaecc_ec_key *key,
							  const uint8_t *peer_x,
							  const uint8_t *peer_y, size_t peer_len,
							  uint32_t flags, fpgaecc_job **job);

/*
 * Signs a digest of any length, of which the leftmost bits count, as many as n has. r and s each
 * have signature_len bytes. The nonce is drawn like a private key, and afresh if r or s is 0. The
 * key needs no public part. No flags.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_ecdsa_sign(fpgaecc_device *device, uint8_t *r,
								uint8_t *s, size_t signature_len,
								const fpgaecc_ec_key *key,
								const uint8_t *digest,
								size_t digest_len, uint32_t flags,
								fpgaecc_job **job);

/*
 * The same with the caller's nonce in [1, n). A nonce that is biased, reused or known gives the
 * private key away. After FPGAECC_ERR_RETRY, call again with another.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_ecdsa_sign_with_nonce(
	fpgaecc_device *device, uint8_t *r, uint8_t *s, size_t signature_len,
	const fpgaecc_ec_key *key, const uint8_t *digest, size_t digest_len, const uint8_t *nonce,
	size_t nonce_len, uint32_t flags, fpgaecc_job **job);

/*
 * The outcome is FPGAECC_OK only for a good signature. A wrong one gives FPGAECC_ERR_BAD_SIGNATURE,
 * or FPGAECC_ERR_SIGNATURE_RANGE if r or s is outside [1, n). The key needs no private part. No
 * flags.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_ecdsa_verify(fpgaecc_device *device, const fpgaecc_ec_key *key, const uint8_t *digest,
		     size_t digest_len, const uint8_t *r, const uint8_t *s, size_t signature_len,
		     uint32_t flags, fpgaecc_job **job);

/* ---- X25519 ---- */

/*
 * Keys and secrets are RFC 7748's strings: exactly this long, and little-endian. Every string is a
 * valid private key, which the device clamps. No flags.
 */
#define FPGAECC_X25519_BYTES 32

/*
 * secret = X25519(private_key, peer). The top bit of `peer` is ignored, and it need not be reduced.
 * A peer of small order, whose secret would be all zeros, gives FPGAECC_ERR_AT_INFINITY.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_x25519(fpgaecc_device *device, uint8_t secret[FPGAECC_X25519_BYTES],
	       const uint8_t private_key[FPGAECC_X25519_BYTES],
	       const uint8_t peer[FPGAECC_X25519_BYTES], uint32_t flags, fpgaecc_job **job);

/* public_key = X25519(private_key, 9). */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_x25519_derive_public(
	fpgaecc_device *device, uint8_t public_key[FPGAECC_X25519_BYTES],
	const uint8_t private_key[FPGAECC_X25519_BYTES], uint32_t flags, fpgaecc_job **job);

/* Makes a key pair. The private key comes from getrandom(), and is the caller's to wipe. */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_x25519_keygen(fpgaecc_device *device, uint8_t private_key[FPGAECC_X25519_BYTES],
		      uint8_t public_key[FPGAECC_X25519_BYTES], uint32_t flags, fpgaecc_job **job);

/* ---- ML-KEM ---- */

/*
 * Keys and ciphertexts are the strings of FIPS 203, and `set` is its parameter set: 512, 768 or
 * 1024. An input has exactly the length below. An output buffer has at least that length, and the
 * rest of it is left alone. No flags, not even FPGAECC_MASKED.
 */
#define FPGAECC_MLKEM_SEED_BYTES 64
#define FPGAECC_MLKEM_MESSAGE_BYTES 32
#define FPGAECC_MLKEM_SECRET_BYTES 32
#define FPGAECC_MLKEM_PUBLIC_KEY_BYTES(set) ((size_t)(set) / 2 * 3 + 32)
#define FPGAECC_MLKEM_PRIVATE_KEY_BYTES(set) ((size_t)(set)*3 + 96)
#define FPGAECC_MLKEM_CIPHERTEXT_BYTES(set) ((set) == 1024 ? 1568 : (size_t)(set) / 4 * 5 + 128)

/*
 * Makes a key pair from `seed`, which is d and then z. With NULL the seed comes from getrandom().
 * The private key is the caller's to wipe.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status
fpgaecc_mlkem_keygen(fpgaecc_device *device, uint8_t *private_key, size_t private_key_len,
		     uint8_t *public_key, size_t public_key_len, uint32_t set, const uint8_t *seed,
		     uint32_t flags, fpgaecc_job **job);

/*
 * Makes a shared secret and the ciphertext that carries it. With NULL the `message` comes from
 * getrandom(); whoever knows it has the secret. A key with a coefficient that is not below 3329
 * gives FPGAECC_ERR_KEY_RANGE.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_mlkem_encaps(
	fpgaecc_device *device, uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint8_t *ciphertext,
	size_t ciphertext_len, uint32_t set, const uint8_t *public_key, size_t public_key_len,
	const uint8_t *message, uint32_t flags, fpgaecc_job **job);

/*
 * Recovers the shared secret. A ciphertext that was tampered with gives FPGAECC_OK too, in the same
 * time, and a secret that its sender cannot know. A key whose hash is not that of the public key
 * inside it gives FPGAECC_ERR_KEY_HASH.
 */
FPGAECC_API FPGAECC_NODISCARD fpgaecc_status fpgaecc_mlkem_decaps(
	fpgaecc_device *device, uint8_t secret[FPGAECC_MLKEM_SECRET_BYTES], uint32_t set,
	const uint8_t *private_key, size_t private_key_len, const uint8_t *ciphertext,
	size_t ciphertext_len, uint32_t flags, fpgaecc_job **job);

#ifdef __cplusplus
}
#endif

#endif
