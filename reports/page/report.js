// Draws the report from its data. Strings enter the document only as text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const PAGE_SIZE = 50;
const MOST_DRAWN_SLOTS = 96;

const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en-US");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Appends the first page of items to `list`, and to `holder` a button for the next.
function paginate(holder, list, items, draw, size = PAGE_SIZE) {
  list.append(...items.slice(0, size).map(draw));
  if (items.length <= size) return;
  const more = html("button", {}, `Show more (${number(items.length - size)} left)`);
  more.onclick = () => {
    more.remove();
    paginate(holder, list, items.slice(size), draw, 4 * size);
  };
  holder.append(more);
}

function drawHeader() {
  const count = (test) => data.findings.filter(test).length;
  const errors = count((f) => f.status === "new" && f.level === "error");
  const { origin, coverage } = data;
  const calm = data.valid > 0 ? "no new errors" : "nothing was compared";
  document.title = byId("headline").textContent = `metafuzz: ${errors ? counted(errors, "new error") : calm}`;
  byId("backends").textContent =
    `${origin.fake} ${origin.fake_version} against ${origin.real} ${origin.real_version}, ` +
    `${counted(data.runs.length, "run")}, ${number(Math.round(data.seconds))} s`;
  const figures = [
    ["new errors", number(errors), errors ? "error" : ""],
    ["new notes", number(count((f) => f.status === "new" && f.level === "note")), ""],
    ["known", number(count((f) => f.status === "known")), ""],
    ["fixed", number(count((f) => f.status === "fixed")), ""],
    ["valid calls", number(data.valid), ""],
    ["ops tested", `${number(coverage.covered)} of ${number(coverage.selected)}`, ""],
  ];
  byId("figures").append(...figures.map(([label, value, tone]) => html("div", {}, html("b", { class: tone }, value), label)));
}

function show(value) {
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  if (value === undefined) return "";
  if (value === null) return "None";
  if (typeof value !== "object") return String(value);
  return value.dtype ? value.dtype + show(value.sizes) + show(value.strides) : Object.values(value).map(show).join(" ");
}

// What one side said about the output or argument in question, as flat fields.
function fieldsOf(finding, answer) {
  if (!answer) return { status: "not run" };
  if (answer.status !== "ok") return { status: answer.status, message: answer.message };
  const fields = { status: "ok" };
  const output = finding.output === null ? null : answer.outputs[finding.output];
  Object.assign(fields, output ?? { outputs: answer.outputs });
  for (const [name, range] of Object.entries(answer.symbols ?? {})) fields[`range of ${name}`] = range;
  if (finding.operand !== null) {
    for (const [name, state] of Object.entries(answer.arguments ?? {}))
      fields[`${name} afterwards`] = show(state) + (state.bytes_changed ? ", written" : "");
  }
  return fields;
}

function drawAnswers(finding, fake, real) {
  const rows = [...new Set([...Object.keys(fake), ...Object.keys(real)])].map((name) => {
    const [claimed, actual] = [show(fake[name]), show(real[name])];
    const tone = claimed !== actual && !name.startsWith("range") ? "differs" : "";
    return html("tr", { class: tone }, html("th", {}, name), html("td", {}, claimed), html("td", {}, actual));
  });
  const sides = ["", data.origin.fake + (finding.cached ? " (cached)" : ""), data.origin.real];
  return html("table", { class: "answers" }, html("tr", {}, sides.map((side) => html("th", {}, side))), rows);
}

