# SPDX-License-Identifier: GPL-2.0 OR MIT

# An algorithm leans on its generic version, so it is built only where that can be linked to.
# This is IS_REACHABLE(), which register.c asks of the same options.
fpgaecc-with = $(if $(filter y $(CONFIG_CRYPTO_DEV_FPGAECC),$(CONFIG_CRYPTO_$(1))),$(2))

fpgaecc-crypto := algorithm binary_answers binary_test curve register work
fpgaecc-crypto += $(call fpgaecc-with,RSA,rsa power)
fpgaecc-crypto += $(call fpgaecc-with,DH,dh power kpp)
fpgaecc-crypto += $(call fpgaecc-with,ECDH,ecdh kpp)
fpgaecc-crypto += $(call fpgaecc-with,CURVE25519,curve25519 kpp)

# These depend on the kernel's version too, so each holds its own condition.
fpgaecc-crypto += ecdsa ecdsa_akcipher ecdsa_sig

# See FPGAECC_SIG_KEY_SIZE in compat.h. No type or name changed with the unit, only this sentence.
ifneq ($(shell grep -ls 'returns the key size in bytes' $(srctree)/include/crypto/sig.h),)
ccflags-y += -DFPGAECC_SIG_KEY_SIZE_IN_BYTES
endif

# See FPGAECC_DH_HAS_Q in compat.h.
ifneq ($(shell grep -lsw q_size $(srctree)/include/crypto/dh.h),)
ccflags-y += -DFPGAECC_DH_WITH_Q
endif

fpgaecc-y += $(patsubst %,crypto/%.o,$(sort $(fpgaecc-crypto)))
