"""What a redraw does to the focus, and to a field that the user has changed."""

import random

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

_DRAW = """async () => {
    const { h, mount, redraw } = await import("/table/ui/dom.js");
    window.redraw = redraw;
    mount(document.body.appendChild(document.createElement("div")), () => [
        h("input", { "aria-label": "Bound", current: "7" }),
        h("input", { "aria-label": "Free", value: "7" }),
        h("input", { "aria-label": "Tick", type: "checkbox", ticked: false }),
        h("select", { "aria-label": "Pick" }, ["first", "last"].map(name => h("option", {}, name))),
    ]);
}"""


async def test_a_bound_field_goes_back_to_its_value_and_a_free_one_keeps_what_was_typed(table):
    screen = await table.open("#/nowhere")
    await screen.page.evaluate(_DRAW)
    await screen.fill({"Bound": 8, "Free": 9})
    await screen.page.get_by_label("Tick").check()

    await screen.page.evaluate("redraw()")

    await expect(screen.page.get_by_label("Bound")).to_have_value("7")
    await expect(screen.page.get_by_label("Free")).to_have_value("9")
    await expect(screen.page.get_by_label("Tick")).not_to_be_checked()
    await expect(screen.page.get_by_label("Pick")).to_have_value("first")


_SHUFFLE = """async orders => {
    const { h, mount, redraw } = await import("/table/ui/dom.js");
    const root = document.body.appendChild(document.createElement("div"));
    let order = "";
    mount(root, () => [...order].map(key => (key === "-" ? key : h("button", { key, id: key }, key))));
    const seen = [];
    for (order of orders) {
        await redraw();
        seen.push([root.textContent, document.activeElement.id]);
        if (seen.length === 1) document.getElementById("a").focus();
    }
    return seen;
}"""


async def test_children_take_any_order_and_the_focus_stays(table):
    rng = random.Random(1)
    picks = [["a", *rng.sample("bcdefg--", rng.randint(0, 8))] for _ in range(200)]
    orders = ["".join(rng.sample(keys, len(keys))) for keys in picks]
    screen = await table.open("#/nowhere")

    seen = await screen.page.evaluate(_SHUFFLE, orders)

    assert seen[1:] == [[order, "a"] for order in orders[1:]]
