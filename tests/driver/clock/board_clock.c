// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The first device's clock as a divider and a gate, which are registers of the board's
 * control window. Like a Zynq UltraScale+'s, the divider rounds to the nearest rate,
 * and Linux does not notice when a program writes to it.
 */
#include <crypto/ecdh.h>
#include <crypto/kpp.h>
#include <linux/clk-provider.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/scatterlist.h>

#include "control.h"

static int board_clock_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	u32 __iomem *control = devm_ioremap(dev, BOARD_CONTROL_BASE, BOARD_CONTROL_BYTES);
	struct clk_hw *hw;

	if (!control)
		return -ENOMEM;

	hw = devm_clk_hw_register_divider(dev, "divided", "clock-pl", 0, control + BOARD_DIVISOR, 0,
					  8, CLK_DIVIDER_ONE_BASED | CLK_DIVIDER_ROUND_CLOSEST,
					  NULL);
	if (IS_ERR(hw))
		return PTR_ERR(hw);

	hw = devm_clk_hw_register_gate(dev, "gated", "divided", CLK_SET_RATE_PARENT,
				       control + BOARD_CLOCK_ON, 0, 0, NULL);
	if (IS_ERR(hw))
		return PTR_ERR(hw);

	return devm_of_clk_add_hw_provider(dev, of_clk_hw_simple_get, hw);
}

/* A clock suspends after its users. Like a TPM, this one then needs the crypto API. */
static int board_clock_suspend(struct device *dev)
{
	struct crypto_kpp *tfm = crypto_alloc_kpp("ecdh-nist-p256-fpgaecc", 0, 0);
	const struct ecdh secret = { .key = "a PUBLIC TEST KEY of 32 bytes...", .key_size = 32 };
	unsigned int len = crypto_ecdh_key_len(&secret);
	char *buffer = devm_kmalloc(dev, 64, GFP_KERNEL);
	struct kpp_request *req;
	struct scatterlist dst;
	int err = -ENOMEM;

	if (IS_ERR(tfm))
		return PTR_ERR(tfm);

	req = kpp_request_alloc(tfm, GFP_KERNEL);
	if (req && buffer) {
		sg_init_one(&dst, buffer, 64);
		kpp_request_set_input(req, NULL, 0);
		kpp_request_set_output(req, &dst, 64);
		err = crypto_ecdh_encode_key(buffer, len, &secret) ?:
		      crypto_kpp_set_secret(tfm, buffer, len) ?:
		      crypto_kpp_generate_public_key(req);
	}
	kpp_request_free(req);
	crypto_free_kpp(tfm);
	return err;
}

static const struct dev_pm_ops board_clock_pm_ops = { .suspend = board_clock_suspend };

static const struct of_device_id board_clock_of_match[] = {
	{ .name = "board-clock" },
	{ }
};

static struct platform_driver board_clock_driver = {
	.probe = board_clock_probe,
	.driver = {
		.name = "board_clock",
		.of_match_table = board_clock_of_match,
		.pm = &board_clock_pm_ops,
	},
};
module_platform_driver(board_clock_driver);

MODULE_DESCRIPTION("The virtual board's programmable clock");
MODULE_LICENSE("Dual MIT/GPL");
