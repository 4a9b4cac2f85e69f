# SPDX-License-Identifier: (GPL-2.0 OR MIT)
%YAML 1.2
---
$id: http://devicetree.org/schemas/crypto/fpgaecc,fpgaecc.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: fpgaecc public-key accelerator

maintainers:
  # The schema requires an address, and the project has none.
  - The fpgaecc project <fpgaecc@example.invalid>

description:
  An FPGA design that runs RSA, Diffie-Hellman and elliptic-curve operations
  behind an AXI4-Lite port. Its registers say which engines and sizes a
  bitstream has, so one compatible serves them all.

properties:
  compatible:
    const: fpgaecc,fpgaecc-1.0

  reg:
    items:
      - description: The register window, of 0x40000 bytes

  clocks:
    items:
      - description: The clock of the bus port and the engines

  interrupts:
    items:
      - description:
          High while a job is done. Without it, the device has to be polled.

  fpgaecc,timed-clock-hz:
    description:
      The clock rate at which the bitstream met timing. The device must not
      be used above it, where results can be wrong.

required:
  - compatible
  - reg
  - clocks

additionalProperties: false

examples:
  - |
    crypto@43c00000 {
        compatible = "fpgaecc,fpgaecc-1.0";
        reg = <0x43c00000 0x40000>;
        interrupts = <0 29 4>;
        clocks = <&clkc 15>;
        assigned-clocks = <&clkc 15>;
        assigned-clock-rates = <125000000>;
        fpgaecc,timed-clock-hz = <125000000>;
    };
