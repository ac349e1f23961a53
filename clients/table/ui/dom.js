/**
 * Screens are functions from state to a tree of `h()` nodes, and `redraw` patches the page to match.
 *
 * Elements are reused, so focus, scroll positions and typed text outlive a redraw. Strings only ever become text
 * nodes or attribute values.
 */

/**
 * @typedef {{ tag: string, key: string, className: string, props: Props, children: (View | string)[] }} View
 * @typedef {View | string | number | boolean | null | undefined} Leaf
 * @typedef {Leaf | { readonly [index: number]: Child }} Child
 * @typedef {Record<string, any>} Props Attributes and `on…` handlers. `key` tells siblings apart, `classes` switches
 *   class names on and off, `vars` sets CSS variables, and `mounted` is called with the new element once it is shown.
 *   `value` and `checked` are what a field starts with; `current` and `ticked` are what it must show at every draw.
 */

const SVG = "http://www.w3.org/2000/svg";
const LONG_WAIT_MS = 500;
const NOT_ATTRIBUTES = new Set(["key", "classes", "vars", "mounted"]);
const FIELD_PROPERTIES = new Map([
  ["current", "value"],
  ["ticked", "checked"],
]);

/** @type {WeakMap<Node, View | string>} */
const drawn = new WeakMap();
/** @type {WeakMap<object, { inputs: readonly unknown[], view: View }>} */
const memos = new WeakMap();
/** @type {Map<string, { tag: string, names: string }>} */
const selectors = new Map();
/** @type {(() => void)[]} */
const afterDraw = [];
let draw = () => {};
let waitTimer = 0;
/** The draw that has been asked for. @type {Promise<void> | null} */
let coming = null;
/** A message is handled as soon as the present task ends. A timer would be late in a hidden tab. */
const nextTask = new MessageChannel();

/**
 * @param {string} selector A tag with any class names, as in `button.primary`.
 * @param {Props} [props]
 * @param {...Child} children Booleans, null and undefined are left out.
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const { tag, names } = selectors.get(selector) ?? parse(selector);
  let className = names;
  for (const name in props.classes) if (props.classes[name]) className += className ? ` ${name}` : name;
  const key = (props.key ?? "") === "" ? selector : `${selector} ${props.key}`;
  return { tag, key, className, props: tag === "button" ? { type: "button", ...props } : props, children: flatten(children) };
}

/** @param {string} selector */
function parse(selector) {
  const [tag = "div", ...names] = selector.split(".");
  const parsed = { tag, names: names.join(" ") };
  selectors.set(selector, parsed);
  return parsed;
}

/**
 * The view that was last built for `subject`, while its inputs are the same. A draw passes over it, so it mustn't hold a
 * field with `current` or `ticked`.
 * @param {object} subject What it shows, such as an event.
 * @param {readonly unknown[]} inputs All else that `build` reads.
 * @param {() => View} build
 */
export function memo(subject, inputs, build) {
  const last = memos.get(subject);
  if (last?.inputs.length === inputs.length && last.inputs.every((input, index) => input === inputs[index])) return last.view;
  const view = build();
  memos.set(subject, { inputs, view });
  return view;
}

/**
 * The contents of a button whose short face needs a fuller name when it is read aloud.
 * @param {Child} face
 * @param {string} name
 */
export function named(face, name) {
  // Some tools read out bare text that is straight inside `display: contents`, hidden or not.
  const parts = flatten(face).map(part => (typeof part === "string" ? h("span", {}, part) : part));
  return [h("span.face", { "aria-hidden": true }, parts), h("span.unseen", {}, name)];
}

/** @param {Child} child @param {(View | string)[]} [flat] Those so far. */
function flatten(child, flat = []) {
  if (Array.isArray(child)) for (const each of child) flatten(each, flat);
  else if (typeof child === "number") flat.push(String(child));
  else if (child && child !== true) flat.push(/** @type {View | string} */ (child));
  return flat;
}

/**
 * @param {Element} root
 * @param {() => Child} screen
 */
export function mount(root, screen) {
  draw = () => {
    const region = /** @type {HTMLElement | null | undefined} */ (document.activeElement?.closest("[tabindex='-1']"));
    patchChildren(root, flatten(screen()));
    // A button that has done its job often goes. The keyboard then carries on from the region that held it.
    if (document.activeElement === document.body) region?.focus({ preventScroll: true });
    for (const callback of afterDraw.splice(0)) callback();
    markLongWait(root);
  };
  redraw();
}

/** Resting buttons dim only in a long wait. A delayed CSS transition on each would slow every tap. @param {Element} root */
function markLongWait(root) {
  if (root.querySelector("[aria-disabled=true]")) {
    waitTimer ||= window.setTimeout(() => root.classList.add("long-wait"), LONG_WAIT_MS);
  } else if (waitTimer) {
    window.clearTimeout(waitTimer);
    waitTimer = 0;
    root.classList.remove("long-wait");
  }
}

/**
 * Event handlers redraw by themselves. Anything else that changes what is shown calls this. The page is drawn once the
 * present task has ended, so the many changes that one reply sets off share a draw.
 */
export function redraw() {
  coming ??= new Promise(resolve => {
    nextTask.port1.onmessage = resolve;
    nextTask.port2.postMessage(null);
  }).then(() => {
    coming = null;
    draw();
  });
  return coming;
}

/** Does what the user asked for. The page is drawn before any more input, and again once the work is done. @param {() => unknown} action */
export async function respond(action) {
  const outcome = action();
  queueMicrotask(draw);
  if (!(outcome instanceof Promise)) return;
  await outcome;
  redraw();
}

