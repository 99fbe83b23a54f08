"""Compares random programs, translated to C, with CPython, under the address and undefined-behaviour sanitizers.

    python -m benchmarks.fuzz_translator 50000
    python -m benchmarks.fuzz_translator 50000 --start 50000

It uses one core, and needs GCC. Each program that differs is printed with its inputs: make it a test. First it plants a
wrong result and an overrun in the C code, and stops unless it finds both.
"""

import argparse
import gc
import importlib.util
import multiprocessing
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from pathlib import Path

NATIVE = Path(__file__).parent.parent / "games" / "native"
BRIDGE = "plyhall.games.native.bridge.position"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# The same checks, in a form that takes half as long to compile. Undefined behaviour then ends a run with SIGILL.
QUICK_SANITIZERS = [
    "-fsanitize=address,undefined",
    "-fsanitize-undefined-trap-on-error",
    "-fno-sanitize-address-use-after-scope",
    "-fno-asynchronous-unwind-tables",
    "--param=asan-instrumentation-with-call-threshold=0",
]
# The runtime frees nothing, and it measures the stack by the address of a variable.
ASAN_OPTIONS = "detect_leaks=0:quarantine_size_mb=0:malloc_context_size=0:detect_stack_use_after_return=0"
ASAN_OPTIONS += ":allocator_may_return_null=1"  # so that CPython raises MemoryError
BATCH = 500  # programs in one compiled file
OPTIMISED = 40  # of every 20th batch, this many are compiled with -O2, which takes twenty times as long


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int, help="of programs")
    parser.add_argument("--start", type=int, default=0, help="the seed of the first")
    parser.add_argument("--bridge", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.bridge is None:
        return run_sanitized()
    del os.environ["LD_PRELOAD"]  # the compiler has no need of it
    spec = importlib.util.spec_from_file_location(BRIDGE, options.bridge)
    sys.modules[BRIDGE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[BRIDGE])
    find_planted_faults()
    return fuzz(range(options.start, options.start + options.count))


def run_sanitized():
    """Build the bridge and the runtime with the sanitizers, and start again in a process that can load them."""
    cythonized = NATIVE.parent.parent / "build/cython/plyhall/games/native/bridge/position.c"
    if not cythonized.exists():
        sys.exit(f"{cythonized} is missing; run `make build`")
    runtime, python = NATIVE / "runtime", sysconfig.get_path("include")
    flags = ["-g1", "-shared", "-fPIC", "-w", "-ffp-contract=off", *SANITIZERS, f"-I{runtime}", f"-I{python}"]
    preload = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    environment = {"LD_PRELOAD": preload, "ASAN_OPTIONS": ASAN_OPTIONS, "CC": "gcc", "PYTHONHASHSEED": "0"}
    with tempfile.TemporaryDirectory() as folder:
        bridge = Path(folder, "position.so")
        subprocess.run(["gcc", *flags, cythonized, *runtime.glob("*.c"), "-o", bridge], check=True)
        again = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--bridge", bridge]
        return subprocess.run(again, env=os.environ | environment).returncode


def find_planted_faults():
    from tests.games.native.fuzzing.trial import SETTINGS, Program, Verdict, try_programs

    macros = {
        "nothing": "",
        "a wrong result": "#define py_builtin_abs(number) (number)",
        "an overrun": "#define py_builtin_abs(number) (ITEMS(py_new_sequence(K_LIST, 1, 1))[1] = 0, -(number))",
    }
    for name, macro in macros.items():
        print(f"Planting {name}.", flush=True)
        (outcome,) = try_programs(
            [Program("return abs(v)")],
            [(0, 0, "", -1, ())],
            SETTINGS[0],
            flags=QUICK_SANITIZERS,
            edit=lambda source, macro=macro: source.replace("\n", f"\n{macro}\n", 1),
        )
        if outcome.verdict is not (Verdict.DIFFERENT if macro else Verdict.SAME):
            sys.exit(f"With {name} planted, the runs {outcome.verdict.value}.")
    print("Both faults were found. The report above is of the planted overrun.\n", flush=True)


def try_batch(seeds, writer):
    from tests.games.native.fuzzing.generator import random_program
    from tests.games.native.fuzzing.grammar import INPUTS
    from tests.games.native.fuzzing.trial import SETTINGS, try_programs

    gc.disable()
    number = seeds[0] // BATCH
    options, optimised = SETTINGS[number % len(SETTINGS)], 0 if number % 20 else OPTIMISED
    programs, outcomes = [random_program(seed, options) for seed in seeds], []
    for some, is_optimised in ((programs[:optimised], True), (programs[optimised:], False)):
        outcomes += try_programs(some, INPUTS, options, is_optimised, QUICK_SANITIZERS) if some else []
    writer.send(outcomes)


# CPython keeps its frames in blocks of 16 KB, and the translator's recursion would map and unmap one all the time.
# A large frame at the bottom gets a block with room for all the others.
try_batch.__code__ = try_batch.__code__.replace(co_stacksize=1 << 17)


def fuzz(seeds):
    """Each batch has a process of its own, so that its syntax trees do not slow down the later ones."""
    from tests.games.native.fuzzing.grammar import INPUTS
    from tests.games.native.fuzzing.trial import Verdict

    verdicts, reasons, began_s = Counter(), Counter(), time.monotonic()
    for at in range(0, len(seeds), BATCH):
        reader, writer = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.get_context("fork").Process(target=try_batch, args=(seeds[at : at + BATCH], writer))
        process.start()
        writer.close()
        try:
            outcomes = reader.recv()
        except EOFError:
            sys.exit(f"The batch from {seeds[at]} could not be translated and compiled.")
        process.join()
        verdicts.update(each.verdict for each in outcomes)
        reasons.update(each.detail for each in outcomes if each.verdict is Verdict.HANDED_BACK)
        for outcome in {each.program: each for each in outcomes if each.verdict is Verdict.DIFFERENT}.values():
            print(f"In the batch from {seeds[at]}:{outcome}\n", flush=True)

    print(f"{len(seeds):,} programs ran with {len(INPUTS)} inputs each, in {time.monotonic() - began_s:.0f} s.")
    for verdict in Verdict:
        print(f"{verdicts[verdict]:9,} runs {verdict.value}")
        for reason, count in reasons.most_common(5) if verdict is Verdict.HANDED_BACK else ():
            print(f"{count:18,} as {reason}")
    return 1 if verdicts[Verdict.DIFFERENT] else 0


if __name__ == "__main__":
    sys.exit(main())
