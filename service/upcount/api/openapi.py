"""The OpenAPI document and the JSON Schemas, generated from the routes and their structs."""

import re
from collections.abc import Sequence
from http import HTTPStatus
from inspect import cleandoc
from typing import Any, get_args

import msgspec

from upcount import __version__
from upcount.api.routing import Media, Route
from upcount_schemas.commands import Command
from upcount_schemas.encounters import NewEncounter
from upcount_schemas.events import Event, Step
from upcount_schemas.problems import Problem
from upcount_schemas.rulesets import Ruleset
from upcount_schemas.state import State
from upcount_schemas.webhooks import WebhookPayload

Json = dict[str, Any]

SCHEMAS: Json = {
    "command": Command,
    "encounter": NewEncounter,
    "event": Event,
    "problem": Problem,
    "ruleset": Ruleset,
    "state": State,
    "step": Step,
    "webhook-payload": WebhookPayload,
}

_UNIONS: Json = {"Command": Command, "Event": Event, "Ruleset": Ruleset}
_REFERENCE = "#/components/schemas/{name}"
_HEADERS = {
    "If-Match": 'A version in quotes, such as "12". The answer is 412 where anything has happened since.',
    "Idempotency-Key": "A repeat with the same key and body gets the first answer, and appends nothing.",
    "Prefer": "`return=minimal` leaves the state out of the reply.",
    "View-Since": "The `tag` of a view that you have. The new one has a `patch` of its state, if the tag is known.",
    "Last-Event-ID": "The `seq` to resume after.",
}
_SIGNATURE_HEADERS = {
    "webhook-id": "The same in each repeat of a delivery.",
    "webhook-timestamp": "The time of this attempt, in seconds since 1970.",
    "webhook-signature": "As Standard Webhooks defines it, by the webhook's secret.",
}
_ACCESS = {
    "sender": "a seat",
    "seated": "a seat",
    "gm": "a GM's token or the admin key",
    "any_gm": "any GM's token or the admin key",
    "owner": "the admin key, or a GM's token of the encounter's campaign",
    "admin": "the admin key",
}


def json_schema(shape: Any) -> Json:
    schema = msgspec.json.schema(shape)
    _allow_copies(schema.get("$defs", {}), "#/$defs/{name}")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def document(routes: Sequence[Route]) -> Json:
    shapes = [Problem, WebhookPayload, *_UNIONS.values(), *(shape for route in routes for shape in _json_shapes(route))]
    schemas, components = msgspec.json.schema_components(shapes, ref_template=_REFERENCE)
    schema_of = dict(zip(shapes, schemas, strict=True))
    _require_envelopes(components)
    _allow_copies(components, _REFERENCE)
    paths: dict[str, Json] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schema_of)
    unions = {name: schema_of[shape] for name, shape in _UNIONS.items()}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Upcount", "version": __version__, "license": {"name": "MIT", "identifier": "MIT"}},
        "paths": _with_named_unions(paths, unions),
        "webhooks": {"step": {"post": _delivery(schema_of[WebhookPayload])}},
        "components": {
            "schemas": dict(sorted((_with_named_unions(components, unions) | unions).items())),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _alternatives(body: Any) -> tuple[Any, ...]:
    return () if body is None else body if isinstance(body, tuple) else (body,)


def _json_shapes(route: Route) -> list[Any]:
    bodies = (one for body in (route.body, *route.replies.values()) for one in _alternatives(body))
    return [body for body in bodies if not isinstance(body, Media)]


def _require_envelopes(components: Json) -> None:
    """These have defaults only because the rules make them without; the service always sends them."""
    components["State"]["required"] += ["id", "version", "head", "seed_hash"]
    for event in get_args(Event):
        components[event.__name__]["required"] += ["seq", "step"]


def _allow_copies(components: Json, reference: str) -> None:
    """`{from: ID}` is replaced by a whole sheet before a body is decoded, so no struct has it."""
    if "NewCombatant" not in components:
        return
    whole, copy = ({"$ref": reference.format(name=name)} for name in ("NewCombatant", "CopiedCombatant"))
    fields = {
        name: {"anyOf": [{key: value for key, value in schema.items() if key != "default"}, {"type": "null"}]}
        for name, schema in components["NewCombatant"]["properties"].items()
    }
    components["CopiedCombatant"] = {
        "title": "CopiedCombatant",
        "description": "A built-in monster or a campaign's, by its id, with other fields over it. Null takes one off.",
        "type": "object",
        "properties": {"from": {"type": "string"}, **fields, "side": components["NewCombatant"]["properties"]["side"]},
        "required": ["from", "side"],
        "additionalProperties": False,
    }
    if "NewEncounter" in components:
        components["NewEncounter"]["properties"]["combatants"]["items"] = {"anyOf": [whole, copy]}
    if "Join" in components:
        components["Join"]["properties"]["combatant"] = {"anyOf": [whole, copy]}


def _with_named_unions(schema: Any, unions: Json) -> Any:
    """Refer to each union by its name, where msgspec has spelt it out."""
    if isinstance(schema, list):
        return [_with_named_unions(item, unions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    for name, union in unions.items():
        if schema == union:
            return {"$ref": _REFERENCE.format(name=name)}
    return {key: _with_named_unions(value, unions) for key, value in schema.items()}


def _operation(route: Route, schema_of: dict[Any, Json]) -> Json:
    def content(body: Any) -> Json:
        return {
            one.type if isinstance(one, Media) else "application/json": {"schema": schema_of.get(one, {})}
            for one in _alternatives(body)
        }

    summary, _, details = cleandoc(route.handler.__doc__ or "").partition("\n\n")
    responses: Json = {
        str(status): {"description": HTTPStatus(status).phrase} | ({"content": content(body)} if body else {})
        for status, body in route.replies.items()
    }
    problem = {"application/problem+json": {"schema": schema_of[Problem]}}
    operation: Json = {
        "operationId": route.handler.__name__,
        "summary": summary,
        "description": f"{details} Needs {_ACCESS.get(route.access, 'no token')}.".strip(),
        "security": [] if route.access == "anyone" else [{"token": []}],
        "parameters": _parameters(route),
        "responses": responses | {"default": {"description": "A refusal or a failure", "content": problem}},
    }
    return operation | ({"requestBody": {"required": True, "content": content(route.body)}} if route.body else {})


def _delivery(payload: Json) -> Json:
    return {
        "operationId": "deliver_step",
        "summary": "What a webhook in the `json` format is sent for each step.",
        "parameters": [
            {"name": name, "in": "header", "required": True, "description": meaning, "schema": {"type": "string"}}
            for name, meaning in _SIGNATURE_HEADERS.items()
        ],
        "requestBody": {"required": True, "content": {"application/json": {"schema": payload}}},
        "responses": {"2XX": {"description": "The step has been received."}},
    }


def _parameters(route: Route) -> list[Json]:
    text = {"type": "string"}
    parameters: list[Json] = [
        {"name": name, "in": "path", "required": True, "schema": text} for name in re.findall(r"{(\w+)}", route.path)
    ]
    if route.query:
        query = msgspec.json.schema(route.query)["$defs"][route.query.__name__]
        parameters += (
            {"name": name, "in": "query", "required": name in query["required"], "schema": _without_null(schema)}
            for name, schema in query["properties"].items()
        )
    return parameters + [
        {"name": name, "in": "header", "description": _HEADERS[name], "schema": text} for name in route.headers
    ]


def _without_null(schema: Json) -> Json:
    """A query can leave a parameter out, but has no null."""
    return next((one for one in schema.get("anyOf", ()) if one != {"type": "null"}), schema)
