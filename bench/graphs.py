"""Measures `repro` on printed graphs: full-size models beside --torch, and ever longer chains."""

import os
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
MODELS = ("gpt2", "t5", "resnet")
TRANSFORMERS = "transformers==5.27.1"
CHAIN_LENGTHS = (2000, 20_000)  # each is held against one ten times as long
CHAIN_CALLS = ("relu.default(v{0})", "add.Tensor(v{0}, v0)", "mul.Tensor(v{0}, 0.5)")


def files_of(model: str, folder: Path) -> list[Path]:
    return [folder / f"{model}{form}.fx.py" for form in ("", "-decomposed")]


def print_missing_models(folder: Path) -> None:
    missing = [name for name in MODELS if not all(x.exists() for x in files_of(name, folder))]
    if not missing:
        return
    python, packages = os.environ["METAFUZZ_PYTHON"], ROOT / "build/transformers"
    if not (packages / "transformers").exists():
        print(f"Installing {TRANSFORMERS} into {packages}", file=sys.stderr)
        install = [python, "-m", "pip", "install", "--quiet", "--target", str(packages)]
        subprocess.run([*install, TRANSFORMERS], check=True)
    print(f"Printing {', '.join(missing)} into {folder}", file=sys.stderr)
    subprocess.run(
        [python, ROOT / "scripts/print-models", "--full-size", "--out", folder, *missing],
        env=os.environ | {"PYTHONPATH": str(packages), "OMP_NUM_THREADS": "1"},
        check=True,
    )


def compare_with_torch(runner: Any, folder: Path) -> None:
    print("| Graph | Built-in pair | `--torch` | Ratio |\n|---|--:|--:|--:|")
    for path in (path for model in MODELS for path in files_of(model, folder)):
        own, peer = (runner.cpu_seconds(["repro", *flags, path], 1) for flags in ([], ["--torch"]))
        name = path.name.removesuffix(".fx.py")
        print(f"| {name} | {own:.1f} s | {peer:.1f} s | {own / peer:.2f} |", flush=True)


def chain(folder: Path, length: int, is_wrong: bool) -> Path:
    """Each call takes the last one's result. If `is_wrong`, the middle one states another dtype."""
    lines = ["class f(torch.nn.Module):", '    def forward(self, v0: "f32[4, 8]"):']
    for i in range(length):
        dtype = "f64" if is_wrong and i == length // 2 else "f32"
        call = CHAIN_CALLS[i % len(CHAIN_CALLS)].format(i)
        lines.append(f'        v{i + 1}: "{dtype}[4, 8]" = torch.ops.aten.{call}')
    path = folder / f"chain-{length}{'-wrong' * is_wrong}.fx.py"
    path.write_text("\n".join([*lines, f"        return (v{length},)\n"]))
    return path


def measure(metafuzz: Path, scratch: Path, models: Path) -> None:
    """Prints both tables. The timing and the rows of the second are those of bench/scaling."""
    print_missing_models(models)
    scaling = runpy.run_path(str(ROOT / "bench/scaling"))
    runner = scaling["Inputs"](metafuzz, scratch)
    compare_with_torch(runner, models)
    chains = {
        "plain": lambda n: ["repro", chain(scratch, n, False)],
        "--symbolic": lambda n: ["repro", "--symbolic", chain(scratch, n, False)],
        "a wrong annotation": lambda n: ["repro", chain(scratch, n, True)],
    }
    print("\n| Chain | Calls | CPU time | Calls | CPU time | Ratio |\n|---|--:|--:|--:|--:|--:|")
    for name, arguments in chains.items():
        for length in CHAIN_LENGTHS:
            scaling["measure"](runner, scaling["Row"](name, length, arguments), 1)
