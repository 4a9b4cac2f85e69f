# SPDX-License-Identifier: MIT
SUMMARY = "Library, tool and OpenSSL modules of the fpgaecc accelerator"
DESCRIPTION = "fpgaecc does RSA, Diffie-Hellman, ECDH and ECDSA operations in an FPGA."
SECTION = "libs"
LICENSE = "MIT"

require fpgaecc-source.inc

DEPENDS += "dtc libmd"

inherit bash-completion cmake pkgconfig useradd

PACKAGECONFIG ??= "openssl"
PACKAGECONFIG[openssl] = "-DFPGAECC_ENGINE=ON,-DFPGAECC_ENGINE=OFF,openssl p11-kit"

EXTRA_OECMAKE += "-DFPGAECC_SIMULATORS=OFF -DCMAKE_SKIP_INSTALL_RPATH=ON"

USERADD_PACKAGES = "${PN}"
GROUPADD_PARAM:${PN} = "--system fpgaecc"

do_install:append() {
    # The useradd class makes the group, with or without systemd.
    rm -r ${D}${nonarch_libdir}/sysusers.d
}

PACKAGE_BEFORE_PN += "${PN}-openssl ${PN}-pkcs11 ${PN}-tools ${PN}-zsh-completion"

FILES:${PN} += "${nonarch_libdir}/udev"
FILES:${PN}-openssl += "${libdir}/engines-3 ${libdir}/ossl-modules ${sysconfdir}/fpgaecc"
CONFFILES:${PN}-openssl += "${sysconfdir}/fpgaecc"
FILES:${PN}-pkcs11 += "${libdir}/pkcs11 ${datadir}/p11-kit"
FILES:${PN}-tools += "${bindir} ${nonarch_libdir}/systemd"
FILES:${PN}-zsh-completion += "${datadir}/zsh"

RRECOMMENDS:${PN} += "kernel-module-fpgaecc"
