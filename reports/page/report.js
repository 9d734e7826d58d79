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

const failsOnRegression = data.origin.fail_on === "regression";
const isNewError = (f) => f.status === "new" && f.level === "error";
const isRegression = (f) => isNewError(f) && f.regression === true;
const isTolerated = (f) => isNewError(f) && !f.fails_run;
const whyUntested = (op) => op.error ?? (op.calls > 0 ? "no call could be compared" : "the run ended before it called this op");

const HARMS = ["wrong-values", "wrong-metadata", "runtime-error", "compile-error"];

// The findings come ranked, one group after another. A group's first finding is the one to show.
let position = 0;
const sections = data.sections.map((section) => ({
  ...section,
  groups: section.sizes.map((size, i) => ({ rank: i + 1, members: data.findings.slice(position, (position += size)) })),
}));

function verdict(regressions, errors) {
  const causes = [];
  if (regressions) causes.push(counted(regressions, "regression"));
  if (errors && !failsOnRegression) causes.push(counted(errors, "new error"));
  if (causes.length) return causes.join(" and ");
  if (data.valid + (data.since?.passed ?? 0) === 0) return "nothing was compared";
  return failsOnRegression ? "no regressions" : "no new errors";
}

// Says which earlier build and earlier runs there were, since "no regressions" is relative to them.
function drawEvidence() {
  const { origin, since } = data;
  const add = (tone, text) => byId("evidence").append(html("p", { class: tone }, text));
  if (origin.earlier) add("soft", `The earlier build: ${origin.earlier}`);
  if (since?.cases > 0) add("soft", `Replayed ${counted(since.cases, "case")} that passed before, over all runs: ${number(since.passed)} passed again.`);
  else if (since) add(origin.earlier ? "soft" : "warning", "No earlier run recorded a case that passed, so --since had nothing to replay.");
  if (data.own_failure) add("warning", `The first failure of metafuzz itself was in ${data.own_failure}`);
}

function drawSummary() {
  const examples = sections
    .filter(({ name }) => name === "regressions" || name === "errors")
    .flatMap(({ groups }) => groups.map(({ members }) => members[0]))
    .filter((f) => f.cause);
  if (examples.length === 0) return;
  const realistic = examples.filter((f) => f.realistic);
  const harms = HARMS.map((harm) => [realistic.filter((f) => f.impact === harm).length, harm]).filter(([count]) => count > 0);
  const harmful = harms.reduce((sum, [count]) => sum + count, 0);
  const parts = [`The errors have ${counted(examples.length, "cause")}, ${number(realistic.length)} with a realistic case. `];
  if (examples.every((f) => f.impact === null)) parts.push("Their impact is not measured: ", html("code", {}, "metafuzz report --impact"), " does that.");
  else parts.push(html("b", {}, `${number(harmful)} of those ${harmful === 1 ? "harms" : "harm"} a compiled program`), harmful ? `: ${harms.map((pair) => pair.join(" ")).join(", ")}.` : ".");
  byId("summary").append(...parts);
}

