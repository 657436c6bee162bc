"""The licences of what a release's files have linked into them."""

import json
import re
import shlex
import subprocess
from collections import defaultdict
from pathlib import Path

LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice|unlicense", re.IGNORECASE)
SOURCE_ENDINGS = {".rs", ".js", ".py", ".c", ".h", ".toml", ".json"}
MINGW_LICENCE = Path("/usr/share/doc/mingw-w64-common/copyright")


def output(command: str, folder: Path) -> str:
    return subprocess.check_output(shlex.split(command), cwd=folder, text=True)


def texts_in(folder: Path) -> list[str]:
    """At any depth, as a crate may hold the source of a C library."""
    files = (
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and LICENCE_FILE.match(path.name)
        and path.suffix not in SOURCE_ENDINGS
        and "node_modules" not in path.relative_to(folder).parts
    )
    return [path.read_text(errors="replace").strip() for path in files]


def listed(title: str, works: dict[str, list[str]]) -> str:
    """Each work, and then each different text once, under the works that have it."""
    owners: dict[str, list[str]] = defaultdict(list)
    for work, texts in sorted(works.items()):
        for text in dict.fromkeys(texts):
            owners[text].append(work)
    sections = ["\n".join([title, "", *sorted(works)])]
    sections += ["\n".join([*names, "", text]) for text, names in owners.items()]
    return f"\n\n{'-' * 80}\n\n".join(sections) + "\n"


def of_program(project: Path, tools: Path, target: str) -> str:
    tree = f"cargo tree --locked --target {target} --edges normal,no-proc-macro --prefix none"
    linked = {tuple(line.split()[:2]) for line in output(tree, project).splitlines()[1:]}
    metadata = f"cargo metadata --locked --format-version 1 --filter-platform {target}"
    works: dict[str, list[str]] = {}
    for crate in json.loads(output(metadata, project))["packages"]:
        if (crate["name"], f"v{crate['version']}") in linked:
            work = f"{crate['name']} {crate['version']} ({crate['license']})"
            by = ", ".join(crate["authors"]) or f"The authors of {crate['name']}"
            lacking = f"{by}. Under {crate['license']}; its package has no licence file."
            works[work] = texts_in(Path(crate["manifest_path"]).parent) or [lacking]
    works["Rust's standard library (MIT OR Apache-2.0)"] = [
        "The Rust Project Developers. The texts of both licences are among those here."
    ]
    if "windows" in target:
        works["The mingw-w64 runtime"] = [MINGW_LICENCE.read_text().strip()]
    elif "musl" in target:
        [licence] = tools.glob("lib/*/site-packages/ziglang/lib/libc/musl/COPYRIGHT")
        works["musl (MIT)"] = [licence.read_text().strip()]
    return listed("The puz program holds these works of others:", works)


def of_extension(extension: Path) -> str:
    """Its bundle has the language client and what that needs."""
    query = "npm query '#vscode-languageclient, #vscode-languageclient *'"
    works = {
        f"{it['name']} {it['version']} ({it['license']})": texts_in(Path(it["path"]))
        for it in json.loads(output(query, extension))
    }
    return listed("The extension holds these works of others:", works)
