"""Generate the Python code for protos/, or with --check, fail if the committed code is stale."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROTOS = ROOT / "protos"
# A second copy of google.rpc would clash with the one in googleapis-common-protos.
OURS = PROTOS / "brewhouse"
INTERNAL = OURS / "internal"
SOURCE = ROOT / "src"


def generate(protos: list[Path], into: Path) -> None:
    # Only other people's programs use gRPC's stubs, so the internal services need none.
    with_services = [
        proto
        for proto in protos
        if not proto.is_relative_to(INTERNAL) and "\nservice " in proto.read_text("utf-8")
    ]
    _protoc(protos, f"--python_out={into}", f"--mypy_out=quiet:{into}")
    _protoc(with_services, f"--grpc_python_out={into}", f"--mypy_grpc_out=quiet:{into}")


def _protoc(protos: list[Path], *outputs: str) -> None:
    if not protos:
        return
    # The mypy plugins are installed beside the interpreter, which need not be on PATH.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *protos]
    if subprocess.run(command, env={**os.environ, "PATH": path}).returncode:
        sys.exit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("protos", nargs="*", type=Path, help="default: all of protos/brewhouse")
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    protos = [proto.resolve() for proto in arguments.protos] or sorted(OURS.rglob("*.proto"))

    with tempfile.TemporaryDirectory() as folder:
        generate(protos, Path(folder))
        fresh = {
            SOURCE / file.relative_to(folder): file.read_bytes()
            for file in Path(folder).rglob("*_pb2*")
        }
    stale = [file for file, code in fresh.items() if not file.exists() or file.read_bytes() != code]
    orphans = [] if arguments.protos else sorted(_committed() - fresh.keys())

    if arguments.check and (stale or orphans):
        names = ", ".join(file.name for file in stale + orphans)
        sys.exit(f"Generated code is out of date; run `make protos`: {names}")
    for file in stale:
        file.write_bytes(fresh[file])
    for file in orphans:
        file.unlink()


def _committed() -> set[Path]:
    return {file for file in SOURCE.rglob("*_pb2*") if file.suffix in {".py", ".pyi"}}


if __name__ == "__main__":
    main()
