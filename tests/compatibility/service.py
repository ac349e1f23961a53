"""What the service and its command line promise beyond the OpenAPI document."""

import ast
import re

import click

from tests.compatibility.checkout import ROOT
from upcount import cli
from upcount.api import app, problems
from upcount.metrics import Metrics
from upcount.rules.presets import PRESETS


def facts():
    yield "presets", PRESETS
    yield "request headers allowed across origins", app._ALLOWED
    yield "reply headers exposed across origins", app._EXPOSED
    sources = [path.read_text(encoding="utf-8") for path in (ROOT / "service").rglob("*.py")]
    for code in _error_codes(sources):
        yield f"error {code}", [f"status {problems._STATUSES.get(code, 422)}"]
    yield from _commands(cli._upcount, "upcount")
    for source in sources:
        yield "variables read outside an option", re.findall(r'environ\.get\("(UPCOUNT_\w+)"', source)
    for path in (ROOT / "docker-compose.yml", *(ROOT / "deploy").iterdir()):
        yield "variables of the deployment", re.findall(r"UPCOUNT_\w+", path.read_text(encoding="utf-8"))
    for metric in vars(Metrics()).values():
        for family in metric.describe() if hasattr(metric, "describe") else ():
            yield f"metric {family.name}", [family.type, *(f"label {name}" for name in metric._labelnames)]


def _error_codes(sources):
    """Those with a status of their own, and each that an error is made with."""
    codes = set(problems._STATUSES)
    for source in sources:
        for node in ast.walk(ast.parse(source)) if "Refused" in source or "Rejection" in source else ():
            match node:
                case (
                    ast.Call(func=ast.Name(id="Refused" | "Rejection"), args=[code, *_])
                    | ast.Assign(targets=[ast.Name(id="code")], value=code)
                ):
                    codes |= {part.value for part in ast.walk(code) if isinstance(part, ast.Constant)}
    return codes


def _commands(command, name):
    subject, context = f"command {name}", click.Context(command)
    yield subject, []
    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    for parameter in command.params:
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter) + 1}"]
        else:
            names = parameter.opts + parameter.secondary_opts
        for each in names:
            yield f"{subject} {each}", _parameter(parameter)
        yield subject, [f"requires {names[0]}"] if parameter.required else []
    for inner in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _commands(command.get_command(context, inner), f"{name} {inner}")


def _parameter(parameter):
    if getattr(parameter, "is_flag", False):
        yield "flag"
    if parameter.multiple or parameter.nargs == -1:
        yield "many"
    if parameter.envvar:
        yield f"variable {parameter.envvar}"
    for choice in getattr(parameter.type, "choices", ()):
        yield f"choice {choice}"
