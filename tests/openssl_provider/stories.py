# SPDX-License-Identifier: MIT
"""Steps for server_life.c that hold on any working device, simulated or behind the driver."""

STORIES = {
    "daemon": "device fork fork close-all device burst drop-privileges device burst",
    "idle-master": "fork fork close-all burst close-all device burst",
    "confined-before-first-use": "drop-privileges fork device burst",
    "fork-with-jobs-pending": "leave-pending fork device burst",
    "child-frees-the-parents-jobs": "free-in-child",
    "reload": "device reload device",
    "free-while-paused": "device abandon abandon burst",
    "exit-with-jobs-pending": "leave-pending",
    "one-rsa-key-for-all": "rsa-burst",
    "resumed-too-early": "impatient-burst",
    "pausing-forbidden": "unpausable-burst",
    "threads": "threads",
    "small-stack": "measure-stack",
}