// For each slot of storage, the elements that lie in it. Null if the tensor is symbolic or too large to draw.
function slotsOf({ sizes, strides, offset }) {
  if (!sizes || ![...sizes, ...strides, offset].every(Number.isInteger)) return null;
  const count = sizes.reduce((product, size) => product * size, 1);
  const span = sizes.reduce((end, size, dim) => end + (size - 1) * strides[dim], offset + 1);
  if (count === 0 || Math.max(count, span) > MOST_DRAWN_SLOTS || Math.min(offset, ...strides) < 0) return null;
  const slots = Array.from({ length: span }, () => []);
  for (let flat = 0; flat < count; flat++) {
    const index = [];
    for (let dim = sizes.length - 1, rest = flat; dim >= 0; rest = Math.floor(rest / sizes[dim--])) index.unshift(rest % sizes[dim]);
    const place = index.reduce((sum, i, dim) => sum + i * strides[dim], offset);
    slots[place].push({ label: index.join(",") || "·", hue: (300 * flat) / count });
  }
  return slots;
}

function drawLayouts(fake, real) {
  const sides = [[data.origin.fake, slotsOf(fake)], [data.origin.real, slotsOf(real)]];
  if (sides.some(([, slots]) => !slots)) return null;
  const drawSlot = (elements) =>
    elements.length === 0
      ? html("span", { class: "gap" }, "-")
      : html("span", { style: `background: hsl(${elements[0].hue} 70% 80%)` }, elements.map((e) => e.label).join(" "));
  const drawSide = ([side, slots]) =>
    html("figure", {}, html("figcaption", {}, `Elements in memory order, on ${side}`), html("div", { class: "memory" }, slots.map(drawSlot)));
  return html("div", { class: "layouts" }, sides.map(drawSide));
}

function drawFinding(finding) {
  const [fake, real] = [fieldsOf(finding, finding.fake), fieldsOf(finding, finding.real)];
  const source = finding.file && `From ${finding.file}:${finding.line}${finding.name ? `, case ${finding.name}` : ""}`;
  return html(
    "article",
    { class: "finding" },
    html("h3", {}, html("code", {}, finding.op), html("span", { class: "soft" }, ` · ${finding.id} · ${counted(finding.hits, "hit")}`)),
    html("p", {}, finding.detail),
    source && html("p", { class: "soft" }, source),
    html("div", { class: "columns" }, html("pre", {}, finding.case), finding.real && drawAnswers(finding, fake, real)),
    ["stride", "offset"].includes(finding.kind) ? drawLayouts(fake, real) : null,
    html("p", { class: "soft" }, "Replay: ", html("code", {}, finding.replay)),
  );
}

function drawGroup(members, position) {
  const [first] = members;
  const tone = first.status === "new" ? first.level : first.status;
  const trigger = members.map((f) => f.trigger).sort((a, b) => a.length - b.length)[0];
  const title = html(
    "summary",
    {},
    html("b", { class: tone, title: data.kinds[first.kind] ?? "" }, first.kind),
    html("code", {}, first.op),
    members.length > 1 ? html("span", {}, `and ${number(members.length - 1)} more`) : null,
    html("span", { class: "soft" }, [trigger, first.status === "new" ? "" : first.status].filter(Boolean).join(" · ")),
  );
  const group = html("details", { class: "group" }, title);
  const expand = () => group.children.length === 1 && paginate(group, group, members, drawFinding, 10);
  group.ontoggle = expand;
  if (position === 0) {
    group.open = true;
    expand();
  }
  return group;
}

function drawFindings() {
  const words = byId("search").value.toLowerCase().trim();
  const matches = data.findings.filter(
    (f) =>
      ["kind", "level", "status"].every((field) => [f[field], "all"].includes(byId(field).value)) &&
      [f.op, f.id, f.detail, f.trigger, f.name ?? ""].some((text) => text.toLowerCase().includes(words)),
  );
  // Findings come worst first; within one status and kind, larger groups lead.
  const groups = new Map();
  const ranks = new Map();
  for (const f of matches) {
    const [key, tier] = [f.status + f.group, f.status + f.level + f.kind];
    if (!ranks.has(tier)) ranks.set(tier, ranks.size);
    if (!groups.has(key)) groups.set(key, { rank: ranks.get(tier), members: [] });
    groups.get(key).members.push(f);
  }
  const sorted = [...groups.values()].sort((a, b) => a.rank - b.rank || b.members.length - a.members.length);
  const holder = byId("groups");
  holder.replaceChildren();
  byId("shown").textContent = `${counted(matches.length, "finding")} in ${counted(groups.size, "group")}`;
  paginate(holder, holder, sorted, (group) => drawGroup(group.members, sorted.indexOf(group)), 25);
}

