"""The side of the test backend "whole-eager", loaded with --import.

$WHOLE_FAULT plants a fault in its `aten.abs`. Each program's length is added to the file "runs".
"""

import os
from pathlib import Path

import torch
from metafuzz.worker import session
from metafuzz.worker.sides import EagerSide
from metafuzz.worker.whole_program import WholeRun

FAULT = os.environ.get("WHOLE_FAULT")


class PlantedRun(WholeRun):
    def execute(self, inputs):
        with Path("runs").open("a") as runs:
            print(len(self.case["calls"]), file=runs)
        return super().execute(inputs)

    def call(self, op, args, kwargs):
        result = super().call(op, args, kwargs)
        if op is not torch.ops.aten.abs.default:
            return result
        is_last = len(self.slots) + 1 == len(self.case["inputs"]) + len(self.case["calls"])
        if FAULT == "miscomputes" or (FAULT == "miscomputes-unless-last" and not is_last):
            result.add_(1)
        if FAULT == "writes":
            args[0].add_(1)
        if FAULT == "overruns":
            args[0].as_strided([1], [1], 1).add_(1)
        if FAULT == "reshapes":
            args[0].unsqueeze_(0)
        if FAULT == "refuses" or (FAULT == "refuses-if-last" and is_last):
            raise RuntimeError("planted")
        if FAULT == "crashes":
            os.abort()
        while FAULT == "hangs":
            pass
        return result


class WholeEager(EagerSide):
    def answer(self, case, options, page):
        return PlantedRun(self, options, case).answer(page)


session.SIDES["whole-eager"] = WholeEager