function drawHeader() {
  const count = (test) => data.findings.filter(test).length;
  const regressions = count(isRegression);
  const errors = count(isNewError) - regressions;
  const { origin, coverage } = data;
  const notCompared = Object.values(data.not_compared).reduce((sum, calls) => sum + calls, 0);
  document.title = byId("headline").textContent = `metafuzz: ${verdict(regressions, errors)}`;
  byId("backends").textContent =
    `${origin.fake} ${origin.fake_version} against ${origin.real} ${origin.real_version}, ` +
    `${counted(data.runs.length, "run")}, ${number(Math.round(data.seconds))} s`;
  const figures = [
    ...(regressions || failsOnRegression || origin.earlier || data.since ? [["regressions", number(regressions), regressions ? "error" : ""]] : []),
    failsOnRegression ? ["errors that do not fail the run", number(errors), ""] : ["new errors", number(errors), errors ? "error" : ""],
    ["new notes", number(count((f) => f.status === "new" && f.level === "note")), ""],
    ["known", number(count((f) => f.status === "known")), ""],
    ["fixed", number(count((f) => f.status === "fixed")), ""],
    ["valid calls", number(data.valid), ""],
    ["calls not compared", number(notCompared), ""],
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

function historyOf(finding) {
  if (finding.regression) return `A regression: this case ${finding.evidence === "build" ? "passes on the earlier build" : "passed in an earlier run"}.`;
  const consequence = isTolerated(finding) ? ", so it does not fail the run." : ".";
  if (finding.regression === false) return `The earlier build fails this case too${consequence}`;
  return isTolerated(finding) ? `Nothing shows that this case ever passed${consequence}` : null;
}

function drawFact(label, ...words) {
  return words[0] ? html("div", {}, html("dt", {}, label), html("dd", {}, words)) : null;
}

function drawFinding(finding) {
  const [fake, real] = [fieldsOf(finding, finding.fake), fieldsOf(finding, finding.real)];
  const code = (text) => text && html("code", {}, text);
  const source = finding.file && `${finding.file}:${finding.line}${finding.name ? `, case ${finding.name}` : ""}`;
  const hasConsumer = finding.compiled && finding.compiled.case !== finding.case;
  return html(
    "article",
    { class: "finding" },
    html("h4", {}, html("code", {}, finding.op), html("span", { class: "soft" }, ` · ${finding.id} · ${counted(finding.hits, "hit")}`)),
    html(
      "dl",
      {},
      drawFact("Mismatch", finding.detail),
      drawFact("Cause", code(finding.location)),
      drawFact("Impact", finding.consequence),
      drawFact("Unrealistic", finding.unrealistic),
      drawFact("First wrong stage", code(finding.stage)),
      drawFact("Library", code(finding.library)),
      drawFact("Last output", finding.last_output && html("pre", {}, finding.last_output)),
      drawFact("History", historyOf(finding)),
      drawFact("From", source),
    ),
    finding.shrunk === false ? html("p", { class: "soft" }, "This case is not minimal.") : null,
    html("div", { class: "columns" }, html("pre", {}, finding.case), finding.real && drawAnswers(finding, fake, real)),
    ["stride", "offset"].includes(finding.kind) ? drawLayouts(fake, real) : null,
    hasConsumer ? html("figure", {}, html("figcaption", {}, "The program that was compiled"), html("pre", {}, String(finding.compiled.case))) : null,
    html("p", { class: "soft" }, "Replay: ", html("code", {}, finding.replay)),
  );
}

// A closed element whose contents are drawn when it is first opened.
function drawClosed(name, title, drawContents) {
  const holder = html("details", { class: name }, html("summary", {}, title));
  holder.ontoggle = () => holder.children.length === 1 && drawContents(holder);
  return holder;
}

function drawBadge(finding) {
  if (finding.realistic === false) return html("span", { class: "badge" }, "unrealistic");
  return html("span", { class: `badge ${HARMS.includes(finding.impact) ? finding.impact : ""}` }, finding.impact ?? "");
}

function drawMember(finding) {
  const title = [html("code", {}, finding.op), html("span", { class: "soft" }, [finding.kind, finding.trigger].filter(Boolean).join(" · ")), drawBadge(finding)];
  return drawClosed("member", title, (holder) => holder.append(drawFinding(finding)));
}

function drawGroup({ rank, members }) {
  const [first, ...others] = members;
  const tone = isTolerated(first) ? "tolerated" : first.status === "new" ? first.level : first.status;
  const standing = isTolerated(first) ? "does not fail the run" : first.status === "new" ? "" : first.status;
  const ops = new Set(members.map((f) => f.op)).size;
  const place = first.cause?.file ? `${first.cause.file}:${first.cause.line}` : first.cause ? "" : first.trigger;
  const title = [
    html("span", { class: "rank" }, rank),
    html("span", { class: "where" }, html("code", {}, first.cause?.function ?? first.op), html("span", { class: "soft" }, place)),
    html(
      "span",
      { class: "what" },
      html("b", { class: tone, title: first.kind }, first.headline),
      html("span", { class: "soft" }, [first.cause?.file && first.op, ops > 1 && `${counted(ops - 1, "more op")}`, first.stage && `stage ${first.stage}`, standing].filter(Boolean).join(" · ")),
    ),
    html("span", {}, isRegression(first) ? html("span", { class: "regression" }, "regression") : null, drawBadge(first)),
  ];
  return drawClosed("group", title, (holder) => {
    holder.append(drawFinding(first));
    if (first.cause && first.status !== "fixed") {
      const link = (name, text) => html("a", { href: `causes/${first.group}/${name}` }, text);
      holder.append(html("p", {}, link("report.md", "Bug report"), " · ", link(`test_${first.group}.py`, "Regression test")));
    }
    if (others.length) holder.append(html("p", { class: "soft" }, `${counted(others.length, "more finding")} in this group`));
    paginate(holder, holder, others, drawMember, 10);
  });
}

const answer = (value, unknown) => (value === null ? unknown : value ? "yes" : "no");
const FILTERS = {
  kind: (f) => f.kind,
  impact: (f) => f.impact ?? "not measured",
  realistic: (f) => answer(f.realistic, "unknown"),
  level: (f) => f.level,
  status: (f) => f.status,
  regression: (f) => answer(f.regression, "no evidence"),
};

function drawFindings() {
  const words = byId("search").value.toLowerCase().trim();
  const matches = (f) =>
    Object.entries(FILTERS).every(([id, choiceOf]) => [choiceOf(f), "all"].includes(byId(id).value)) &&
    [f.op, f.id, f.detail, f.trigger, f.name ?? "", f.location ?? ""].some((text) => text.toLowerCase().includes(words));
  byId("groups").replaceChildren();
  let [findings, total] = [0, 0];
  for (const section of sections) {
    const groups = section.groups.map(({ rank, members }) => ({ rank, members: members.filter(matches) })).filter(({ members }) => members.length);
    if (groups.length === 0) continue;
    const count = groups.reduce((sum, { members }) => sum + members.length, 0);
    const holder = html("div", {}, html("h3", {}, section.title, html("span", { class: "soft" }, ` ${counted(count, "finding")} in ${counted(groups.length, "group")}`)));
    paginate(holder, holder, groups, drawGroup, total ? 5 : 25);
    byId("groups").append(holder);
    [findings, total] = [findings + count, total + groups.length];
  }
  byId("shown").textContent = `${counted(findings, "finding")} in ${counted(total, "group")}`;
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

function drawReasons(title, counts) {
  const rows = Object.entries(counts ?? {})
    .filter(([, calls]) => calls > 0)
    .sort((a, b) => b[1] - a[1])
    .map(([reason, calls]) => html("tr", {}, html("th", {}, number(calls)), html("td", { class: "reason" }, data.skip_phrases[reason] ?? reason)));
  return rows.length ? [html("h3", {}, title), html("table", { class: "reasons" }, rows)] : [];
}

// An entry is an op's name, and perhaps a reason.
function drawOps(title, entries) {
  if (entries.length === 0) return [];
  const list = html("ul", {});
  const holder = html("details", {}, html("summary", {}, `${counted(entries.length, "op")} ${title}`), list);
  holder.open = entries.length <= 10;
  paginate(holder, list, entries, ([name, reason]) => html("li", {}, html("code", { class: "op" }, name), reason ? html("span", { class: "soft" }, ` ${reason}`) : null));
  return [holder];
}

function drawNotCompared() {
  // Another run of the campaign may have had an op that one run left out.
  const leftOut = Object.entries(data.left_out ?? {}).filter(([name]) => !Object.hasOwn(data.coverage.ops, name));
  const untested = Object.entries(data.coverage.ops).filter(([, op]) => op.valid === 0);
  const parts = [
    drawReasons("Calls", data.not_compared),
    drawReasons("Calls in the cases that passed before", data.since?.not_compared),
    data.seeds_not_run > 0 ? [html("p", { class: "warning" }, `The run ended before it reached ${counted(data.seeds_not_run, "seed")}.`)] : [],
    drawOps("left out", leftOut.map(([name, reason]) => [name, `since ${reason}`])),
    drawOps("with no valid compared call", untested.map(([name, op]) => [name, whyUntested(op)])),
    drawOps("barely tested: nearly all valid calls had an empty tensor", data.barely_tested.map((name) => [name])),
  ].flat();
  byId("not-compared").append(...(parts.length ? parts : [html("p", { class: "soft" }, "Every call was compared, and every selected op was tested.")]));
}

function drawLines({ file, lines, reached, percent, holes }) {
  const list = html("ul", {});
  const holder = html("details", {}, html("summary", {}, html("code", {}, file), ` ${number(reached)} of ${counted(lines, "line")} reached (${percent.toFixed(1)}%)`), list);
  paginate(holder, list, holes, (hole) =>
    html("li", {}, html("code", {}, hole.function), html("span", { class: "soft" }, ` at line ${hole.line}: ${hole.entered ? `missed ${hole.missed.join(", ")}` : "never called"}`)),
  );
  return holder;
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
      html("th", { title: name }, name),
      op.valid > 0 ? columns.map(drawCell(op)) : html("td", { class: "why first", colspan: columns.length }, `untested: ${whyUntested(op)}`),
    );
  const body = html("tbody", {});
  const head = html("thead", {}, html("tr", {}, html("th", {}), columns.map(({ name }) => html("th", {}, html("span", {}, name)))));
  byId("heat-map").replaceChildren(html("table", { class: "heat" }, head, body));
  paginate(byId("heat-map"), body, ops, drawRow);
}

for (const [id, choiceOf] of Object.entries(FILTERS)) {
  const choices = ["all", ...new Set(data.findings.map(choiceOf))];
  byId(id).append(...choices.map((choice) => html("option", {}, choice)));
  byId(id).parentNode.hidden = choices.length <= 2;
}
for (const id of ["search", ...Object.keys(FILTERS)]) byId(id).oninput = drawFindings;
for (const id of ["op-search", "untested"]) byId(id).oninput = drawHeatMap;
drawHeader();
drawSummary();
drawEvidence();
drawFindings();
drawNotCompared();
byId("lines").parentNode.hidden = !data.lines;
byId("lines").append(...(data.lines?.files ?? []).map(drawLines));
byId("charts").append(
  drawChart("Ops tested", 2),
  drawChart("Cells reached in the heat map", 3),
  drawChart("Errors found", 4),
  drawChart("Valid calls", 1),
  data.runs.length > 1 ? html("p", { class: "soft" }, "Each line is one of the latest runs, from its own start.") : "",
);
drawHeatMap();
