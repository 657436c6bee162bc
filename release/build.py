#!/usr/bin/env python3
"""Makes a wheel, an archive and a VS Code extension in dist/ for each target, with checksums."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

import notices

PROJECT = Path(__file__).resolve().parent.parent
DIST = PROJECT / "dist"
EXTENSION = PROJECT / "editors/vscode"
TOOLS = PROJECT / "target/release-tools"
TOOL_VERSIONS = ["maturin==1.17.3", "ziglang==0.15.2"]
NOTICES = "NOTICES.txt"

# Each target, and VS Code's name for it.
TARGETS = {
    "x86_64-unknown-linux-gnu": "linux-x64",
    "aarch64-unknown-linux-gnu": "linux-arm64",
    "x86_64-unknown-linux-musl": "alpine-x64",
    "x86_64-apple-darwin": "darwin-x64",
    "aarch64-apple-darwin": "darwin-arm64",
    # Unlike a build with MSVC, this needs no library that Windows may lack.
    "x86_64-pc-windows-gnu": "win32-x64",
}


def run(*command: str | Path, folder: Path = PROJECT, variables: dict[str, str] | None = None) -> None:
    path = os.pathsep.join([str(TOOLS / "bin"), os.environ["PATH"]])
    if subprocess.call(command, cwd=folder, env=os.environ | {"PATH": path} | (variables or {})) != 0:
        sys.exit(f"{command[0]} failed")


def install_tools() -> None:
    if not TOOLS.exists():
        venv.create(TOOLS, with_pip=True)
    run(TOOLS / "bin/pip", "install", "--quiet", *TOOL_VERSIONS)
    run("npm", "ci", "--no-audit", "--no-fund", folder=EXTENSION)
    run("npm", "run", "build", folder=EXTENSION)


def stand_in_sdk() -> dict[str, str]:
    """Variables to build for macOS without Apple's SDK, with stand-ins for what Zig lacks."""
    files = {
        "CommonCrypto/CommonCryptoError.h": "enum { kCCSuccess };\n",
        "CommonCrypto/CommonRandom.h": "int CCRandomGenerateBytes(void *bytes, size_t count);\n",
    }
    # These list no symbols, so macOS finds them as puz starts.
    for name in ["CoreFoundation", "Security"]:
        files[f"{name}.framework/{name}.tbd"] = (
            "--- !tapi-tbd\ntbd-version: 4\ntargets: [ x86_64-macos, arm64-macos ]\n"
            f"install-name: '/System/Library/Frameworks/{name}.framework/Versions/A/{name}'\n...\n"
        )
    sdk = TOOLS / "sdk"
    for name, text in files.items():
        (sdk / name).parent.mkdir(parents=True, exist_ok=True)
        (sdk / name).write_text(text)
    return {
        "TARGET_CFLAGS": f"-I{sdk}",
        "RUSTFLAGS": f"-Clink-arg=-F{sdk} -Clink-arg=-Wl,-undefined,dynamic_lookup",
    }


def make_wheel(target: str, profile: str, work: Path) -> Path:
    options: list[str] = []
    variables: dict[str, str] = {}
    if "linux" in target:
        oldest = "musllinux_1_2" if "musl" in target else "manylinux_2_17"
        options = ["--zig", "--compatibility", oldest]
    elif "darwin" in target and sys.platform != "darwin":
        options, variables = ["--zig"], stand_in_sdk()
    # maturin packs a file of this name from the top of the project.
    shutil.copy(work / NOTICES, PROJECT)
    try:
        build = ["maturin", "build", "--target", target, "--profile", profile, *options]
        run(*build, "--out", work, variables=variables)
    finally:
        (PROJECT / NOTICES).unlink()
    [wheel] = work.glob("*.whl")
    return Path(shutil.copy(wheel, DIST))


def unpack_program(wheel: Path, work: Path) -> Path:
    with zipfile.ZipFile(wheel) as files:
        [name] = [name for name in files.namelist() if ".data/scripts/" in name]
        program = work / Path(name).name
        program.write_bytes(files.read(name))
    program.chmod(0o755)
    return program


def make_archive(name: str, program: Path, work: Path) -> None:
    folder = work / name
    shutil.copytree(PROJECT / "examples", folder / "examples")
    for file in [program, work / NOTICES, *PROJECT.glob("LICEN[CS]E*")]:
        shutil.copy(file, folder)
    form = "zip" if program.suffix == ".exe" else "gztar"
    shutil.make_archive(str(DIST / name), form, root_dir=work, base_dir=name)


def make_extension(name: str, system: str, program: Path, work: Path) -> None:
    inside = EXTENSION / "dist/server"
    inside.mkdir(exist_ok=True)
    try:
        shutil.copy(program, inside)
        both = [notices.of_extension(EXTENSION), (work / NOTICES).read_text()]
        (inside / NOTICES).write_text("\n\n".join(both))
        options = ["--target", system, "--out", str(DIST / f"{name}.vsix")]
        run("npm", "run", "vsix", "--", *options, folder=EXTENSION)
    finally:
        shutil.rmtree(inside)


def write_checksums() -> None:
    files = sorted(DIST.glob("puz*"))
    lines = (f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files)
    (DIST / "SHA256SUMS").write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", choices=TARGETS, metavar="TARGET", help="%(choices)s")
    parser.add_argument("--profile", default="release", help="Cargo's; `dev` is quicker")
    arguments = parser.parse_args()
    DIST.mkdir(exist_ok=True)
    install_tools()
    for target in arguments.targets:
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            (work / NOTICES).write_text(notices.of_program(PROJECT, TOOLS, target))
            wheel = make_wheel(target, arguments.profile, work)
            name = f"puz-{wheel.name.split('-')[1]}-{target}"
            program = unpack_program(wheel, work)
            make_archive(name, program, work)
            make_extension(name, TARGETS[target], program, work)
        write_checksums()


if __name__ == "__main__":
    main()
