# SPDX-License-Identifier: MIT
"""Lines for the module in compare/, and what its replies must be."""

from dataclasses import dataclass
from errno import EINVAL

FILL = b"\xa5"
IN_PLACE = -1

DEVICE = "device"
SOFTWARE = "software"

PRIVATE_VERBS = ("decrypt", "generate", "agree")


@dataclass(frozen=True)
class Reply:
    value: int
    dst_len: int
    jobs: int
    fallbacks: int
    verdict: str
    output: bytes

    @classmethod
    def parse(cls, line):
        *numbers, verdict, output = line.split(" ")
        return cls(*map(int, numbers), verdict, bytes.fromhex(output))

    @property
    def place(self):
        """A job that the device refuses is counted too, so the fallbacks decide."""
        return SOFTWARE if self.fallbacks else DEVICE if self.jobs else None


@dataclass(frozen=True)
class Step:
    """Where an expectation is None, the generic driver's outcome is the only one."""

    name: str
    line: str
    verdicts: tuple[str, ...]
    value: int | None = None
    output: bytes | None = None
    place: str | None = None
    jobs: int | None = None
    fallbacks: int | None = None

    def complaints(self, reply):
        if reply.verdict not in self.verdicts:
            yield f"{self.name}: {reply.verdict}: {reply}"
        for field in ("value", "output", "place", "jobs", "fallbacks"):
            expected, found = getattr(self, field), getattr(reply, field)
            if expected not in (None, found):
                yield f"{self.name}: {field} is {found!r}, not {expected!r}"


class Steps(list):
    def open(self, kind, name, template="{}", generic=True):
        """Start with a new transform of this driver's `name`, and one of the generic driver's."""
        self.driver = template.format(f"{name}-fpgaecc")
        self.verdict = "same" if generic else "alone"
        reference = template.format(f"{name}-generic") if generic else ""
        self.append(Step(self.driver, f"open {kind} {self.driver} {reference}", (self.verdict,), 0))
        return self

    def call(
        self,
        name,
        verb,
        data=b"",
        dst_len=0,
        *,
        piece=0,
        src_len=None,
        room=None,
        may_differ=False,
        **expected,
    ):
        """The lists are as long as the request says, unless `src_len` or `room` is given.

        A private key must not go to software unless the step expects it there.
        """
        if verb in PRIVATE_VERBS and expected.get("place") != SOFTWARE:
            expected.setdefault("fallbacks", 0)
        src_len = len(data) if src_len is None else src_len
        room = dst_len if room is None else room
        line = f"{verb} {piece} {src_len} {dst_len} {room} {data.hex()}"
        verdicts = (self.verdict, "differs") if may_differ else (self.verdict,)
        self.append(Step(f"{self.driver}: {verb}: {name}", line, verdicts, **expected))

    def good(self, name, verb, data, output, *, place=DEVICE, **layout):
        self.call(name, verb, data, len(output), value=0, output=output, place=place, **layout)

    def refused(self, name, verb, data, dst_len, **layout):
        """The driver's own answer to a bad input for a private key. Kernels differ in theirs."""
        outcome = {"value": -EINVAL, "output": dst_len * FILL, "may_differ": True}
        self.call(name, verb, data, dst_len, **outcome, **layout)

    def verify(self, name, signature, digest, **rest):
        data = signature + digest
        self.call(name, "verify", data, len(digest), src_len=len(signature), room=0, **rest)

    def text(self):
        return "".join(f"{step.line}\n" for step in self)

    def check(self, text):
        """Assert that these are the right replies, and return them."""
        replies = [Reply.parse(line) for line in text.splitlines()]
        pairs = zip(self, replies, strict=True)
        complaints = [complaint for step, reply in pairs for complaint in step.complaints(reply)]
        assert not complaints, "\n".join(complaints)
        return replies
