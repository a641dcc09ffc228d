"""The command line."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from . import emit, manifest, metadata, options, own_events, providers, spec
from .build import build_api
from .problems import GeneratorError, Problems


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="thapi_gen")
    parser.add_argument("--output", type=Path, required=True, help="the directory to write into")
    commands = parser.add_subparsers(dest="command", required=True)
    backend = commands.add_parser("backend", help="one API's wrappers, tables and event schema")
    backend.add_argument("--root", type=Path, default=Path(), help="where the spec's paths start")
    backend.add_argument("--strict", action="store_true", help="fail wherever a warning would be given")
    backend.add_argument("--sdt", action="store_true", help="put SystemTap probes into the wrappers")
    backend.add_argument("spec", type=Path)
    backend.add_argument("flags", nargs=argparse.REMAINDER, help="the preprocessor's flags")
    listed = commands.add_parser("list", help="the backends, as the tracer and iprof know them")
    listed.add_argument("built", type=Path, nargs="*", help="the manifests of this build")
    listed.add_argument("--all", type=Path, nargs="*", default=[], help="every manifest")
    listed.add_argument("--others", nargs="*", default=[], help="names that no manifest has")
    commands.add_parser("roles", help="the functions' roles, for iprof").add_argument(
        "specs", type=Path, nargs="*"
    )
    commands.add_parser("traces", help="CTF's and LTTng's events for an <api>_schema.json").add_argument(
        "schema", type=Path
    )
    commands.add_parser("events", help="the enums of the tracer's own events").add_argument(
        "schema", type=Path
    )
    table = commands.add_parser("options", help="iprof's option table, manual page and completion")
    table.add_argument("file", type=Path)
    table.add_argument("manifests", type=Path, nargs="*")
    return parser.parse_args()


def _run(arguments: argparse.Namespace) -> int:
    arguments.output.mkdir(parents=True, exist_ok=True)
    if arguments.command == "list":
        left_out = manifest.load_all([path for path in arguments.all if path not in arguments.built])
        emit.write_backend_list(
            manifest.load_all(arguments.built), left_out, arguments.others, arguments.output
        )
        return 0
    if arguments.command == "roles":
        emit.write_roles([spec.load(path) for path in arguments.specs], arguments.output)
        return 0
    if arguments.command == "options":
        emit.write_options(
            options.load(arguments.file, manifest.load_all(arguments.manifests)), arguments.output
        )
        return 0
    if arguments.command == "events":
        emit.write_own_events(own_events.load(arguments.schema), arguments.output)
        return 0
    if arguments.command == "traces":
        name = arguments.schema.name.removesuffix("_schema.json")
        emit.write_providers(name, providers.read_events(arguments.schema), arguments.output)
        events = metadata.describe(arguments.schema)
        (arguments.output / f"{name}_events.tsdl").write_text(events, encoding="utf-8")
        return 0
    backend = spec.load(arguments.spec)
    problems = Problems(arguments.strict)
    api = build_api(backend, arguments.root / backend.header, arguments.flags, problems)
    if problems.fatal:
        return 1
    emit.write_backend(api, arguments.output, arguments.sdt)
    return 0


def main() -> int:
    try:
        return _run(_arguments())
    except (GeneratorError, OSError) as error:
        print(error, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
