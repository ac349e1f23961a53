"""What the OpenAPI document promises: routes, and the fields and values of requests, replies and events."""

import json

from tests.compatibility.checkout import ROOT

_ONCE_CALLED = {
    "ListedSeat": "Seat",
    "OwnSeat": "Seat",
    "NewMode": "Mode",
    "NewModifiers": "Modifiers",
    "NewWeapon": "Weapon",
}
"""Each extends a schema of a release, and has taken its place somewhere. It is held to that one's promises."""


def document():
    return json.loads((ROOT / "schemas/v1/openapi.json").read_bytes())


def facts(openapi=None):
    openapi = openapi or document()
    schemas = openapi["components"]["schemas"]
    yield "schema files", [file.name for file in (ROOT / "schemas/v1").iterdir()]
    for path, methods in (openapi["paths"] | openapi["webhooks"]).items():
        for method, operation in methods.items():
            yield from _route(f"route {method.upper()} {path}", operation)

    operations = [operation for methods in openapi["paths"].values() for operation in methods.values()]
    requests = _reached(schemas, [operation.get("requestBody") for operation in operations])
    replies = _reached(schemas, [openapi["webhooks"], *(operation["responses"] for operation in operations)])
    for name, schema in schemas.items():
        for known_as in _names(name):
            yield from _schema(known_as, schema, is_request=name in requests, is_reply=name in replies)


def _names(name):
    return [name, _ONCE_CALLED[name]] if name in _ONCE_CALLED else [name]


def _schema(name, schema, *, is_request, is_reply):
    required = schema.get("required", ())
    yield f"schema {name}", _kinds(schema) + [f"requires {field}" for field in required if is_request]
    for field, shape in schema.get("properties", {}).items():
        subject, kinds = f"field {name}.{field}", _kinds(shape)
        yield subject, kinds + (_default(shape) if is_request else [])
        if is_reply and field in required:
            yield subject, ["always sent"] if "null" in kinds else ["always sent", "never null"]


def _route(subject, operation):
    yield subject, [f"id {operation['operationId']}", *(["requires a token"] if operation.get("security") else [])]
    for parameter in operation["parameters"]:
        name = f"{parameter['in']} {parameter['name']}"
        yield f"{subject} {name}", _kinds(parameter["schema"]) + _default(parameter["schema"])
        yield subject, [f"requires {name}"] if parameter.get("required") else []
    if body := operation.get("requestBody"):
        yield subject, ["requires a body"] if body["required"] else []
        yield f"{subject} body", _content(body)
    for status, reply in operation["responses"].items():
        yield f"{subject} reply {status}", _content(reply)


def _content(message):
    content = message.get("content", {})
    return [f"{media} {kind}" for media, body in content.items() for kind in _kinds(body["schema"])]


def _default(schema):
    return [f"default {json.dumps(schema['default'])}"] if "default" in schema else []


def _kinds(schema):
    """Each type, value or named schema that it allows."""
    if "$ref" in schema:
        return _names(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return [kind for member in schema["anyOf"] for kind in _kinds(member)]
    if "enum" in schema:
        return [json.dumps(value) for value in schema["enum"]]
    for container, members in (("list", schema.get("items")), ("map", schema.get("additionalProperties"))):
        if isinstance(members, dict):
            return [f"{container} of {kind}" for kind in _kinds(members)]
    return [schema.get("type", "anything")]


def _reached(schemas, start):
    """The names of the schemas that `start` refers to, at any depth."""
    names, waiting = set(), [start]
    while waiting:
        match waiting.pop():
            case {"$ref": str(reference)} if (name := reference.rpartition("/")[2]) not in names:
                names.add(name)
                waiting.append(schemas[name])
            case dict() as value:
                waiting += value.values()
            case list() as value:
                waiting += value
    return names
