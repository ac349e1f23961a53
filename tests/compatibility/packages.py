"""The public names of the Python packages, with their bases, members and parameters."""

import inspect
import pkgutil
from importlib import import_module

import msgspec

import upcount
import upcount_client
import upcount_schemas
from tests.compatibility.contract import document

_PROTOCOLS = ("__aenter__", "__aexit__", "__aiter__", "__anext__")
_PLACES = 10
"""Fields of a struct past these are given by name, so that a new one may stand among its kind."""


def facts():
    yield "python upcount", [name for name in dir(upcount) if name == "__version__"]
    for name in upcount_client.__all__:
        yield from _described(f"python upcount_client.{name}", getattr(upcount_client, name))
    client = upcount_client.Upcount("http://127.0.0.1")
    for instance in (client.encounter("id"), client.encounter("id").stream(), upcount_client.UpcountError("")):
        subject = f"python upcount_client.{type(instance).__name__}"
        yield subject, [f"attribute {name}" for name in vars(instance) if not name.startswith("_")]

    named = document()["components"]["schemas"]
    for found in pkgutil.iter_modules(upcount_schemas.__path__, "upcount_schemas."):
        module = import_module(found.name)
        for name, value in vars(module).items():
            if name in named and _belongs(module, name, value):
                yield from _described(f"python {found.name}.{name}", value)


def _belongs(module, name, value):
    """Whether it is the module's own, and not merely imported. A union such as `Command` is in `commands`."""
    if name in getattr(module, "__all__", ()):
        return True
    return (
        value.__module__ == module.__name__ if inspect.isclass(value) else module.__name__.endswith(f"{name.lower()}s")
    )


def _described(subject, value):
    yield subject, _parameters(value)
    if not inspect.isclass(value):
        return
    yield subject, [f"is a {base.__name__}" for base in value.__mro__[1:] if base.__name__ in upcount_client.__all__]
    inherited = {*dir(msgspec.Struct), *dir(Exception), *dir(tuple), *getattr(value, "__struct_fields__", ())}
    for name in dir(value):
        if name in _PROTOCOLS or not (name.startswith("_") or name in inherited):
            yield f"{subject}.{name}", _parameters(getattr(value, name))


def _parameters(value):
    """A parameter can be given by its place, by its name, or by either."""
    if not (inspect.isclass(value) or inspect.isfunction(value)):
        return
    parameters = [one for one in inspect.signature(value).parameters.values() if one.name != "self"]
    for place, one in enumerate(parameters, 1):
        if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD) and place <= _PLACES:
            yield f"{place} {one.name}"
        if one.kind in (one.KEYWORD_ONLY, one.POSITIONAL_OR_KEYWORD):
            yield f"{one.name}="
        if one.default is one.empty and one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            yield f"requires {one.name}"
