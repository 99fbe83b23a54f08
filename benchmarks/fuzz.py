"""Fuzzes every parser in tests/support/parsers.py, guided by coverage. It needs `pip install atheris`.

    python -m benchmarks.fuzz
    PYTHONPATH=. python benchmarks/interpreted.py benchmarks/fuzz.py    # so that coverage sees into compiled modules

Each distinct failure is printed with its parser and its input: make it a test. A hang or a crash stops the run, and
libFuzzer saves its input, whose first byte is the parser's number.
"""

import argparse
import sys
import tempfile
import traceback
from pathlib import Path

import atheris


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="of parsers; by default all")
    parser.add_argument("--seconds", type=int, default=240)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--corpus", type=Path, help="a folder that keeps the inputs from one run to the next")
    options = parser.parse_args()
    with atheris.instrument_imports(include=["plyhall"]):
        from tests.support.parsers import PARSERS
    names = options.names or list(PARSERS)
    corpus = options.corpus or Path(tempfile.mkdtemp(prefix="plyhall-fuzz-"))
    corpus.mkdir(exist_ok=True)
    for number, name in enumerate(names):
        for index, sample in enumerate(PARSERS[name].samples):
            (corpus / f"sample-{number}-{index}").write_bytes(bytes([number]) + sample)
    failures = set()

    def attempt(data):
        name = names[data[0] % len(names) if data else 0]
        try:
            PARSERS[name].attempt(data[1:])
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (failure := f"{type(error).__name__} at {place.filename}:{place.lineno}") not in failures:
                failures.add(failure)
                print(f"{(name, data[1:])!r},  # {failure}", flush=True)

    flags = [f"-max_total_time={options.seconds}", f"-seed={options.seed}", "-max_len=2048", "-timeout=10"]
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}-", *flags], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
