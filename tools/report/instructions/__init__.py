# SPDX-License-Identifier: MIT
"""What an operation through OpenSSL costs the processor, in software and offloaded."""
