"""iprof's options, as xprof/cli/options.yaml declares them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from .manifest import Manifest, settings_of
from .problems import GeneratorError


@dataclass(frozen=True)
class Option:
    name: str
    heading: str = ""  # of the group that it starts
    short: str = ""
    value: str = ""
    help: str = ""
    more: str = ""
    complete: str | list[str] = ""

    @property
    def key(self) -> str:
        return f"'{self.short}'" if self.short else "OPTION_" + self.name.upper().replace("-", "_")

    @property
    def spellings(self) -> list[str]:
        return [f"-{self.short}"] * bool(self.short) + [f"--{self.name}"]

    @property
    def needs_value(self) -> bool:
        return bool(self.value) and not self.value.startswith("[")


def _as_for_backends(manifests: list[Manifest], on_request: bool) -> str:
    return ",".join(
        f"{each.name}:{each.level}" if each.has_calls else each.name
        for each in manifests
        if each.on_request == on_request
    )


def _expanded(entry: dict[str, Any], manifests: list[Manifest]) -> list[Option]:
    if entry == {"from": "manifests"}:
        return [
            Option(name=each.name.text, value=each.value, help=each.help, complete=list(each.choices))
            for each in settings_of(manifests)
        ]
    option = Option(**entry)
    if option.complete != "backends":
        return [option]
    more = option.more.format(
        default=_as_for_backends(manifests, False), on_request=_as_for_backends(manifests, True)
    )
    return [replace(option, more=more, complete=[each.name for each in manifests])]


def load(path: Path, manifests: list[Manifest]) -> list[Option]:
    options = []
    try:
        for heading, entries in yaml.safe_load(path.read_text(encoding="utf-8")).items():
            first, *rest = [option for entry in entries for option in _expanded(entry, manifests)]
            options += [replace(first, heading=heading), *rest]
    except (TypeError, yaml.YAMLError) as error:
        raise GeneratorError(str(path), str(error)) from error
    return options
