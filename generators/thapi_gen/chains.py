"""Chains of structures, each of which starts with a tag and a pointer to the next."""

from __future__ import annotations

import re

from .comments import comment_at
from .declarations import CType, Enumeration, Kind
from .model import Chain, Link
from .spec import Spec


def tags_of(spec: Spec, type_: CType) -> Enumeration | None:
    """The tag's type, if this structure can start a chain."""
    if type_.kind is not Kind.STRUCTURE or not spec.chain_members:
        return None
    starts_so = tuple(each.name for each in type_.members[:2]) == spec.chain_members
    return type_.members[0].type.enumeration if starts_so else None


def read_chains(spec: Spec, types: dict[str, CType]) -> dict[str, Chain]:
    """A tag's comment names its structure."""
    families = {tags.name: tags for type_ in types.values() if (tags := tags_of(spec, type_))}
    chains = {}
    for number, (name, tags) in enumerate(sorted(families.items())):
        links = {}
        for (_, value), location in zip(tags.values, tags.locations):
            named = re.match(r"(?:::)?(\w+)", comment_at(location))
            if named and named[1] in types and tags_of(spec, types[named[1]]):
                links[value] = Link(value, types[named[1]])
        chains[name] = Chain(number, tuple(links.values()))
    return chains
