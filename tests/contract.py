"""Check ourselves against what GitHub publishes. `make contract` installs it and runs this."""

import json
import os
import re
from functools import cache
from pathlib import Path

import graphql
import pytest
from jsonschema import Draft202012Validator

from bot.github import operations as graphql_operations
from bot.github.api import Api
from bot.github.transport import Token, Transport
from bot.model import RULES_PATH
from bot.sandbox import graphql_api
from bot.sandbox.hooks import Webhook
from bot.service import recovery
from tests.world import SHIPPED

OCTOKIT = Path(os.environ["OCTOKIT"])
OPERATIONS = [text for name, text in vars(graphql_operations).items() if re.match("[A-Z]", name)]
UNUSED_HERE = {graphql_operations.REPLIES, graphql_operations.VIEWER}
RULES = """
rules:
  - {id: ask, on: open, when: {words: crash}, then: {ask: os, react: eyes, label: x}}
  - {id: tag, when: {command: /tag, author: maintainer}, then: {label: "{{ args }}", unlabel: x}}
  - {id: shut, when: {words: shut}, then: {close: not_planned, assign: mae, react: +1}}
  - {id: similar, when: {command: /similar}, then: {reply: "{{ similar_docs | length }}"}}
  - {id: dup, when: {words: dup}, then: {hide: spam, type: Bug, close: duplicate, duplicate_of: 1}}
  - id: all
    when: {kind: discussion, words: all}
    then: {ask: os, react: +1, hide: off-topic, label: new, unlabel: Bug, close: not_planned}
  - {id: end, when: {kind: discussion, words: Debian}, then: {lock: too heated}}
  - {id: back, when: {words: back}, then: {reopen: yes, lock: resolved}}
"""


def as_json_schema(node):
    """OpenAPI 3.0's `nullable`, in the terms of JSON Schema."""
    if isinstance(node, list):
        return list(map(as_json_schema, node))
    if not isinstance(node, dict):
        return node
    converted = {key: as_json_schema(value) for key, value in node.items()}
    return {"anyOf": [converted, {"type": "null"}]} if node.get("nullable") is True else converted


@cache
def description():
    text = (OCTOKIT / "openapi/generated/api.github.com.json").read_text(encoding="utf-8")
    return as_json_schema(json.loads(text))


@cache
def graphql_schema():
    text = (OCTOKIT / "graphql-schema/schema.graphql").read_text(encoding="utf-8")
    return graphql.build_schema(text, assume_valid=True)


def operation(call):
    paths = description()["paths"]
    for template in sorted(paths, key=lambda path: path.count("{")):
        pattern = re.sub(r"\{\w+\}", "[^/]+", template.replace("{path}", ".+"))
        if re.fullmatch(pattern, call.path) and call.method.lower() in paths[template]:
            return paths[template][call.method.lower()]
    pytest.fail(f"GitHub has no {call.method} {call.path}")


def problems(value, described):
    if "$ref" in described:
        described = description()["components"]["responses"][described["$ref"].rpartition("/")[2]]
    schema = described["content"]["application/json"]["schema"]
    validator = Draft202012Validator({**schema, "components": description()["components"]})
    return [error.message[-300:] for error in validator.iter_errors(value)]


async def test_our_requests_and_the_sandboxs_replies_fit_the_openapi_description(world):
    github = world.github
    await world.start(RULES)
    await world.do("push", world.repo, {"docs/crash.md": "# Crashes"})
    issue = await world.open("crash")
    await world.say(await world.open(), "mae", "/similar")
    issue.comments[0].listed_from = world.clock.now + 10
    for author, text in [("ada", "Debian"), ("mae", "/tag bug"), ("ada", "shut"), ("ada", "back")]:
        await world.say(issue, author, text)
    await world.open(files={RULES_PATH: "extends: acme/base\nrules: []"})
    await world.open(files={RULES_PATH: RULES})
    await world.say(await world.open(), "ben", "dup")
    discussion = await world.open(category="Q&A", labels=["Bug"])
    for text in ("all", "Debian"):
        await world.say(discussion, "ada", text)
    github.hooks.record(Webhook("issues", "opened", b"{}"), 0)
    await recovery.recover(world.service.context)
    await world.run("doctor")
    await world.run("doctor", "--try", "acme/net", "--yes")
    github.manifests["code"] = {
        "default_events": [],
        "default_permissions": {},
        "hook_attributes": {"url": ""},
    }
    await Api(Transport(world.service.context.app.server, Token())).post(
        "/app-manifests/code/conversions"
    )
    await world.http.get(f"{github.api_url}/repos/acme/net")

    found, operations = [], set()
    sent = [call for call in github.calls if call.path.startswith("/graphql/")]
    for call in sent:
        [definition] = graphql.parse(call.body["query"]).definitions
        given = call.body["variables"]
        result = graphql.get_variable_values(
            graphql_schema(), definition.variable_definitions, given
        )
        found += result if isinstance(result, list) else []
    assert {call.body["query"] for call in sent} == set(OPERATIONS) - UNUSED_HERE
    for call in (call for call in github.calls if call not in sent):
        described = operation(call)
        operations.add(name := described["operationId"])
        if call.body is not None:
            found += [(name, "request", p) for p in problems(call.body, described["requestBody"])]
        if call.reply is not None and call.status < 300:
            reply = described["responses"][str(call.status)]
            found += [(name, "reply", p) for p in problems(call.reply, reply)]
    assert found == []
    assert len(operations) == 36, sorted(operations)


@pytest.mark.parametrize("document", OPERATIONS, ids=lambda text: text.split("(")[0].strip())
def test_each_graphql_operation_fits_the_published_schema(document):
    assert graphql.validate(graphql_schema(), graphql.parse(document)) == []


def test_the_sandboxs_graphql_schema_is_a_part_of_githubs():
    for name, own in graphql_api.schema().type_map.items():
        real = graphql_schema().type_map[name]
        assert set(getattr(own, "values", ())) <= set(getattr(real, "values", ())), name
        for key, field in getattr(own, "fields", {}).items():
            assert str(field.type) == str(real.fields[key].type), (name, key)
            for argument, value in getattr(field, "args", {}).items():
                assert str(value.type) == str(real.fields[key].args[argument].type), (key, argument)


def test_the_validation_can_fail():
    assert graphql.validate(graphql_schema(), graphql.parse("{ viewer { timeline } }"))
    described = description()["paths"]["/repos/{owner}/{repo}/issues/{issue_number}"]["patch"]
    assert problems({"state_reason": "bored"}, described["requestBody"])


async def test_githubs_example_payloads_go_through_the_receiver(world):
    await world.start(
        SHIPPED + "  - {id: all, on: [comment, open], mode: shadow, then: {lock: yes}}"
    )
    index = json.loads((OCTOKIT / "webhooks-examples/api.github.com/index.json").read_bytes())
    examples = [(event["name"], example) for event in index for example in event["examples"]]
    installed = {"installation": {"id": world.repo.installation}}
    for name, example in examples:
        for_an_app = [example | installed] if name.startswith(("issue", "discussion")) else []
        for payload in (example, *for_an_app):
            webhook = Webhook(name, payload.get("action"), json.dumps(payload).encode())
            assert await world.github.hooks.send(webhook) == 202, (name, payload.get("action"))
    await world.settle()
    events = await world.events(limit=1000)
    assert len(examples) == 329
    assert {"open", "comment", "edit", "label", "reopen", "gone"} <= {e.kind for e in events}
    assert not [event for event in events if "Followup itself" in event.report.error]
