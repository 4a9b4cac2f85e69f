# SPDX-License-Identifier: GPL-2.0 OR MIT
# For a build out of tree, by hand or by DKMS. The kernel itself reads Kbuild, and not this.

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: modules modules_install clean
modules modules_install clean: | $(KDIR)/scripts/mod/modpost
	$(MAKE) -C $(KDIR) M=$(CURDIR) $@

# A tree from Yocto, such as PYNQ's, comes without its programs. Making them also rewrites the
# tree's release, so the one that it was shipped with is passed on: a module of another won't load.
$(KDIR)/scripts/mod/modpost:
	@test -f $(KDIR)/Makefile || { echo "$(KDIR) is missing: install the headers"; exit 1; }
	@test -w $(KDIR) || { echo "$(KDIR) has to be prepared once: run this as root"; exit 1; }
	$(MAKE) -C $(KDIR) $(addprefix KERNELRELEASE=,$(release)) scripts prepare \
		$(if $(wildcard $(KDIR)/scripts/module.lds),,modules_prepare)

release = $(or $(KERNELRELEASE),$(file <$(KDIR)/include/config/kernel.release))
