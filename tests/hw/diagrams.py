# SPDX-License-Identifier: MIT
"""Records the manual's timing diagrams from the RTL under Verilator. `make diagrams` saves them."""

import json
import re

import wavedrom

from hw.montgomery.test_conformance import MULTIPLIERS, Caller, built
from microcode.isa import length_of
from report.papers.bench import Module, build
from support.paths import BUILD, ROOT

FOLDER = ROOT / "docs/diagrams"


class Recorder:
    """Wraps a device, and keeps the value that each port has just before every clock edge."""

    def __init__(self, device):
        self.device, self.cycles = device, []

    def __getattr__(self, name):
        return getattr(self.device, name)

    def tick(self):
        self.device.settle()
        self.cycles.append({port: self.device.get(port) for port in self.module.ports()})
        self.device.tick()

    def until(self, *flags, limit):
        self.tick()
        return 1


def lane(name, values):
    """A value is a level, the label of a bus's contents, or None where it has no meaning."""
    wave, labels = "", []
    for n, value in enumerate(values):
        if n and value == values[n - 1]:
            wave += "."
        elif isinstance(value, str):
            wave += "="
            labels.append(value)
        else:
            wave += "x" if value is None else str(int(value))
    return {"name": name, "wave": wave, "data": labels}


def svg(lanes):
    """Draws the lanes under a clock. The middle of a long run of equal cycles becomes a gap."""
    columns = list(zip(*lanes.values(), strict=True))
    still = [len(set(columns[max(n - 1, 0) : n + 2])) == 1 for n in range(len(columns))]
    gaps = [n > 0 and sum(still[n - 1 : n + 2]) == 3 for n in range(len(columns))]
    kept = [n for n in range(len(columns)) if not (gaps[n] and gaps[n - 1])]
    rows = {"cycle": ["" if gap else str(n) for n, gap in enumerate(gaps)], **lanes}
    signals = [{"name": "clk_i", "wave": "p".ljust(len(kept), ".")}]
    signals += [lane(name, [values[n] for n in kept]) for name, values in rows.items()]
    for signal in signals:
        marks = zip(signal["wave"], kept, strict=True)
        signal["wave"] = "".join("|" if gaps[n] and mark == "." else mark for mark, n in marks)
    drawing = wavedrom.render(json.dumps({"signal": signals}))
    drawing["style"] = "background: white"  # for dark themes
    return drawing.tostring() + "\n"


def bus_port():
    """The AXI port, with the parameter that the front end gives it."""
    package = (ROOT / "hw/rtl/common/fpgaecc_job_pkg.sv").read_text()
    latency = int(re.search(r"SlotReadLatency = (\d+)", package)[1])
    inputs = {"awaddr": 18, "wdata": 32, "wstrb": 4, "araddr": 18}
    inputs |= dict.fromkeys(("awvalid", "wvalid", "bready", "arvalid", "rready"), 1)
    outputs = dict.fromkeys(("awready", "wready", "bvalid", "arready", "rvalid"), 1)
    module = Module(
        "fpgaecc_axil_port",
        {"ReadLatency": latency},
        {"rst_ni": 1, "write_ready_i": 1, "read_data_i": 32}
        | {f"s_axi_{name}": bits for name, bits in inputs.items()},
        {"read_address_o": 18, "s_axi_rdata": 32} | {f"s_axi_{name}": 1 for name in outputs},
    )
    (device,) = build([module], BUILD / "bench/diagrams")
    device.reset()
    device.set(s_axi_wstrb=15, s_axi_bready=1, s_axi_rready=1)
    return Recorder(device)


def channel(port, name, bus=None, label=""):
    """The lanes of one AXI channel. Transfer n has the address and the data 4 n."""
    valid, ready = f"s_axi_{name}valid", f"s_axi_{name}ready"
    lanes = {signal: [cycle[signal] for cycle in port.cycles] for signal in (valid, ready)}
    if bus:
        bus = f"s_axi_{name}{bus}"
        lanes[bus] = [f"{label}{c[bus] // 4}" if c[valid] else None for c in port.cycles]
    return lanes


def bus_writes():
    """Three writes from a master that never waits. The third meets a slot that is being wiped."""
    port, n = bus_port(), 1
    for cycle in range(12):
        offers = cycle > 0 and n <= 3
        port.set(s_axi_awvalid=offers, s_axi_wvalid=offers, s_axi_awaddr=4 * n, s_axi_wdata=4 * n)
        port.set(write_ready_i=cycle not in range(6, 9))
        n += offers and port.get("s_axi_awready")
        port.tick()
    wiping = {"(slot is wiping)": [not cycle["write_ready_i"] for cycle in port.cycles]}
    address, data = channel(port, "aw", "addr", "A"), channel(port, "w", "data", "D")
    return svg(address | data | channel(port, "b") | wiping)


def bus_reads():
    """Two reads from a master that never waits."""
    port, n = bus_port(), 1
    for cycle in range(14):
        offers = cycle > 0 and n <= 2
        port.set(s_axi_arvalid=offers, s_axi_araddr=4 * n, read_data_i=port.get("read_address_o"))
        n += offers and port.get("s_axi_arready")
        port.tick()
    return svg(channel(port, "ar", "addr", "A") | channel(port, "r", "data", "D"))


def multiplications():
    """A product of two words, then one of one word. The caller checks each word of the answers."""
    device = Recorder(built(MULTIPLIERS, "conformance")["karatsuba"])
    caller = Caller(device)
    moduli = [caller.set_modulus(words, 2 ** length_of(words) - 1) for words in (2, 1)]
    names = {caller.tag + 1: "X", caller.tag + 2: "Y"}
    device.cycles.clear()
    caller.run()
    for modulus in moduli:
        caller.multiply(modulus, modulus.value - 2, modulus.value - 3)
    caller.drain()
    caller.run()
    caller.run()

    def words(port, valid_bit, tag_bit, index_bit):
        values = (cycle[port] for cycle in device.cycles)
        return [
            f"{names[v >> tag_bit & 0x7FFF]}{v >> index_bit & 15}" if v >> valid_bit else None
            for v in values
        ]

    requests, responses = words("request_i", 45, 25, 4), words("response_o", 20, 4, 0)
    return svg(
        {
            "request_i.valid": [word is not None for word in requests],
            "request_i": requests,
            "a_i, b_i": [None, *requests[:-1]],
            "response_o.valid": [word is not None for word in responses],
            "response_o.last": [cycle["response_o"] >> 19 == 3 for cycle in device.cycles],
            "response_o": responses,
            "product_o": [None, None, *responses[:-2]],
        }
    )


DIAGRAMS = {"axi-write.svg": bus_writes, "axi-read.svg": bus_reads, "multiply.svg": multiplications}

if __name__ == "__main__":
    for name, draw in DIAGRAMS.items():
        (FOLDER / name).write_text(draw())