// A sample is [seconds, valid calls, ops tested, coverage cells, errors].
function drawChart(title, column) {
  const [width, height, left, bottom] = [250, 140, 62, 20];
  const runs = data.runs.filter((run) => run.samples).map((run) => run.samples);
  const [longest, highest] = [0, column].map((c) => runs.flat().reduce((most, sample) => Math.max(most, sample[c]), 0));
  const point = (sample) =>
    `${left + ((width - left - 4) * sample[0]) / (longest || 1)},${height - bottom - ((height - bottom - 8) * sample[column]) / (highest || 1)}`;
  const label = (x, y, text) => svg("text", { x, y, "text-anchor": "end" }, text);
  const chart = svg(
    "svg",
    { width, height, role: "img", "aria-label": `${title}: up to ${highest}` },
    svg("path", { class: "axis", fill: "none", d: `M${left} 0V${height - bottom}H${width}` }),
    label(left - 4, 12, number(highest)),
    label(left - 4, height - bottom, "0"),
    label(width, height - 4, `${number(Math.round(longest * 10) / 10)} s`),
    runs.map((samples) => svg("polyline", { points: [[0, 0, 0, 0, 0], ...samples].map(point).join(" ") })),
  );
  return html("figure", {}, html("figcaption", {}, title), chart);
}

function drawHeatMap() {
  const { coverage } = data;
  const columns = ["dtypes", "layouts", "edges"].flatMap((axis) =>
    Object.keys(coverage[axis]).map((name, i) => ({ axis, name, edge: i === 0 ? "first" : "" })),
  );
  const words = byId("op-search").value.toLowerCase().trim();
  const ops = Object.entries(coverage.ops).filter(
    ([name, op]) => name.toLowerCase().includes(words) && !(byId("untested").checked && op.valid > 0),
  );
  const busiest = Object.values(coverage.ops).reduce((most, op) => Math.max(most, op.valid), 1);
  const drawCell = (op) => ({ axis, name, edge }) => {
    const calls = op[axis]?.[name] ?? 0;
    const strength = calls && 0.12 + (0.88 * Math.log(calls + 1)) / Math.log(busiest + 1);
    return html("td", { class: edge, title: `${name}: ${counted(calls, "call")}`, style: `background: rgb(47 111 200 / ${strength})` });
  };
  const drawRow = ([name, op]) =>
    html(
      "tr",
      {},
      html("th", {}, name),
      op.valid > 0 ? columns.map(drawCell(op)) : html("td", { class: "why first", colspan: columns.length }, `untested: ${op.error ?? "not reached"}`),
    );
  const body = html("tbody", {});
  const head = html("thead", {}, html("tr", {}, html("th", {}), columns.map(({ name }) => html("th", {}, name))));
  byId("heat-map").replaceChildren(html("table", { class: "heat" }, head, body));
  paginate(byId("heat-map"), body, ops, drawRow);
}

for (const field of ["kind", "level", "status"]) {
  const choices = ["all", ...new Set(data.findings.map((f) => f[field]))];
  byId(field).append(...choices.map((choice) => html("option", {}, choice)));
}
for (const id of ["search", "kind", "level", "status"]) byId(id).oninput = drawFindings;
for (const id of ["op-search", "untested"]) byId(id).oninput = drawHeatMap;
drawHeader();
drawFindings();
byId("charts").append(
  drawChart("Ops tested", 2),
  drawChart("Cells of the map below", 3),
  drawChart("Errors found", 4),
  drawChart("Valid calls", 1),
  data.runs.length > 1 ? html("p", { class: "soft" }, "Each line is one of the latest runs, from its own start.") : "",
);
drawHeatMap();
