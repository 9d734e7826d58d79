# rejects-valid mismatch in old.double.default, found by metafuzz with PyTorch 2.14.1:
# only torch-inductor raises: AssertionError: expected size 2==2, stride 2==1 at dim=0; expected size 2==2, stride 1==2 at dim=1 (at run time)
import importlib
import sys
import traceback
import torch

def chain(error):
    """The exception, and those that led to it."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__

def text_of(error):
    """What the exception says. A bare `assert` says nothing, so that gives its line of source."""
    if text := str(error).strip():
        return text
    frames = traceback.extract_tb(error.__traceback__, limit=-1)
    return "".join(frame.line or "" for frame in frames)

def raised(label, side):
    """The side's exception, if it raises one."""
    try:
        side()
    except Exception as error:
        texts = (f"{type(each).__name__}: {text_of(each)}" for each in chain(error))
        print(label, "raises", "\nfrom ".join(texts), flush=True)
        return error
    print(label, "returns", flush=True)
    return None

sys.path.insert(0, "/project")
importlib.import_module("ops")

def inputs():
    x0 = torch.tensor([1.0, 2.0, 3.0, 4.0]).as_strided_([2, 2], [1, 2])
    return [x0]

def calls(x0):
    y0 = torch.ops.old.double.default(x0)
    return [y0]

def program(function, x0):
    [y0] = function(x0)
    return y0

real = raised("eager", lambda: program(calls, *inputs()))
fake = raised("compiled", lambda: program(torch.compile(calls, fullgraph=True), *inputs()))
exists = bool(fake) and not real
print("rejects-valid mismatch" if exists else "no rejects-valid mismatch")
raise SystemExit(exists)
