"""iprof's options, as xprof/cli/options.yaml declares them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import yaml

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


def load(path: Path) -> list[Option]:
    try:
        return [
            Option(heading="" if place else heading, **entry)
            for heading, entries in yaml.safe_load(path.read_text(encoding="utf-8")).items()
            for place, entry in enumerate(entries)
        ]
    except (TypeError, yaml.YAMLError) as error:
        raise GeneratorError(str(path), str(error)) from error