/**
 * @param {Element} parent
 * @param {(View | string)[]} children
 */
function patchChildren(parent, children) {
  // Most children are where they were, and need no search.
  let node = parent.firstChild;
  let done = 0;
  for (const child of children) {
    if (!node || keyOf(child) !== keyOf(drawn.get(node))) break;
    patch(node, child);
    node = node.nextSibling;
    done++;
  }
  if (!node && done === children.length) return;
  /** @type {ChildNode[]} */
  const old = [];
  for (; node; node = node.nextSibling) old.push(node);
  rearrange(parent, old, children.slice(done));
}

/** All text has the same key. @param {View | string | undefined} child */
function keyOf(child) {
  return typeof child === "object" ? child.key : "";
}

/**
 * Turns the last nodes of an element into these children.
 * @param {Element} parent
 * @param {ChildNode[]} old
 * @param {(View | string)[]} children
 */
function rearrange(parent, old, children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of old) {
    const key = keyOf(drawn.get(node));
    spare.set(key, [...(spare.get(key) ?? []), node]);
  }
  const nodes = children.map(child => patch(spare.get(keyOf(child))?.shift() ?? create(child, parent), child));
  for (const unused of spare.values()) for (const node of unused) node.remove();
  const unmoved = staying(old, nodes);
  // They go in from the first to the last, since a select starts on the first option that it is given.
  let place = old.find(node => node.parentNode) ?? null;
  for (const node of nodes) {
    if (node === place || unmoved.has(node)) place = node.nextSibling;
    else parent.insertBefore(node, place);
  }
}

/**
 * The most nodes that are already in the right order. One that is moved is laid out afresh and loses the focus, so the one
 * that has the focus is always among them.
 * @param {ChildNode[]} old
 * @param {ChildNode[]} nodes
 */
function staying(old, nodes) {
  const oldPlaces = new Map(old.map((node, place) => [node, place]));
  const places = nodes.flatMap(node => oldPlaces.get(node) ?? []);
  const focused = places.findIndex(place => old[place]?.contains(document.activeElement));
  const pinned = places[focused];
  const eligible = pinned === undefined ? places : places.filter((place, index) => index < focused === place < pinned);
  return new Set(longestRising(eligible).map(place => old[place]));
}

/** The longest increasing subsequence. @param {number[]} numbers */
function longestRising(numbers) {
  /** For each length, the lowest number that ends a subsequence so long. @type {number[]} */
  const ends = [];
  /** @type {Map<number, number | undefined>} */
  const previous = new Map();
  for (const number of numbers) {
    const length = ends.findLastIndex(end => end < number) + 1;
    previous.set(number, ends[length - 1]);
    ends[length] = number;
  }
  const found = [];
  for (let number = ends.at(-1); number !== undefined; number = previous.get(number)) found.push(number);
  return found;
}

/**
 * @param {View | string} view
 * @param {Element} parent
 */
function create(view, parent) {
  if (typeof view === "string") return document.createTextNode(view);
  const { tag, props } = view;
  const svg = tag === "svg" || parent.namespaceURI === SVG;
  const element = svg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (props.mounted) afterDraw.push(() => props.mounted(element));
  return element;
}

/**
 * @param {ChildNode} node
 * @param {View | string} view
 */
function patch(node, view) {
  const before = drawn.get(node);
  if (view === before) return node;
  drawn.set(node, view);
  if (typeof view === "string") {
    node.nodeValue = view;
  } else {
    patchChildren(/** @type {Element} */ (node), view.children);
    patchProps(/** @type {HTMLElement} */ (node), view, /** @type {View | undefined} */ (before));
  }
  return node;
}

/**
 * @param {HTMLElement} element
 * @param {View} view
 * @param {View | undefined} last
 */
function patchProps(element, { className, props }, last) {
  const before = last?.props ?? {};
  if (className !== (last?.className ?? "")) setProp(element, "class", className || undefined);
  for (const name in before) if (!(name in props)) setProp(element, name, undefined);
  for (const name in props) {
    const value = props[name];
    const property = FIELD_PROPERTIES.get(name);
    if (property) {
      const beingTyped = name === "current" && element === document.activeElement && value === before[name];
      if (value !== undefined && !beingTyped) setField(element, property, value);
    } else if (value !== before[name] && typeof before[name] !== "function") {
      // A listener that is already there looks its handler up when it is called.
      setProp(element, name, value);
    }
  }
  for (const name in props.vars) {
    if (props.vars[name] !== before.vars?.[name]) element.style.setProperty(`--${name}`, String(props.vars[name]));
  }
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {unknown} value
 */
function setProp(element, name, value) {
  if (NOT_ATTRIBUTES.has(name)) return;
  if (name.startsWith("on")) element.addEventListener(name.slice(2), handle);
  else if (name === "checked") Reflect.set(element, name, value);
  else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
  else if (value === undefined || value === null) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/**
 * The user may have changed the field since the last draw, so the value is compared with the field itself.
 * @param {Element} element
 * @param {string} property
 * @param {unknown} value
 */
function setField(element, property, value) {
  if (String(Reflect.get(element, property)) !== String(value)) Reflect.set(element, property, value);
}

/** @param {Event} event */
async function handle(event) {
  const element = /** @type {Element} */ (event.currentTarget);
  if (event.type === "click" && element.getAttribute("aria-disabled") === "true") return;
  const { props } = /** @type {View} */ (drawn.get(element));
  await respond(() => props[`on${event.type}`]?.(event));
}
